"""Conditions as clauses, with each `not` pushed inward; and the values that have a condition in them."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from dungeonrules.interpreter.model import expressions as nodes
from dungeonrules.interpreter.model.expressions import Operator
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.interpreter.model.tree import Constant, Expression
from dungeonrules.interpreter.model.types import FLAG, NUMBER
from dungeonrules.text import humanise, is_plural, join_words
from dungeonrules.tools.rulebook.english import Grip, Phrase, bare, one, quoted, spaced
from dungeonrules.tools.rulebook.values import SIGNS, arguments, is_around, is_item, label, phrase
from dungeonrules.tools.rulebook.voice import Voice

# As it stands, and denied.
COMPARISONS = {
    Operator.LESS: ("less than ", "at least "),
    Operator.AT_MOST: ("at most ", "more than "),
    Operator.MORE: ("more than ", "at most "),
    Operator.AT_LEAST: ("at least ", "less than "),
    Operator.EQUAL: ("", "not "),
    Operator.UNEQUAL: ("not ", ""),
}
_JOINERS = {Operator.AND: ("and", "or"), Operator.OR: ("or", "and"), Operator.COALESCE: ("or", "and")}
_PLURALS = {"is": "are", "has": "have", "does not have": "do not have"}
_TRUTHS = {"number": ("not 0", "0"), "text": ("not blank", "blank"), "flag": ("yes", "no")}


class Clause(NamedTuple):
    text: str
    relative: str = ""  # as said of the items of a list, if it can be: "whose price is 3"
    subject: str = ""  # how it starts, if the next clause need not say that again
    joiner: str = ""  # the "and", "or" or "of" that holds it together, and calls for brackets in another

    @property
    def as_part(self) -> "Clause":
        return Clause(f"({self.text})", self.relative and f"({self.relative})") if self.joiner else self


def clause(node: Expression, voice: Voice, denied: bool = False) -> Clause:
    if not isinstance(node, nodes.Operation):
        return _truth(node, voice, denied)
    if node.operator in (Operator.NOT, Operator.EXISTS):
        return clause(node.parts[0], voice, denied != (node.operator is Operator.NOT))
    if node.operator in _JOINERS:
        return _joined(node, voice, denied)
    if node.operator is Operator.HAS:
        return _has(node, voice, denied)
    if node.operator is Operator.IS or node.operator in COMPARISONS:
        return _comparison(node, voice, denied)
    return _truth(node, voice, denied)


def _says(subject: Expression, voice: Voice, verb: str, rest: str) -> Clause:
    """The verb is made to agree with its subject."""
    who = phrase(subject, voice)
    start = who.within(Grip.PHRASE)
    name = label(subject, voice) if isinstance(subject, nodes.Read) else ""
    agreeing = _PLURALS[verb] if who.text == "you" or (subject.type == NUMBER and is_plural(name)) else verb
    relative = ""
    if is_item(subject):
        relative = f"that {_PLURALS[verb]} {rest}"
    elif name and is_item(subject.parts[0]):
        relative = f"whose {name} {agreeing} {rest}"
    return Clause(f"{start} {agreeing} {rest}", relative, start if who.grip is Grip.NAME and not subject.rolls else "")


def _joined(node: nodes.Operation, voice: Voice, denied: bool) -> Clause:
    joiner = _JOINERS[node.operator][denied]
    parts, waiting = [], list[Expression]([node])
    while waiting:
        part = waiting.pop()
        if isinstance(part, nodes.Operation) and _JOINERS.get(part.operator) == _JOINERS[node.operator]:
            waiting += reversed(part.parts)
        else:
            said = clause(part, voice, denied)
            parts.append(said if said.joiner == joiner else said.as_part)
    texts = [parts[0].text]
    for before, said in pairwise(parts):
        is_repeated = said.subject and said.subject == before.subject
        texts.append(said.text.removeprefix(f"{said.subject} ") if is_repeated else said.text)
    shortened = sum(text != said.text for text, said in zip(texts, parts, strict=True))
    takes_commas = shortened in (0, len(parts) - 1) and not any(", " in text or text[0] == "(" for text in texts)
    text = join_words(texts, joiner) if takes_commas else f" {joiner} ".join(texts)
    relatives = [said.relative for said in parts]
    return Clause(text, f" {joiner} ".join(relatives) if all(relatives) else "", joiner=joiner)


def _comparison(node: nodes.Operation, voice: Voice, denied: bool) -> Clause:
    left, right = node.parts
    if left.is_constant and right.is_constant:  # "if 0 is more than 0" would say nothing
        voice = replace(voice, fills_in=False)
    if left.type == FLAG == right.type and not (left.is_constant or right.is_constant):
        how_many = "just one" if denied != (node.operator is Operator.UNEQUAL) else "both or neither"
        both = f"({clause(left, voice).text}) and ({clause(right, voice).text})"
        return Clause(f"{how_many} of {both} is true", joiner="of")
    said = phrase(right, voice)
    other = said.within(Grip.PHRASE)
    if node.operator in (Operator.EQUAL, Operator.UNEQUAL) and right.type == NUMBER and not said.in_figures:
        other = f"equal to {other}"
    if node.operator is not Operator.IS:
        return _says(left, voice, "is", COMPARISONS[node.operator][denied] + other)
    if isinstance(right, nodes.KindEntries):
        other = f"one of the {spaced(right.kind.name)}"
    elif is_entry(right, voice):
        other = one_of(right, other, voice)
    elif not right.is_constant and right.type.name in ("thing", "any"):
        other = f"the same sort as {other}"
    return _says(left, voice, "is", f"not {other}" if denied else other)


def is_entry(node: Expression, voice: Voice) -> bool:
    """One of the pack's own, called by its name."""
    if not isinstance(node, Constant) or not isinstance(node.constant, Entry):
        return False
    return voice.lexicon.pack.entries.get(node.constant.id) is node.constant


