# yaml-language-server: $schema=../../schemas/pack.schema.json
# Items. Each is one entry: `use` puts it in the Use menu and spends it, a hook or `gives` works while it is held.
# What each does is Legend's; the numbers, prices and weights (`found`) are ours.

kinds:
  items:
    stats:
      charges: 0
    fields:
      use: steps or none
      ready: flag               # when it can be used
      rune: flag
      stacks: flag              # a second one is worth having
      price: number             # in creation points; 0 is not for sale
    every:
      ready: true
      stacks: true
      price: 0
      after appearing:
        - if not this.stacks and count(me.items where it.name = this.name) > 1:
            - say: You have one already, and leave it for the next hero.
            - remove: this
        - else if on_a_map:
            - say: "$this: $this.about."

  boons:                        # lasting effects, which no quake can shake loose

formulas:
  runes: items where it.rune
  once(thing): 0 if me has thing else 1
  grenade_bonus: might + aim + sparks           # it counts as a ranged weapon

items:
  medkit:
    about: +10 Health$(price_tag(this))
    found: 5
    price: 8
    use: {gain: 10 health}

  grenade:
    about: attack with 2d6 + 5 for no die, then run$(price_tag(this))
    found: 3
    price: 3
    ready: foe
    use:
      - do: begin_round(foe)
      - if 2d6 + 5 + grenade_bonus > foe.threat + 1d6:
          - do: slay(foe, grenade)
      - else:
          - say: It goes off a little to the left.
      - do: close_in
      - if foe and not foe.boss:
          - ask: $foe is still standing, but there is plenty of smoke.
          - choose:
              Run for it: {do: slip_past}
              Stand your ground: stop

  flak_armour:
    about: 1 less from every hurt$(price_tag(this))
    found: 2 * once(this)
    price: 5
    stacks: false
    before losing health:
      - if not me has chain_armour:
          - set: amount = amount - 1

  chain_armour:
    about: 2 less from every hurt, in place of flak
    found: 0 if on_earth else once(this)
    stacks: false
    before losing health:
      - set: amount = amount - 2

  empathy_shield:
    about: whatever wounds you loses 2 Threat, and dies at 0
    found: once(this)
    stacks: false
    after wound:
      - say: $enemy feels that too.
      - do: weaken(enemy, 2)

  horn_of_conjuring:
    about: calls a monster to fight a round for you
    found: 2
    ready: foe
    use:
      - do: begin_round(foe)
      - let: ally = any(enemies)
      - say: You blow the horn. $ally answers, and for once is on your side.
      - if ally.threat + 2d6 > foe.threat + 1d6:
          - do: slay(foe, none)
      - else:
          - say: $ally goes down biting.
          - do: weaken(foe, 2)
      - do: close_in

  ring_of_shadows:
    about: +2 to attack at long range; +1 to flee, for no Time
    found: once(this)
    stacks: false
    gives:
      might: 2 if foe and foe.range = 2 else 0
      escape: 1
      flight_time: -1

  flechette:
    about: "a gamble: 1–2 costs you Health or Time, 3–4 gives some, 5–6 takes 4 Threat off a foe or else refills your dice"
    found: 2
    use: {roll: flechette_effect}

  torch:
    about: lights dark areas$(price_tag(this))
    found: 3 * once(this)
    price: 1
    stacks: false
    gives: {light: 1}

  # Runes

  banishment_rune:
    about: sends a monster elsewhere on this level
    rune: true
    ready: foe and not foe.boss
    use:
      - say: $foe becomes somebody else's problem. Yours, probably, later.
      - move: foe to any(open_ground where it != here) or goal

  repulsion_rune:
    name: Rune of repulsion
    about: turns aside the next three shots
    rune: true
    charges: 3
    before wound:
      - if shot:
          - this loses: 1 charges
          - if this.charges = 0:
              - remove: this
          - stop: The shot swerves round you, with an air of distaste.

  death_rune:                   # keep this below the armour, so that it sees what gets through
    about: saves you from death, once
    rune: true
    before losing health:
      - if amount >= health:
          - remove: this
          - set: health = 10
          - stop: You die. The Death rune disagrees, and you get up with 10 Health.

  lightning_rune:
    about: once used, +1 with every weapon for good
    rune: true
    ready: not me has lightning
    found: 0 if me has lightning else once(this)
    use: {gain: lightning}

  life_rune:
    about: +10 Health
    rune: true
    found: 2
    use: {gain: 10 health}

  bloodlust_rune:
    about: +3 in melee until you next rest
    rune: true
    use: {gain: bloodlust}

  chronos_rune:
    about: +10 Time
    rune: true
    found: 2
    use: {gain: 10 time}

  wyrd_rune:
    about: acts as another rune, of its own choosing
    rune: true
    use:
      - let: other = any(runes where it.ready and it is not wyrd_rune)
      - say: "The Wyrd rune squirms, and settles: $other."
      - if other.use:
          - do: other.use
      - else:
          - gain: other

  # Special items. None turns up at random, and finding one is progress. Their locks are in features.yaml.

  severed_hand:
    about: its palm print opens storerooms
    found: 0
    stacks: false
    after appearing: &progress
      - gain: 1 event_bonus
  brass_key:
    about: opens a strongbox
    found: 0
    after appearing: *progress
  tower_key:
    about: opens an armoury
    found: 0
    after appearing: *progress
  puzzle_piece:
    about: one turn of a rune dial
    found: 0
    after appearing: *progress

  bomb_of_the_ancients:
    name: Bomb of the Ancients
    about: destroys the dragon's head that you face, and dazes the rest
    found: 0
    stacks: false
    ready: foe and foe.boss
    use:
      - do: begin_round(foe)
      - say: The Ancients did not believe in half measures.
      - gain: dazed_dragon
      - do: slay(foe, bomb_of_the_ancients)

  wings_of_wrath:
    name: Wings of Wrath
    about: +2 against the dragon
    found: 0
    stacks: false
    gives:
      might: 2 if foe and foe.boss else 0

boons:
  lightning:
    about: +1 with every weapon
    gives: {sparks: 1}
  bloodlust:
    about: +3 in melee until you next rest
    gives: {melee: 3}
    after rest: {remove: this}
  dazed_dragon:                 # see `daze` in dragon.yaml
    about: each head has 1 less Threat

tables:
  flechette_effect:             # ours
    roll: 1d6
    rows:
      1:
        - say: It goes off in your hand.
        - lose: 1d6 health
      2:
        - say: It bursts into a green fog, and you wake up later.
        - lose: 1d3 time
      3:
        - say: It bursts into a green fog, which does wonders for your sinuses.
        - gain: 2d6 health
      4:
        - say: The world slows to a crawl.
        - gain: 1d6 time
      5-6:
        - if foe:
            - say: It shreds $foe.
            - do: weaken(foe, 4)
        - else:
            - say: The bang wakes you up beautifully.
            - do: refill
