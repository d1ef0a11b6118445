# yaml-language-server: $schema=../../schemas/pack.schema.json
# Who goes down, what they meet, and where.

kinds:
  companies:
    stats:
      gold: 0
      xp: {start: 0, name: XP}
      sandwiches: {start: 2, min: 0}
  heroes:
    stats:
      level: 1
      life: {start: 5, min: 0, max: 3 + 2 * level}
      tricks: {start: 1, min: 0, max: level}
      skill: 0
      might: 1                  # the harm that a blow does
      armour: 2                 # a monster must roll more than this
    fields: {trick_name: text, trick_does: text, trick: steps}
    every: {about: Skill $this.skill}
  monsters:
    stats:
      life: {start: 1, min: 0}
    fields: {guard: number, harm: number, blow: text}
    every:
      harm: 1
      after losing life:
        - if this.life = 0:
            - say: $this falls.
            - player gains: 1 xp
            - player gains: this.guard gold
            - remove: this
  rooms:
    fields: {width: number, height: number, exits: number}
    every: {width: 2 + 1d3, height: 2 + 1d2, exits: 1d2}

companies: [company]

heroes:
  dwarf:
    might: 2
    armour: 3
    trick_name: Headbutt
    trick_does: 3 harm to the biggest monster
    trick:
      - highest(foes by it.life) loses: 3 life
  thief:
    skill: 2
    trick_name: Distrain
    trick_does: seize 2d6 gold, and do 2 harm to the weakest monster
    trick:
      - player gains: 2d6 gold
      - lowest(foes by it.life) loses: 2 life
  cleric:
    armour: 3
    trick_name: Say a few words
    trick_does: 2 Life for everyone, even the fallen
    trick:
      - for hero in wounded:
          - hero gains: 2 life
  wizard:
    armour: 1
    trick_name: Fireball
    trick_does: 1 harm to every monster
    trick:
      - for foe in foes:
          - foe loses: 1 life

monsters:
  rat: {name: the rat, guard: 3, blow: bites}
  goblin: {name: the goblin, guard: 4, life: 2, blow: jabs}
  ghoul: {name: the ghoul, guard: 4, life: 4, harm: 2, blow: claws}
  troll:
    name: the troll
    life: 19
    guard: 5
    harm: 4
    blow: sits on
    after losing life:
      - if this.life = 0:
          - win: He pays up, mostly in goats. You give him a receipt.

maps:
  dungeon:
    shape: rooms
    shown: explored
    unknown: shut_door          # what stands behind each door until it is opened, and `area` is rolled
    area: next_room
    start: porch
    goal: counting_house
    goal_after: 8

tables:
  next_room:
    roll: d66
    type: rooms
    rows:
      11-16: passage
      21-31: larder
      32-44: guardroom
      45-54: crypt
      55-62: loose_floor
      63-66: kitchen

rooms:
  shut_door: {name: unopened}
  porch: {exits: 3}
  passage: {width: 5, height: 1, exits: 2}
  larder:
    after appearing: {do: "meet(rat, 1d4 + 2)"}
  guardroom:
    after appearing: {do: "meet(goblin, 1d3 + 2)"}
  crypt:
    after appearing: {do: "meet(ghoul, 1d3)"}
  loose_floor:
    after appearing:
      - ask: The boards sag. Who goes first?
      - choose: hero from standing
      - if 1d6 + hero.skill < 5:
          - hero loses: 2 life
  kitchen:
    after appearing:
      - say: Somebody has left out the bread.
      - gain: 1 sandwiches
  counting_house:
    after appearing:
      - say: The troll looks up from his ledger. "It's in the post," he says, and whistles for his clerks.
      - spawn: troll
      - do: meet(goblin, 2)
