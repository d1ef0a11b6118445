# yaml-language-server: $schema=../../../schemas/pack.schema.json
variant: Two rests an area, a lost round costs only the Threat, and claws cannot reach you from afar.

settings:
  margin_hurts: false
  claws_reach: false
  most_health: 30
  starting_shells: 4
  breathers: 2
  snap: 1
