"""What loading leaves out so that play starts sooner: the examples, and slow libraries."""

import subprocess
import sys

import dungeonrules

GAME = """
game: {player: hero}
kinds: {people: {stats: {bag: "[1, 2]"}}}
people: [hero]
actions: {main: {leave: {do: {win: Out.}}}}
screen: {sheet: {show: [$(count(bag)) in the bag]}}
"""


def test_a_mistake_in_an_example_stops_test_but_not_play(write, run):
    pack = write(GAME + "examples: {broken: {expect: nonsense}}")
    assert "nonsense" in run("test", pack).stderr
    assert run("play", pack, "--json", "--no-save").exit_code == 0


def test_an_example_does_not_turn_a_list_face_down(write):
    pack = dungeonrules.load(write(GAME + "examples: {mix: {given: {set: bag = shuffled(bag)}, expect: bag}}"))
    assert not pack.kinds["people"].stats["bag"].face_down


def test_a_sound_pack_loads_without_the_slow_libraries():
    program = "import dungeonrules, sys; dungeonrules.load('cave'); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"jsonschema", "ruamel.yaml"} & set(imported)
