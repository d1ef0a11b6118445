# yaml-language-server: $schema=../../../schemas/pack.schema.json
variant: A small cave, for the last few minutes of a lesson.

settings:
  cave_width: 16
  cave_height: 10
  cave_sections: 4
