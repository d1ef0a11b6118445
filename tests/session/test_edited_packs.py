"""Resuming a game after its pack has been edited, and the digest that detects the edit."""

import pytest
from support.sample_packs import BAD_LABEL
from support.sessions import VAULT, journal_of, resume, rules_of, start, steps, story, typed

import dungeonrules
from dungeonrules import Game, bundled
from dungeonrules.problems import PackError
from dungeonrules.session.saving.playthrough import Playthrough

NO_LAMP = VAULT.replace("  lamp:\n    gives: {luck: 1}\n", "").replace("  - gain: lamp\n", "")


@pytest.fixture
def save(tmp_path):
    return tmp_path / "game.json"


@pytest.fixture
def session(load, save):
    """7 gold and 6 health, after one turn."""
    session = start(load(VAULT), save)
    session.answer("dig")
    session.answer("take_them")
    return session


def test_comments_and_layout_are_no_change(session, save, write):
    session.answer("dig")
    write(f"# A comment\n\n{VAULT}")
    resumed = resume(save)
    assert (resumed.take_notices(), resumed.marks, resumed.game.question) == ([], set(), session.game.question)


def test_a_new_stat_gets_its_default_and_an_old_one_keeps_within_its_new_bounds(session, save, write):
    write(
        VAULT.replace("gold: 0", "gold: 0\n      fame: gold + 1").replace(
            "start: 9, min: 0, max: 9", "start: 4, max: 4"
        )
    )
    resumed = resume(save)
    assert "have changed" in resumed.take_notices()[0]
    assert {"gold": 7, "fame": 8, "health": 4}.items() <= resumed.game.view().stats.items()
    assert resume(save).take_notices() == []


def test_an_action_in_progress_starts_again_with_the_same_dice(session, save, write):
    before = story(session)
    found = session.answer("dig")[1].text
    write(VAULT.replace("Virtue.", "Honesty."))
    resumed = resume(save)
    assert "starts again" in resumed.take_notices()[0]
    assert (resumed.game.question.kind, story(resumed)) == ("menu", before)
    assert resumed.answer("dig")[1].text == found
    assert resumed.answer("leave_them")[-1].text == "Honesty."


def test_a_start_in_progress_starts_again(load, save, write):
    asking = VAULT.replace("  - gain: lamp\n", "  - say: Hello.\n  - choose: purse from 1 to 5\n  - gain: purse gold\n")
    start(load(asking), save)
    write(asking.replace("Hello.", "Welcome."))
    assert [event.text for event in resume(save).journal.events] == ["+Rope", "Welcome."]


def test_whatever_is_gone_is_named_and_the_old_save_is_kept(session, save, write):
    before = save.read_bytes()
    write(NO_LAMP.replace("      luck: 1 / 3\n", ""))
    resumed = resume(save)
    (notice,) = resumed.take_notices()
    old = save.with_name("game.json.old1")
    assert "`lamp`, `thief.luck`" in notice
    assert str(old) in notice
    assert old.read_bytes() == before
    resumed.answer("drop")
    assert [option.id for option in resumed.game.question.options] == ["rope"]
    write(VAULT)
    assert story(resume(old)) == story(session)
    assert journal_of(old).exists()


def test_a_stat_that_named_something_gone_or_has_a_new_type_gets_its_default(load, save, write):
    start(load(VAULT.replace("gold: 0", "gold: 0\n      pet: lamp\n      mood: 3")), save)
    write(NO_LAMP.replace("gold: 0", "gold: 0\n      pet: rope\n      mood: true"))
    resumed = resume(save)
    assert {"pet": "Rope", "mood": True}.items() <= resumed.game.view().stats.items()
    assert "`lamp`, `thief.mood`" in resumed.take_notices()[0]


