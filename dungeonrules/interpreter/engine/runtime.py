"""The runtime: all that a compiled rule can act on, and the interface of whoever answers its questions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from dungeonrules.interpreter.engine.narration.events import Question
from dungeonrules.interpreter.engine.narration.narrator import Narrator
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.pack import Action, Menu, Pack, Page, Row, Table
from dungeonrules.interpreter.model.things import Entry, Thing
from dungeonrules.interpreter.model.tree import Compilable, Rule
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.interpreter.state.world import World
from dungeonrules.problems import Position

Items = tuple[Any, ...]  # a list of the language
Offer = tuple[Action, Any]  # an action, and its item if it has an `each`
Offers = dict[Action, Items]  # each action that is on offer, with its items
_SPARE_DICE = Chance.seeded(0)  # a label or panel may not roll; if it finds a way, the game's own dice are not touched


class Choice(NamedTuple):
    """One answer to a `choose`."""

    id: str
    value: Any
    label: Callable[[Runtime], str] | None = None  # by default, the value's name
    is_pick: bool = False  # it is one step of a choice of several


class DisabledChoice(NamedTuple):
    """A choice that cannot be taken now."""

    choice: Choice
    why: Callable[[Runtime], str]
    place: int  # how many that can be taken come before it


class Choices(list[Choice]):
    """The choices that can be taken, with the disabled ones that a person is shown besides."""

    disabled: Sequence[DisabledChoice] = ()


class Picks(list[Choice]):
    """What a bot may do next in a choice of several: add an item, or be done. A person may take a pick back too."""

    def __init__(self, items: list[Choice], picked: set[str], least: int, most: int, done: Choice) -> None:
        super().__init__(item for item in items if item.id not in picked and len(picked) < most)
        self.items, self.picked, self.bounds, self.done = items, picked, (least, most), done
        if len(picked) >= least:
            self.append(done)


class Chooser(Protocol):
    """Answers questions: a person's tape, a bot or a monster. `me` is who acts, who need not be the player."""

    def action(self, runtime: Runtime, me: Thing, menu: Menu, offered: Offers) -> Offer: ...

    def choice(self, runtime: Runtime, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice: ...

    def number(self, runtime: Runtime, me: Thing, topic: str, low: int, high: int, at: Position) -> int: ...

    def text(self, runtime: Runtime, me: Thing, topic: str, default: str, at: Position) -> str: ...

    def face(self, runtime: Runtime, dice: Dice, nth: int, drawn: int) -> int: ...


class Observer:
    """Lets a tool see what comes into a game. It overrides what it needs."""

    def spawned(self, runtime: Runtime, entry: Entry) -> None:
        """Note that a thing was made."""

    def turned_to(self, page: Page) -> None:
        """Note that a page was opened."""

    def built(self, overcharged: int) -> None:
        """Note that a map was built, for this much less fuel than its flat charge."""


class Runtime:
    """One game in progress. Its dice, chooser, narrator and fuel can each be swapped without the rules noticing."""

    __slots__ = (
        "_for_display",
        "building",
        "chance",
        "chooser",
        "compile",
        "fuel",
        "hooks_running",
        "is_bot_thinking",
        "last_row",
        "narrator",
        "observer",
        "pack",
        "prompt",
        "records_visits",
        "rows",
        "told",
        "world",
    )

    def __init__(
        self,
        pack: Pack,
        compile: Callable[[Compilable, Pack, Fuel], Callable[..., Any]],
        world: World,
        chance: Chance,
        chooser: Chooser,
        narrating: bool = False,
    ) -> None:
        self.pack = pack
        self.compile = compile  # handed in, since compiled rules call most of the engine
        self.world = world
        self.chance = chance
        self.chooser = chooser
        self.narrator = Narrator(pack, world, narrating)
        self.fuel = Fuel()
        self.prompt = ""  # for the next question
        self.told: dict[str, Any] = {}  # the local values that this action's text has shown, for a bot that learns
        self.hooks_running: set[tuple[Rule, Thing]] = set()
        self.building = False  # a map is being built
        self.is_bot_thinking = False  # then the game must be left as it was
        self.records_visits = True  # for drawing the map; no rule reads them
        self.rows: dict[Row, int] | None = None  # set this to count the rows that come up
        self.last_row: tuple[Table, Row] | None = None
        self.observer: Observer | None = None
        self._for_display: Runtime | None = None

    def silent_copy(self, chance: Chance, chooser: Chooser) -> Runtime:
        """Return a runtime on the same world that narrates nothing, counts nothing and has its own fuel."""
        other = Runtime(self.pack, self.compile, self.world, chance, chooser)
        other.hooks_running, other.building = self.hooks_running, self.building
        return other

    @property
    def for_display(self) -> Runtime:
        """The runtime in which names, labels and panels are evaluated, so that looking at a game cannot change it."""
        if self._for_display is None:
            self._for_display = self.silent_copy(_SPARE_DICE, self.chooser)
        return self._for_display

    def begin_action(self) -> None:
        self.prompt = ""
        self.told.clear()
        self.fuel.refill()
        if self.narrator.narrating:
            self.narrator.begin_action()
        if self._for_display:
            self._for_display.fuel.refill()


class NeedsAnswer(Exception):
    """Unwinds an action that has come to a question with no answer yet."""

    def __init__(self, ask: Callable[[], Question], topic: str, at: Position | None) -> None:
        self.ask = ask  # a function, since a look-ahead never needs the question put into words
        self.topic, self.at = topic, at