def one_of(entry: Expression, name: str, voice: Voice) -> str:
    """A rope; but a member of a party is a character, and goes by name."""
    return name if entry.constant.kind in voice.lexicon.pack.member_kinds else one(name)


def _has(node: nodes.Operation, voice: Voice, denied: bool) -> Clause:
    holder, sought = node.parts
    if isinstance(sought, nodes.KindEntries):
        return _has_any(holder, spaced(sought.kind.name), voice, denied)
    if holder.type.item:
        among = f"among {phrase(holder, voice).within(Grip.PHRASE)}"
        return _says(sought, voice, "is", f"not {among}" if denied else among)
    what = phrase(sought, voice).within(Grip.PHRASE)
    if is_entry(sought, voice):
        return _says(holder, voice, "has", f"no {bare(what)}" if denied else one_of(sought, what, voice))
    said = _says(holder, voice, "does not have" if denied else "has", f"one like {what}")
    return said._replace(relative=f"that {said.text.removesuffix(f' one like {what}')}") if is_item(sought) else said


def _has_any(holder: Expression, things: str, voice: Voice, denied: bool) -> Clause:
    if is_around(holder, "here"):
        return Clause(f"there are {'no' if denied else 'any'} {things} here")
    return _says(holder, voice, "has", f"{'no' if denied else 'any'} {things}")


