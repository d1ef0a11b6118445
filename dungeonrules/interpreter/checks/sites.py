"""A flat list of every step and expression in a pack, each with where it stands. Checks and tools search it."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache

from dungeonrules.interpreter.model import expressions, record, steps
from dungeonrules.interpreter.model.expressions import SHORT_CIRCUITS, KindEntries, Operator
from dungeonrules.interpreter.model.pack import Blueprint, Menu, Pack, Table
from dungeonrules.interpreter.model.things import Entry, Kind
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
        root = body.tree if isinstance(body, Formula) else body.steps
        _SiteCollector(found, owner, body).visit(root, True, Purpose.USE)
    return found


def bodies(pack: Pack) -> list[tuple[Owner, Formula | Rule]]:
    """Return each formula and rule of the pack with its owner."""
    return [
        (owner, part) for owner, parts in _parts_by_owner(pack) for part in parts if isinstance(part, (Formula, Rule))
    ]


def _parts_by_owner(pack: Pack) -> Iterator[tuple[Owner, Iterable[object]]]:
    """Yield each owner with those of its parts that may be a formula or a rule."""
    yield Section.START, [pack.start]
    yield Section.GAME, _game_bodies(pack)
    for formula in (*pack.settings.values(), *pack.formulas.values()):
        yield formula, [formula]
    for rule in pack.rules.values():
        yield rule, [rule]
    for page in pack.pages.values():
        yield page.opening, [page.opening, *_menu_bodies(page)]
    for table in pack.tables.values():
        yield table, [table.roll, *(row.result for row in table.rows)]
    for kind in pack.kinds.values():
        for stat in kind.stats.values():
            yield kind, [stat.start, stat.low, stat.high]
    for entry in pack.entries.values():
        yield entry, _entry_bodies(entry)
    for blueprint in pack.maps.values():
        for given in blueprint.options.values():
            yield blueprint, given.values() if isinstance(given, dict) else [given]
    for bot in pack.bots.values():
        yield Section.BOTS, [preference.pick for preference in bot.preferences]
    for example in pack.examples:
        yield Section.EXAMPLES, [example.start, example.given, example.steps, *example.expect]


def _game_bodies(pack: Pack) -> Iterator[object]:
    yield from (pack.ends, pack.game.help, pack.game.score, pack.game.keeps_turn)
    for menu in pack.action_menus:
        yield from _menu_bodies(menu)
    for panel in pack.screen:
        yield from (panel.when, panel.of, panel.title)
        yield from (body for line in panel.lines for item in line for body in (item.when, item.text))


def _menu_bodies(menu: Menu) -> Iterator[object]:
    yield from (menu.when, menu.members, menu.prompt, menu.then)
    for action in menu.actions.values():
        yield from (action.when, action.items, action.why_not, action.label, action.about, action.steps)


def _entry_bodies(entry: Entry) -> Iterator[object]:
    for field in entry.fields.values():
        yield field if field.tree.source else field.constant  # which is a rule, if the field holds steps
    yield from (start for name, start in entry.starts.items() if start is not entry.kind.stats[name].start)
    yield from entry.gives.values()
    for hooks in entry.hooks.values():
        yield from (*hooks.before, *hooks.after)
    if entry.plays:
        yield from (preference.pick for preference in entry.plays.preferences)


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
