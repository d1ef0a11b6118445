"""Asking a player to roll real dice: whose they are, what they are for, and what they are up against."""

from collections.abc import Iterator
from itertools import pairwise

from dungeonrules.interpreter.engine.narration.roll_trace import AGAINST, Working, in_words, show
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.expressions import Read, Sign, UseFormula
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import capital, title
from dungeonrules.interpreter.model.tree import Expression


def request(run: Run, dice: Dice) -> str:
    """Such as "Grub, Attack: roll 1d20 (1d20 + their modifier, against 15)"."""
    chain = list(_outwards(run.narrator.working))
    if not chain:
        return f"Roll {dice.text}"
    whole = chain[-1]
    names = (capital(part.source()) for part in chain if isinstance(part.expression, Read | UseFormula))
    purpose = whole.heading or next(names, "") or _step_of(run.pack, whole.expression)
    heading = ", ".join(filter(None, (whole.roller, purpose)))
    return (f"{heading}: roll {dice.text}" if heading else f"Roll {dice.text}") + _contest(chain)


def _outwards(working: Working | None) -> Iterator[Working]:
    while working:
        yield working
        working = working.outer


def _contest(chain: list[Working]) -> str:
    for side, contest in pairwise(chain):
        if contest.sign in AGAINST:
            first = contest.parts[0] if contest.parts else None
            other = show(first.value) if first else in_words(contest.expression.parts[1].source)
            is_sum = side.sign in (Sign.ADD, Sign.SUBTRACT)
            return f" ({f'{in_words(side.expression.source)}, ' * is_sum}against {other})"
    return ""


def _step_of(pack: Pack, roll: Expression) -> str:
    """The name of the action or rule in which a roll is written."""
    actions = {action.id: action.steps for menu in pack.menus for action in menu.actions.values()}
    for name, rule in (*actions.items(), *pack.rules.items()):
        if rule.at.file == roll.at.file and roll in rule.steps.walk():
            return title(name)
    return ""
