"""Which trials get the next games. It goes by results and steps alone, so it is the same on any machine."""

import math
from collections.abc import Iterator, Sequence

from dungeonrules.tools.playtest.balance.study import FIRST_LOOK, Study
from dungeonrules.tools.playtest.balance.trials import Trial
from dungeonrules.tools.playtest.balance.verdicts import SMALL, WIDE, Verdict, verdicts

Share = tuple[Trial, int]  # and how many more games

_SECOND = 8_000_000  # steps, roughly, on one core
_LEAST, _USUAL, _MOST = 50 * _SECOND, 80 * _SECOND, 300 * _SECOND
_BY_SIZE = 52_000  # steps, for each that it takes to load the pack: only a large one may go from the usual to the most
_GAMES_A_QUESTION = 50  # a pack with many questions gets more than the least, up to this
_FEWEST_SEEDS, _MOST_SEEDS = 64, 4_000
MOST_REPLAYS = 25  # times the seeds
_ROUNDS = 16
_FOR_BOTS, _FOR_BUILDS = 0.12, 0.4  # of the budget, before anything else
_UNKNOWN = 0.5  # of a span: what a trial may turn out to show, before any of its games
_BEFORE_SETTLING = 64  # games
_PRESSING = {"dominant": 2.0, "decisive": 1.5, "underused": 1.2, "overused": 1.2, "useless": 1.0, "idle": 1.0}


def plan(pilot: Study, seeds: int | None) -> tuple[int, float]:
    """How many seeds, and how many steps in all."""
    cost, trials = pilot.census.cost_of_a_game, 2 * len(pilot.contenders) + len(pilot.pieces) + len(pilot.bots)
    if seeds is not None:
        return seeds, seeds * cost * (1 + MOST_REPLAYS)
    most = min(max(_BY_SIZE * pilot.version.pack.load_cost, _USUAL), _MOST)
    budget = min(max(trials * _GAMES_A_QUESTION * cost, _LEAST), most)
    affordable = budget / cost / min(3 + trials / 4, MOST_REPLAYS)
    return min(max(int(round(affordable, -1)), _FEWEST_SEEDS), _MOST_SEEDS), budget


def cost_of(study: Study, trial: Trial, games: int) -> float:
    return games * (trial.cost / len(trial.results) if trial.results else study.census.cost_of_a_game)


def _is_open(trial: Trial) -> bool:
    return trial.left > 0 and not trial.is_endless and not (trial.fails and trial.errors > 2)


def _next_look(trial: Trial) -> int:
    return min(max(len(trial.results), FIRST_LOOK), trial.left)


def rounds(study: Study, budget: float) -> Iterator[list[Share]]:
    """Each must be played before the next is asked for."""
    if not study.judged_by:
        return
    builds = [each.forced for question in study.builds for each in study.questions[question]]
    for trials, part in ((list(study.bots.values()), _FOR_BOTS), (builds, _FOR_BUILDS)):
        while shares := list(_within(study, trials, budget * part / max(len(trials), 1))):
            yield shares
    while True:
        study.fall_back()
        left = budget - study.census.cost - sum(trial.cost for trial in study.trials.values())
        shares, room = [], min(left, budget / _ROUNDS)
        for trial in _by_promise(study):
            if room > 0 and (cost := cost_of(study, trial, _next_look(trial))) <= left:
                shares.append((trial, _next_look(trial)))
                room, left = room - cost, left - cost
        if not shares:
            return
        yield shares


def _within(study: Study, trials: Sequence[Trial], allowed: float) -> Iterator[Share]:
    """The figures that every report shows get equal shares."""
    for trial in filter(_is_open, trials):
        games = min(_next_look(trial), int((allowed - trial.cost) / cost_of(study, trial, 1)))
        if not trial.results or games >= min(FIRST_LOOK, trial.left):
            yield trial, games if trial.results else min(FIRST_LOOK // 2, trial.left)


def _by_promise(study: Study) -> list[Trial]:
    """First whatever may yet prove to be the largest, in the most games. A settled trial gets no more."""
    promise: dict[Trial, float] = {}
    subjects: list[tuple[Trial, Sequence[int]]] = [(trial, study.everywhere) for trial in study.bots.values()]
    subjects += [(trial, it.games) for it in study.contenders for trial in (it.forced, it.forbidden)]
    subjects += [(it.unstacked, it.games) for it in study.contenders if it.unstacked]
    subjects += [(piece.without, piece.games) for piece in study.pieces]
    for trial, games in subjects:
        if _is_open(trial) and (most := _may_show(study, trial, games)):
            promise[trial] = most * math.sqrt(len(games) / len(study.everywhere))
    for verdict in verdicts(study):
        weight = 1.0 if verdict.kind == "luck" else _PRESSING[verdict.kind] * _extent(study, verdict)
        waiting = [] if verdict.is_proved else [trial for trial in verdict.trials if _is_open(trial)]
        for trial in [each for each in waiting if each.reach <= 2 * min(other.reach for other in waiting)]:
            promise[trial] = max(promise.get(trial, 0), weight)
    return sorted(promise, key=lambda trial: -promise[trial])


def _extent(study: Study, verdict: Verdict) -> float:
    size = WIDE if verdict.kind in ("idle", "useless") else abs(study.size(verdict.gap))
    return size * math.sqrt(len(verdict.subject.games if verdict.subject else ()) / len(study.everywhere))


def _may_show(study: Study, trial: Trial, among: Sequence[int]) -> float:
    if not trial.results:
        return _UNKNOWN * len(trial.touched) / len(among)
    change = study.gap(trial, study.usual, among, study.measure)
    size, margin = abs(study.size(change)), change.margin() / study.spans[study.measure]
    is_plain = (study.is_clear(change) and margin <= size / 5) or margin <= SMALL / 4
    if is_plain and len(trial.results) >= _BEFORE_SETTLING:
        return 0
    return min(margin if study.is_clear(change) else size / 2 + margin, 1)
