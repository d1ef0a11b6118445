"""Verbs that decide what runs next."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

from dungeonrules import costs
from dungeonrules.interpreter.language import syntax
from dungeonrules.interpreter.language.parser import Parser
from dungeonrules.interpreter.language.resolver.calls import check_arguments, rollable
from dungeonrules.interpreter.language.resolver.names import kinds_of
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.verbs.registry import Clause, resolve_steps, verb
from dungeonrules.interpreter.model.expressions import Read
from dungeonrules.interpreter.model.pack import Page, Table
from dungeonrules.interpreter.model.steps import Effect, For, If, Repeat, Return, RuleCall, While
from dungeonrules.interpreter.model.tree import INVALID, NO_STEPS, Block, Definition, Expression, Step
from dungeonrules.interpreter.model.types import ANY, LIST, NUMBER, STEPS, THING, Type
from dungeonrules.problems import Code, pack_error


def _head(line: Clause, want: Type = ANY) -> Expression:
    """The expression before the colon. The steps below are checked even if it is wrong."""
    with line.scope.names.collecting():
        head = line.head()
        if line.verb.name == "else":
            head.expect("if", "Write `else:` or `else if …:`.")
        return line.scope.whole(head.rest(), want)
    return INVALID


def _body(line: Clause) -> Block:
    if not line.value:
        fix = f"Indent them further than the word `{line.verb.name}`."
        line.scope.names.report(line.at, Code.WRONG_SHAPE, f"`{line.key.text}:` has no steps under it.", fix)
    return resolve_steps(line.scope, line.value)


@verb("if health < 5:", "steps")
def if_(line: Clause) -> If:
    """Runs its steps if the condition holds. `none`, 0 and an empty list do not hold."""
    return If(line.at, _head(line), _body(line), else_(line.otherwise) if line.otherwise else None)


@verb("else:", "steps")
def else_(line: Clause) -> If | Block:
    """Follows an `if`, and runs if that did not. `else if …:` tries another condition."""
    if line.key.text == "else":
        return _body(line)
    scope, outer = line.scope, line.scope.first
    scope.first = first = list[Step]()
    step, scope.first = if_(line), outer
    return Block(line.at, (*first, step)) if first else step


def each_of(scope: Scope, phrase: Parser, usage: str) -> tuple[syntax.Name, Expression]:
    """Reads `name in list`."""
    name = phrase.name(usage)
    with scope.names.collecting():
        phrase.expect("in", usage)
        return name, scope.whole(phrase.rest(), LIST)
    return name, INVALID


@verb("for item in me.items:", "steps")
def for_(line: Clause) -> Step:
    """Runs its steps once for each item of a list."""
    name, items = each_of(line.scope, line.head(), line.usage)
    variable = line.scope.declare(name, items.type.item_type)
    return For(line.at, items, _body(line), variable)


@verb("repeat 3:", "steps")
def repeat(line: Clause) -> Step:
    """Runs its steps that many times."""
    return Repeat(line.at, _head(line, NUMBER), _body(line))


@verb("while here is chute:", "steps")
def while_(line: Clause) -> Step:
    """Runs its steps for as long as the condition holds."""
    with line.scope.no_rules():
        return While(line.at, _head(line), _body(line))


@dataclass(eq=False, slots=True)
class DoField(Effect):
    """Values: who does it, and the thing whose field holds the steps."""

    _: KW_ONLY
    field: Read


@verb("do: attack(sword)", for_others="does")
def do(line: Clause) -> Step:
    """Runs a rule, with its hooks; `foe does: …` runs it as someone else, and `as NAME` names its result.
    `do: item.use` runs the steps in a thing's field, with that thing as `this`."""
    if line.value.shape in ("list", "mapping"):
        fix = "Write those steps in its place, each on a line that starts with `- `."
        raise pack_error(line.at, Code.WRONG_SHAPE, f"Among steps, `{line.key.text}:` takes only a rule's name.", fix)
    scope, phrase = line.scope, line.phrase()
    tree = phrase.expression()
    if isinstance(tree, syntax.Name | syntax.Call):
        name = phrase.name(line.usage) if phrase.take("as") else None
        phrase.finish()
        step = _do_rule(scope, line.subject, tree)
        return _naming_result(scope, step, name) if name else step
    phrase.finish()
    if not isinstance(tree, syntax.Member):
        raise pack_error(tree.at, Code.WRONG_TYPE, f"`{tree.source}` is not a rule.", line.usage)
    field = scope.part(tree, STEPS)
    if not isinstance(field, Read):
        return NO_STEPS
    return DoField(tree.at, (line.subject or scope.me(line.at), field.parts[0]), field=field)


