# yaml-language-server: $schema=../../schemas/pack.schema.json
# Who and what is in the game. Declare a kind under `kinds`; its entries go in a section of the same name.

kinds:
  people:
    stats:
      health: {start: full_health, min: 0, max: full_health}
      candles: {start: candles_at_start, min: 0}
      gold: 0
      armour: 0
  items:

people:
  lodger:

items:                          # add one here, and it can be found
  saucepan:
    about: Worn on the head. Takes 1 off each injury.
    gives: {armour: 1}          # for as long as it is carried
  magpie:
    about: Finds one more coin whenever you find any.
    before gaining gold:        # a hook: these steps run at that moment
      - set: amount = amount + 1
