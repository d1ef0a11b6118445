"""Steps as sentences, in an outline."""

from collections.abc import Iterator
from functools import singledispatch

from dungeonrules.interpreter.language.verbs.flow import ClosePage, DoField, RollRow, TurnTo
from dungeonrules.interpreter.language.verbs.piles import PileEffect
from dungeonrules.interpreter.language.verbs.stats import Assign, Change
from dungeonrules.interpreter.language.verbs.story import End, Sketch
from dungeonrules.interpreter.language.verbs.things import Build
from dungeonrules.interpreter.model import steps
from dungeonrules.interpreter.model.expressions import Operation, Operator, Roll, Text
from dungeonrules.interpreter.model.tree import Block, Constant, Expression, Step, Variable
from dungeonrules.interpreter.model.types import FLAG
from dungeonrules.interpreter.state.world import Outcome
from dungeonrules.text import capitalise, humanise, join_words, singularise
from dungeonrules.tools.rulebook.sections import Said, headed
from dungeonrules.tools.rulebook.voice import LONGEST_NAME, Grip, Phrase, Voice, bare, called, spaced, the
from dungeonrules.tools.rulebook.wording import (
    COMPARISONS,
    condition,
    is_entry,
    is_me,
    is_test,
    noun,
    one_of,
    rolls,
    stat_of,
    template_text,
    value,
)

_ADJUSTMENTS = {
    Operator.ADD: "add {} to {}",
    Operator.SUBTRACT: "take {} from {}",
    Operator.JOIN: "add {} to the end of {}",
    Operator.WITHOUT: "take {} out of {}",
}
STROKES = {
    "page": "start a new page of your notebook",
    "off": "put all the notebooks away for good",
    "tile": "sketch the tile at {}",
    "find": "sketch {} as a find",
    "step": "sketch a step toward {}",
    "wall": "sketch a wall toward {}",
    "gap": "sketch a broken wall toward {}",
    "firm": "sketch that no wall will break toward {}",
    "tried": "sketch a try toward {} that may have got nowhere",
    "edge": "sketch that the outer wall runs past, toward {}",
    "stairs": "sketch stairs that lead {}",
    "carried": "turn to the page that this tile always leads to",
    "drift": "turn to the page that this tile always leads to, at most {} away",
    "one_of": "note that this tile is one of {}",
    "seek": "look in your notebook for the way to {}",
}


def outline(block: Block, voice: Voice) -> list[Said]:
    """Plain steps share a line. One with steps under it starts a line, and no later step joins that."""
    runs: list[list[Said]] = []
    for step in block.steps:
        for line in lines(step, voice):
            if runs and _is_plain(runs[-1][0]) and _is_plain(line):
                runs[-1].append(line)
            else:
                runs.append([line])
    return [run[0]._replace(text=" ".join(line.text for line in run)) for run in runs]


def _is_plain(line: Said) -> bool:
    return not line.is_heading and not line.depth


def sentence(words: str) -> list[Said]:
    words = words.strip()
    return [Said(capitalise(words) + ("" if words[0] == "“" and words[-1] == "”" else "."))] if words else []


@singledispatch
def lines(step: Step, voice: Voice) -> list[Said]:
    """Each class of step registers its own words."""
    raise NotImplementedError(type(step))


lines.register(Block, outline)


def _object(node: Expression, voice: Voice) -> str:
    return "yourself" if is_me(node) else noun(node, voice).within(Grip.CLAUSE)


def _spoken(node: Expression, voice: Voice) -> str:
    said = " ".join(template_text(node, voice).split())
    return f"“{said}”" if said else ""


def _calling(result: Variable | None) -> str:
    return f", and call it {the(result.name)}" if result else ""


@lines.register
def _effect(step: steps.Effect, voice: Voice) -> list[Said]:
    """A simple verb brings its own `wording`."""
    voice.lexicon.used.add(step.wording)
    values = [
        _spoken(node, voice) if isinstance(node, Text) or node.constant == "" else _object(node, voice)
        for node in step.values
    ]
    return sentence(step.wording.format(*values) + _calling(step.result))


@lines.register
def _end(step: End, voice: Voice) -> list[Said]:
    loss = "You are out of the game" if voice.lexicon.pack.game.players[-1] > 1 else "You lose the game"
    ending = {Outcome.WIN: "You win the game", Outcome.LOSS: loss, Outcome.DRAW: "The game ends in a draw"}
    return sentence(f"{_spoken(step.values[0], voice)} {ending[step.outcome]}")


@lines.register
def _sketch(step: Sketch, voice: Voice) -> list[Said]:
    voice.lexicon.used.add("sketch")
    return sentence(STROKES[step.stroke].format(*(_object(node, voice) for node in step.values)))


@lines.register
def _build(step: Build, voice: Voice) -> list[Said]:
    voice.lexicon.used.add("build")
    return sentence(f"lay out {called(humanise(step.blueprint.name), 'map')}")