def _do_rule(scope: Scope, subject: Expression | None, tree: syntax.Name | syntax.Call) -> Step:
    names = scope.names
    arguments = tuple(scope.whole(argument) for argument in tree.arguments) if isinstance(tree, syntax.Call) else ()
    if tree.name in names.rules:
        rule = names.rules[tree.name]
        if check_arguments(scope, rule.name, rule.parameters, arguments, tree.at):
            return RuleCall(tree.at, subject, rule, arguments)
    elif tree.name in names.tables:
        scope.unknown("rule", tree.name, tree.at, (), f"Write `roll: {tree.name}`.")
    else:
        scope.unknown("rule", tree.name, tree.at, names.rules, "Declare it under `rules`.")
    return NO_STEPS


def _naming_result(scope: Scope, step: Step, name: syntax.Name) -> Step:
    if not isinstance(step, RuleCall):
        scope.declare(name, ANY)
        return step
    if step.rule.gives:
        scope.names.finish(step.rule)
    else:
        scope.names.report(name.at, Code.WRONG_TYPE, f"`{step.rule.name}` gives no value.", "Give it a `result:` step.")
    step.result = scope.declare(name, step.rule.gives or ANY)
    return step


@verb("result: 2d6 <= luck")
def result(line: Clause) -> Step:
    """Ends a rule, and gives this value to the step that used the rule's name, as in `if test_luck:`."""
    value = line.scope.whole(line.phrase().rest(), heading=line.scope.heading)
    if line.scope.results is None:
        fix = "Put these steps under `rules`. To end them with no value, write `stop:`."
        raise pack_error(
            line.at, Code.NOT_A_STEP, "Only a rule, or a hook on one that has a result, can give one.", fix
        )
    line.scope.results.append(value.type)
    return Return(line.at, value)


@dataclass(eq=False, slots=True)
class RollRow(Effect):
    _: KW_ONLY
    table: Table

    def cost(self) -> int:
        return costs.TABLE_ROLL

    def callee(self) -> Definition:
        return self.table


@verb("roll: weather")
def roll(line: Clause) -> Step:
    """Rolls on a table, and runs the row's steps or says its text."""
    scope, name, at = line.scope, line.phrase().node.text, line.value.at_offset(0)
    if name not in scope.names.tables:
        fix = "Declare it under `tables`. To roll dice and keep the result, write `let: result = 1d6`."
        scope.unknown("table", name, at, scope.names.tables, fix)
        return NO_STEPS
    rollable(scope, scope.names.tables[name], at)
    return RollRow(at, table=scope.names.tables[name])


class Turn(Effect):
    wording = "give {} a turn"


@verb("turn: foe")
def turn(line: Clause) -> Step:
    """Gives a monster one turn: it answers the menu by its `plays`."""
    scope = line.scope
    monster = scope.whole(line.phrase().rest(), THING)

    def someone_plays() -> None:
        if not any(entry.plays for kind in kinds_of(scope, monster.type) for entry in kind.entries):
            fix = "Give its entry a `plays:` list of the actions that it prefers."
            message = f"`{monster.source}` does not know how to take a turn."
            scope.names.report(monster.at, Code.MISSING_KEY, message, fix)

    if monster is not INVALID:
        scope.names.last_checks.append(someone_plays)
    return Turn(line.at, (monster,))


@dataclass(eq=False, slots=True)
class TurnTo(Effect):
    _: KW_ONLY
    page: Page
    stops: ClassVar[bool] = True

    def callee(self) -> Definition:
        return self.page.opening


class ClosePage(Effect):
    """Each choice of a page starts with this."""

    runs_rules = False


@verb("turn_to: gatehouse")
def turn_to(line: Clause) -> Step:
    """Opens one of the pack's `pages`, and ends this rule, row or action."""
    scope, name = line.scope, line.phrase().node.text
    if name not in scope.names.pages:
        fix = "Write it under `pages`. To go back to the menus, a choice need only turn nowhere."
        scope.unknown("page", name, line.value.at_offset(0), scope.names.pages, fix)
        return NO_STEPS
    return TurnTo(line.value.at_offset(0), page=scope.names.pages[name])
