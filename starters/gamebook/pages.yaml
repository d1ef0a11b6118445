# yaml-language-server: $schema=../../schemas/pack.schema.json
# A page has text, perhaps steps under `do`, and choices. A choice names the next page, or has steps of its own.

pages:
  jetty:
    text: The lighthouse is dark, and the night ferry is an hour from the rocks. You tie up your boat.
    choices: {Climb to the door: door, Search the boathouse first: boathouse}
  boathouse:
    text: Among the nets lies a stout boathook. Under the upturned dinghy, something clicks.
    do: {gain: boathook}
    choices: {Lift the dinghy: crab, Leave well alone: door}
  crab:
    text: A crab as wide as a cartwheel is guarding something shiny.
    do: {spawn: crab}
    when: not foe               # the choices wait until the fight is over
    choices: {See what it had: nest}
  nest:
    text: Eleven spoons, and a brass key.
    do: [gain: brass_key, turn_to: door]
  door:
    text: The door is locked. Ivy climbs to a window, and a hatch leads under the tower.
    choices:
      Unlock the door:
        - when: me has brass_key
        - why_not: you have no key        # keeps the choice in sight
        - turn_to: kitchen
      Climb the ivy (test your Luck):
        - if lucky:
            - turn_to: bedroom
        - turn_to: fall
      Try the hatch: cellar
  fall:
    text: The ivy comes away in your hands. The hatch breaks your fall, and you break the hatch.
    do: [lose: 1d6 stamina, turn_to: cellar]
  cellar:
    text: The sea has got in. A can of lamp oil bobs at the far end, and a ladder leads up.
    choices: {Wade out to the can: wade, Take the ladder: kitchen}
  wade:
    text: The cold bites to the bone, but the can is full.
    do: [lose: 2 stamina, gain: oil_can, turn_to: kitchen]
  kitchen:
    text: Supper for one, still warm. Wet footprints lead to the stairs.
    choices: {Eat the supper: supper, Look in the pantry: pantry, Follow the footprints: stairs}
  supper:
    text: Fish pie. You feel better, and a little guilty.
    do: [gain: 4 stamina, turn_to: stairs]
  pantry:
    text: The keeper is hiding behind the flour. "It's the man I took over from," he whispers. "He wants his job back."
    choices: {Ask for oil: spare_oil, Ask about the man: advice}
  spare_oil:
    text: He hands you a can, and shuts the door again.
    do: [gain: oil_can, turn_to: stairs]
  advice:
    text: '"Tell him that his watch is over. Nobody ever did." He gives you his lucky herring.'
    do: [gain: 2 luck, turn_to: stairs]
  bedroom:
    text: You tumble onto the keeper's bed. His diary says, "Footsteps again. Have moved the oil to the pantry."
    choices: {Go down: kitchen, Go up: stairs}
  stairs:
    text: Ninety steps up, a man in dripping oilskins bars the way. There is weed in his beard.
    choices:
      Fight him: duel
      Tell him that his watch is over (test your Luck):
        - if lucky:
            - turn_to: relieved
        - lose: 3 stamina
        - turn_to: duel
  duel:
    text: He swings a lantern full of seawater at your head.
    do: {spawn: drowned_man}
    when: not foe
    choices: {Step over the puddle: lamp}
  relieved:
    text: '"About time," he says, and runs away down the stairs, a step at a time, like any other water.'
    do: {turn_to: lamp}
  lamp:
    text: The great lamp is dry. You can hear the ferry's engine.
    choices:
      Fill the lamp:
        - when: me has oil_can
        - why_not: you have no oil
        - win: The beam swings out, and the ferry turns. Nobody aboard even looks up.
      Burn your coat (test your Luck): coat
  coat:
    text: It is a very wet coat.
    do:
      - lose: 3 luck
      - if lucky:
          - win: It catches, just long enough. The ferry turns, and you row home in your shirt.
      - fail: It smoulders. Everyone gets ashore, but the ferry is a feature of the coast to this day.
