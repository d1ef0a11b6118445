"""The digest of a pack changes whenever play does, and not with its layout."""

from dungeonrules import Game

TOP = """
game: {player: knight}
kinds: {people: {stats: {health: 20}}, armour: , charms: }
people: [knight]
start: [gain: plate, gain: ward]
actions: {main: {fall: {do: {lose: 12 health}}}}
"""
ARMOUR = "armour: {plate: {before losing health: {set: amount = amount - 2}}}\n"
CHARMS = "charms: {ward: {before losing health: {set: amount = amount / 2}}}\n"


def health_after_a_fall(pack):
    game = Game(pack, 1)
    game.answer("fall")
    return game.view().stats["health"]


def test_the_order_of_hooks_changes_the_digest(load):
    armour_first, charm_first = load(TOP + ARMOUR + CHARMS), load(TOP + CHARMS + ARMOUR)
    assert (health_after_a_fall(armour_first), health_after_a_fall(charm_first)) == (15, 16)
    assert not armour_first.matches(charm_first.digest)


def test_comments_and_the_order_of_other_sections_do_not(load):
    assert load(TOP + ARMOUR + CHARMS).digest == load(ARMOUR + "# A comment.\n" + CHARMS + TOP).digest


def test_resuming_with_the_hooks_in_another_order_gives_a_notice(write, run, tmp_path):
    before, after = write(TOP + ARMOUR + CHARMS, "before.yaml"), write(TOP + CHARMS + ARMOUR, "after.yaml")
    run("play", before, "--save", tmp_path / "game.json", input="fall\n")
    assert "changed" not in run("resume", tmp_path / "game.json", input="").output
    assert "changed" in run("resume", tmp_path / "game.json", "--pack", after, input="").output
