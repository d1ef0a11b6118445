"""Freezes a release in tests/fixtures/releases/VERSION: its packs, and the games, saves and scores that it makes.

    RELEASE/.venv/bin/python tests/record_release.py VERSION RELEASE

RELEASE is a checkout of the release, installed with `pip install -e`. A release is recorded once, by its own program:
the files stand for those that players already have.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import zlib
from itertools import count
from pathlib import Path

import replays

import dungeonrules

SAVES = {  # name: pack, variant, players, own dice
    "gauntlet": ("gauntlet", "champions", 1, False),
    "gauntlet-own-dice": ("gauntlet", "", 1, True),
    "cave": ("cave", "", 2, False),
    "valhalla": ("valhalla", "", 1, False),
    "party": ("party", "", 1, False),
    "deck": ("deck", "", 1, False),
    "grid": ("grid", "", 1, False),
    "hex": ("hex", "", 1, False),
    "gamebook": ("gamebook", "", 1, False),
}
SIMULATED = {"labyrinth": ("small", 2), "valhalla": ("", 4), "grid": ("", 4), "hex": ("", 4)}  # variant, games
PLAYED_ON = 15  # answers after a save


def run(*words, typed=""):
    return subprocess.check_output([sys.executable, "-m", "dungeonrules", *words], input=typed, encoding="utf-8")


def lines(items):
    return "".join(f"{item}\n" for item in items)


def compact(record):
    return json.dumps(record, separators=(",", ":"))


def answer_to(question, said, chance):
    """The bot's next answer in `said`, where an effect may follow the label; failing that, any."""
    if question.kind == "die":
        return chance.choice(["", chance.randint(question.min, question.max)])
    label = said.pop(0) if said else ""
    if not question.options:
        number = label.partition(" ")[0]
        fits = number.isdigit() and question.min <= int(number) <= question.max
        return int(number) if fits else chance.randint(question.min, question.max)
    willing = [option for option in question.options if not option.gives_up]
    meant = [option for option in willing if label.startswith(option.label)]
    return max(meant, key=lambda option: len(option.label), default=chance.choice(willing)).id


