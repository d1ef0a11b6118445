"""`play` through a pipe, with undo, own dice, why, the journal and the scores."""

import json
import shutil

import pytest
from markdown_it import MarkdownIt
from support.sessions import FIXTURES, VAULT, rules_of, start, steps, story, typed

from dungeonrules import bundled
from dungeonrules.analysis.simulation.playing import Version, play
from dungeonrules.console.playing.hotkeys import Hotkeys
from dungeonrules.console.playing.why import why
from dungeonrules.engine.events import Option, Question
from dungeonrules.engine.game import WrongAnswer
from dungeonrules.engine.saving import saves, scores

SECRET = VAULT.replace("  score: gold\n", "  score: gold\n  secret: true\n  undo: false\n")


def test_json_has_the_promised_shape_and_a_wrong_answer_asks_again(run, write):
    result = run("play", write(VAULT), "--json", input=typed("bet", "4", "2", "fly", "LEAVE", "spare"))
    first, bet, too_high, won, wrong, last = steps(result)
    assert result.exit_code == 0
    assert [event["text"] for event in first["events"]] == ["+Rope", "+Lamp"]
    assert first["view"]["stats"] == {"health": 9, "gold": 0, "luck": 4 / 3}
    assert {"id": "dig", "label": "Dig"}.items() <= first["question"]["options"][0].items()
    assert (bet["question"]["min"], bet["question"]["max"], bet["result"]) == (1, 3, None)
    assert too_high == bet | {"events": [], "error": "Answer with a whole number from 1 to 3."}
    assert won["view"]["stats"]["gold"] in (2, 4, 6, 8, 10, 12)
    assert wrong["question"] == won["question"]
    assert "dig, bet" in wrong["error"]
    assert (last["question"], last["result"]["outcome"]) == (None, "draw")


def test_the_end_of_input_saves_and_resume_repeats_the_question(run, write):
    played = run("play", write(VAULT), "--json", input=typed("dig"))
    assert played.exit_code == 0
    assert steps(run("resume", "--json")) == [steps(played)[-1] | {"events": []}]


def test_a_rule_that_fails_costs_nothing(run, write):
    pack = write(VAULT.replace("stake * 1d6 gold", "6 / (stake - 1) gold"))
    *_, failed, mended = steps(run("play", pack, "--json", input=typed("bet", "1", "3")))
    assert "pack.yaml:44" in failed["error"]
    assert mended["view"]["stats"]["gold"] == 3
    assert "Nothing is lost" in run("play", pack, input=typed("bet", "1")).stdout


def test_plain_takes_a_key_an_id_or_a_label_and_draws_nothing(run, write):
    result = run("play", write(VAULT), "--seed", 1, input=typed("d", "Take them", "fly", "", "BET", "2", "?", "q"))
    assert result.exit_code == 0
    assert "Thief: Health 6 of 9; Gold 7" in result.stdout
    assert result.stdout.count("not one of the options") == 2
    assert "Stake? (1 to 3)" in result.stdout
    assert not set(result.stdout) & set("\x1b─█")
    assert "dungeonrules resume pack-" in result.stdout


def test_one_key_gives_up_only_when_confirmed_and_the_end_offers_another_game(run, write):
    result = run("play", write(VAULT), "--seed", 77, input=typed("l", "n", "l", "y", "again"))
    assert result.stdout.count("You tiptoe out.") == 1
    assert "Seed: 77" in result.stdout
    assert len(list(saves.newest_first())) == 2


def test_with_no_command_a_game_can_be_picked_and_then_continued(run):
    assert "The village needs a hero" in run(input=typed("gauntlet", "standard", "sword")).stdout
    again = run(input=typed("c")).stdout
    assert "Continue The Gauntlet" in again
    assert "> Sword" in again


def test_list_shows_every_game_and_variant(run):
    listed = run("list").stdout
    assert all(word in listed for game in bundled.games() for word in (game, *rules_of(game).variants))


@pytest.mark.parametrize(
    "words", [["--plain", "--json"], ["--save", "x", "--no-save"], ["--players", "2"], ["--bot", "random", "--json"]]
)
def test_a_wrong_call_is_status_2(run, write, words):
    assert run("play", write(VAULT), *words).exit_code == 2


def test_tables_alone_cannot_be_played(run, write):
    result = run("play", write("tables: {loot: {rows: [rope, coin]}}"))
    assert result.exit_code == 1
    assert "nothing to play" in result.stderr


