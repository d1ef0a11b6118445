# yaml-language-server: $schema=../../schemas/pack.schema.json
# A gamebook to make your own. The rules are here, and the story is in pages.yaml.
#   dungeonrules play gamebook    plays it
#   dungeonrules lint gamebook    finds a page that is missing, never reached, or leads nowhere
format: 1

game:
  title: The Dark Lighthouse
  about: The lamp is out, the ferry is due, and the keeper does not answer.
  player: you
  stakes: false                 # the menu would give away what each choice brings
  help: Light the lamp. To test your Luck, roll it or less on 2d6; each test uses 1 up.

kinds:
  people:
    stats:
      stamina: {start: 12, min: 0, max: 12}
      luck: {start: 9, min: 0}
      skill: 0
  monsters:
    stats:
      stamina: {start: 6, min: 0}
      guard: 7
  items:
people: [you]
monsters:
  crab: {name: the crab}
  drowned_man: {name: the drowned man, guard: 8, stamina: 8}
items:
  brass_key:
  oil_can:
  boathook: {gives: {skill: 2}}

formulas:
  foe: first(here.monsters)

rules:
  lucky:                        # a rule with a result can stand in an `if`
    - let: luck_test = 2d6 <= luck
    - lose: 1 luck
    - result: luck_test

start:
  - turn_to: jetty

actions:
  fight:                        # shown while a page waits for its `when`
    when: foe
    prompt: $foe has $foe.stamina Stamina left.
    attack:
      do:
        - if 2d6 + skill >= foe.guard:
            - foe loses: 2 stamina
        - else:
            - lose: 2 stamina
    risk_everything:
      about: test your Luck, to deal 4 or to take 3
      do:
        - if lucky:
            - foe loses: 4 stamina
        - else:
            - lose: 3 stamina
    then:
      - if foe.stamina = 0:
          - say: $foe has had enough.
          - remove: foe

ends:
  - if stamina = 0:
      - fail: You sit down for a moment. Far below, the ferry sounds its horn.

bots:
  wanderer:
    about: Fights sensibly, and otherwise wanders at random.
    plays: [risk_everything: luck >= 8, attack, unlock_the_door, fill_the_lamp]

examples:
  the key opens the door:
    given: [gain: brass_key, turn_to: door]
    answers: [unlock_the_door]
    says: Supper for one
