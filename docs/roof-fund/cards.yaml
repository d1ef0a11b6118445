# yaml-language-server: $schema=../../schemas/pack.schema.json
# The barrow is a deck of cards. To add a card, copy one and change it.

kinds:
  cards:
    fields:
      copies: number     # how many are in the deck
      worth: number      # pounds, before the bonus for depth
      scare: number      # nerve lost
      cursed: flag
      text: text
    every: {copies: 1, worth: 0, scare: 0}

formulas:
  # The chance, in 100, that the next card takes the last of your nerve.
  risk: round(100 * count(deck where it.scare >= nerve) / count(deck))

rules:
  make_the_deck:
    - for card in cards:
        - set: deck = deck + card.copies * [card]

cards:
  # Treasure: once found, it is gone for good.
  pennies:
    copies: 8
    worth: 2
    text: $small_change
  brooch:
    copies: 6
    worth: 5
    text: $jewellery
  horn:
    copies: 3
    worth: 10
    text: A drinking horn. It holds four pints and cannot be put down.

  # Cursed gold: if you leave it, it is there again tomorrow.
  torc:
    copies: 3
    worth: 18
    cursed: true
    text: "A gold torc. The runes say: PUT IT BACK."
  crown:
    worth: 35
    cursed: true
    text: The crown of Wulfric, with Wulfric still in it.

  # Frights: back every night. The name says what each costs, for the screen.
  bats:
    name: Bats ($this.scare)
    copies: 4
    scare: 1
    text: Bats. You have them at work, but not in your hair.
  badger:
    name: Badger ($this.scare)
    copies: 4
    scare: 2
    text: A badger, and by the look of him a Methodist.
  wight:
    name: Wight ($this.scare)
    copies: 2
    scare: 4
    text: A dead thegn asks if you have a moment to talk about Woden.

# Only words: so that the commonest cards do not always say the same thing.
tables:
  small_change:
    no_repeats: true
    rows:
      - Pennies, and not one of them a button.
      - Pennies. A better collection than Evensong.
      - Pennies, bearing the head of a king or a turnip.
      - The widow's mite. Several widows.
  jewellery:
    no_repeats: true
    rows:
      - A brooch, showing a horse or possibly an argument.
      - A brooch. Lay not up treasures upon earth; this was under it.
      - A brooch, inscribed AELFRIC MADE ME, AND WAS NOT PAID.
