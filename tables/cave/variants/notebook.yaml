# yaml-language-server: $schema=../../../schemas/pack.schema.json
# To play in a cave of your own, copy this file and redraw it, or start from a dug one:
#   dungeonrules map cave --yaml > mine.yaml
#   dungeonrules play cave --variant mine.yaml
variant: A cave drawn by hand, with a short way past the bears and a long way round.

maps:
  cave:
    drawing: |                  # `#` is rock and `@` is the entrance; the legend in cave.yaml explains the rest
      ##########################
      ##1111####222222####4444##
      #@1111122222##22244444444#
      #111111##222###222##44444#
      ##111#################444#
      ###88####99999####X7###55#
      ##8888##9999999##7777##55#
      ##888889999#99997777##555#
      ###888###999999##777#5555#
      ##################66##55##
      ############6666666333333#
      ##############6666##3333##
      ##########################
