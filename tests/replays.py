"""What the releases left in tests/fixtures/releases, and how a game is compared with it."""

import json
import re
from fractions import Fraction
from functools import cache
from pathlib import Path

import dungeonrules

RELEASES = Path(__file__).parent / "fixtures" / "releases"
FIRST = "0.1.0"


def frozen(name, release=FIRST):
    return RELEASES / release / "packs" / name


@cache
def released(name, variant="", release=FIRST):
    return dungeonrules.load(frozen(name, release), [variant] if variant else [])


def start(release, setup):
    pack = released(setup["pack"], setup["variant"], release)
    return dungeonrules.Game(pack, setup["seed"], setup["players"], own_dice=setup["own_dice"])


def _changed(stats, earlier):
    changed = {name: value for name, value in stats.items() if name not in earlier or earlier[name] != value}
    earlier.update(stats)
    return changed


def position(game, earlier):
    """Whose turn it is, what they are offered, and the stats that differ from `earlier`, which is updated."""
    question, view = game.question, game.view()
    stats = {name: str(value) if isinstance(value, Fraction) else value for name, value in view.stats.items()}
    if question is None:
        offer = f"{game.result.outcome} {game.result.score}"
    else:
        offer = " ".join(option.id for option in question.options) or [question.min, question.max]
    return [view.seat, offer, _changed(stats, earlier)]


def json_positions(output):
    """As `position`, for each line of `--json`; with the turn, the prompt, and the stats of a party's members."""
    positions, earlier = [], {}
    for step in map(json.loads, output.splitlines()):
        question, view = step["question"], step["view"]
        if question is None:
            offer = f"{step['result']['outcome']} {step['result']['score']}"
        else:
            offer = " ".join(each["id"] for each in question.get("options", ())) or [question["min"], question["max"]]
        stats = dict(view["stats"])
        for member in view.get("party", ()):
            stats |= {f"{member['name']}.{name}": value for name, value in member["stats"].items()}
        positions.append([view["turn"], view["seat"], question and question["prompt"], offer, _changed(stats, earlier)])
    return positions


def variant_flag(setup):
    return ["--variant", setup["variant"]] if setup["variant"] else []


def command(name, pack, setup):
    return [name, str(pack), *variant_flag(setup), "--players", str(setup["players"])]


def simulation(release, setup):
    flags = ["--bot", setup["bot"], "--games", str(setup["games"]), "--jobs", "1", "--json"]
    return [*command("simulate", frozen(setup["pack"], release), setup), *flags]


def figures(report):
    means = {name: report["stats"][name]["mean"] for name in report["stats"]}
    return {"outcomes": report["outcomes"], "actions": report.get("actions", {}).get("mean"), "stats": means}


def resumption(release, setup, save):
    return ["resume", str(save), "--pack", str(frozen(setup["pack"], release)), *variant_flag(setup)]


# The pages as they are joined, and then with a join taken back.
LEAFING = "notebook\nnotebook all\npart 1\nnotebook\nnotebook all\n"


def notebook_pages(output):
    """The lists of pages and the drawings in what plain mode says to `LEAFING`, without the advice around them."""
    lines = output.partition("> notebook\n")[2].splitlines()
    return [line for line in lines if re.search(r": \d+ tiles?, ", line) or not re.search(r"[a-z]{2}|^>|^$", line)]