@pytest.mark.parametrize("seed", [1, 2])
def test_a_bot_replays_the_game_that_simulate_played(run, seed):
    played = play(Version.of(rules_of("gauntlet"), "veteran"), seed)
    lines = run("play", "gauntlet", "--bot", "veteran", "--seed", seed).stdout.splitlines()
    assert played.text in lines
    assert lines[-1] == f"Lost after {played.measures['actions']:.0f} turns. Score: {played.measures['score']:.0f}."
    assert not saves.data_folder().exists()


def keys(hotkeys, *options, kind="menu"):
    return {key: option.id for key, option in hotkeys.assign(Question(kind, "", options)).items()}


def test_an_option_keeps_its_key_and_does_not_inherit_one_at_once():
    hotkeys, potion, pray, rest = Hotkeys(), Option("potion", "Potion"), Option("pray", "Pray"), Option("rest", "Rest")
    assert keys(hotkeys, potion, Option("quaff", "Quaff"), Option("go", "Go", key="x")) == {
        "p": "potion",
        "u": "quaff",
        "x": "go",
    }
    assert keys(hotkeys, pray) == {"r": "pray"}
    assert keys(hotkeys, rest, pray, potion) == {"e": "rest", "r": "pray", "p": "potion"}


def test_a_typed_compass_letter_is_never_anything_but_a_direction():
    north, search = Option("north", "North", direction="north"), Option("search", "Search", key="s")
    assert keys(Hotkeys(typed=True), north, search) == {"n": "north", "a": "search"}
    assert keys(Hotkeys(), north, search) == {"up": "north", "s": "search"}


def test_digits_are_directions_or_number_a_list_and_never_both():
    north, slant = (Option(way, way.title(), direction=way) for way in ("north", "northeast"))
    wares = Option("rope", "Rope"), Option("lamp", "Lamp")
    square, with_pad = Hotkeys(), Hotkeys()
    assert keys(square, north, kind="choice") == {"up": "north"}
    assert keys(square, *wares, kind="choice") == {"1": "rope", "2": "lamp"}
    assert keys(with_pad, north, slant) == {"up": "north", "8": "north", "pageup": "northeast", "9": "northeast"}
    assert keys(with_pad, *wares, kind="choice") == {"r": "rope", "l": "lamp"}


def test_a_choice_of_numbers_is_picked_by_those_numbers():
    assert keys(Hotkeys(), Option("2", "2"), Option("12", "12"), kind="choice") == {"2": "2", "a": "12"}


def test_a_digit_never_stands_beside_another_number():
    dice = [Option(f"die-{n}", f"Fire, {sort} die {n} (42%)") for n, sort in ((6, "Combat"), (3, "Time"))]
    twin, torch = Option("twin", "Fire, Time die 6 (42%)"), Option("torch", "Torch (2 gold)")
    assert keys(Hotkeys(), *dice, twin) == {"6c": "die-6", "3": "die-3", "6t": "twin"}
    assert keys(Hotkeys(), torch, Option("rope", "Rope (1 gold)"), kind="choice") == {"1": "torch", "2": "rope"}


def test_a_card_keeps_its_key_while_it_lies_there():
    hotkeys = Hotkeys()
    king, queen, knave, ace = (Option(name, name.title(), colour="red") for name in ("king", "queen", "knave", "ace"))
    assert keys(hotkeys, king, queen, knave, kind="choice") == {"1": "king", "2": "queen", "3": "knave"}
    assert keys(hotkeys, queen, knave, ace, kind="choice") == {"1": "ace", "2": "queen", "3": "knave"}


def test_undo_takes_back_whole_turns_and_the_same_action_brings_the_same_dice(load):
    session = start(load(VAULT))
    stories = [story(session)]
    for answers in (["dig", "take_them"], ["bet", 3], ["dig"]):
        for answer in answers:
            session.answer(answer)
        stories.append(story(session))
    for earlier in reversed(stories[:-1]):
        assert session.undo()
        assert story(session) == earlier
    assert not session.undo()
    assert session.game.view().stats["gold"] == 0
    for answer in ("dig", "take_them", "bet", 3, "dig"):
        session.answer(answer)
    assert story(session) == stories[-1]


def test_a_pack_may_forbid_undo_but_a_question_can_be_left_until_something_happens(load):
    session = start(load(SECRET))
    before = story(session)
    session.answer("bet")
    assert not session.undo()
    assert session.back_out()
    assert (story(session), session.marks, session.game.question.kind) == (before, set(), "menu")
    session.answer("dig")
    assert not session.back_out()


def test_own_dice_are_checked_and_used(load):
    session = start(load(VAULT), own_dice=True)
    session.answer("dig")
    for wrong in ("7", "0", "3 7", "1 2 3", "six", "2.5"):
        with pytest.raises(WrongAnswer):
            session.answer_typed(wrong)
    assert session.answer_typed("6, 5")[-1].text == "You find 11 coins."
    session.answer("take_them")
    assert session.game.question.max == 3


