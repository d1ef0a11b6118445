"""Writes the saves and scores in tests/fixtures/ for the current format.

Run it once for each new format. Those of a format that has been released are never made again: they stand for the
files that players already have.
"""

import json
import os
import random
import shutil
import tempfile
from pathlib import Path

import dungeonrules
from dungeonrules import bundled
from dungeonrules.console.playing.session import Session
from dungeonrules.engine.saving import journal, saves, scores

FOLDER = Path(__file__).parent / "fixtures" / "releases" / "0.1.0" / "saves"


def wander(session: Session, answers: int) -> None:
    chance = random.Random(1)
    for _ in range(answers):
        if question := session.game.question:
            ids = [option.id for option in question.options if not option.gives_up]
            session.answer(chance.choice(ids) if ids else str(question.min))


def start(pack: str, seed: int) -> Session:
    return Session.start(dungeonrules.load(pack), seed, None, False, saves.new_path("fixture"))


def keep(session: Session, name: str, pack: str) -> dict[str, object]:
    assert session.slot and session.game.question
    path, game = session.slot.path, session.game
    save = saves.decode(saves.read(path), path) | {"pack": pack}
    (FOLDER / f"{name}.json").write_bytes(saves.encode(save))
    shutil.copyfile(journal.beside(path), journal.beside(FOLDER / f"{name}.json"))
    numbers = {stat: value for stat, value in game.view().stats.items() if type(value) is int}
    return {"turn": game.turn, "stats": numbers, "last": [event.text for event in session.journal.events][-5:]}


def main() -> None:
    expected = {}
    for name in bundled.games():
        for seed in range(1, 100):
            wander(session := start(name, seed), 12)
            if session.game.question and not session.game.in_action:
                break
        expected[name] = keep(session, name, name)
    vault = start(str(FOLDER / "vault.yaml"), 1)
    for answer in ("dig", "take_them", "drop", "rope", "dig"):
        vault.answer(answer)
    expected["vault"] = keep(vault, "vault", "vault.yaml")
    expected["vault"]["next"] = [event.text for answer in ("take_them", "dig") for event in vault.answer(answer)]
    (FOLDER / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")

    scores.path().unlink(missing_ok=True)
    for seed in (1, 2, 3):
        wander(start("gauntlet", seed), 1000)
    shutil.copyfile(scores.path(), FOLDER / "scores.jsonl")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DUNGEONRULES_DATA"]:
        main()
