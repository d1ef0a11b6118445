"""A loaded pack. The loader fills these in, and nothing changes them afterwards."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dungeonrules.language.code import BROKEN, Code, Step, nothing
from dungeonrules.language.nodes import ABSENT, Node
from dungeonrules.language.ranges import Span
from dungeonrules.language.syntax import Tree
from dungeonrules.language.things import Entry, Kind
from dungeonrules.language.types import Type
from dungeonrules.language.values import Number, show_number
from dungeonrules.problems import Fault, Position, Problem, mistake


@dataclass(eq=False, slots=True)
class Formula:
    """A named expression. A setting is one that `--set` may replace."""

    name: str
    at: Position
    parameters: tuple[str, ...] = ()
    code: Code = BROKEN


@dataclass(eq=False, slots=True)
class Rule:
    """Named steps: a rule, a hook, or a field of the type `steps`."""

    name: str
    at: Position
    parameters: tuple[str, ...] = ()
    steps: Step = nothing
    size: int = 1


@dataclass(eq=False, slots=True)
class Row:
    label: str  # the range, as typed
    spans: tuple[Span, ...]
    at: Position
    node: Node
    value: Code | None = None  # a row is a value, or else steps
    steps: Step = nothing
    size: int = 1


@dataclass(eq=False, slots=True)
class Table:
    name: str
    at: Position
    type: Type  # of its rows; STEPS if any row has steps
    rows: tuple[Row, ...] = ()
    roll: Code | None = None  # a chart has none: it is looked up
    title: str = ""
    about: str = ""
    secret: bool = False
    ranges: tuple[tuple[Span, Row], ...] = ()  # lowest first

    def row_for(self, number: Number, at: Position) -> Row:
        index = bisect_right(self.ranges, number, key=lambda pair: pair[0].low) - 1
        if index < 0 or number > self.ranges[index][0].high:
            message = f"The table `{self.name}` has no row for {show_number(number)}, which {at} asks for."
            raise mistake(self.at, Fault.GAP, message, "Add a row for it, or widen one.")
        return self.ranges[index][1]


@dataclass(eq=False, slots=True)
class Action:
    id: str
    at: Position
    label: Code
    about: Code
    steps: Step
    key: str = ""
    when: Code | None = None
    variable: str = ""  # `each: variable in items` makes one option for each item
    items: Code | None = None
    gives_up: bool = False


@dataclass(eq=False, slots=True)
class Menu:
    name: str
    at: Position
    when: Code | None
    prompt: Code
    actions: dict[str, Action]
    then: Step  # after a player's action
    size: int


class Preference(NamedTuple):
    """One line of a policy: take `name` if `code` holds, or take what `code` picks from `options`."""

    name: str
    at: Position
    code: Code | None
    names_item: bool  # `name` is an entry, which an action may offer through `each`


@dataclass(eq=False, slots=True)
class Policy:
    """How a monster or a bot answers."""

    name: str
    at: Position
    preferences: tuple[Preference, ...] = ()
    about: str = ""
    searches: tuple[str, ...] = ()  # a search bot tries these options on the true state, and so sees everything


class PanelItem(NamedTuple):
    """A stat, or text."""

    label: str
    at: Position
    stat: str = ""
    code: Code | None = None
    when: Code | None = None


@dataclass(eq=False, slots=True)
class Panel:
    name: str
    of: Code | None  # the thing that `me` means in it; by default, the player
    title: Code
    lines: tuple[tuple[PanelItem, ...], ...]
    when: Code | None = None


@dataclass(eq=False, slots=True)
class Blueprint:
    """One entry of `maps`."""

    name: str
    at: Position
    shape: str
    shown: str
    options: dict[str, Any]  # see `maps.plan.Option`
    node: Node


@dataclass(eq=False, slots=True)
class Example:
    name: str
    at: Position
    players: int
    start: Step | None
    given: Step
    dice: tuple[int, ...]
    steps: Step | None
    answers: tuple[Node, ...]
    expect: tuple[Code, ...]
    says: tuple[Node, ...]
    never_says: tuple[Node, ...]
    outcome: str


@dataclass(eq=False, slots=True)
class Setup:
    """The `game` section."""

    title: str
    player: Entry
    author: str = ""
    about: str = ""
    help: Code = BROKEN
    players: range = range(1, 2)
    score: Code | None = None
    keeps_turn: Code | None = None
    undo: bool = True
    secret: bool = False
    bot: str = "random"


class Origin(NamedTuple):
    """The arguments that load these rules again."""

    pack: str  # a bundled game's name, or an absolute path
    variants: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()  # NAME=VALUE


class Use(NamedTuple):
    """One use of a name, for lint.

    `what` is table, rule, formula, entry, kind, draw (from a kind, by weight), stat, field, map, ending, or loop (one
    that has no way out).
    """

    what: str
    name: str
    at: Position
    owner: tuple[str, ...]  # the definition that it is in, such as ("table", "loot", "1-2")
    certain: bool  # it is reached exactly once whenever the owner runs


class Write(NamedTuple):
    """One place where a value flows into a name, for lint."""

    target: tuple[str, ...]  # (stat,), or a local name after its owner; a chart's is ("lookup", table)
    verb: str  # set, gain, lose or gives
    tree: Tree
    owner: tuple[str, ...]
    certain: bool


@dataclass(frozen=True, eq=False, slots=True)
class Pack:
    """A pack, loaded and checked."""

    name: str
    origin: Origin
    game: Setup
    digest: str = ""  # changes when the meaning of the YAML does, but not with comments or layout
    variants: Mapping[str, str] = field(default_factory=dict)  # the pack's own, each with a line about it
    settings: Mapping[str, Formula] = field(default_factory=dict)
    formulas: Mapping[str, Formula] = field(default_factory=dict)
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    entries: Mapping[str, Entry] = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
    rules: Mapping[str, Rule] = field(default_factory=dict)
    maps: Mapping[str, Blueprint] = field(default_factory=dict)
    bots: Mapping[str, Policy] = field(default_factory=dict)
    menus: tuple[Menu, ...] = ()
    start: Step = nothing
    ends: Step = nothing
    screen: tuple[Panel, ...] = ()
    examples: tuple[Example, ...] = ()
    hooked: frozenset[str] = frozenset()  # what has hooks: rules, "losing health", "appearing"
    given: frozenset[str] = frozenset()  # the stats that some entry `gives`
    source: Node = ABSENT  # the merged YAML, as typed
    misreadings: tuple[Problem, ...] = ()  # warnings that the files may not say what was meant
    uses: tuple[Use, ...] = ()
    writes: tuple[Write, ...] = ()
