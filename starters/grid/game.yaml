# yaml-language-server: $schema=../../schemas/pack.schema.json
# A game on a board to make your own: dice to share out, range, cover, and monsters that close in.
#   dungeonrules play grid        plays it
#   dungeonrules simulate grid    shows how often a bot wins
game:
  title: The Ratcatcher
  about: Three floors of a mill, three dice a turn, and a sling.
  player: catcher
  score: 10 * storey + health
  help: >-
    Each turn, give one die to Move, one to Attack and one to Defence. A step costs 1, a diagonal 1.5, and sacks double.
    You sling one stone, for your Attack less the range. Defence comes off each bite. Sacks give anyone 2 Defence.

settings: {full_health: 12, storeys: 3}       # the knobs; try one for a single game with --set storeys=5

maps:
  mill:
    shape: grid
    diagonal: 1.5               # what a diagonal step counts as; leave this out to have none
    terrain: clutter            # a table, rolled for each cell that is not drawn as a post
    drawing: |
      . . . . . r .
      . . O . . . B
      . . . . . . .
      . . . . O . r
      @ . . . . . .
    legend: {O: post, r: rat, B: boss(storey)}

kinds:
  people:
    stats:
      health: {start: full_health, min: 0, max: full_health}
      dice: {start: [], type: list of number}
      move: {start: 0, bookkeeping: true}       # these three are spent each turn, which is not worth a report
      attack: {start: 0, bookkeeping: true}
      defence: {start: 0, bookkeeping: true}
      arm: {start: 0, name: Sling bonus}
      storey: 0
  vermin:
    stats: {health: {start: 2, min: 0}, defence: 0}
    fields: {speed: number, reach: number, bite: number}
    every: {reach: 1.5}         # next door, corners too
  tiles:
    stats: {address: {start: A1, type: text}}       # the board fills this in
    fields: {cost: number, blocks_way: flag, blocks_sight: flag}      # the board itself reads these
    every: {cost: 1}
people: [catcher]
vermin:
  rat: {symbol: r, colour: red, speed: 3, bite: 4}
  goose: {symbol: G, colour: bright_white, health: 4, speed: 4, bite: 5}
  boggart: {symbol: B, colour: green, health: 4, speed: 2, reach: 4, bite: 5, about: It throws things.}
  rat_king: {symbol: K, colour: magenta, health: 9, speed: 2.5, bite: 7}
tiles:
  floor:
  sacks: {symbol: "%", colour: yellow, cost: 2, gives: {defence: 2}, about: Slow to enter; 2 Defence.}
  post: {symbol: █, blocks_way: true, blocks_sight: true}

tables:
  clutter: {roll: 1d10, type: tiles, rows: {1-7: floor, 8-9: sacks, 10: post}}
  boss: {type: vermin, rows: {1 or less: goose, 2: boggart, 3+: rat_king}}      # a chart, for looking up

formulas:
  foes: everywhere(vermin)
  free: map.tiles where not it.vermin and not it.people
  walks(walker, points): free where distance(walker, it, free) <= points        # round the others, never through
  other(die): first(dice - [die])
  harm(foe): attack - floor(range(me, foe)) - foe.defence
  targets: foes where sees(me, it) and harm(it) > 0
  can_bite(foe): range(foe, me) <= foe.reach and sees(foe, me)

rules:
  climb:
    - gain: 1 storey
    - build: mill
    - do: new_turn
  new_turn:
    - set: move = 0, attack = 0, defence = 0, dice = faces(3d6)
  hunt(foe):                    # it closes in, and bites if it can
    - if walks(foe, foe.speed) and not can_bite(foe):
        - move: foe to lowest(walks(foe, foe.speed) by distance(it, me))
        - say: The $foe closes in.
    - if can_bite(foe):
        - say: The $foe goes for you, $foe.bite against your $defence.
        - lose: foe.bite - defence health

start:
  - say: The miller pays by the tail, and has gone to stay with his sister.
  - do: climb

actions:
  first_die:
    when: count(dice) = 3
    prompt: Which die for Move?
    for_move:
      each: die in dice
      label: Move $die
      do: {set: "move = die, dice = dice - [die]"}
  second_die:
    when: count(dice) = 2
    prompt: Which die for Attack?
    for_attack:
      each: die in dice
      label: Attack $(die + arm), Defence $(other(die))
      do: {set: "attack = die + arm, defence = other(die), dice = []"}
  fight:
    sling:
      each: foe in targets
      label: Hit the $foe on $(holder(foe).address) for $(harm(foe))
      do:
        - foe loses: harm(foe) health
        - set: attack = 0
        - if foe.health = 0: [say: One $foe fewer., remove: foe]
    walk:
      when: walks(me, move)
      do:
        - choose: spot from walks(me, move)     # a list of cells is picked on the map, with the arrows
        - set: move = move - distance(me, spot, free)
        - move: me to spot
    end_turn:
      do:
        - for foe in sorted(foes by distance(it, me)): {do: hunt(foe)}
        - do: new_turn
    then:
      - if not foes and storey < storeys:
          - ask: This floor is clear. Before the next ladder?
          - choose:
              Bind your wounds (+5 Health): {gain: 5 health}
              Find better stones (+1 Attack): {gain: 1 arm}
          - do: climb

ends:
  - if health = 0: {fail: The miller advertises for a bigger ratcatcher.}
  - if not foes: {win: The mill is quiet. You are paid in flour.}

screen:
  catcher: {show: [health, [Move: $move, Attack: $attack, Defence: $defence], Floor: $storey of $storeys]}
  vermin: {of: foes, show: [health, Speed: $me.speed, Bite: $me.bite]}

bots:
  steady:
    about: Keeps its best die for the sling, and makes for cover.
    plays:
      - for_move: first(options)
      - for_attack: last(options)
      - sling: lowest(options by it.health - harm(it))
      - walk: attack > 0 and here is not sacks
      - spot: first(options where it is sacks) or lowest(options by distance(it, first(foes)))
      - end_turn

examples:
  the dice are shared out:
    given: {set: "dice = [2, 4, 6]"}
    answers: [4, 2]
    expect: [move = 4, attack = 2, defence >= 6]
