# yaml-language-server: $schema=../../schemas/pack.schema.json
# Computer players, for `simulate`. Each takes the first line that fits, and the first bot is the default.

bots:
  solver:
    about: Takes the shortest way to the treasure and out.
    searches: [walk, climb, skip]
    plays:                      # while someone else has the treasure
      - walk: any(options)
  wander:
    about: Walks at random, knowing no more than you do.
    plays:
      - skip: 1d10 = 1
      - climb: any(options) if 1d2 = 1 else none
      - walk: any(options)
