# yaml-language-server: $schema=../../../schemas/pack.schema.json
variant: One floor of 5×5 tiles. The best for a first game.

settings:
  width: 5
  height: 5
  floors: 1
