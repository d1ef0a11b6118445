# yaml-language-server: $schema=../../schemas/pack.schema.json
# Computer players, for `simulate`. Each takes the first line that fits, and the first bot is the default.

bots:
  veteran:
    about: Drinks when low, and saves its magic and arrows for monsters that need them.
    plays:
      - potion: hp <= 7
      - magic: foe.hp >= 8 and modifier(wisdom) >= modifier(foe.wisdom) - 1
      - bow: modifier(dexterity) - modifier(foe.dexterity) >= modifier(strength) - modifier(foe.strength)
      - sword
  sword:
    about: Only ever swings the sword.
    plays:
      - sword
