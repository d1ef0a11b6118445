# yaml-language-server: $schema=../../schemas/pack.schema.json
# The weapons. Add one here and it appears in the menu.

kinds:
  weapons:
    fields:
      skill: stat               # gives the modifier to hit, to defend and to damage
      damage: number            # rolled at each hit
      ammo: stat or none        # one is spent, hit or miss
      hits: text                # "Bram slashes Grub."

weapons:
  sword:
    about: 1d6 by Strength
    skill: strength
    damage: 1d6
    hits: slashes
  bow:
    about: 1d8 by Dexterity
    skill: dexterity
    damage: 1d8
    ammo: arrows
    hits: skewers
  magic:
    about: 2d8 by Wisdom
    skill: wisdom
    damage: 2d8
    ammo: spells
    hits: scorches
