# yaml-language-server: $schema=../../schemas/pack.schema.json
# Bots play the game for `simulate`. Examples are checked by `test`.

bots:
  prudent:
    about: Shops, weighs the sack against the risk, and gambles on the last night.
    plays:
      # Underground
      - holy_water: underground and risk > 0
      - go_home: fund + sack >= target
      - sherry: underground and nerve <= 4
      - dig: night = nights
      - go_home: glimpsed and glimpsed.scare >= nerve
      - dig: glimpsed or risk * sack < 700
      - candle: underground
      - go_home
      - dig
      # Cursed gold
      - take_it: nerve >= 5 or me has holy_water or me has sherry or night = nights
      - leave_it
      # In the shop
      - umbrella: night <= 2
      - sherry
      - holy_water
      - candle: night < nights
      - set_out
  greedy:
    about: Buys nothing, takes everything, and leaves at the last moment.
    plays:
      - go_home: nerve <= 2 or fund + sack >= target
      - dig
      - take_it
      - set_out

# `glimpsed` stacks the deck: it says which card comes next.
examples:
  a found treasure leaves the deck:
    given:
      - set: underground = true
      - set: glimpsed = first(deck where it is horn)
    answers: [dig]
    expect: [sack = 11, count(deck where it is horn) = 2]
  the umbrella keeps off bats:
    given:
      - gain: umbrella
    do: fright(bats)
    expect: nerve = 7
  the curse lasts three digs:
    given:
      - set: underground = true
      - set: nerve = 99
      - set: glimpsed = first(deck where it is crown)
    answers: [dig, take_it, dig, dig, dig, go_home]
    expect: night = 2
