# yaml-language-server: $schema=../../schemas/pack.schema.json
# The Roof Fund: a vicar, a burial mound, and four nights to raise the money.
# Start here. This file has the knobs, the vicar and the screen.
#   cards.yaml  the deck       night.yaml    digging, and the curse
#   shop.yaml   the shop       testing.yaml  bots and worked examples
format: 1

game:
  title: The Roof Fund
  about: The church needs a roof. The barrow has gold. You have a spade.
  help: |
    Raise £$target in $nights nights, before the Bishop calls.
    Each dig turns a card. Treasure goes in your sack; frights cost nerve.
    Each dig also goes a foot deeper, and treasure is worth £1 more a foot.
    Go home to bank the sack. Run out of nerve, and you drop the lot.
    Frights return each night and treasure does not, so the barrow gets worse.
    Cursed gold is worth most, but you cannot leave for $curse_length digs.
  player: vicar
  score: fund

# Try one without editing: dungeonrules simulate docs/roof-fund --sweep target=150,175,200
settings:
  target: 175          # pounds needed for the roof
  nights: 4
  starting_nerve: 7
  starting_fund: 15
  curse_length: 3      # digs before the curse lets you leave

kinds:
  clergy:
    stats:
      nerve: {start: starting_nerve, min: 0, max: starting_nerve}
      fund: {start: starting_fund, min: 0}    # pounds safely at home
      sack: 0                                 # pounds found tonight
      night: 1
      depth: 0
      curse: {start: 0, min: 0}               # digs until you may leave
      underground: false
      deck: {start: [], type: list of cards}
      discards: {start: [], type: list of cards}      # they return tomorrow
      glimpsed: {start: none, type: cards}    # the next card, if the candle showed it

clergy: [vicar]

start:
  - say: The roof of St Osyth's will cost £$target. The jumble sale raised £$fund.
  - say: Behind the vicarage lies King Wulfric, who is not using his money.
  - do: make_the_deck

screen:
  vicar:
    show:
      - nerve
      - Night: $night of $nights
      - Fund: £$fund of £$target
      - Sack: £$sack, $depth ft down
        when: underground
      - Pockets: $me.kit
      - CURSED: $curse to dig
        when: curse > 0
  barrow:
    title: Still in the barrow
    show:
      - Treasure: $(plural(count(deck where it.worth and not it.cursed), "card"))
      - Cursed: $(deck where it.cursed)
      - Frights: $(deck where it.scare)
      - Risk: $risk% of bolting next dig
      - Next: $glimpsed
        when: glimpsed