@lines.register
def _turn_to(step: TurnTo, voice: Voice) -> list[Said]:
    return sentence(f"turn to {humanise(step.page.name)}")


@lines.register
def _close_page(step: ClosePage, voice: Voice) -> list[Said]:
    """The note above the pages says this once."""
    return []


@lines.register
def _of_piles(step: PileEffect, voice: Voice) -> list[Said]:
    alone = len(step.values) % 2  # what is moved, or how many
    words = [noun(node, voice).within(Grip.SUM) for node in step.values[:alone]]
    for owner, stat in zip(step.values[alone::2], step.values[alone + 1 :: 2], strict=True):
        words.append(stat_of(noun(owner, voice), stat, voice).text)
    return sentence(step.wording.format(*words) + _calling(step.result))


@lines.register
def _roll_row(step: RollRow, voice: Voice) -> list[Said]:
    return sentence(f"roll on {voice.lexicon.table(step.table.name)}")


def _does(subject: Expression | None, verb: str, voice: Voice) -> str:
    """An order to the reader, or a statement about someone else."""
    if subject is None or is_me(subject):
        return verb
    return f"{noun(subject, voice).within(Grip.PHRASE)} {verb}s"


@lines.register
def _do(step: steps.RuleCall, voice: Voice) -> list[Said]:
    voice.lexicon.used.add("follow")
    given = []
    for parameter, argument in zip(step.rule.parameters, step.arguments, strict=True):
        words, role = _object(argument, voice), the(parameter.name[:LONGEST_NAME])
        given.append(words if words == role else f"{words} as {role}")
    rule = f"{_does(step.subject, 'follow', voice)} the rule {humanise(step.rule.name)}"
    result = f", and call what it gives {the(step.result.name)}" if step.result else ""
    return sentence((f"{rule}, with {join_words(given)}" if given else rule) + result)


@lines.register
def _result(step: steps.Return, voice: Voice) -> list[Said]:
    given = step.value
    words = f"yes if {condition(given, voice)}, otherwise no" if is_test(given) else value(given, voice)
    return sentence(f"the result is {words}. Go no further")


@lines.register
def _do_field(step: DoField, voice: Voice) -> list[Said]:
    subject, owner = step.values
    field = noun(owner, voice).owning(f"{humanise(step.field.name)} steps")
    return sentence(f"{_does(subject, 'follow', voice)} {field.text}")


@lines.register
def _change(step: Change, voice: Voice) -> list[Said]:
    voice.lexicon.used.add("gain")
    owner, stat, amount = step.values
    how_much = noun(amount, voice)
    verb = _does(owner, "gain" if step.gains else "lose", voice)
    if not isinstance(stat, Constant):
        which = stat_of(Phrase("you" if is_me(owner) else "it"), stat, voice).text
        return sentence(f"{verb} {how_much.within(Grip.SUM)} {'in' if step.gains else 'from'} {which}")
    if how_much.in_figures:
        unit = value(stat, voice)
        return sentence(f"{verb} {how_much.text} {singularise(unit) if how_much.number == 1 else unit}")
    return sentence(f"{verb} {value(stat, voice)} equal to {how_much.within(Grip.CLAUSE)}")


@lines.register
def _transfer(step: steps.Transfer, voice: Voice) -> list[Said]:
    voice.lexicon.used.add("transfer")
    what, count = noun(step.what, voice), noun(step.count, voice)
    verb = _does(step.subject, "gain" if step.gains else "lose", voice)
    if count.number == 1:
        return sentence(f"{verb} {_an(step.what, voice).within(Grip.CLAUSE)}")
    if is_entry(step.what, voice) and count.in_figures:
        return sentence(f"{verb} {count.within(Grip.TIGHT)} × {bare(what.text)}")
    return headed(_times(count), sentence(f"{verb} {_an(step.what, voice).within(Grip.CLAUSE)}"))


def _an(node: Expression, voice: Voice) -> Phrase:
    said = noun(node, voice)
    return Phrase(one_of(node, said.text, voice)) if is_entry(node, voice) else said


def _times(count: Phrase) -> str:
    if count.number == 2:
        return "Do this twice"
    return (
        f"Do this {count.text} times" if count.in_figures else f"Do this as many times as {count.within(Grip.CLAUSE)}"
    )


@lines.register
def _spawn(step: steps.Spawn, voice: Voice) -> list[Said]:
    voice.lexicon.used.add("spawn")
    what = _an(step.what, voice).within(Grip.CLAUSE)
    if step.where:
        what += " in your hands" if is_me(step.where) else f" at {_object(step.where, voice)}"
    stats = voice.lexicon.stats
    starts = [f"its {stats[name]} at {noun(start, voice).within(Grip.SUM)}" for name, start in step.starts.items()]
    return sentence(f"bring in {what}{f', with {join_words(starts)}' if starts else ''}{_calling(step.result)}")


