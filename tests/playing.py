"""What the tests of play share."""

import json
import sys
from functools import cache
from pathlib import Path

import dungeonrules
from dungeonrules.console.playing.session import Session

FIXTURES = Path(__file__).parent / "fixtures" / "format-1"
VAULT = (FIXTURES / "vault.yaml").read_text(encoding="utf-8")
COMMAND = [sys.executable, "-m", "dungeonrules"]
rules_of = cache(dungeonrules.load)


def start(rules, path=None, seed=1, players=None, own_dice=False):
    return Session.start(rules, seed, players, own_dice, path)


def any_answer(question, chance):
    if question.options:
        return chance.choice([option.id for option in question.options if not option.gives_up])
    return chance.randint(question.min, question.max)


def story(session):
    return [(event.kind, event.text, event.seat, event.detail, event.data) for event in session.journal.events]


def steps(result):
    """The lines of `--json`."""
    return [json.loads(line) for line in result.stdout.splitlines()]


def typed(*lines):
    return "".join(f"{line}\n" for line in lines)
