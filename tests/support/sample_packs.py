"""Small packs that tests in several folders use."""

THIEVES = """
    game: {player: thief, players: 1-3}
    kinds:
      thieves:
        stats: {loot: 0, grit: {start: 3, min: 0}, cards: "[1, 2]", queue: "[]"}
      tools:
        fields: {use: steps or none}
      guards:
        stats: {life: 2}
    thieves: [thief]
"""


BAD_LABEL = """
    actions:
      vault:
        spend: {do: [{say: Spent.}, {set: grit = 0}]}
        share: {label: Share $(6 / grit), do: {win: Done.}}
"""


HERO = """
game: {player: hero}
kinds:
  heroes:
    stats:
      health: {start: 10, min: 0, max: 10}
      aim: 0
      total: 0
  items: {}
  dice:
    stats: {value: 1d6}
heroes: {hero: {}}
dice:
  die: {name: $this.value}
ends:
  - if health = 0:
      - fail: Dead.
"""


def one_table(roll, *rows):
    return f"tables:\n  t:\n    roll: {roll}\n    rows:\n" + "".join(f"      {row}\n" for row in rows)


TIMED_GAME = """\
game: {player: hero}
kinds:
  heroes:
    stats:
      time: 5
      bonus: {start: 0, max: 2}
  enemies:
    stats: {threat: 1}
heroes: [hero]
enemies:
  dwarf: {threat: 3}
actions:
  main:
    go:
      do:
        - spawn: dwarf
        - lose: 1d4 - 3 time
        - gain: 1 bonus
        - roll: t
    leave: {do: {win: Out.}}
tables:
  t:
    roll: 1d6 + bonus
    rows:
      1-8: Dust.
"""


BRIGADE = """
game: {player: brigade}
settings: {goal: 3}
kinds:
  brigades:
    stats:
      roof: 10
      hand: {start: [], type: list of cats}
  volunteers:
    stats: {breath: 4}
    fields: {speed: number}
  cats:
brigades: [brigade]
volunteers: {bess: {speed: 1}}
cats: [tom, tib]
rules:
  refill: {set: "hand = 2 * [tom] + [tib] + 3 * [tom]"}
start: [gain: bess, spawn: tom, spawn: tib, do: refill]
actions:
  rescue:
    for: me.volunteers
    act:
      do:
        - say: STEP
ends:
  - if roof < goal: {win: Done.}
"""


def brigade_with_step(step, more=""):
    return BRIGADE.replace("say: STEP", step) + more


ARMOURED_DUEL = """
game: {player: hero}
formulas:
  felt(who, harm): max(0, harm - who.armour)
kinds: {people: {stats: {health: 50, armour: 2, luck: -1}}}
people: [hero]
actions:
  fight:
    go:
      do:
"""
