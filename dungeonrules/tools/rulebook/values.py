"""Expressions as noun phrases. Those with a condition in them are in `conditions.py`."""

import operator
from collections.abc import Callable, Sequence
from functools import singledispatch

from dungeonrules import limits
from dungeonrules.interpreter.language.functions import FUNCTIONS
from dungeonrules.interpreter.model import expressions as nodes
from dungeonrules.interpreter.model.dice import FaceTest
from dungeonrules.interpreter.model.expressions import Operator
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.interpreter.model.tree import ME, Constant, Expression, Formula, Node, Trait
from dungeonrules.interpreter.model.types import NUMBER, RANKED, STAT, TEXT
from dungeonrules.text import format_number, join_words, singularise
from dungeonrules.tools.rulebook.english import PREPOSITIONS, Grip, Phrase, bare, quoted, spaced, the
from dungeonrules.tools.rulebook.voice import Voice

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
