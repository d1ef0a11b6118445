# yaml-language-server: $schema=../../../schemas/pack.schema.json
variant: Start here. The author's two extras, which are shops and a trick for every critter.

game:
  help: |
    Walk to each goal (X) and beat its guardian, who hits twice as hard as its relatives. In a group, the first to clear every goal wins.

    A stride is $stride cells. After each, the calculator gives a digit. 0-5: nothing. 6: a potion. 7: more damage. 8-9: a fight. You hit for damage × (1 + boost) × (1 + digit/10), where the boost is the section's number. A critter has 0.5 in place of the first 1, so low sections favour you. There is no running. A wild swing lands two blows on a digit of 5 or more, and none otherwise: worth it when the next bite would finish you.

    Every critter has a trick: look it up before you walk into its section. Each one that you beat drops treasure.

    Within $shop_reach cells of a shop ($$) you can trade, and it costs no turn. A whetstone is $whetstone.about. A blazer is $blazer.about. A boxing lesson is $boxing_lesson.about.

    A win scores 100, plus your health, less 2 a stride.

settings:
  shop_count: 2
  shop_reach: 3                 # cells from which a shop will serve you
  treasure_drop: 1d4            # from each critter beaten

maps:
  cave:
    scattered:
      shop: shop_count

kinds:
  explorers:
    stats:
      treasure: {start: 0, min: 0}
      armour: 0
  critters:
    stats:
      trick_used: {start: false, bookkeeping: true}
    fields:
      trick: text
  wares:
    fields:
      price: number
      paid_in: stat
      effect: steps

explorers:
  explorer:
    after hand_out_goals:
      - say: Moles keep shops down here. Come within $shop_reach cells of a $$ to trade.
    before losing health:
      - set: amount = max(1, amount - armour)
    after victory:
      - gain: treasure_drop treasure

landmarks:
  shop:
    about: Within $shop_reach cells of it, you can trade treasure or potions for damage and armour.
    symbol: $
    colour: bright_green

wares:                          # add one here and every shop stocks it
  whetstone:
    about: $damage_bonus more damage, for $this.price treasure
    price: 3
    paid_in: treasure
    effect:
      - gain: damage_bonus damage
  blazer:
    about: 2 less from every bite, for $this.price treasure
    price: 2
    paid_in: treasure
    effect:
      - gain: 2 armour
  boxing_lesson:
    about: $damage_bonus more damage, for $this.price potion
    price: 1
    paid_in: potions
    effect:
      - gain: damage_bonus damage
  just_looking:
    about: hear the prices
    price: 0
    paid_in: treasure
    effect:
      - say: The mole envies you.
      - for ware in wares where it.price > 0:
          - say: "$ware: $ware.about."

formulas:
  affordable: wares where me[it.paid_in] >= it.price

actions:
  explore:
    trade:
      label: Shop
      about: upgrades, for treasure or potions
      key: p
      when: everywhere([shop]) where distance(here, holder(it)) <= shop_reach
      why_not: no $$ within $shop_reach cells
      do:
        - set: moved = false    # so it costs no roll, and no turn
        - ask: The mole behind the counter addresses a spot just to your left. It takes treasure, or potions.
        - choose: ware from affordable
        - lose: ware.price me[ware.paid_in]
        - do: ware.effect
  fight:
    swing:
      label: Wild swing
      about: two blows on a 5–9, or none
      key: w
      do:
        - let: swing = digit
        - if swing < 5:
            - stop: You hit the cave, which does not notice.
        - repeat 2:
            - if foe.health > 0:
                - do: strike(foe)

critters:                       # a trick is a hook: steps that run before or after something else
  opossum:
    trick: Plays dead, once
    about: The first time that you beat it, it gets up again with 5 Health.
    after strike:
      - if this.health = 0 and not this.trick_used:
          - say: The opossum was only pretending.
          - set: this.trick_used = true
          - this gains: 5 health
  raccoon:
    trick: Steals potions
    about: With each bite it steals a potion, and drinks it. Drink yours first.
    after bite:
      - if potions > 0:
          - say: The raccoon picks your pocket, and drinks the evidence.
          - lose: 1 potions
          - this gains: potion_healing health
  fox:
    trick: Dodges on 0 or 1
    about: It dodges one blow in five.
    before strike:
      - let: dodge = digit
      - if dodge <= 1:
          - stop: The fox is somewhere else.
  badger:
    trick: Gets crosser
    about: Its damage rises by 2 with each bite, so be quick.
    after bite:
      - this gains: 2 damage
  wolf:
    trick: Nips first
    about: It bites once before the fight begins.
    after appearing:
      - say: Something has you by the ankle.
      - lose: this.damage health
  bear:
    trick: Thick fur, and snacks
    about: Its fur takes 3 off each blow, and it heals 5 after each bite.
    before losing health:
      - set: amount = max(1, amount - 3)
    after bite:
      - say: The bear has some honey.
      - this gains: 5 health

screen:
  scorecard:
    show:
      - health
      - [damage, potions]
      - [armour, treasure]
      - [strides, Goals: $(count(goals_left))]
  critter:
    show:
      - health
      - [damage, Boost: $here.boost]
      - $me.trick
      - $me.picture

bots:
  careful:
    about: Heads for the nearest goal, drinks when it is worth the turn, and spends all it has at any shop on the way.
    plays:
      - drink: worth_drinking
      - attack
      - trade: affordable where it.price > 0
      - ware: first(affordable)
      - walk: onward

examples:
  a shop trades treasure or potions for upgrades, and costs no roll:
    given:
      - spawn: shop
      - set: treasure = 6
      - set: potions = 1
    answers: [trade, whetstone, trade, boxing_lesson, trade, blazer, trade, just_looking]
    says: "Whetstone: 5 more damage, for 3 treasure."
    never_says: Calculator
    expect: [damage = 20, armour = 2, treasure = 1, potions = 0]

  a blazer softens a bite, and a raccoon steals a potion:
    start: &in_the_corridor
      - build: corridor
      - do: hand_out_goals
    given:
      - do: meet(raccoon)
      - set: potions = 1
      - set: armour = 2
    dice: [1, 1]                # 14 to the raccoon; 6 back
    answers: [attack]
    expect: [health = 96, potions = 0, foe.health = 35]

  an opossum has to be beaten twice, and then drops treasure:
    start: *in_the_corridor
    given:
      - do: meet(opossum)
    dice: [10, 1,  1,  3]
    answers: [attack, attack]
    says: only pretending
    expect: [not foe, health = 95, treasure = 3]

  a wild swing lands two blows or none, and is bitten once either way:
    start: *in_the_corridor
    given:
      - do: meet(raccoon)
      - set: foe.health = 25
    dice: [5, 1,  6, 1, 1,  1]  # a miss, and 6 back; then 14 twice
    answers: [swing, swing]
    expect: [health = 94, not foe]

  a fox dodges:
    start: *in_the_corridor
    given:
      - do: meet(fox)
    dice: [2, 1]
    answers: [attack]
    expect: [foe.health = 45, health = 93]

  a badger bites harder each time:
    start: *in_the_corridor
    given:
      - do: meet(badger)
    dice: [1, 1,  1, 1]         # it bites for 9, then 11
    answers: [attack, attack]
    expect: health = 80

  a wolf bites before the fight begins:
    do: meet(wolf)
    expect: health = 88

  a bear's fur takes 3 off a blow, and it heals after each bite:
    start: *in_the_corridor
    given:
      - do: meet(bear)
    dice: [1, 1]
    answers: [attack]
    expect: [health = 87, foe.health = 90 - (14 - 3) + 5]
