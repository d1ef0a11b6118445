"""Games as a release played them. `python tests/replays.py` records them, and is only ever run with that release."""

import json
import random
import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import dungeonrules

RELEASED = Path(__file__).parent / "fixtures" / "releases" / "0.1.0" / "packs"
REPLAYS = RELEASED.parent / "replays.jsonl"
SIMULATIONS = RELEASED.parent / "simulations.jsonl"


@cache
def released(name, variant=""):
    return dungeonrules.load(RELEASED / name, [variant] if variant else [])


def start(setup):
    pack = released(setup["pack"], setup["variant"])
    return dungeonrules.Game(pack, setup["seed"], setup["players"], own_dice=setup["own_dice"])


def position(game, earlier):
    """Whose turn it is, what they are offered, and the stats that differ from `earlier`, which is updated."""
    question, view = game.question, game.view()
    stats = {name: str(value) if isinstance(value, Fraction) else value for name, value in view.stats.items()}
    changed = {name: value for name, value in stats.items() if name not in earlier or earlier[name] != value}
    earlier.update(stats)
    if question is None:
        return [view.seat, f"{game.result.outcome} {game.result.score}", changed]
    return [view.seat, " ".join(option.id for option in question.options) or [question.min, question.max], changed]


def command(setup, *words):
    variant = ["--variant", setup["variant"]] if setup["variant"] else []
    return [words[0], str(RELEASED / setup["pack"]), *variant, "--players", str(setup["players"]), *words[1:]]


def simulation(setup):
    return command(setup, "simulate", "--bot", setup["bot"], "--games", str(setup["games"]), "--jobs", "1", "--json")


def figures(report):
    means = {name: report["stats"][name]["mean"] for name in report["stats"]}
    return {"outcomes": report["outcomes"], "actions": report.get("actions", {}).get("mean"), "stats": means}


def _bots_labels(setup):
    """What the default bot answers. It leads far deeper into a game than chance does."""
    from dungeonrules.engine.autoplay import new_run, play_out

    run = new_run(released(setup["pack"], setup["variant"]), setup["seed"], narrating=True)
    play_out(run, setup["players"], 400)
    return [event.text for event in run.events if event.kind == "answer"]


def _answer(question, labels, chance):
    if question.kind == "die":
        return chance.choice(["", chance.randint(question.min, question.max)])
    label = labels.pop(0) if labels else None
    if not question.options:
        fits = label and label.isdigit() and question.min <= int(label) <= question.max
        return int(label) if fits else chance.randint(question.min, question.max)
    willing = [option for option in question.options if not option.gives_up]
    return next((option for option in willing if option.label == label), chance.choice(willing)).id


def record(setup, by_bot, most):
    game, chance, stats = start(setup), random.Random(setup["seed"]), {}
    labels = _bots_labels(setup) if by_bot else []
    answers, positions = [], [position(game, stats)]
    while game.question and len(answers) < most:
        answers.append(_answer(game.question, labels, chance))
        game.answer(answers[-1])
        positions.append(position(game, stats))
    return setup | {"answers": answers, "positions": positions}


def _record_all():
    replays, simulations = [], []
    for name in sorted(path.name for path in RELEASED.iterdir() if path.is_dir()):
        for variant in ("", *released(name).variants):
            seats = released(name, variant).game.players
            ways = [(1, False, True, 400), (min(seats[-1], 3), False, len(seats) > 1, 90), (1, True, False, 60)]
            ways += [] if variant else [(1, False, True, 400), (seats[-1], True, False, 90)]
            for players, own_dice, by_bot, most in ways:
                setup = {"pack": name, "variant": variant, "seed": len(replays), "players": players}
                replays.append(record(setup | {"own_dice": own_dice}, by_bot, most))
        for bot in released(name).bots:
            for players in {1, min(released(name).game.players[-1], 2)}:
                variant, games = {"labyrinth": ("small", 3), "valhalla": ("", 10)}.get(name, ("", 20))
                setup = {"pack": name, "variant": variant, "players": players, "bot": bot, "games": games}
                report = json.loads(subprocess.check_output([sys.executable, "-m", "dungeonrules", *simulation(setup)]))
                simulations.append(setup | {"figures": figures(report)})
    for path, records in ((REPLAYS, replays), (SIMULATIONS, simulations)):
        path.write_text("".join(json.dumps(each, separators=(",", ":")) + "\n" for each in records), encoding="utf-8")


if __name__ == "__main__":
    _record_all()
