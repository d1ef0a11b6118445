# yaml-language-server: $schema=../../schemas/pack.schema.json
# Words only: nothing here changes the odds. `secret` keeps these rolls off the screen.

tables:
  quiet:
    secret: true
    rows:
      - Something drips.
      - Nothing happens, at some length.
      - You pass a stalactite. Or the other one.
      - A bat looks you over, and is not impressed.
      - Your footsteps echo. You count one too many.
      - The teacher glances up. You look thoughtful.
      - It is dark here, and smells of pencil shavings.
      - Somebody has scratched last year's answers on the wall.

  better_weapon:
    secret: true
    rows:
      - a heavier stick
      - a steel ruler, thirty centimetres of justice
      - the sharp half of a pair of compasses
      - a sock, and a rock that fits it
      - a hardback atlas
      - a conker that has clearly been in vinegar

  prize:
    secret: true
    rows:
      - the teacher's edition, with the answers in
      - every pen that you ever lent anyone
      - a sick note, signed and undated
      - a heap of confiscated marbles
      - two fresh calculator batteries
      - the good scissors
