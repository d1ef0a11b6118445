"""The self-taught `auto` player, on small packs whose best play and win rate follow from their rules."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import dungeonrules
from dungeonrules.interpreter.language.functions.places import line
from dungeonrules.tools.playtest.learning import cache, learner, training
from dungeonrules.tools.playtest.learning.agent import Agent
from dungeonrules.tools.playtest.learning.critic import Critic
from dungeonrules.tools.playtest.learning.episodes import Episode, Timestep
from dungeonrules.tools.playtest.simulation import workers
from dungeonrules.tools.playtest.simulation.games import SimulationConfig, play_game
from tests.support import small_games

DOORS = """
game: {player: hero, score: gold}
settings: {door_opens: 80}
kinds:
  heroes: {stats: {gold: 0}}
heroes: [hero]
actions:
  hall:
    pit: {do: [gain: 100 gold, fail: Rich and dead.]}
    safe: {do: [{if 1d100 <= 30: {win: Out.}}, fail: Lost.]}
    door: {do: [{if 1d100 <= door_opens: {win: Out.}}, fail: Lost.]}
"""


@pytest.fixture(autouse=True)
def brief_practice(monkeypatch):
    monkeypatch.setattr(training, "MAX_GAMES", 2_400)


@pytest.fixture
def simulate(run):
    def simulate(pack, *more, practice=600, games=400, jobs=1):
        options = "--bot", "auto", "--games", games, "--jobs", jobs, *["--practice", practice] * (practice is not None)
        return json.loads(run("simulate", pack, *options, *more, "--json").stdout)

    return simulate


def wins_about(report, truth):
    games = sum(report["outcomes"].values())
    return abs(report["outcomes"]["win"] / games - truth) <= 3.3 * (truth * (1 - truth) / games) ** 0.5 + 0.01


def test_auto_plays_to_win_though_losing_scores_more(simulate, write):
    report = simulate(write(DOORS))
    assert wins_about(report, 0.8)
    assert (report["bot_sees_everything"], report["practice"]["doubts"]) == (False, [])


def test_of_two_sure_wins_it_takes_the_richer(simulate, write):
    report = simulate(write(DOORS.replace("fail: Rich and dead", "win: Rich")), "--set", "door_opens=100")
    assert report["score"]["mean"] > 98


def test_auto_buys_what_costs_score_and_wins_later(simulate, write):
    report = simulate(
        write("""
        game: {player: hero, score: gold}
        kinds:
          heroes: {stats: {gold: 10, miles: 0}}
          tools:
        heroes: [hero]
        tools: [rope, hat, fan]
        actions:
          shop:
            when: miles = 0
            buy: {each: tool in tools where gold >= 10, do: [lose: 10 gold, gain: tool]}
            leave: {do: {gain: 1 miles}}
          road:
            walk: {do: [gain: 1 miles, gain: 1d6 gold]}
            stroll: {do: [gain: 1 miles, gain: 1d4 gold]}
        ends:
          - if miles = 5: [{if 1d10 <= (9 if me has rope else 3): {win: Up.}}, fail: Down.]
        """)
    )
    assert wins_about(report, 0.9)


def guessing(stats, start, right, panel="[gold]"):
    return f"""
game: {{player: hero}}
kinds:
  heroes: {{stats: {{gold: 0, {stats}}}}}
  cards: {{fields: {{side: number}}}}
heroes: [hero]
cards: {{red: {{side: 1}}, black: {{side: 2}}}}
start: {start}
screen: {{hero: {{show: {panel}}}}}
actions:
  guess:
    one: {{do: [{{if {right} = 1: {{win: Right.}}}}, fail: Wrong.]}}
    two: {{do: [{{if {right} = 2: {{win: Right.}}}}, fail: Wrong.]}}
"""


COIN = "coin: {start: 1d2, hidden: true}", "{say: Well?}", "coin"
DECK = "deck: {start: [], type: list of cards, face_down: true}", "{set: deck = shuffled(cards)}", "first(deck).side"
PICK = """
game: {player: hero}
kinds:
  heroes: {stats: {deck: {start: [], type: list of cards, face_down: true}}}
  cards:
