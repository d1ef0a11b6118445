# yaml-language-server: $schema=../../schemas/pack.schema.json
# A game on a board to make your own: dice to share out, range, cover, and monsters that close in.
#   dungeonrules play grid        plays it
#   dungeonrules simulate grid    shows how often a bot wins
format: 1

game:
  title: The Ratcatcher
  about: Three floors of a mill, three dice a turn, and a sling.
  player: catcher
  score: 10 * storey + health
  help: >-
    Each turn, give one die to Move, one to Attack and one to Defence. A step costs 1, a diagonal 1.5, and sacks double.
    A stone does your Attack, less the range. Defence comes off each bite. Sacks give 2 Defence to whoever is in them.

settings:                       # the knobs; try one for a single game with --set full_health=8
  full_health: 12
  storeys: 3

maps:
  mill:
    shape: grid
    diagonal: 1.5               # leave this out for no diagonal steps
    terrain: clutter            # rolled for each `.`; never so as to cut the board in two
    drawing: |
      . . . . . a .
      . . O . . . b
      . . . . . . .
      . . . . O . a
      @ . . . . . .
    legend:
      O: post
      a: [rat]
      b: [boss(storey)]

kinds:
  people:
    stats:
      health: {start: full_health, min: 0, max: full_health}
      storey: 0
      dice: {start: [], type: list of number}
      move: {start: 0, min: 0}
      attack: 0
      defence: 0
      arm: 0                    # added to each Attack die
  vermin:
    stats: {health: {start: 3, min: 0}, defence: 0}
    fields: {speed: number, reach: number, bite: number}
    every:
      reach: 1.5                # next door, corners too
      about: Health $this.health, speed $this.speed, reach $this.reach, bite $this.bite
  tiles:
    fields: {cost: number, blocks_way: flag, blocks_sight: flag}      # the map itself reads these
    every: {cost: 1}

people: [catcher]

vermin:
  rat: {symbol: r, colour: red, health: 2, speed: 3, bite: 4}
  goose: {symbol: G, colour: bright_white, health: 4, speed: 4, bite: 5}
  boggart: {symbol: B, colour: green, health: 4, speed: 2, reach: 4, bite: 5}       # throws things
  rat_king: {symbol: K, colour: magenta, health: 9, speed: 2.5, bite: 7}

tiles:
  floor:
  sacks: {symbol: "%", colour: yellow, cost: 2, gives: {defence: 2}, about: "Cover: 2 Defence, but slow to enter."}
  post: {symbol: █, blocks_way: true, blocks_sight: true}

tables:
  clutter:
    roll: 1d10
    type: tiles
    rows: {1-7: floor, 8-9: sacks, 10: post}
  boss:                         # a chart: `boss(2)` looks up the second storey
    type: vermin
    rows: {1 or less: goose, 2: boggart, 3+: rat_king}

formulas:
  foes: everywhere(vermin)
  free: map.tiles where not it.vermin and not it.people
  steps: free where distance(me, it, free) <= move
  harm(foe): attack - floor(range(me, foe)) - foe.defence
  targets: foes where sees(me, it) and harm(it) > 0
  threatens(foe, spot): range(spot, me) <= foe.reach and sees(spot, me)

rules:
  climb:
    - gain: 1 storey
    - build: mill
    - do: new_turn
  new_turn:
    - set: move = 0, attack = 0, defence = 0
    - set: dice = faces(3d6)
  hunt(foe):                    # a monster closes in, and bites if it can
    - if not threatens(foe, holder(foe)):
        - let: choices = [holder(foe)] + (free where distance(foe, it, free) <= foe.speed)
        - let: ambush = highest(choices where threatens(foe, it) by range(it, me) + 2 * (1 if it is sacks else 0))
        - move: foe to ambush or lowest(choices by distance(it, me))
    - if threatens(foe, holder(foe)):
        - say: The $foe goes for you.
        - lose: foe.bite - defence health

start:
  - say: The miller pays by the tail, and has gone to stay with his sister.
  - do: climb

actions:
  sharing:
    when: dice
    prompt: Which die for $("Move" if count(dice) = 3 else "Attack? The other is Defence")
    give:
      each: die in dice
      do:
        - set: dice = dice - [die]
        - if count(dice) = 2:
            - set: move = die
        - else:
            - set: attack = die + arm, defence = first(dice), dice = []
  fighting:
    sling:
      each: foe in targets
      label: Sling at the $foe, for $(harm(foe))
      do:
        - foe loses: harm(foe) health
        - set: attack = 0
        - if foe.health = 0:
            - say: The $foe is done for.
            - remove: foe
    walk:
      when: steps
      do:
        - choose: spot from steps             # pick it on the map, with the arrows
        - lose: distance(me, spot, free) move
        - move: me to spot
    end_turn:
      do:
        - for foe in sorted(foes by distance(it, me)):
            - do: hunt(foe)
        - do: new_turn
    then:
      - if not foes and storey < storeys:
          - choose:
              Bind your wounds (+5 Health): {gain: 5 health}
              Find better stones (+1 Attack): {gain: 1 arm}
          - do: climb

ends:
  - if health = 0:
      - fail: The miller advertises for a bigger ratcatcher.
  - if not foes:
      - win: The mill is quiet. You are paid in flour.

screen:
  catcher:
    show: [health, [move, attack, defence], Storey: $storey of $storeys]

bots:
  steady:
    about: Keeps its best die for the sling, and takes cover.
    plays:
      - give: first(options) if count(dice) = 3 else last(options)
      - sling: lowest(options by it.health - harm(it))
      - walk: not targets and attack > 0 and here is not sacks
      - spot: lowest(options by distance(it, first(foes)) - (3 if it is sacks else 0))
      - end_turn

examples:
  cover and range soften a stone:
    given: [{set: "dice = [], attack = 6"}, {move: "first(foes) to here"}]
    expect: harm(first(foes where holder(it) = here)) >= 4
