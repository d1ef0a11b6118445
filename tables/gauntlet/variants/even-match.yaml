# yaml-language-server: $schema=../../../schemas/pack.schema.json
variant: Monsters have the hero's HP and kit from the first fight. Expect a short career.

settings:
  monster_hp: hero_hp

fighters:
  monster:
    arrows: 5
    spells: 1
    potions: 1

examples:
  a monster is the hero's twin, plus one HP a victory:
    given:
      - set: victories = 2
    do: next_monster
    expect: [foe.hp = 22, foe.arrows = 5, foe.spells = 1, foe.potions = 1]
