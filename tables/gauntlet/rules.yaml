# yaml-language-server: $schema=../../schemas/pack.schema.json
# How a fight goes. `me` is whoever is acting, hero or monster, and a stat on its own is theirs.

formulas:
  test(attribute): 1d20 + modifier(attribute)
  harm(weapon): max(1, weapon.damage + modifier(me[weapon.skill]))

actions:
  fight:
    attack:
      each: weapon in weapons where not it.ammo or me[it.ammo] > 0
      about: your modifier $(modifier(me[weapon.skill])), theirs $(modifier(foe[weapon.skill]))
      do:
        - if weapon.ammo:
            - lose: 1 me[weapon.ammo]
        - let: mine = me[weapon.skill]
        - let: theirs = foe[weapon.skill]
        - if test(mine) > test(theirs):
            - say: $me $weapon.hits $foe.
            - foe loses: harm(weapon) hp
        - else if test(theirs) > test(mine):
            - say: $foe parries, and sends the blow back.
            - lose: harm(weapon) hp
        - else:
            - say: $me misses.
    potion:
      when: potions > 0
      about: heals, but takes your turn
      do:
        - say: $me gulps a potion. It tastes of socks.
        - lose: 1 potions
        - gain: potion_healing hp
    run:
      about: costs $foe.worth points, if you get away
      do:
        - if test(dexterity) > test(foe.dexterity):
            - set: fled = true
        - else:
            - say: $me makes for the door, and finds $foe in it.
    retire:
      about: end the game, and keep your score
      key: x
      gives_up: true
      do:
        - draw: "$me retires to keep bees. Victories: $victories."

    then:                       # after each of the hero's actions
      - if fled:
          - do: disgrace
          - stop
      - if hp > 0 and foe.hp > 0:
          - turn: foe
      - if hp = 0:
          - stop
      - if foe.hp = 0:
          - say: $foe is slain!
          - gain: foe.worth score
          - do: victory
      - else if foe.fled:
          - say: $foe bolts, and takes the points along.
          - do: victory

rules:
  next_monster:
    - remove: foe
    - spawn: monster as next
    - set: foe = next
    - say: $foe steps up.

  disgrace:
    - say: $me runs away. There will be songs about this.
    - lose: foe.worth score
    - set: fled = false
    - do: next_monster

  victory:
    - set: victories = victories + 1
    - say: $me grows stronger, and takes a breather.
    - gain: 1 strength
    - gain: 1 dexterity
    - gain: 1 wisdom
    - gain: 1 max_hp
    - gain: 1 + rest_healing hp
    - gain: 1 arrows
    - if 1d20 > 1d20:
        - gain: 1 spells
    - if 1d10 > 1d10:
        - gain: 1 potions
    - do: next_monster