def test_enter_rolls_what_the_game_would_have(load):
    own, usual = start(load(VAULT), own_dice=True), start(load(VAULT))
    own.answer("dig")
    own.answer_typed("")
    usual.answer("dig")
    assert story(own) == story(usual)


def test_secret_rolls_and_map_making_never_ask_for_dice(load):
    assert start(load(SECRET), own_dice=True).answer("dig")[-1].kind == "say"
    assert start(rules_of("cave"), own_dice=True).game.question.kind == "menu"
    assert start(rules_of("labyrinth"), own_dice=True).game.question.kind == "menu"


def test_why_gives_faces_modifiers_their_givers_the_row_and_the_line(run, write):
    table = "tables:\n  loot:\n    roll: 1d6 + floor(luck)\n    rows:\n      4 or less: Dust.\n      5+: A ruby.\n"
    pack = write(VAULT.replace("    bet:\n", "    look:\n      do:\n        - roll: loot\n    bet:\n") + table)
    run("play", pack, "--own-dice", input=typed("look", "4"))
    text = run("resume", input=typed("why")).stdout
    line = pack.read_text().splitlines().index("      5+: A ruby.") + 1
    assert "d6 4 + 1" in text
    assert "Lamp +1" in text
    assert f"row 5+  pack.yaml:{line}" in text


def test_why_keeps_a_packs_secrets(load):
    session = start(load(SECRET))
    session.answer("dig")
    assert [line.plain for line in why(session.journal.events)] == ["› Dig", "You find 7 coins."]


def test_nothing_shown_of_an_unfinished_labyrinth_has_its_map_or_its_seed(run):
    answers = typed("north", "east", "south", "west")
    lines = steps(run("play", "labyrinth", "--seed", 987654, "--json", input=answers))
    assert not any("map" in line["view"] for line in lines)
    shown = json.dumps(lines) + run("journal").stdout + run("resume", input=typed("why", "map", "look")).stdout
    assert "987654" not in shown
    assert ".yaml" not in shown


def test_the_journal_is_markdown_in_which_a_packs_text_stays_text(run, write):
    odd = "1. <b>*Virtue*</b> [a](b) &amp; `c` # d"
    pack = write(VAULT.replace("Virtue.", json.dumps(odd)))
    run("play", pack, "--seed", 1, input=typed("dig", "leave_them", "bet", "1", "undo", "note _mine_", "leave"))
    tokens = MarkdownIt().parse(run("journal").stdout)
    texts = [child.content.strip() for token in tokens for child in token.children or ()]
    assert [text for text in texts if text.startswith(("Turn", "The start"))] == ["The start", "Turn 1", "Turn 2"]
    assert {odd, "You find 7 coins.", "Note: _mine_", "You tiptoe out."} <= set(texts)
    assert "› Bet" not in texts


def test_scores_are_ranked_and_marked(run, write):
    pack = write("settings: {unused: 1}\n" + VAULT.replace("gold: 0", "gold: unused - 1"))
    run("play", pack, "--seed", 1, input=typed("dig", "take_them", "leave"))
    run("play", pack, "--seed", 2, "--own-dice", input=typed("bet", "3", "6", "leave"))
    run("play", pack, "--seed", 3, input=typed("dig", "undo", "leave"))
    run("play", pack, "--seed", 4, "--set", "unused=4", input=typed("leave"))
    run("resume", next(saves.newest_first())[0])
    rows = [line.split() for line in run("scores", pack).stdout.splitlines()[2:] if line]
    assert [(row[1], row[2], row[5], " ".join(row[8:])) for row in rows] == [
        ("Thief", "18", "2", "own dice"),
        ("Thief", "7", "1", ""),
        ("Thief", "3", "4", "edited rules"),
        ("Thief", "0", "3", "undo"),
    ]
    write(pack.read_text().replace("2d6", "3d6"))
    assert run("scores").stdout.count("edited rules") == 4


def test_a_format_1_scores_file_opens_and_a_damaged_line_spoils_no_other(run, write):
    saves.data_folder().mkdir()
    shutil.copy(FIXTURES / "scores.jsonl", scores.path())
    kept = [json.loads(line) for line in scores.path().read_text().split("\n") if line]
    with scores.path().open("a") as file:
        file.write('\n{"format": 1, "id": "cut sh')
    run("play", write(VAULT), input=typed("leave"))
    result = run("scores", "gauntlet")
    assert [line.split()[2] for line in result.stdout.splitlines()[2:5]] == sorted(
        (each["score"] for each in kept), key=int, reverse=True
    )
    assert "line 5 left out" in result.stderr
    assert "The Vault" in run("scores").stdout
