# yaml-language-server: $schema=../../schemas/pack.schema.json
# Computer players, for `dungeonrules simulate cave`. Each takes the first line that fits.

formulas:
  to_go(spot): lowest(goals_left by distance(spot, holder(it)))
  walk_from(spot): distance(spot, holder(to_go(spot)))
  # How far from a goal a stride would end. The die shakes a bot loose when it keeps overshooting a turning.
  left_after(path): 0 if path where goal_at(it) else walk_from(last(path)) + 1d3

bots:
  careful:
    about: Heads for the nearest goal, and drinks when a potion heals more than the next bite takes.
    plays:
      - drink: health <= full_health - potion_healing and foe.damage * (critter_base + here.boost) * 1.45 < potion_healing
      - attack
      - walk: lowest(options where line(here, it, 1) by left_after(line(here, it, stride)))
