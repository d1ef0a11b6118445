# yaml-language-server: $schema=../../schemas/pack.schema.json
# Mrs Pargeter's shop. Every pound spent here comes out of the roof.

kinds:
  kit:
    fields:
      price: number
      useful: flag         # when to offer it, underground
      use: steps or none

kit:
  sherry:
    price: 12
    about: Restores 3 nerve, once.
    useful: nerve < starting_nerve
    use:
      - say: For thy stomach's sake.
      - gain: 3 nerve
      - remove: this
  candle:
    price: 4
    about: Shows the next card, once.
    useful: not glimpsed
    use:
      - set: glimpsed = any(deck)
      - say: "By the last inch of wick: $glimpsed."
      - remove: this
  holy_water:
    price: 7
    about: Lifts a curse, once.
    useful: curse > 0
    use:
      - say: It is tap, but Wulfric is not to know.
      - set: curse = 0
      - remove: this
  umbrella:
    price: 22
    about: Keeps off bats, for good.
    before fright:
      - if card is bats:
          - stop: Up goes the umbrella. Bad luck, indoors, for the bats.

actions:
  shop:
    prompt: Mrs Pargeter asks no questions, pointedly.
    buy:
      each: item in kit where not me has it
      when: item.price <= fund
      why_not: the fund is too low
      label: Buy $item (£$item.price)
      do:
        - lose: item.price fund
        - gain: item
    set_out:
      do:
        - say: Dusk. You tell the cat that you are visiting the sick.
        - set: underground = true
