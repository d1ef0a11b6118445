"""What a release made keeps working. The fixtures were recorded with each release, and are never redone."""

import json
import os
import re
import shutil

import pytest
import replays
from replays import RELEASES, figures, frozen, json_positions, position, resumption, simulation, start
from support.sessions import steps, typed

from dungeonrules.interpreter.engine.narration.narrator import Narrator
from dungeonrules.tools.odds.stakes import Lookahead


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def recorded(file, having="pack"):
    """The release and the record, for each line of that file in every release."""
    found = [(path.parent.name, each) for path in sorted(RELEASES.glob(f"*/{file}")) for each in read(path)]
    words = ("pack", "variant", "bot", "players", "seed", "own_dice")
    return [
        pytest.param(release, each, id="-".join([release, *(str(each[word]) for word in words if each.get(word))]))
        for release, each in found
        if having in each
    ]


def look_ahead(game, step):
    """Now and then, and cut short as a key would cut it. DUNGEONRULES_THOROUGH=1 finishes it at every question."""
    if os.environ.get("DUNGEONRULES_THOROUGH"):
        Lookahead(game).finish()
    elif step % 12 == 0:
        look = Lookahead(game)
        look.step()
        look.step()


@pytest.mark.parametrize(("release", "replay"), recorded("replays.jsonl"))
def test_the_same_seed_and_answers_give_the_released_game(release, replay, monkeypatch):
    if (release, replay["pack"]) == ("0.1.0", "valhalla"):
        # Its answers include dice that its hidden stats make secret. See "Upgrading" in the changelog.
        monkeypatch.setattr(Narrator, "shows_throw", True)
    game, stats = start(release, replay), {}
    assert position(game, stats) == replay["positions"][0]
    for step, (answer, expected) in enumerate(zip(replay["answers"], replay["positions"][1:], strict=True)):
        look_ahead(game, step)
        game.answer(answer)
        assert position(game, stats) == expected, f"after answer {step + 1}"


@pytest.mark.parametrize(("release", "setup"), recorded("simulations.jsonl"))
def test_each_bot_plays_as_it_did(release, setup, run):
    assert figures(json.loads(run(*simulation(release, setup)).stdout)) == setup["figures"]


@pytest.mark.parametrize("pack", sorted(RELEASES.glob("*/packs/*")), ids=lambda path: f"{path.parts[-3]}-{path.name}")
def test_the_released_examples_pass(pack, run):
    result = run("test", pack)
    assert result.exit_code == 0, result.output
    assert "passed, 0 failed" in result.stdout


@pytest.fixture
def save(release, saved, tmp_path):
    """A copy, since resuming writes to it."""
    for path in (RELEASES / release / "saves").glob(f"{saved['save']}.json*"):
        shutil.copy(path, tmp_path)
    return tmp_path / f"{saved['save']}.json"


def notices(result):
    return [event["text"] for step in steps(result) for event in step["events"] if event["kind"] == "notice"]


def words_of(text):
    return re.findall(r"[^\W\d_]+", text)


@pytest.mark.parametrize(("release", "saved"), recorded("saves.jsonl"))
def test_a_save_opens_with_no_notice_and_plays_on_as_in_the_release(release, saved, save, run):
    marks = json.loads(save.read_bytes())["marks"]
    result = run(*resumption(release, saved, save), "--json", input=typed(*saved["answers"]))
    assert (result.exit_code, notices(result)) == (0, [])
    assert json_positions(result.stdout) == saved["positions"]
    assert json.loads(save.read_bytes())["marks"] == marks


@pytest.mark.parametrize(("release", "saved"), recorded("saves.jsonl"))
def test_a_journal_tells_all_that_was_said_and_noted(release, saved, save, run):
    events = []
    for line in read(save.with_suffix(".json.journal"))[1:]:
        events[line["keep"] :] = line["events"]
    kinds = ("say", "note") if saved["players"] == 1 else ("say",)  # rivals' notes are kept back until the end
    said = words_of(" ".join(event["text"] for event in events if event["kind"] in kinds))
    told = iter(words_of(run("journal", save).stdout))
    assert said
    assert [word for word in said if word in told] == said


@pytest.mark.parametrize(("release", "saved"), recorded("saves.jsonl", having="notebook"))
def test_a_notebook_keeps_its_pages_and_joins(release, saved, save, run):
    result = run(*resumption(release, saved, save), "--plain", input=replays.LEAFING)
    assert replays.notebook_pages(result.stdout) == saved["notebook"]


@pytest.mark.parametrize("release", sorted(path.name for path in RELEASES.iterdir() if path.is_dir()))
def test_scores_are_listed_and_not_marked_as_of_other_rules(release, run, tmp_path):
    kept = read(RELEASES / release / "saves" / "scores.jsonl")
    moved = [score | {"pack": str(frozen(score["pack"].removeprefix("packs/"), release))} for score in kept]
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "scores.jsonl").write_text(typed(*map(json.dumps, moved)), encoding="utf-8")
    result = run("scores", "--all")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "edited rules" not in result.stdout
    rows = [set(line.split()) for line in result.stdout.splitlines()]
    for score in kept:
        assert any({score["score"] or "-", str(score["turns"]), str(score["seed"])} <= row for row in rows), score
