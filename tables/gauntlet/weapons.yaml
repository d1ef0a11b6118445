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
  sword: {skill: strength, damage: 1d6, hits: slashes}
  bow: {skill: dexterity, damage: 1d8, hits: skewers, ammo: arrows}
  magic: {skill: wisdom, damage: 2d8, hits: scorches, ammo: spells}
