"""A flat list of every step and expression in a pack, each with where it stands. Checks and tools search it."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from dungeonrules.interpreter.model import expressions, record, steps
from dungeonrules.interpreter.model.expressions import SHORT_CIRCUITS, KindEntries, Operator
from dungeonrules.interpreter.model.pack import Blueprint, Menu, Pack, Table
from dungeonrules.interpreter.model.things import Entry, Kind, Policy
from dungeonrules.interpreter.model.tree import Compilable, Constant, Formula, Node, Rule


class Section(Enum):
    """The owner of a body that belongs to no named definition."""

    START = auto()
    GAME = auto()  # the rest of what every game runs: `ends`, the menus, the screen and the score
    BOTS = auto()
    EXAMPLES = auto()


Owner = Section | Formula | Rule | Table | Entry | Kind | Blueprint


class Purpose(Enum):
    """Why an entry or a kind is named."""

    USE = auto()
    COMPARE = auto()  # as in `me has sword`, which makes no sword appear
    DRAW = auto()  # as in `any(items)`, which skips the entries that are never `found`


@record
class Site:
    """A node of the tree, the body that it is in, and the definition or section that owns that body."""

    part: Node
    owner: Owner
    body: Compilable
    once: bool  # the node is in no branch and no loop
    certain: bool  # `once`, and no step before the node could have ended the rule
    purpose: Purpose


@lru_cache(maxsize=1)
def sites(pack: Pack) -> list[Site]:
    """Return a site for each node of the pack, except bare names and constants that are not entries."""
    found: list[Site] = []
    for owner, body in bodies(pack):
        if isinstance(body, Formula | Rule):
            root = body.tree if isinstance(body, Formula) else body.steps
            _SiteCollector(found, owner, body).visit(root, True, Purpose.USE)
    return found


def bodies(pack: Pack) -> Iterator[tuple[Owner, Compilable | None]]:
    """Yield each formula and rule of the pack with its owner. An optional one that was left out is `None`."""
    yield Section.START, pack.start
    yield from ((Section.GAME, body) for body in _game_bodies(pack))
    yield from ((formula, formula) for formula in (*pack.settings.values(), *pack.formulas.values()))
    yield from ((rule, rule) for rule in pack.rules.values())
    for page in pack.pages.values():
        yield from ((page.opening, body) for body in (page.opening, *_menu_bodies(page)))
    for table in pack.tables.values():
        yield from ((table, body) for body in (table.roll, *(row.result for row in table.rows)))
    for kind in pack.kinds.values():
        yield from ((kind, body) for stat in kind.stats.values() for body in (stat.start, stat.low, stat.high))
    for entry in pack.entries.values():
        yield from ((entry, body) for body in _entry_bodies(entry))
    for blueprint in pack.maps.values():
        yield from ((blueprint, body) for given in blueprint.options.values() for body in _map_option_bodies(given))
    for bot in pack.bots.values():
        yield from ((Section.BOTS, body) for body in _policy_bodies(bot))
    for example in pack.examples:
        yield from ((Section.EXAMPLES, body) for body in (example.start, example.given, example.steps, *example.expect))


def _game_bodies(pack: Pack) -> Iterator[Compilable | None]:
    yield from (pack.ends, pack.game.help, pack.game.score, pack.game.keeps_turn)
    for menu in pack.action_menus:
        yield from _menu_bodies(menu)
    for panel in pack.screen:
        yield from (panel.when, panel.of, panel.title)
        yield from (body for line in panel.lines for item in line for body in (item.when, item.text))


def _menu_bodies(menu: Menu) -> Iterator[Compilable | None]:
    yield from (menu.when, menu.members, menu.prompt, menu.then)
    for action in menu.actions.values():
        yield from (action.when, action.items, action.why_not, action.label, action.about, action.steps)


def _entry_bodies(entry: Entry) -> Iterator[Compilable | None]:
    for field in entry.fields.values():
        if field.tree.source:
            yield field
        elif isinstance(field.constant, Rule):
            yield field.constant
    yield from (start for name, start in entry.starts.items() if start is not entry.kind.stats[name].start)
    yield from entry.gives.values()
    for hooks in entry.hooks.values():
        yield from (*hooks.before, *hooks.after)
    if entry.plays:
        yield from _policy_bodies(entry.plays)


def _policy_bodies(policy: Policy) -> Iterator[Compilable | None]:
    return (preference.pick for preference in policy.preferences)


def _map_option_bodies(given: Any) -> list[Formula]:
    return [each for each in (given.values() if isinstance(given, dict) else [given]) if isinstance(each, Formula)]


_BRANCHING = (steps.If, steps.Loop, expressions.Conditional, expressions.Comprehension)  # only the first child must run
_LEAVES = (expressions.Local, expressions.BuiltinName, Constant)  # half of all nodes, and of no interest alone
_COMPARISONS = (Operator.EQUAL, Operator.UNEQUAL, Operator.IS, Operator.HAS)


class _SiteCollector:
    """Walks one body in the order in which it runs, and appends its sites to `found`."""

    def __init__(self, found: list[Site], owner: Owner, body: Compilable) -> None:
        self.found = found
        self.owner = owner
        self.body = body
        self.may_have_stopped = False

    def visit(self, part: Node, once: bool, purpose: Purpose) -> None:
        self.found.append(Site(part, self.owner, self.body, once, once and not self.may_have_stopped, purpose))
        if children := part.children():
            operator = part.operator if isinstance(part, expressions.Operation) else None
            branches = operator in SHORT_CIRCUITS or isinstance(part, _BRANCHING)
            compares = operator in _COMPARISONS or (isinstance(part, steps.Transfer) and not part.gains)
            if isinstance(part, expressions.Call) and part.function.name == "any":
                purpose = Purpose.DRAW
            once = once and not isinstance(part, steps.Branch)
            for child in children:
                if type(child) in _LEAVES and not isinstance(getattr(child, "constant", None), Entry):
                    continue
                skippable = branches and child is not children[0]
                child_purpose = Purpose.COMPARE if compares and child is children[-1] else purpose
                self.visit(child, once and not skippable, child_purpose)
        if steps.ends_its_rule(part):
            self.may_have_stopped = True


def introduced_by(site: Site) -> Entry | Kind | None:
    """Return the entry, or the whole kind, that this site may put into the game."""
    part = site.part
    if not isinstance(part, (KindEntries, Constant)) or site.purpose is Purpose.COMPARE:
        return None
    if isinstance(part, KindEntries):
        return part.kind
    return part.constant if isinstance(part.constant, Entry) else None


def entries_placed_by(blueprint: Blueprint) -> list[Entry]:
    """Return the entries that a map's options name, as in `goals: {chest: 2}`."""
    keys = (key for given in blueprint.options.values() if isinstance(given, dict) for key in given)
    return [key for key in keys if isinstance(key, Entry)]
