# yaml-language-server: $schema=../../schemas/pack.schema.json
# A hex crawl to make your own: the land is rolled as it comes into sight, and every step costs food.
#   dungeonrules play hex        plays it
#   dungeonrules simulate hex    shows how often a bot wins
game:
  title: The Queen's Surveyor
  about: Map the wilds, and get home before the food runs out.
  player: surveyor
  score: charted + 5 * relics
  help: >-
    Chart $quota hexes, then walk back into the fort. Entering a hex costs food, and what you lack you pay in health.
    From hills you see $view hexes, unless woods or peaks are in the way. Each relic scores 5.

settings: {quota: 54, full_pack: 14, view: 3}   # the knobs; try one for a single game with --set quota=70

maps:
  wilds:
    shape: hex
    shown: explored
    width: 12
    height: 6
    terrain: landscape          # a table, below
    unknown: mist               # what a hex is until it is revealed; only then is it rolled
    start: fort                 # in the south-west corner

kinds:
  people:
    stats:
      health: {start: 6, min: 0, max: 6}
      food: {start: full_pack, min: 0, max: full_pack}
      relics: 0
  lands:
    stats: {visited: false, foraged: false}
    fields: {cost: number, blocks_way: flag, blocks_sight: flag, arrival: steps}      # the board reads the first three
    every: {cost: 1, arrival: {roll: trail}}
people: [surveyor]
lands:
  mist: {cost: 2}
  fort: {symbol: F, colour: bright_white, visited: true}
  plain: {symbol: ",", colour: yellow}
  wood: {symbol: ♣, colour: green, cost: 2, blocks_sight: true, about: You can forage here.}
  hills: {symbol: ∩, colour: dark_orange, cost: 2, about: A long view.}
  marsh: {symbol: '"', colour: cyan, cost: 3}
  lake: {symbol: ≈, colour: blue, blocks_way: true, about: You can forage on its shore.}
  peak: {symbol: ▲, blocks_way: true, blocks_sight: true}
  farm:
    symbol: H
    colour: bright_yellow
    about: It fills your pack, once.
    arrival: [say: They feed you well and ask to be left off the tax roll., gain: full_pack food]
  ruin:
    symbol: R
    colour: magenta
    about: A relic, at a risk.
    arrival: [say: You find a relic. The ceiling finds you., gain: 1 relics, lose: 1d3 - 1 health]

tables:
  landscape:
    roll: 1d20
    type: lands
    rows: {1-6: plain, 7-10: wood, 11-13: hills, 14-15: marsh, 16-17: lake, 18: peak, 19: farm, 20: ruin}
  trail:
    roll: 1d12
    rows:
      1:
        - say: A bear would like a word about your pack.
        - choose:
            Throw it 3 food: [when: food >= 3, lose: 3 food]
            Stand your ground (1d3 health): {lose: 1d3 health}
      2: [say: A shepherd describes the country at length., secretly: {reveal: "around(here, 2)"}]
      3-12: $scenery
  scenery:
    no_repeats: true
    rows: [It rains on the map., A crow checks your figures., You name a rock after the Queen., Your boots leak.,
      The compass sulks., Nothing here. You write that down., You sharpen the pencil., The wind turns a page.]

formulas:
  charted: count(map.lands where it is not mist)
  home: first(map.lands where it is fort)
  ahead(way): beyond(here, way)
  by_a_lake: around(here) where it is lake
  lookout: first(reachable(here) where (it is hills or it is farm) and not it.visited)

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
        - do: here.arrival
  look_about:
    - secretly:                 # or a dozen rolls would fill the story; without it, --own-dice asks for them
        - reveal: around(here)
        - if here is hills:     # a ring at a time, since each may hide the next
            - for ring in 2 to view:
                - reveal: around(here, ring) where sees(here, it)

start:
  - build: wilds
  - do: look_about
  - say: The Queen would like to know what she owns. Chart $quota hexes, and come back.

actions:
  trek:
    prompt: $here. Which way, and for how much food?
    go:
      each: way in exits(here)
      label: $way $(ahead(way)) ($(ahead(way).cost))
      do: travel(ahead(way))
    forage:
      when: (here is wood or by_a_lake) and not here.foraged
      about: 1d4 food; on a 1, you are hurt
      do:
        - set: here.foraged = true
        - let: haul = 1d4
        - gain: haul food
        - if haul = 1: [say: Those were not the same berries., lose: 1 health]

ends:
  - if health = 0: {fail: The next surveyor marks the spot with a small cross.}
  - if here is fort and charted >= quota: {win: "The Queen holds it upside down, and is delighted."}

screen:
  surveyor:
    show:
      - health
      - food
      - [Charted: $charted of $quota, relics]
      - Way home: $(distance(here, home)) food          # by the cheapest route

bots:
  steady:
    about: Forages when hungry, heads for hills and farms, and turns home when the chart is done.
    plays:
      - forage: food < full_pack - 3 and health > 1
      - go: first(options where charted >= quota and ahead(it) = first(route(here, home)))
      - go: first(options where ahead(it) = first(route(here, lookout)))
      - go: highest(options by count(around(ahead(it)) where it is mist))

examples:
  hunger is paid in health:
    given: {set: food = 0}
    do: travel(home)
    expect: health = 5
