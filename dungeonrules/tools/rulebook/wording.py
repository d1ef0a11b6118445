"""Whole expressions in words, for the sections of the book."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import singledispatch
from itertools import pairwise
from typing import NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.language.functions import FUNCTIONS
from dungeonrules.interpreter.model import expressions as nodes
from dungeonrules.interpreter.model.dice import FaceTest
from dungeonrules.interpreter.model.expressions import Operator, Text
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.interpreter.model.tree import ME, Constant, Expression, Formula, Node, Trait
from dungeonrules.interpreter.model.types import FLAG, NUMBER, RANKED, STAT, TEXT
from dungeonrules.text import format_number, humanise, is_plural, join_words, singularise
from dungeonrules.tools.rulebook.voice import PREPOSITIONS, Grip, Phrase, Voice, bare, one, quoted, spaced, the


def value(node: Expression, voice: Voice) -> str:
    return noun(node, voice).text


def condition(node: Expression, voice: Voice) -> str:
    return _or_as_typed(node, lambda: clause(node, voice).text)


def noun(node: Expression, voice: Voice) -> Phrase:
    try:
        return phrase(node, voice)
    except RecursionError:
        return Phrase(node.source, Grip.LOOSE)


def template_text(node: Expression, voice: Voice) -> str:
    """Without quotes, and with its lines kept."""
    if isinstance(node, Text):
        return _or_as_typed(node, lambda: filled(node, voice))
    return node.constant if isinstance(node.constant, str) else value(node, voice)


def _or_as_typed(node: Expression, words: Callable[[], str]) -> str:
    """An expression can be nested deeply enough to load, and yet too deeply to put into words."""
    try:
        return words()
    except RecursionError:
        return node.source


_SHORT_SETTING = 5  # dice, numbers and signs; a longer one goes by its name
_ARITHMETIC = {
    Operator.ADD: ("+", Grip.SUM, operator.add),
    Operator.SUBTRACT: ("−", Grip.SUM, operator.sub),
    Operator.MULTIPLY: ("×", Grip.PRODUCT, operator.mul),
    Operator.DIVIDE: ("÷", Grip.PRODUCT, None),
}
_OF_LISTS = {
    Operator.JOIN: "{} together with {}",
    Operator.WITHOUT: "{} without {}",
    Operator.REPEAT: "{} taken {} times",
}
_OF_LISTS[Operator.RANGE] = "the numbers from {} to {}"
_FACE_TESTS = {"=": "each {}", "<": "each die below {}", ">": "each die above {}"}
_FACE_TESTS |= {"<=": "each die of {} or less", ">=": "each die of {} or more"}


@singledispatch
def phrase(node: Expression, voice: Voice) -> Phrase:
    """Each class of node registers its own words; one that has none reads as it was typed."""
    return Phrase(node.source, Grip.LOOSE)


def is_me(node: Expression) -> bool:
    return isinstance(node, nodes.Local) and node.variable is ME


def is_item(node: Expression) -> bool:
    """`it`, within a `where` or a `by`."""
    return isinstance(node, nodes.Local) and node.variable.name == "it" and node.variable.is_parameter


def is_around(node: Expression, name: str) -> bool:
    return isinstance(node, nodes.BuiltinName) and node.name == name


def rolls(whole: Node) -> bool:
    """As `Expression.rolls`, but of steps too, and at any depth."""
    return any(
        Trait.ROLLS in part.own_traits() or any(used.rolls for used in part.uses())
        for part in whole.walk()
        if isinstance(part, Expression)
    )


def figure(number: Number) -> Phrase:
    grip = Grip.PRODUCT if "/" in format_number(number) else Grip.NAME
    return Phrase(format_number(number).replace("-", "−"), grip, in_figures=True, number=number)


@phrase.register
def _constant(node: Constant, voice: Voice) -> Phrase:
    match node.constant:
        case bool(flag):
            return Phrase("yes" if flag else "no")
        case None:
            return Phrase("none")
        case Entry() as entry:
            return Phrase(voice.lexicon.entry(entry))
        case tuple(entries):
            return _list([Phrase(voice.lexicon.entry(entry)) for entry in entries])
        case str(text):
            return Phrase(voice.lexicon.stats[text]) if node.type == STAT else _in_quotes(text)
    return figure(node.constant)


def _list(items: Sequence[Phrase]) -> Phrase:
    if not items:
        return Phrase("an empty list", Grip.TIGHT)
    return Phrase(join_words([item.within(Grip.SUM) for item in items]), Grip.PHRASE if items[1:] else Grip.TIGHT)


@phrase.register
def _list_of(node: nodes.ListOf, voice: Voice) -> Phrase:
    return _list([phrase(item, voice) for item in node.parts])


@phrase.register
def _all_of(node: nodes.KindEntries, voice: Voice) -> Phrase:
    voice.lexicon.used.add("listed")
    return Phrase(f"the listed {spaced(node.kind.name)}", Grip.TIGHT)


def _in_quotes(text: str) -> Phrase:
    return Phrase(f"“{' '.join(text.splitlines())}”" if text else "blank", Grip.TIGHT)


@phrase.register
def _text(node: nodes.Text, voice: Voice) -> Phrase:
    if node.words == ("", "") and (node.parts[0].type == TEXT or node.source == node.parts[0].source):
        return phrase(node.parts[0], voice)
    if node.optional:
        there = join_words([phrase(part, voice).text for part in node.parts])
        return Phrase(f"{_in_quotes(filled(node, voice)).text}, unless {there} is none, 0 or blank", Grip.LOOSE)
    return _in_quotes(filled(node, voice))


def filled(node: nodes.Text, voice: Voice) -> str:
    """What is filled in during play stands in square brackets."""
    pairs = zip(node.words, node.parts, strict=False)
    return "".join(words + _blank(part, words, voice) for words, part in pairs) + node.words[-1]


def _blank(node: Expression, after: str, voice: Voice) -> str:
    said = phrase(node, voice)
    if said.number is not None:
        return said.text
    voice.lexicon.used.add("blank")
    words = said.owning("name").text if is_me(node) else said.text.removesuffix(", otherwise blank")
    if f" {after.lower()}".endswith((" the ", " a ", " an ", " your ")) and said.grip is Grip.NAME:
        words = bare(words)  # not "the [the item]"
    return f"[{words}]"


@phrase.register
def _roll(node: nodes.Roll, voice: Voice) -> Phrase:
    dice = node.dice
    die = "dF" if dice.fudge else f"d{str(dice.sides) * dice.digits}"
    voice.lexicon.used.add("digits" if dice.digits > 1 else "fudge" if dice.fudge else "dice")
    terms = []
    if dice.explodes:
        voice.lexicon.used.add("exploding")
        terms.append("exploding")
    if dice.again:
        terms.append(f"reroll {_faces_that(dice.again)} {'until there is none' if dice.standing else 'once'}")
    if dice.dropped:
        terms.append(f"keep the {dice.keep} {dice.count - dice.dropped}")
    if dice.success:
        terms.append(f"count 1 for {_faces_that(dice.success)}, and 0 for the rest")
    how = f" ({', '.join(terms)})" if terms else ""
    count = phrase(node.parts[0], voice) if node.parts else figure(dice.count)
    if count.number is None:
        return Phrase(f"the total of as many {die}{how} as {count.within(Grip.TIGHT)}", Grip.PHRASE)
    return Phrase(f"{count.text}{die}{how}", Grip.TIGHT, in_figures=True)


@phrase.register
def _fresh_roll(node: nodes.NoRepeatRoll, voice: Voice) -> Phrase:
    return Phrase(f"{_roll(node, voice).text}, rerolling a row that has come up until they all have", Grip.LOOSE)


def _faces_that(test: FaceTest) -> str:
    return _FACE_TESTS[test.sign].format(test.number)


@phrase.register
def _faces(node: nodes.Faces, voice: Voice) -> Phrase:
    dice = phrase(node.parts[0], voice).text.removeprefix("the total of ")
    return Phrase(f"{FUNCTIONS['faces'].worded(1).format(dice)} (lowest first)", Grip.PHRASE)


@phrase.register
def _bound(node: nodes.StatBound, voice: Voice) -> Phrase:
    end = "maximum" if node.end == "max" else "minimum"
    return phrase(node.parts[0], voice).owning(f"{end} {voice.lexicon.stats[node.name]}")


@phrase.register
def _local(node: nodes.Local, voice: Voice) -> Phrase:
    if is_me(node):
        return Phrase(voice.me)
    if is_item(node):
        return Phrase(voice.item)
    if node.variable.name == "this":
        return Phrase(f"this {singularise(spaced(min(node.type.kinds, default='one')))}")
    return Phrase(the(node.variable.name))


@phrase.register
def _around(node: nodes.BuiltinName, voice: Voice) -> Phrase:
    if node.name == "here":
        return Phrase(voice.me).owning("location")
    return Phrase({"player": "the current player", "players": "the players still in", "map": "the map"}[node.name])


def label(node: nodes.Read, voice: Voice) -> str:
    """A stat has a capital, as on a character sheet."""
    return voice.lexicon.stats[node.name] if node.stats else spaced(node.name)


@phrase.register
def _read(node: nodes.Read, voice: Voice) -> Phrase:
    return phrase(node.parts[0], voice).owning(label(node, voice))


def stat_of(owner: Phrase, stat: Expression, voice: Voice) -> Phrase:
    if isinstance(stat, Constant):
        return owner.owning(phrase(stat, voice).text)
    return Phrase(owner.owning(f"stat named by {phrase(stat, voice).within(Grip.TIGHT)}").text, Grip.TIGHT)


@phrase.register
def _index(node: nodes.Index, voice: Voice) -> Phrase:
    return stat_of(phrase(node.parts[0], voice), node.parts[1], voice)


@phrase.register
def _held(node: nodes.Contents, voice: Voice) -> Phrase:
    holder, things = node.parts[0], spaced(node.kind.name)
    if is_around(holder, "here") or is_around(holder, "map"):
        return Phrase(f"the {things} {'here' if is_around(holder, 'here') else 'on the map'}", Grip.TIGHT)
    return phrase(holder, voice).owning(things)


def arguments(node: Expression, voice: Voice) -> str:
    return join_words([phrase(part, voice).within(Grip.TIGHT) for part in node.parts])


@phrase.register
def _use_formula(node: nodes.FormulaCall, voice: Voice) -> Phrase:
    formula, name = node.formula, node.formula.name
    if voice.fills_in and name in voice.lexicon.pack.settings and _is_short(formula):
        return phrase(formula.tree, voice)
    voice.lexicon.used.add("term")
    if not node.parts:
        return Phrase(the(name) if node.type.name == "thing" else quoted(name))
    link = "" if name.rpartition("_")[2] in PREPOSITIONS else " for"
    could_go_on = len(node.parts) > 1 or node.parts[0].type == NUMBER  # so that a `+ 1` after it would be unclear
    return Phrase(f"the {quoted(name)}{link} {arguments(node, voice)}", Grip.PHRASE if could_go_on else Grip.TIGHT)


def _is_short(setting: Formula) -> bool:
    """Looks at no more of it than it has to, since this is asked at each mention."""
    parts = [setting.tree]
    for part in parts:
        is_figures = isinstance(part, Constant | nodes.Roll | nodes.Operation) and part.type == NUMBER
        if not is_figures or len(parts) > _SHORT_SETTING:
            return False
        parts += part.parts
    return True


@phrase.register
def _roll_on(node: nodes.TableRoll, voice: Voice) -> Phrase:
    return Phrase(f"a roll on {voice.lexicon.table(node.table.name)}", Grip.TIGHT)


@phrase.register
def _look_up(node: nodes.TableLookup, voice: Voice) -> Phrase:
    return Phrase(f"the result on {voice.lexicon.table(node.table.name)} for {arguments(node, voice)}", Grip.PHRASE)


@phrase.register
def _call(node: nodes.Call, voice: Voice) -> Phrase:
    function = node.function
    if function.name == "everywhere" and isinstance(node.parts[0], nodes.KindEntries):
        return Phrase(f"the {spaced(node.parts[0].kind.name)} anywhere on the map", Grip.TIGHT)
    voice.lexicon.used.add(function.usage)
    wording = function.worded(len(node.parts))
    if function.takes == (RANKED,):
        return Phrase(wording.format(*_ranking(node.parts[0], voice)), Grip.PHRASE)
    given = [phrase(part, voice) for part in node.parts]
    if not given[1:] and wording.endswith("{}") and not node.type.item and given[0].grip is not Grip.LOOSE:
        return Phrase(wording.format(given[0].text), max(given[0].grip, Grip.TIGHT))
    words = [each.within(Grip.TIGHT) for each in given]
    sharing = len(words) - wording.count("{") + 1
    grip = Grip.TIGHT if node.type.item and not given[1:] else Grip.PHRASE
    return Phrase(wording.format(", ".join(words[:sharing]), *words[sharing:]), grip)


def _ranking(node: Expression, voice: Voice) -> tuple[str, str]:
    """The items, and what is measured of each."""
    if not isinstance(node, nodes.By):
        return phrase(node, voice).within(Grip.TIGHT), "number"
    items, measure = node.parts
    if is_item(measure):
        measured = "number"
    elif isinstance(measure, nodes.Read) and is_item(measure.parts[0]):
        measured = label(measure, voice)
    else:
        measured = f"figure (for each, {phrase(measure, voice).text})"
    return phrase(items, voice).within(Grip.TIGHT), measured


@phrase.register
def _by(node: nodes.By, voice: Voice) -> Phrase:
    return Phrase("{} by {}".format(*_ranking(node, voice)), Grip.PHRASE)


@phrase.register
def _operation(node: nodes.Operation, voice: Voice) -> Phrase:
    return SIGNS[node.operator](node, voice)


def _arithmetic(node: nodes.Operation, voice: Voice) -> Phrase:
    sign, grip, work = _ARITHMETIC[node.operator]
    left, right = phrase(node.parts[0], voice), phrase(node.parts[1], voice)
    if work and left.number is not None and right.number is not None:
        result = work(left.number, right.number)
        if result.denominator == 1 and abs(result) <= limits.NUMBER:
            return figure(result)
    second = right.within(grip if node.operator is Operator.ADD else Grip(grip - 1))
    return Phrase(f"{left.within(grip)} {sign} {second}", grip, left.in_figures and right.in_figures)


def _negate(node: nodes.Operation, voice: Voice) -> Phrase:
    number = phrase(node.parts[0], voice)
    if number.number is not None:
        return figure(-number.number)
    return Phrase(f"minus {number.within(Grip.TIGHT)}", Grip.PHRASE)


def _counted(node: Expression, voice: Voice) -> list[Phrase]:
    """The likes of `4 * [walk] + [dash]`, item by item; or nothing, for any other list."""
    items, waiting = list[tuple[Expression | None, Expression]](), [node]
    while waiting:
        match waiting.pop():
            case nodes.Operation(operator=Operator.JOIN, parts=parts):
                waiting += reversed(parts)
            case nodes.Operation(operator=Operator.REPEAT, parts=(nodes.ListOf(parts=(item,)), times)) if (
                times.is_constant
            ):
                items.append((times, item))
            case nodes.ListOf(parts=(item,)):
                items.append((None, item))
            case _:
                return []
    return [_copies(times, item, voice) if times else phrase(item, voice) for times, item in items]


def _copies(times: Expression, item: Expression, voice: Voice) -> Phrase:
    count, what = phrase(times, voice).within(Grip.TIGHT), phrase(item, voice).within(Grip.TIGHT)
    return Phrase(f"{count} {'copy' if count == '1' else 'copies'} of {what}", Grip.TIGHT)


def _of_lists(node: nodes.Operation, voice: Voice) -> Phrase:
    voice.lexicon.used.add(node.operator.value)
    if counted := _counted(node, voice):
        return _list(counted)
    left, right = phrase(node.parts[0], voice), phrase(node.parts[1], voice)
    first = node.parts[0]
    is_a_run = isinstance(first, nodes.Operation) and first.operator is node.operator is Operator.JOIN
    return Phrase(
        _OF_LISTS[node.operator].format(left.within(Grip.PHRASE if is_a_run else Grip.TIGHT), right.within(Grip.TIGHT)),
        Grip.PHRASE,
    )


SIGNS: dict[Operator, Callable[[nodes.Operation, Voice], Phrase]] = {
    **dict.fromkeys(_ARITHMETIC, _arithmetic),
    **dict.fromkeys(_OF_LISTS, _of_lists),
    Operator.NEGATE: _negate,
}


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
