# yaml-language-server: $schema=../../../schemas/pack.schema.json
variant: A lost round costs only the Threat, claws cannot reach you from afar, and the dragon is calmer.

settings:
  margin_hurts: false
  claws_reach: false
  most_health: 30
  starting_shells: 4
  snap: 1
