# yaml-language-server: $schema=../../schemas/pack.schema.json
# A night in the barrow: dig, or go home.

actions:
  barrow:
    when: underground
    prompt: $("Your legs will only go down." if curse else "Dig on, or go home?")
    dig:
      do: dig
    use:
      each: item in me.kit where it.useful
      label: Use the $item
      do: item.use
    go_home:
      key: h
      when: curse = 0
      why_not: cursed for $(plural(curse, "more dig"))
      about: Bank £$sack.
      do:
        - say: You stroll home, clanking.
        - gain: sack fund
        - do: morning

rules:
  dig:
    - let: card = glimpsed or any(deck)
    - move: card from deck to discards
    - set: glimpsed = none, depth = depth + 1
    - say: $card.text
    # The curse counts down before the card is dealt with, so a new one gets its full length.
    - if curse > 0:
        - set: curse = curse - 1
        - if curse = 0:
            - say: The curse lifts. Your legs are your own.
    - if card.scare:
        - do: fright(card)
    - else if card.cursed:
        - ask: Take it, and you cannot leave for $curse_length digs.
        - choose:
            Take it (£$(card.worth + depth)):
              - do: pocket(card)
              - set: curse = curse_length
            Leave it:
              - say: You are delivered from temptation, and resent it.
    - else:
        - do: pocket(card)
    - if nerve = 0:
        - say: You drop £$sack and run, using words from the Old Testament.
        - do: morning

  pocket(card):
    - gain: card.worth + depth sack
    - set: discards = discards - [card]

  # A rule of its own, so that things from the shop can hook on to it.
  fright(card):
    - lose: card.scare nerve

  morning:
    - set: sack = 0
    - if fund >= target:
        - win: The Bishop admires the new roof, and takes care not to ask.
    - if night = nights:
        - fail: The Bishop calls. It rains on him. You are £$(target - fund) short.
    - set: night = night + 1, nerve = starting_nerve, underground = false
    - set: sack = 0, depth = 0, curse = 0, glimpsed = none
    - move: discards to deck
    - say: $gossip

tables:
  gossip:
    no_repeats: true
    rows:
      - Morning. You preach on the eighth commandment, briefly.
      - Morning. The verger blames the mess on very large moles.
      - Morning. A slate falls in the font, and is christened.
      - Morning. Miss Tibbs asks why there is mud on your collar. You say Lent.
