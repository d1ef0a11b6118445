"""How a score came about: the terms of its sum, or what each change to its stat was for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.model.expressions import Call, Conditional, FormulaCall, Operation, Operator, Read
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.tree import Expression
from dungeonrules.problems import PackError
from dungeonrules.session.saving.playthrough import Playthrough
from dungeonrules.session.session import Session
from dungeonrules.session.story import change_in
from dungeonrules.text import capitalise, format_number
from dungeonrules.tools.rulebook.voice import Lexicon, Voice
from dungeonrules.tools.rulebook.wording import value as in_words

Item = tuple[Number, str]
_MOST_TERMS = 200
_SENTENCE_END = re.compile(r"(?<=\w{4}[.!?])\s+(?=[A-Z])")
_ON_SCORING = re.compile(
    r"(?:^|(?<=[.!?] ))[^.!?\n]{0,200}\bscores\b[^.!?\n]{0,200}\.(?!\S)", re.MULTILINE
)  # sentences
_FIGURE = re.compile(r"-?\d{1,18}(\.\d{1,18}|/[1-9]\d{0,17})?")


def account(session: Session) -> tuple[list[Item], str]:
    """Items that add up to the score; or else the rule, in the help's words if it has any."""
    game, formula = session.game, session.game.pack.game.score
    if formula is None or game.result is None or game.result.score is None or formula.is_constant or formula.rolls:
        return [], ""
    voice = Voice(Lexicon(game.pack))
    with suppress(PackError, RecursionError):
        match _terms(game, formula.tree, 1):
            case [(_, Read(stats=(stat, *_), parts=(owner,)))] if not owner.source and game.players == 1:
                items = _gathered(_changes(session.journal.events, stat.label))
                rest = game.result.score - sum(amount for amount, _ in items)
                if items or not rest:
                    return items + [(rest, "Other")] * bool(rest), ""
            case [_, _, *_] as terms:
                return [(sign * game.value_of(term), _term(game, term, voice)) for sign, term in terms], ""
    return [], " ".join(_ON_SCORING.findall(game.help())) or f"Your score is {in_words(formula.tree, voice)}."


def _terms(game: Playthrough, part: Expression, sign: int) -> list[tuple[int, Expression]]:
    """Of the branch that applies."""
    match part:
        case Operation(operator=Operator.ADD | Operator.SUBTRACT, parts=(left, right)) if part.size() < _MOST_TERMS:
            return _terms(game, left, sign) + _terms(game, right, sign if part.operator is Operator.ADD else -sign)
        case Conditional(parts=(test, yes, no)):
            return _terms(game, yes if game.value_of(test) else no, sign)
        case Call(function=function) if function.name in ("min", "max"):
            value = game.value_of(part)
            return _terms(
                game, next((each for each in part.parts if game.value_of(each) == value), part.parts[0]), sign
            )
        case FormulaCall(formula=formula) if not formula.parameters and not part.is_constant:
            return _terms(game, formula.tree, sign)
    return [(sign, part)]


def _term(game: Playthrough, term: Expression, voice: Voice) -> str:
    if term.is_constant:
        return "For getting there"
    varying = [part for part in term.parts if not part.is_constant] if isinstance(term, Operation) else []
    if len(varying) == 1 and isinstance(term, Operation) and term.operator is Operator.MULTIPLY:
        each = next(part.constant for part in term.parts if part.is_constant)
        count = format_number(game.value_of(varying[0]))
        return f"{capitalise(in_words(varying[0], voice))}: {count}, at {format_number(each)} each"
    return capitalise(in_words(term, voice)) + (
        f" ({format_number(game.value_of(varying[0]))})" if len(varying) == 1 else ""
    )


def _changes(events: Sequence[Event], stat: str) -> Iterator[Item]:
    """Each with what was said just before it; or just after, if that has explained one already."""
    cause, total, unexplained = "", Fraction(0), Fraction(0)
    for event in events:
        if event.kind in ("answer", "say", "row", "end"):
            cause = "For getting there" if event.kind == "end" else _first_sentence(event.text)
        elif event.kind == "change":
            unexplained += (after := _after(event, stat, total)) - total
            total = after
        if cause and unexplained:
            yield unexplained, cause
            cause, unexplained = "", Fraction(0)


def _first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text.strip(), maxsplit=1)[0].removesuffix(".")


def _after(event: Event, stat: str, before: Fraction) -> Fraction:
    """A quiet `set` is told only by its new value."""
    if (change := change_in(event)) and change.stat == stat and not change.who and _FIGURE.fullmatch(change.amount):
        return before + Fraction(change.amount) * (1 if change.gains else -1)
    figure = event.text.removeprefix(f"{stat} is now ")
    return Fraction(figure) if figure != event.text and _FIGURE.fullmatch(figure) else before


def _gathered(items: Iterable[Item]) -> list[Item]:
    amounts = defaultdict(list)
    for amount, cause in items:
        amounts[cause].append(amount)
    return [(sum(each), cause + f" ×{len(each)}" * (len(each) > 1)) for cause, each in amounts.items()]