class Recorder:
    def __init__(self, release, checkout):
        self.release, self.folder = release, replays.RELEASES / release
        self.games = sorted(path.name for path in (checkout / "tables").iterdir())
        self.folder.mkdir()
        for source in ("tables", "starters"):
            shutil.copytree(checkout / source, self.folder / "packs", dirs_exist_ok=True)
        (self.folder / "saves").mkdir()
        self.packs = sorted(path.name for path in (self.folder / "packs").iterdir())

    def write(self, name, records):
        (self.folder / name).write_text(lines(map(compact, records)), encoding="utf-8")

    def bots_answers(self, setup):
        """A bot leads far deeper into a game than chance does."""
        bot = replays.released(setup["pack"], setup["variant"], self.release).game.bot
        words = replays.command("play", replays.frozen(setup["pack"], self.release), setup)
        story = run(*words, "--bot", bot, "--seed", str(setup["seed"])).splitlines()
        return [label for line in story if line.startswith("> ") for label in line[2:].split(" › ")]

    def replay(self, setup, by_bot, most):
        game, chance, stats = replays.start(self.release, setup), random.Random(setup["seed"]), {}
        said = self.bots_answers(setup) if by_bot else []
        answers, positions = [], [replays.position(game, stats)]
        while game.question and len(answers) < most:
            answers.append(answer_to(game.question, said, chance))
            game.answer(answers[-1])
            positions.append(replays.position(game, stats))
        return setup | {"answers": answers, "positions": positions}

    def all_replays(self):
        seeds = count(1)
        for name in self.packs:
            for variant in ("", *replays.released(name, "", self.release).variants):
                seats = replays.released(name, variant, self.release).game.players
                ways = [(1, False, True, 60 if variant else 150)]
                ways += [] if variant else [(1, True, False, 30)]
                ways += [(min(seats[-1], 3), bool(variant), False, 30)] if len(seats) > 1 else []
                for players, own_dice, by_bot, most in ways:
                    setup = {"pack": name, "variant": variant, "seed": next(seeds), "players": players}
                    yield self.replay(setup | {"own_dice": own_dice}, by_bot, most)

    def all_simulations(self):
        for name in self.packs:
            variant, games = SIMULATED.get(name, ("", 10))
            bot = replays.released(name, variant, self.release).game.bot
            setup = {"pack": name, "variant": variant, "players": 1, "bot": bot, "games": games}
            yield setup | {"figures": replays.figures(json.loads(run(*replays.simulation(self.release, setup))))}

    def play(self, setup, typed, *flags):
        """In plain mode, as a player would: a game by its name, and a starter from a folder."""
        pack = setup["pack"] if setup["pack"] in self.games else f"packs/{setup['pack']}"
        flags = [*flags, "--plain", "--seed", str(setup["seed"]), *["--own-dice"] * setup["own_dice"]]
        return run(*replays.command("play", pack, setup), *flags, typed=lines(typed))

    def portable(self, record):
        """The one change to what the release wrote: a starter's full path becomes `packs/NAME`."""
        return record | {
            "pack": record["pack"] if record["pack"] in self.games else f"packs/{Path(record['pack']).name}"
        }

    def save(self, name, setup, typed, answers):
        """Saves after `typed`, and records how the release goes on from there with `answers`."""
        path, kept = Path(os.environ["DUNGEONRULES_DATA"], f"{name}.json"), self.folder / "saves" / f"{name}.json"
        self.play(setup, typed, "--save", str(path))
        save = self.portable(json.loads(path.read_bytes()))
        del save["checksum"]
        kept.write_text(compact(save | {"checksum": zlib.crc32(compact(save).encode())}), encoding="ascii")
        shutil.copyfile(f"{path}.journal", f"{kept}.journal")
        resume, record = replays.resumption(self.release, setup, path), {"save": name} | setup
        if "join" in typed:
            leafed = run(*resume, "--plain", typed=replays.LEAFING)
            assert "Took back" in leafed, leafed
            record["notebook"] = replays.notebook_pages(leafed)
        output = run(*resume, "--json", typed=lines(answers))
        assert '"notice"' not in output and '"error"' not in output, output
        return record | {"answers": answers, "positions": replays.json_positions(output)}

    def all_saves(self):
        for name, (pack, variant, players, own_dice) in SAVES.items():
            setup = {"pack": pack, "variant": variant, "players": players, "own_dice": own_dice}
            games = (self.replay(setup | {"seed": seed}, not own_dice, 2 * PLAYED_ON) for seed in count(1))
            game = next(game for game in games if len(game["answers"]) >= 8)
            half = len(game["answers"]) // 2
            yield self.save(name, setup | {"seed": game["seed"]}, *self.halves(setup, game, half))
        yield self.notebook_save()

    def halves(self, setup, game, half):
        """An empty line rolls a whole roll in plain mode, and one die in JSON; so the first half gives each face."""
        if not setup["own_dice"]:
            return [*game["answers"][:half], "note Saved here."], game["answers"][half:]
        playing, chance, answers = replays.start(self.release, game), random.Random(1), []
        while playing.question and len(answers) < 4 * PLAYED_ON:
            answer = answer_to(playing.question, [], chance)
            answers.append(playing.question.max if answer == "" else answer)
            playing.answer(answers[-1])
        return answers[:-PLAYED_ON], answers[-PLAYED_ON:]

    def notebook_save(self):
        """Wanders, taking each join that the notebook suggests, until a game has two."""
        for seed in count(1):
            setup = {"pack": "labyrinth", "variant": "small", "players": 1, "own_dice": False, "seed": seed}
            game, chance, moves = replays.start(self.release, setup), random.Random(seed), []
            while game.question and len(moves) < 80 + PLAYED_ON:
                ways = [option.id for option in game.question.options if option.direction]
                moves.append(chance.choice(ways) if ways else answer_to(game.question, [], chance))
                game.answer(moves[-1])
            typed = [line for move in moves[:-PLAYED_ON] for line in (move, "join")]
            if game.question and self.play(setup, typed, "--no-save").count("Joined to ") >= 2:
                return self.save("labyrinth", setup, [*typed, "note Saved here."], moves[-PLAYED_ON:])
        return None

    def scores(self, games):
        """Of the replays that came to an end."""
        data = Path(os.environ["DUNGEONRULES_DATA"])
        (data / "scores.jsonl").unlink(missing_ok=True)
        for game in games:
            if not game["own_dice"] and str(game["positions"][-1][1]).startswith(("win ", "loss ", "draw ")):
                self.play(game, game["answers"])
        written = (data / "scores.jsonl").read_text(encoding="utf-8").split("\n")
        kept = [line and json.dumps(self.portable(json.loads(line))) for line in written]
        (self.folder / "saves" / "scores.jsonl").write_text("\n".join(kept), encoding="utf-8")


def main(release, checkout):
    checkout = Path(checkout).resolve()
    if Path(dungeonrules.__file__).resolve().parents[1] != checkout:
        sys.exit(f"This Python runs {dungeonrules.__file__}, and not the release in {checkout}.")
    recorder = Recorder(release, checkout)
    os.chdir(recorder.folder)
    games = list(recorder.all_replays())
    recorder.write("replays.jsonl", games)
    recorder.write("simulations.jsonl", recorder.all_simulations())
    recorder.write("saves.jsonl", recorder.all_saves())
    recorder.scores(games)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"DUNGEONRULES_DATA": scratch, "DUNGEONRULES_CACHE": scratch, "PYTHONUTF8": "1"}
        main(*sys.argv[1:])
