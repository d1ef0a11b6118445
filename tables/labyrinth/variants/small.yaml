# yaml-language-server: $schema=../../../schemas/pack.schema.json
variant: Start here. One floor of 5×5 tiles.

settings:
  width: 5
  height: 5
  floors: 1