heroes: [hero]
cards: [red, black]
start: {set: deck = shuffled(cards)}
actions:
  table:
    turn: {each: card in deck, label: Turn a card, do: [{if card is red: {win: Red.}}, fail: Black.]}
"""


@pytest.mark.parametrize(
    "text",
    [
        guessing(*COIN),
        guessing(*DECK),
        guessing(DECK[0].replace(", face_down: true", ""), *DECK[1:], panel="[Left: $(count(deck))]"),
        guessing(*COIN).replace("{player: hero}", "{player: hero, score: coin}"),
        PICK,
    ],
    ids=["coin", "face down", "only counted", "in the score", "behind a label"],
)
def test_at_a_secret_it_does_no_better_than_chance(simulate, write, text):
    assert wins_about(simulate(write(text), games=1000), 0.5)


@pytest.mark.parametrize(("told", "truth"), [("It shows $coin.", 1), ("It is tossed.", 0.5)])
def test_it_knows_a_local_name_only_if_it_is_told(simulate, write, told, truth):
    text = f"""
game: {{player: hero}}
kinds: {{heroes: }}
heroes: [hero]
actions:
  table:
    toss:
      do:
        - secretly: {{let: coin = 1d2}}
        - say: {told}
        - choose: guess from [1, 2]
        - if guess = coin: {{win: Right.}}
        - fail: Wrong.
"""
    assert wins_about(simulate(write(text), games=1000), truth)


def test_the_optima_agree_with_a_published_figure():
    """Four or five of a kind in three throws of Yahtzee: 24.48% and 4.60%."""
    assert small_games.four_alike() == pytest.approx(0.2448 + 0.0460, abs=1e-4)


@pytest.mark.parametrize(("name", "practice"), [("four-alike", 2_000), ("locks", 1_500), ("offers", 2_000)])
def test_a_short_practice_comes_near_the_best_play_of_a_small_game(simulate, name, practice):
    report = simulate(small_games.FOLDER / f"{name}.yaml", practice=practice, games=1_000)
    assert 0.8 < report["outcomes"]["win"] / 1_000 / small_games.OPTIMA[name]() < 1.1


def test_with_no_score_and_no_win_to_go_by_it_learns_to_survive(simulate, write):
    """At random, one game in a million crosses all ten bridges."""
    text = """
game: {player: hero, stakes: false}
kinds:
  heroes: {stats: {bridges: 0, sound: 1d4}}
heroes: [hero]
actions:
  gorge:
    cross:
      each: plank in 1 to 4
      do: [{if plank != sound: {fail: Down.}}, gain: 1 bridges, set: sound = 1d4]
ends:
  - if bridges = 10: {win: Across.}
