"""The `play` command through a pipe: JSON, bots, seeds and wrong calls."""

import pytest
from support.sessions import VAULT, rules_of, steps, typed

from dungeonrules import bundled
from dungeonrules.session.saving import store
from dungeonrules.tools.playtest.simulation.games import SimulationConfig, play_game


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
    played = play_game(SimulationConfig.of(rules_of("gauntlet"), "veteran"), seed)
    lines = run("play", "gauntlet", "--bot", "veteran", "--seed", seed).stdout.splitlines()
    assert played.text in lines
    assert lines[-1] == f"Lost after {played.metrics['actions']:.0f} turns. Score: {played.metrics['score']:.0f}."
    assert not store.data_folder().exists()


@pytest.mark.parametrize("digits", [1_001, 4_299, 9_000])
@pytest.mark.parametrize("command", ["play gauntlet", "simulate gauntlet", "roll d6", "map cave"])
def test_a_huge_seed_is_refused(run, command, digits):
    result = run(*command.split(), "--seed", "9" * digits)
    assert (result.exit_code, "a seed may have at most" in result.stderr) == (2, True)


def test_the_longest_seed_is_saved_and_resumed(run):
    run("play", "gauntlet", "--json", "--seed", "9" * 1_000)
    assert steps(run("resume", "--json", input=typed("retire")))[-1]["result"]["seed"] == 10**1_000 - 1
