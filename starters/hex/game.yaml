# yaml-language-server: $schema=../../schemas/pack.schema.json
# A hex crawl to make your own: the land is rolled as it comes into sight, and every step costs food.
#   dungeonrules play hex        plays it
#   dungeonrules simulate hex    shows how often a bot wins
format: 1

game:
  title: The Queen's Surveyor
  about: Map the wilds, and get home before the food runs out.
  player: surveyor
  score: charted + 5 * relics
  help: >-
    Chart $quota hexes, then walk back into the fort. Entering a hex costs food, and with too little you pay in health.
    From hills you see $view hexes, unless woods or peaks are in the way. Each relic scores 5.

settings:                       # the knobs; try one for a single game with --set quota=60
  quota: 56
  full_pack: 14
  view: 3

maps:
  wilds:
    shape: hex
    shown: explored
    width: 11
    height: 7
    terrain: landscape          # the table below
    unknown: mist               # what a hex is until it is revealed
    start: fort                 # in the south-west corner

kinds:
  people:
    stats:
      health: {start: 6, min: 0, max: 6}
      food: {start: full_pack, min: 0, max: full_pack}
      relics: 0
  lands:
    stats: {visited: false, foraged: false}
    fields:                     # the map itself reads the first three
      cost: number              # to enter
      blocks_way: flag
      blocks_sight: flag
      game: number              # what foraging adds to its die
    every: {cost: 1, game: 0}

people: [surveyor]

lands:
  mist: {cost: 2}
  fort: {symbol: F, colour: bright_white, about: Home.}
  plain: {symbol: ",", colour: yellow, about: Easy going.}
  wood: {symbol: ♣, colour: green, cost: 2, game: 2, blocks_sight: true, about: Good foraging.}
  hills: {symbol: ∩, colour: dark_orange, cost: 2, about: A long view.}
  marsh: {symbol: '"', colour: cyan, cost: 3, game: 1, about: Slow and damp.}
  lake: {symbol: ≈, colour: blue, blocks_way: true, about: Forage beside it for fish.}
  peak: {symbol: ▲, colour: white, blocks_way: true, blocks_sight: true}
  farm: {symbol: H, colour: bright_yellow, about: "Fills your pack, once."}
  ruin: {symbol: R, colour: magenta, about: "A relic, at a risk."}

tables:
  landscape:
    roll: 1d20
    type: lands
    rows: {1-6: plain, 7-10: wood, 11-13: hills, 14-15: marsh, 16-17: lake, 18: peak, 19: farm, 20: ruin}
  trail:                        # rolled in each hex that you have not walked before
    roll: 1d12
    rows:
      1:
        - say: A bear would like a word about your pack.
        - choose:
            Throw it 3 food:
              - when: food >= 3
              - lose: 3 food
            Stand your ground (1d3 health):
              - lose: 1d3 health
      2:
        - say: A shepherd describes the country at great length.
        - secretly: {reveal: "around(here, 2)"}
      3-12: $scenery
  scenery:
    rows: [It rains on the map., A crow checks your figures., You name a rock after the Queen., Your boots leak.,
      The compass sulks., Nothing here. You write that down., You sharpen the pencil., The wind turns a page.]

formulas:
  charted: count(map.lands where it is not mist)
  home: first(map.lands where it is fort)
  fish: 2 if (around(here) where it is lake) else 0
  lookouts: map.lands where (it is hills or it is farm) and not it.visited

rules:
  travel(spot):
    - if spot.cost > food:
        - say: You march on an empty stomach.
        - lose: spot.cost - food health
    - lose: spot.cost food
    - move: me to spot
    - do: look_about
    - if not here.visited:
        - set: here.visited = true
        - do: arrive
  look_about:
    - secretly:                 # so that a dozen rolls do not fill the story
        - reveal: around(here)
        - if here is hills:     # a ring at a time, since each can hide the next
            - for ring in 2 to view:
                - reveal: around(here, ring) where sees(here, it)
  arrive:
    - if here is farm:
        - say: They feed you, and ask to be left off the tax roll.
        - gain: full_pack food
    - else if here is ruin:
        - say: You find a relic, and the ceiling finds you.
        - gain: 1 relics
        - lose: 1d3 - 1 health
    - else:
        - roll: trail

start:
  - build: wilds
  - set: here.visited = true
  - do: look_about
  - say: The Queen would like to know what she owns. Chart $quota hexes, and come back.

actions:
  trek:
    go:
      each: way in exits(here)
      about: $(beyond(here, way)), $(beyond(here, way).cost) food
      do: travel(beyond(here, way))
    forage:
      when: here.game + fish > 0 and not here.foraged
      about: 1d4 + $(here.game + fish - 2) food; on a 1, you are hurt
      do:
        - set: here.foraged = true
        - let: luck = 1d4
        - gain: luck + here.game + fish - 2 food
        - if luck = 1:
            - say: Those were not the same berries.
            - lose: 1 health

ends:
  - if health = 0:
      - fail: The next surveyor marks the spot with a small cross.
  - if here is fort and charted >= quota:
      - win: The Queen holds it upside down, and is delighted.

screen:
  surveyor:
    show:
      - health
      - food
      - Charted: $charted of $quota
      - Way home: $(distance(here, home)) food          # by the cheapest route
      - relics

bots:
  steady:
    about: Forages when there is room, heads for hills and farms, and turns home when the chart is done.
    plays:
      - forage: food < full_pack - 2 and health > 1
      - go: lowest(options by distance(beyond(here, it), home)) if charted >= quota else none
      - go: lowest(options by distance(beyond(here, it), lowest(lookouts by distance(here, it)))) if lookouts else none
      - go: highest(options by count(around(beyond(here, it)) where it is mist))

examples:
  hunger is paid in health:
    given: [{set: food = 0}, {set: here.visited = true}]
    do: travel(home)
    expect: health = 5
