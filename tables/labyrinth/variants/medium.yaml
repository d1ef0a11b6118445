# yaml-language-server: $schema=../../../schemas/pack.schema.json
variant: Two floors of 7×7 tiles, with stairs and chasms.

settings:
  width: 7
  height: 7
  floors: 2
