# yaml-language-server: $schema=../../../schemas/pack.schema.json
variant: Start here. The author's shops and critters with tricks; and our dens to raid, lunges to duck and treasure to keep.

game:
  score: 0 if goals_left else max(1, 100 + health + treasure_worth * treasure - 2 * strides)
  help: |
    Walk to each goal (X) and beat its guardian, who hits twice as hard as its relatives. In a group, the first to clear every goal wins.

    A stride is $stride cells. After each, the calculator gives a digit. 0-5: nothing. 6: a potion. 7: more damage. 8-9: a fight. You hit for damage × (1 + boost) × (1 + digit/10), where the boost is the section's number. A critter has 0.5 in place of the first 1, so low sections favour you. Between fights, a potion costs no turn.

    Every critter has a trick, and every few bites it crouches, to lunge for double. Then you can duck, or try to finish it first: a wild swing lands two blows on a digit of 5 or more, and none otherwise. You can run from all but a guardian or a lunge: it costs a bite, and half your treasure.

    Each critter that you beat drops treasure. A den (F, W, B) holds much more, or a weapon, or potions: raid it if you think you can beat its fox, wolf or bear. Within $shop_reach cells of a shop ($$) you can trade, and it costs no turn. A whetstone is $whetstone.about. A blazer is $blazer.about. A boxing lesson is $boxing_lesson.about.

    A win scores 100, plus your health, plus $treasure_worth for each treasure that you have not spent, less 2 a stride. A defeat scores nothing.

settings:
  cave_height: 11               # which leaves room for a longer menu
  cave_loops: 2
  shop_count: 2
  den_count: 1                  # of each sort
  shop_reach: 3                 # cells from which a shop will serve you, or a den can be raided
  treasure_drop: 1d4            # from each critter beaten
  treasure_worth: 5             # in the score
  lunge_factor: 2
  duck_on: 3                    # the least digit that ducks a lunge

maps:
  cave:
    scattered:
      shop: shop_count
      fox_den: den_count
      wolf_den: den_count
      bear_den: den_count

kinds:
  explorers:
    stats:
      treasure: {start: 0, min: 0}
      armour: 0
      raiding: {start: none, type: dens, bookkeeping: true}
  critters:
    stats:
      trick_used: {start: false, bookkeeping: true}
      fur: 0                    # off each blow that it takes
      bites: {start: 0, bookkeeping: true}
    fields:
      trick: text
      temper: number            # one bite in so many is a lunge
    every:
      temper: 3
  dens:
    fields:
      owner: critters
      size: number              # of each prize
    every:
      colour: bright_magenta
      about: Beat $this.owner for $(3 * this.size) treasure, $(damage_bonus * this.size) damage or $(plural(this.size, "potion")).
  wares:
    fields:
      price: number
      paid_in: stat
      effect: steps

explorers:
  explorer:
    after hand_out_goals:
      - say: Moles keep shops down here. Come within $shop_reach cells of a $$ to trade.
    after victory:
      - gain: treasure_drop treasure
      - if raiding:
          - do: loot(raiding)

dens:
  fox_den: {symbol: F, owner: fox, size: 1}
  wolf_den: {symbol: W, owner: wolf, size: 2}
  bear_den: {symbol: B, owner: bear, size: 3}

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
  dens_near: everywhere(dens) where distance(here, holder(it)) <= shop_reach
  lunging: foe and foe.bites + 1 >= foe.temper
  # For the bots.
  usual_blow: damage * (explorer_base + here.boost) * 1.45
  prey: everywhere(dens) where health + 30 * potions + 4 * damage >= 110 + 35 * it.size
  next_den: lowest(prey by distance(here, holder(it)))
  usual_bite: (foe.damage * (critter_base + here.boost) * 1.45 if foe else 0)