"""
    assert simulate(write(text), games=100)["outcomes"]["win"] > 90


def test_with_no_practice_it_sees_a_sure_ending_unless_the_pack_hides_its_stakes(simulate, write):
    text = DOORS.replace("{if 1d100 <= 30: {win: Out.}}", "{if gold = 0: {win: Out.}}")
    assert wins_about(simulate(write(text), practice=0), 1)
    hidden = simulate(write(text.replace("score: gold", "score: gold, stakes: false")), practice=0)
    assert wins_about(hidden, (0 + 1 + 0.8) / 3)


def test_looking_ahead_leaves_the_game_and_its_dice_alone(load):
    pack = load(
        DOORS.replace("pit: {do: [gain: 100 gold, fail: Rich and dead.]}", "pit: {do: [lose: 1d6 gold, fail: No.]}")
    )
    model = training.train(config := SimulationConfig.of(pack, "auto"), 600, 1)
    for seed in range(50):
        game = dungeonrules.Game(pack, seed=seed)
        game.answer("door")
        played = play_game(replace(config, model=model), seed)
        assert (played.outcome, played.metrics["score"]) == (game.result.outcome, 0)


def test_the_same_coin_in_the_open_it_always_gets(simulate, write):
    assert wins_about(simulate(write(guessing(*COIN).replace("hidden: true", "min: 1"))), 1)


def test_the_figures_are_the_same_on_any_cores_and_from_the_cache(simulate, write, monkeypatch, tmp_path):
    first = simulate("gauntlet", practice=150, games=30)
    monkeypatch.setattr(workers, "WORTH_SHARING", 0)
    monkeypatch.setenv("DUNGEONRULES_CACHE", str(tmp_path / "another"))
    assert simulate("gauntlet", practice=150, games=30, jobs=2) == first
    monkeypatch.setattr(training, "train", None)
    assert simulate("gauntlet", practice=150, games=30) == first


@pytest.mark.parametrize(
    "earlier", [("--max-actions", 1), ("--set", "door_opens=0"), ("--players", 2), ("--practice", 6)], ids=str
)
def test_the_figures_are_the_same_whatever_ran_before(simulate, write, monkeypatch, tmp_path, earlier):
    text = DOORS.replace("score: gold", "score: gold, players: 1-2").replace(
        "actions:", "actions:\n  porch: {when: gold = 0, enter: {do: {gain: 1 gold}}}"
    )
    fresh = simulate(path := write(text), practice=60, games=40)
    monkeypatch.setenv("DUNGEONRULES_CACHE", str(tmp_path / "another"))
    simulate(path, *earlier, practice=None if "--practice" in earlier else 60, games=40)
    assert simulate(path, practice=60, games=40) == fresh


def test_what_another_learner_learned_is_not_used(simulate, write, monkeypatch, tmp_path):
    simulate(path := write(DOORS), practice=6, games=1)
    monkeypatch.setattr(cache, "_learner_version", lambda: "later")
    simulate(path, practice=6, games=1)
    assert len(list((tmp_path / "cache").rglob("*.brain"))) == 2


def test_ctrl_c_plays_with_the_best_so_far_and_leaves_nothing_in_the_cache(simulate, write, monkeypatch, tmp_path):
    add_results = training.Schedule.add_results

    def interrupted(schedule, results):
        if schedule.games > 500:
            raise KeyboardInterrupt
        add_results(schedule, results)

    monkeypatch.setattr(training.Schedule, "add_results", interrupted)
    report = simulate(write(DOORS), practice=None)
    assert report["practice"]["stopped"] == "interrupted"
    assert wins_about(report, 0.8)
    assert not list((tmp_path / "cache").rglob("*.brain"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-50],
        lambda data: b"[]\n" + data,
        lambda data: data.replace(b'"asked"', b'"tired"', 1),
        lambda data: data.replace(b"[[", b"[[1", 1),
        lambda data: data[:-200] + bytes(20) + data[-180:],
    ],
)
def test_a_damaged_cache_is_as_good_as_none(simulate, write, tmp_path, damage):
    first = simulate(path := write(DOORS), practice=50, games=20)
    [file] = (tmp_path / "cache").rglob("*.brain")
    file.write_bytes(damage(file.read_bytes()))
    assert simulate(path, practice=50, games=20) == first


def test_the_report_warns_if_auto_never_won_or_did_no_better_than_random(run, write):
    path = write(DOORS.replace("<= 30", "<= 0").replace(", score: gold", ""))
    page = run("simulate", path, "--set", "door_opens=0", "--bot", "auto", "--practice", 100, "--games", 50).stdout
    assert "never found a win" in page
    assert "no better than random" in page


def test_the_report_warns_that_auto_cannot_draw_a_map(simulate):
    report = simulate("labyrinth", "--variant", "small", "--max-actions", 30, practice=6, games=2)
    assert any("draw their own map" in caveat for caveat in report["practice"]["doubts"])


def test_a_packs_own_bot_of_that_name_plays_instead(simulate, write):
    report = simulate(write(DOORS + "bots: {auto: {plays: [pit]}}"), practice=None, games=10)
    assert (report["outcomes"]["loss"], "practice" in report) == (10, False)


def test_numpy_is_loaded_for_auto_alone():
    code = "import sys; from dungeonrules.cli import cli; "
    code += "cli('simulate cave --games 2 --jobs 1'.split(), standalone_mode=False); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).returncode == 0


def test_a_hint_needs_practice_and_marks_the_score(run, simulate, write):
    path = write(DOORS)
    assert "has not practised" in run("play", path, "--plain", input="hint\nn\ndoor\nq\n").stdout
    assert "hints" not in run("scores").stdout
    simulate(path, games=1)
    assert "auto would pick: Door (" in run("play", path, "--plain", input="hint\ndoor\nq\n").stdout
    assert run("scores").stdout.count("hints") == 1


@pytest.mark.parametrize("name", ["valhalla", "cave"])
def test_a_hint_is_a_fair_answer_at_any_question_and_changes_nothing(name):
    from dungeonrules.tools.playtest.hints import hint

    pack = dungeonrules.load(name)
    model = training.train(SimulationConfig.of(pack, "auto"), 6, 1)
    hinted, twin = dungeonrules.Game(pack, seed=5), dungeonrules.Game(pack, seed=5)
    for _ in range(40):
        if hinted.question:
            answer = hint(hinted, model)
            assert hinted.answer(answer) == twin.answer(answer)


def test_the_fit_is_ridge_regression_on_every_product():
    chance = np.random.default_rng(1)
    contexts, gradients, advantages = chance.normal(size=(9, 3)), chance.normal(size=(9, 4)), chance.normal(size=9)
    products = np.einsum("ij,ik->ijk", contexts, gradients).reshape(9, 12)
    expected = np.linalg.solve(products.T @ products + 2 * np.eye(12), products.T @ advantages)
    assert np.allclose(learner._fit_ridge(contexts, gradients, advantages, 2).ravel(), expected, atol=1e-4)


def test_the_critic_learns_the_gamblers_ruin():
    """From step n of 4, a fair walk ends at the top with chance n / 4."""
    chance, critic = np.random.default_rng(2), Critic(can_be_won=True, has_score=False, must_survive=False)
    for _ in range(12):
        episodes, visited = [], []
        for _ in range(200):
            walk = [2]
            while 0 < walk[-1] < 4:
                walk.append(walk[-1] + chance.choice((-1, 1)))
            episodes.append(Episode([Timestep(0, 0, 1, False)] * (len(walk) - 1), "win" if walk[-1] else "loss", 0))
            visited += walk[:-1]
        critic.advantages(episodes, np.eye(3)[np.array(visited) - 1], np.ones(3))
    assert np.allclose(1 / (1 + np.exp(-critic.weights[:, 0])), [0.25, 0.5, 0.75], atol=0.05)


def test_auto_learns_how_far_a_stride_goes_and_where_a_diagonal_leads(monkeypatch):
    """In the cave a stride is three cells, or two on a diagonal, and only the four compass ways are exits."""
    strides, decide = [], Agent._decide

    def watched(self, run, me, question, options, more=()):
        index = decide(self, run, me, question, options, more)
        map_features, (_, way) = self._map_features, self._map_features.last_move
        if way and options[1:] and sorted(map_features._strides.values()) == [2, 3]:
            strides.append(
                (way.entry.id, map_features._path(map_features.last_move), list(line(run, None, me.holder, way, 3)))
            )
        return index

    monkeypatch.setattr(Agent, "_decide", watched)
    config = SimulationConfig.of(dungeonrules.load("cave", ["quick"], {"stride": 3}), "auto")
    config = replace(config, model=training.train(config, 0, 1), max_actions=60)
    for seed in range(5):
        play_game(config, seed)
    assert len({way for way, _, _ in strides}) == 8
    assert all(foreseen == walked for _, foreseen, walked in strides)
