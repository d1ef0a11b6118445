"""What must hold of any pack at all. DUNGEONRULES_THOROUGH=1 tries 10,000."""

import json
import os
import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from support.pack_generator import random_pack
from support.sessions import Scribe, any_answer

from dungeonrules import Game, PackError
from dungeonrules.console.reports.rulebook import as_markdown
from dungeonrules.interpreter.checks.drawn_maps import TrialBudget
from dungeonrules.interpreter.engine import bots
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.language.functions import FUNCTIONS
from dungeonrules.interpreter.language.verbs.registry import VERBS
from dungeonrules.interpreter.packs import has_errors, load_and_check
from dungeonrules.session.saving.playthrough import Playthrough
from dungeonrules.session.stakes_text import in_full, menu_phrases
from dungeonrules.tools.lint import CHECKS, play_trial_games
from dungeonrules.tools.odds.exact import exact_odds
from dungeonrules.tools.odds.stakes import Lookahead
from dungeonrules.tools.odds.stakes.summary import End
from dungeonrules.tools.playtest.simulation.games import SimulationConfig, play_game
from dungeonrules.tools.rulebook.book import rulebook

PACKS = 10_000 if os.environ.get("DUNGEONRULES_THOROUGH") else 60
ACTIONS = 12


def bots_answers(pack, seed, players):
    run = bots.new_runtime(pack, seed, "random")
    run.chooser = scribe = Scribe(run.chooser)
    with suppress(PackError):
        list(bots.play_actions(run, players, ACTIONS))
    return scribe.answers


def look_at(game):
    world = game.runtime.world
    if game.question and world.seated:
        assert world.seated[game.question.seat - 1] in world.players, "Someone who is out is asked."
    try:
        return game.question, game.result, game.view()
    except PackError as error:
        return game.question, game.result, str(error)


def check_simulate_agrees_with_play(pack, seed):
    players = pack.game.players[-1]
    simulated = play_game(SimulationConfig(pack, "random", players, ACTIONS), seed)
    try:
        game = Game(pack, seed, players)
        for each in bots_answers(pack, seed, players):
            look_at(game)
            game.answer(each)
    except PackError as error:
        if simulated.outcome != "stalled":  # a person is shown the menu that comes after the last action
            assert simulated.problem == error.problems[0]
        return simulated
    assert simulated.outcome == (game.result.outcome if game.result else "stalled")
    if game.result:
        assert (simulated.text, simulated.metrics["score"]) == (game.result.text, float(game.result.score))
        assert simulated.metrics["actions"] == game.runtime.world.turns
    return simulated


def check_listening_changes_nothing(pack, seed):
    def course(narrating):
        run, spent = bots.new_runtime(pack, seed, narrating=narrating), []
        try:
            turns.start_game(run, pack.game.players[0])
            while not run.world.ending and run.world.turns < ACTIONS:
                spent.append(run.fuel.spent)
                turns.play_action(run)
        except PackError as error:
            return spent, error.problems
        return spent, run.chance.random()

    assert course(narrating=True) == course(narrating=False)


def resumed(game, pack):
    return Playthrough.restore(pack, json.loads(json.dumps(game.stored())))[0]


def check_resume_and_undo(pack, other, seed):
    """`other` stands for the same pack after a heavy edit."""
    chance = Random(seed)
    try:
        game = Playthrough(pack, seed, own_dice=chance.random() < 0.2)
    except PackError:
        return
    for _ in range(6):
        if not game.question:
            break
        question, given = game.question, any_answer(game.question, chance)
        before = look_at(game)
        try:
            game.answer(given)
        except PackError:
            assert game.question == question
            continue
        copy = resumed(game, pack)
        assert (copy.question, copy.result) == (game.question, game.result)
        if question.kind == "menu":
            assert copy.undo()
            assert look_at(copy) == before
    with suppress(PackError):
        edited = resumed(game, other)
        if edited.question:
            edited.answer(any_answer(edited.question, chance))
            look_at(edited)


def check_stakes_foresee_the_game(pack, seed):
    chance = Random(seed)
    with suppress(PackError):
        game = Game(pack, seed, pack.game.players[0], own_dice=chance.random() < 0.2)
        for _ in range(2):
            if not game.question:
                break
            before, given = look_at(game), any_answer(game.question, chance)
            stakes = Lookahead(game).finish()
            assert look_at(game) == before
            assert all(sum(each.ends.values()) == pytest.approx(1) and in_full(each) for each in stakes.values())
            assert menu_phrases(pack, stakes).keys() == stakes.keys()
            game.answer(given)
            if game.result and game.players == 1 and (foreseen := stakes.get(given)) and not foreseen.margin:
                assert foreseen.chance(End[game.result.outcome.upper()]) or foreseen.chance(End.UNKNOWN)


def check(path, seed, other):
    """Gives the pack, if it loads, and how far its games got."""
    pack, problems = load_and_check(path, extra_checks=CHECKS)
    if pack is None or has_errors(problems):
        return None, "refused"
    list(play_trial_games(pack, TrialBudget()))
    as_markdown(rulebook(pack, None))
    for asked in (*pack.tables.values(), pack.formulas["level"]):
        with suppress(PackError):
            assert getattr(asked, "roll", True) is None or sum(exact_odds(asked, pack, {}).chances.values()) == 1
    played = [check_simulate_agrees_with_play(pack, game) for game in (seed, seed + 1)]
    check_listening_changes_nothing(pack, seed)
    check_stakes_foresee_the_game(pack, seed)
    check_resume_and_undo(pack, other or pack, seed)
    return pack, "failed" if all(game.outcome == "error" for game in played) else "played"


def test_any_pack_plays_or_gives_a_message(write, monkeypatch):
    monkeypatch.setattr("dungeonrules.tools.lint._TRIAL_ACTIONS", ACTIONS)
    monkeypatch.setattr("dungeonrules.tools.odds.stakes.MARGIN", 0.19)
    monkeypatch.setattr("dungeonrules.tools.odds.stakes._EXACT_FUEL", 10_000)
    fates, faults, last = Counter(), [], None
    for seed in range(PACKS):
        try:
            pack, fate = check(write(random_pack(seed)), seed, last)
        except Exception as error:
            error.add_note(f"`python tests/support/pack_generator.py {seed}` prints the pack.")
            faults.append(error)
        else:
            fates[fate] += 1
            last = pack or last
    if faults:
        raise ExceptionGroup(f"{len(faults)} of {PACKS} packs found a fault", faults[:5])
    print(dict(fates))
    assert fates["played"] > PACKS / 2, fates


@pytest.mark.parametrize("seed", range(4))
def test_no_command_ends_in_a_traceback(seed, write, run, tmp_path):
    pack, save = write(random_pack(seed)), tmp_path / "game.json"
    results = [
        run("lint", pack),
        run("show", pack),
        run("odds", "event", "--pack", pack),
        run("odds", "roll: event", "--pack", pack),
        run("simulate", pack, "--games", 3, "--max-actions", ACTIONS, "--jobs", 1),
        run("play", pack, "--bot", "clever", "--seed", seed),
        run("play", pack, "--plain", "--save", save, "--seed", seed, input="act0\n1\nwhy\nundo\nact0\n"),
        run("resume", save, "--json", input="act0\n"),
    ]
    assert all(result.exit_code in (0, 1) and result.output for result in results)


def test_the_packs_use_the_whole_language():
    text = "".join(map(random_pack, range(60)))
    assert [name for name in FUNCTIONS if f"{name}(" not in text] == []
    assert [name for name in VERBS if not re.search(f'"{name}[" ]', text)] == []