rules:
  strike(critter):
    - let: your_blow = max(1, blow(me, explorer_base) - critter.fur)
    - say: You hit $critter$(" through its fur" if critter.fur) for $your_blow.
    - critter loses: your_blow health

  bite(critter):
    - let: its_blow = max(1, (lunge_factor * blow(critter, critter_base) if lunging else blow(critter, critter_base)) - armour)
    - say: $critter $("lunges, and " if lunging)bites $("your blazer" if armour else "you") for $its_blow.
    - lose: its_blow health
    - set: critter.bites = 0 if lunging else critter.bites + 1

  loot(den):
    - let: size = den.size
    - set: raiding = none
    - secretly:
        - remove: den
    - ask: The den is yours, but you have only two hands. Take what?
    - choose:
        Treasure (+$(3 * size), worth $(3 * size * treasure_worth) points):
          - gain: 3 * size treasure
        Weapon (+$(damage_bonus * size) damage):
          - gain: damage_bonus * size damage
        Potions (+$size):
          - gain: size potions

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
    sip:
      label: Drink
      key: d
      when: potions > 0 and health < full_health
      why_not: $("Health is full" if potions > 0 else "no potions")
      about: heals $(min(potion_healing, full_health - health)); costs no turn
      do:
        - set: moved = false
        - say: You sit on a rock, and drink a potion.
        - lose: 1 potions
        - gain: potion_healing health
    raid:
      key: i
      when: dens_near
      label: Invade the den
      about: fight $(first(dens_near).owner)
      do:
        - set: moved = true, raiding = first(dens_near)
        - say: You knock. It is at home.
        - do: meet(raiding.owner)
  fight:
    prompt: $("$foe crouches to LUNGE, for double. " if lunging)What do you do?
    duck:
      key: k
      when: lunging
      about: works on a $duck_on–9
      do:
        - let: duck = digit
        - if duck < duck_on:
            - stop: You duck, to just where it was aiming.
        - set: foe.bites = -1
        - say: You duck, and $foe hits the wall for $foe.damage.
        - foe loses: foe.damage health
    run:
      key: r
      label: Run away
      when: not lunging and not goal_at(here)
      about: one bite$[; −$(ceil(treasure / 2)) treasure]
      do:
        - do: bite(foe)
        - if health = 0:
            - stop
        - say: You run in a large circle, until $foe loses interest.
        - lose: ceil(treasure / 2) treasure
        - set: raiding = none
        - remove: foe
        - set: foe = none
    swing:
      label: Wild swing
      about: twice on a 5–9
      key: w
      do:
        - let: swing = digit
        - if swing < 5:
            - stop: You hit the cave, which does not notice.
        - repeat 2:
            - if foe.health > 0:
                - do: strike(foe)
    then:
      - if not foe or health = 0:
          - stop
      - if foe.health = 0:
          - do: victory
      - else if foe.bites < 0:  # it has spent its turn on the wall
          - set: foe.bites = 0
      - else:
          - do: bite(foe)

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
      - if potions > 0 and player.health > 0:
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
      - if player.health > 0:
          - this gains: 2 damage
  wolf:
    trick: Nips first, lunges often
    about: It bites once before the fight begins, and every second bite is a lunge.
    temper: 2
    after appearing:
      - say: Something has you by the ankle.
      - lose: max(1, this.damage - armour) health
  bear:
    trick: Thick fur, and snacks
    about: Its fur takes 3 off each blow, and it heals 5 after each bite.
    fur: 3
    after bite:
      - if player.health > 0 and this.health < this.best_health:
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
    about: Heads for the nearest goal, ducks what it cannot finish, and spends all it has at any shop on the way.
    plays:
      - sip: health + potion_healing <= full_health
      - drink: worth_drinking and not lunging
      - duck: foe.health > usual_blow
      - attack
      - trade: affordable where it.price > 0
      - ware: first(affordable)
      - walk: onward
  raider:
    about: Plays like `careful`, but first raids each den that it thinks it can beat. Once strong, it keeps its treasure.
    plays:
      - sip: health + potion_healing <= full_health
      - drink: worth_drinking and not lunging
      - duck: foe.health > usual_blow
      - attack
      - weapon: damage < 25
      - potions: potions = 0 and health < 70
      - treasure
      - trade: damage < 25 and (affordable where it.price > 0)
      - ware: first(affordable)
      - raid: prey has first(dens_near)
      - walk: lowest(open_ways by distance(last(line(here, it, stride)), holder(next_den)) + 1d3) if prey else onward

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

  the third bite is a lunge, for double:
    start: *in_the_corridor
    given:
      - do: meet(badger)
      - set: foe.bites = 2
    dice: [1, 1]                # 10 × 0.9, twice
    answers: [attack]
    expect: [health = 82, not lunging]

  a lunge that is ducked hurts the critter:
    start: *in_the_corridor
    given:
      - do: meet(badger)
      - set: foe.bites = 2
    dice: [4]
    answers: [duck]
    expect: [health = 100, foe.health = 45, not lunging]

  running costs a bite, and half the treasure:
    start: *in_the_corridor
    given:
      - do: meet(bear)
      - set: treasure = 5
    dice: [1]                   # 14 × 0.9
    answers: [run]
    expect: [not foe, health = 87, treasure = 2]

  a den is raided once, for one prize:
    start: *in_the_corridor
    given:
      - spawn: wolf_den
      - set: damage = 50
    dice: [1, 2]                # 70 to the wolf, which drops 2
    answers: [raid, attack, weapon]
    expect: [damage = 60, treasure = 2, not dens_near]

  a potion between fights costs no stride:
    given: {set: "health = 50, potions = 1"}
    answers: [sip]
    expect: [health = 80, potions = 0, strides = 0]

  a bear has no honey once you are down:
    start: *in_the_corridor
    given:
      - do: meet(bear)
      - set: health = 1
    answers: [attack]
    never_says: honey
    outcome: loss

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
    says: through its fur for 11
    expect: [health = 87, foe.health = 90 - (14 - 3) + 5]