def test_a_game_cannot_go_on_without_its_player_and_says_so(session, save, write, run):
    before = save.read_bytes()
    write(VAULT.replace("thief", "burglar"))
    result = run("resume", save)
    assert (result.exit_code, save.read_bytes()) == (1, before)
    assert "`thief`" in result.stderr


def test_tables_that_have_moved_can_be_named(session, save, run, tmp_path):
    (tmp_path / "pack.yaml").rename(tmp_path / "moved.yaml")
    assert "--pack" in run("resume", save).stderr
    run("resume", save, "--pack", tmp_path / "moved.yaml", "--json")
    assert steps(run("resume", save, "--json"))[0]["view"]["stats"]["gold"] == 7


def test_json_says_that_the_tables_changed(session, save, write, run):
    write(VAULT.replace("Virtue.", "Honesty."))
    assert "changed" in steps(run("resume", save, "--json"))[0]["events"][0]["text"]


def test_a_broken_edit_is_reported_and_play_goes_on_under_the_old_rules(session, write):
    session.answer("dig")
    write(VAULT.replace("say: Virtue.", "sya: Honesty."))
    with pytest.raises(PackError, match="Did you mean `say`"):
        session.reload()
    assert session.answer("leave_them")[-1].text == "Virtue."
    write(VAULT.replace("Virtue.", "Honesty."))
    session.reload()
    session.answer("dig")
    assert session.answer("leave_them")[-1].text == "Honesty."


def test_a_finished_game_is_not_touched_by_an_edit(session, save, write, run):
    session.answer("leave")
    before = save.read_bytes()
    write(NO_LAMP)
    assert run("resume", save, input=typed("q")).exit_code == 0
    assert save.read_bytes() == before


@pytest.mark.parametrize("name", bundled.games())
def test_an_edit_that_touches_nothing_in_play_changes_nothing_in_play(name):
    game = Playthrough(rules_of(name), seed=1)
    while game.in_action or game.turn < 5:
        game.answer(game.question.options[0].id if game.question.options else game.question.min)
    edited, gone, _ = Playthrough.restore(game.pack, game.stored() | {"digest": "another"})
    assert (gone, edited.view(), edited.question) == ([], game.view(), game.question)


def said(events):
    return [event.text for event in events if event.kind == "say"]


def test_a_saved_list_whose_items_have_changed_sort_starts_afresh(write, run, tmp_path):
    text = """
        game: {player: thief}
        kinds: {thieves: {stats: {loot: 0, hand: "%s"}}}
        thieves: [thief]
        actions: {vault: {cash: {do: {gain: %s loot}}}}
    """
    run("play", write(text % ("[north]", "count(hand)")), "--json", "--save", tmp_path / "save")
    write(text % ("[2, 9]", "sum(hand by it)"))
    opening, after = steps(run("resume", tmp_path / "save", "--json", input=typed("cash")))
    assert "`thief.hand`" in opening["events"][-1]["text"]
    assert after["view"]["stats"]["loot"] == 11


def test_a_failing_label_does_not_cost_an_edited_game_its_story(thief_pack, tmp_path):
    start(dungeonrules.load(thief_pack(BAD_LABEL)), tmp_path / "save").answer("spend")
    thief_pack(BAD_LABEL.replace("Done.", "Over."))
    assert said(resume(tmp_path / "save").journal.events) == ["Spent."]


def test_a_thing_that_a_save_cannot_do_without_is_named(run, tmp_path):
    pack, save = tmp_path / "copy", tmp_path / "game.json"
    run("new", pack, "--from", "gauntlet")
    run("play", pack, "--save", save, "--json", input="")
    before = save.read_bytes()
    for path in pack.glob("*.yaml"):
        path.write_text(
            path.read_text("utf-8").replace("  monster: ", "  beast: ").replace("spawn: monster", "spawn: beast"),
            "utf-8",
        )
    result = run("resume", save, "--json", input="")
    assert result.exit_code == 1
    assert "no longer have `monster`" in result.stderr
    assert save.read_bytes() == before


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