def _truth(node: Expression, voice: Voice, denied: bool) -> Clause:
    """A value, where a condition is wanted."""
    sort = node.type.name
    match node:
        case nodes.Contents():
            return _has_any(node.parts[0], spaced(node.kind.name), voice, denied)
        case nodes.Read() if sort == "flag":
            voice.lexicon.used.add("marked")
            return _says(node.parts[0], voice, "is", f"{'not ' * denied}marked {humanise(label(node, voice))}")
        case nodes.Read() if sort in ("thing", "stat", "steps", "list"):
            name = f"{humanise(node.name)} steps" if sort == "steps" else label(node, voice)
            some = one(name) if node.stats and sort != "list" else f"any {name}"
            return _says(node.parts[0], voice, "has", f"no {name}" if denied else some)
        case nodes.FormulaCall() if sort == "flag":
            return _holds(node, voice, denied)
        case nodes.Where():
            how_many = "are none" if denied else "is at least one"
            return Clause(f"there {how_many} of {phrase(node, voice).text}", joiner="of")
    if isinstance(node, nodes.Call) and node.function.name == "sees":
        return _says(node, voice, "is", "blocked" if denied else "clear")
    if sort in _TRUTHS:
        return _says(node, voice, "is", _TRUTHS[sort][denied])
    said = phrase(node, voice)
    words = said.within(Grip.PHRASE)
    if sort == "list":
        return Clause(f"there is {'nothing' if denied else 'anything'} in {words}")
    if sort == "any":
        voice.lexicon.used.add("counts")
        return Clause(f"{words} counts as {'no' if denied else 'yes'}")
    if words.startswith("the ") and not words.startswith(("the first ", "the last ", "the current ")):
        return Clause(f"there is {f'no {bare(words)}' if denied else _some(bare(words))}")
    return Clause(f"{words} is {'none' if denied else 'not none'}")


def _holds(node: nodes.FormulaCall, voice: Voice, denied: bool) -> Clause:
    voice.lexicon.used.add("term")
    holds = f"{quoted(node.formula.name)} {'does not hold' if denied else 'holds'}"
    if not node.parts:
        return Clause(holds)
    is_of_item = len(node.parts) == 1 and is_item(node.parts[0])
    return Clause(f"{holds} for {arguments(node, voice)}", f"for which {holds}" if is_of_item else "")


def _some(noun: str) -> str:
    first, space, rest = noun.partition(" ")
    return one(first) + space + rest


def _whether(node: nodes.Operation, voice: Voice) -> Phrase:
    return Phrase(f"yes if {clause(node, voice).text}", Grip.LOOSE)


def is_test(node: Expression) -> bool:
    return isinstance(node, nodes.Operation | nodes.FormulaCall) and node.type == FLAG


def _first_there(node: nodes.Operation, voice: Voice) -> Phrase:
    if is_test(node):
        return _whether(node, voice)
    first, second = phrase(node.parts[0], voice), phrase(node.parts[1], voice)
    failing = "if that is 0" if node.type == NUMBER else "failing that"
    return Phrase(f"{first.within(Grip.CLAUSE)} or, {failing}, {second.within(Grip.CLAUSE)}", Grip.LOOSE)


SIGNS.update(
    dict.fromkeys((*COMPARISONS, *_JOINERS, Operator.IS, Operator.HAS, Operator.NOT, Operator.EXISTS), _whether)
)
SIGNS[Operator.COALESCE] = _first_there


@phrase.register
def _conditional(node: nodes.Conditional, voice: Voice) -> Phrase:
    condition, then, otherwise = node.parts
    words = f"{phrase(then, voice).within(Grip.PHRASE)} if {clause(condition, voice).text}"
    other = phrase(otherwise, voice)
    rest = other.text if isinstance(otherwise, nodes.Conditional) else other.within(Grip.CLAUSE)
    return Phrase(f"{words}, otherwise {rest}", Grip.LOOSE)


@phrase.register
def _where(node: nodes.Where, voice: Voice) -> Phrase:
    items, test = phrase(node.parts[0], voice), clause(node.parts[1], voice)
    if test.relative:
        return Phrase(f"{items.within(Grip.TIGHT)} {test.relative}", Grip.CLAUSE)
    is_spelt_out = isinstance(node.parts[0], nodes.ListOf | Constant)
    words = items.within(Grip.PHRASE if is_spelt_out else Grip.TIGHT)
    return Phrase(f"{words} (counting each only if {test.text})", Grip.CLAUSE)


@phrase.register
def _chance(node: nodes.ChanceOf, voice: Voice) -> Phrase:
    return Phrase(node.function.worded(1).format(clause(node.parts[0], voice).text), Grip.LOOSE)
