# yaml-language-server: $schema=../../schemas/pack.schema.json
# A party game to make your own. The rules are here; the heroes, monsters and rooms are in dungeon.yaml.
#   dungeonrules play party        plays it
#   dungeonrules simulate party    shows how often a bot wins, and how each hero fares
format: 1

game:
  title: The Bailiffs
  about: Four officers of the court call on a troll, about the rent.
  player: company               # you play the company, and it holds the heroes
  score: gold
  help: >-
    Open doors until you find the troll, and beat him. In a fight each hero acts in turn, and then the monsters do.
    A blow lands if 1d6 + Skill reaches the monster's Guard. Every $xp_per_level XP, one hero gains a level.

settings:
  xp_per_level: 6

formulas:                       # `me` is whoever is acting, so these say `player` for the company
  standing: player.heroes where it.life > 0
  wounded: player.heroes where it.life < max(it.life)
  foes: here.monsters

start:
  - for hero in heroes:
      - gain: hero
  - build: dungeon
  - say: The troll is nine years behind with the rent. You wipe your feet, and go in.

actions:
  fight:
    when: foes
    for: standing               # each of these takes one action in turn, as `me`
    attack:
      each: foe in foes
      label: Hit $foe ($foe.life Life)
      do:
        - if 1d6 + skill >= foe.guard:
            - foe loses: might life
        - else:
            - say: $me misses.
    special:
      when: tricks > 0
      why_not: none left until you rest
      key: s
      label: $me.trick_name ($tricks left)
      about: $me.trick_does
      do:
        - lose: 1 tricks
        - do: me.trick
    then:                       # after the whole round, as the company
      - for foe in foes:
          - if standing:
              - do: strike(foe, any(standing))

  level_up:
    when: xp >= xp_per_level
    prompt: Who has learnt something from all this?
    promote:
      each: hero in me.heroes
      about: +1 Skill, +2 Life and one more trick
      do:
        - lose: xp_per_level xp
        - hero gains: 1 level
        - hero gains: 1 skill
        - hero gains: 2 life

  explore:
    go:
      each: way in exits(here)
      about: $(beyond(here, way))
      do: {move: "me to beyond(here, way)"}
    rest:
      when: sandwiches > 0
      why_not: no sandwiches left
      about: everyone gets back 3 Life, and their tricks
      do:
        - lose: 1 sandwiches
        - for hero in me.heroes:
            - hero gains: 3 life
            - set: hero.tricks = max(hero.tricks)

rules:
  strike(foe, hero):
    - if 1d6 > hero.armour:
        - say: $foe $foe.blow $hero.
        - hero loses: foe.harm life
  meet(monster, number):
    - say: You find $(plural(number, monster)).
    - repeat number:
        - spawn: monster

ends:
  - if not standing:
      - fail: The court writes off the debt, and the four of you.

screen:
  party:
    of: me.heroes               # a list, so each hero has a row
    show: [life, level]
  company:
    show: [[gold, xp, sandwiches]]

bots:
  steady:
    about: Gangs up on the weakest, saves its tricks for big fights, and rests when two are hurt.
    plays:
      - special: sum(foes by it.life) >= 5 and (me is not cleric or count(wounded) >= 2)
      - attack: lowest(options by it.life)
      - promote: highest(options by it.might)
      - rest: count(player.heroes where it.life <= 2) >= 2
      - go: lowest(options by distance(beyond(here, it), first(reachable(here) where it is shut_door)))

examples:
  the monsters wait for the whole round:
    given: {spawn: ghoul}
    dice: [1, 1, 1]
    answers: [ghoul, ghoul, ghoul]
    says: Cleric misses
    never_says: claws