def _setting(target: str, new: Expression, voice: Voice) -> list[Said]:
    if isinstance(new, Operation) and new.operator in _ADJUSTMENTS:
        old, change = new.parts
        if value(old, voice) == target and not rolls(old):
            return sentence(_ADJUSTMENTS[new.operator].format(noun(change, voice).within(Grip.SUM), target))
    return sentence(f"set {target} to {value(new, voice)}")


@lines.register
def _assign(step: Assign, voice: Voice) -> list[Said]:
    voice.lexicon.used.add("set")
    owner, stat, new = step.values
    target = stat_of(noun(owner, voice), stat, voice).text
    if new.type != FLAG:
        return _setting(target, new, voice)
    voice.lexicon.used.add("marked")
    mark = f"{_object(owner, voice)} as {value(stat, voice)}"
    if isinstance(new, Constant):
        return sentence(f"{'mark' if new.constant else 'unmark'} {mark}")
    return sentence(f"mark {mark} if {condition(new, voice)}; if not, take that mark off")


@lines.register
def _let(step: steps.Let, voice: Voice) -> list[Said]:
    name = the(step.variable.name)
    if not step.is_new:
        return _setting(name, step.value, voice)
    if is_test(step.value):
        return sentence(f"let {name} be yes if {condition(step.value, voice)}, otherwise no")
    return sentence(f"let {name} be {value(step.value, voice)}")


@lines.register
def _if(step: steps.If, voice: Voice) -> list[Said]:
    said = headed(capitalise(_test(step.condition, voice)), outline(step.then, voice))
    rest = step.otherwise
    while isinstance(rest, steps.If):
        said += headed(f"Otherwise, {_test(rest.condition, voice)}", outline(rest.then, voice))
        rest = rest.otherwise
    return said + headed("Otherwise", outline(rest, voice)) if rest else said


def _test(node: Expression, voice: Voice) -> str:
    """A test of the dice is told in the order that it is done."""
    if isinstance(node, Operation) and node.operator in COMPARISONS:
        terms = list(_terms(node.parts[0]))[::-1]
        dice = next((term for term in terms if isinstance(term, Roll)), None)
        if dice:
            added = [
                noun(term, voice).within(Grip.SUM if terms[2:] else Grip.PHRASE) for term in terms if term is not dice
            ]
            roll = f"roll {value(dice, voice)}{f' and add {join_words(added)}' if added else ''}"
            verb = "beats " if node.operator is Operator.MORE else f"is {COMPARISONS[node.operator][0]}"
            against = noun(node.parts[1], voice).within(Grip.CLAUSE)
            fresh = "a roll of " * isinstance([*_terms(node.parts[1])][-1], Roll)
            return f"{roll}; if that {verb}{fresh}{against}"
    return f"if {condition(node, voice)}"


def _terms(node: Expression) -> Iterator[Expression]:
    """What a sum adds up, last first."""
    while isinstance(node, Operation) and node.operator is Operator.ADD:
        node, last = node.parts
        yield last
    yield node


def each_of(variable: Variable, items: Expression, voice: Voice) -> str:
    """The name of an item goes without saying, if it is the name of its kind."""
    said, kinds = noun(items, voice), items.type.item_type.kinds
    if len(kinds) == 1 and singularise(min(kinds)) == variable.name and spaced(min(kinds)) in said.text:
        return said.within(Grip.CLAUSE)
    return f"{said.within(Grip.CLAUSE)}, calling it {the(variable.name)}"


@lines.register
def _for(step: steps.For, voice: Voice) -> list[Said]:
    return headed(f"For each of {each_of(step.variable, step.head, voice)}", outline(step.body, voice))


@lines.register
def _repeat(step: steps.Repeat, voice: Voice) -> list[Said]:
    return headed(_times(noun(step.head, voice)), outline(step.body, voice))


@lines.register
def _while(step: steps.While, voice: Voice) -> list[Said]:
    return headed(f"Repeat for as long as {condition(step.head, voice)}", outline(step.body, voice))


@lines.register
def _secretly(step: steps.Secretly, voice: Voice) -> list[Said]:
    """With no host and no dice, there is nothing on paper to hide."""
    body = outline(step.body, voice)
    return headed("In secret", body) if rolls(step) or voice.lexicon.pack.game.secret else body


@lines.register
def _choose(step: steps.ChooseBranch, voice: Voice) -> list[Said]:
    return headed("Choose one", [line for branch in step.branches for line in lines(branch, voice)])


@lines.register
def _branch(step: steps.Branch, voice: Voice) -> list[Said]:
    only = f", only if {condition(step.when, voice)}" if step.when else ""
    return headed(f"• {' '.join(template_text(step.label, voice).split())}{only}", outline(step.body, voice))
