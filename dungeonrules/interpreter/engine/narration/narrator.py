"""Turning what happens into events. Whether a game is narrated never changes what happens in it."""

from typing import Any

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.narration.events import Event, ItemChange, RollSummary, StatChange, StatSet
from dungeonrules.interpreter.engine.narration.knowledge import Knowledge
from dungeonrules.interpreter.engine.narration.roll_trace import RollTrace, plain_name, summarise_roll
from dungeonrules.interpreter.model.pack import Pack, Row, Table
from dungeonrules.interpreter.model.secrecy import HIDES_ROLLS, HIDES_STAKES, SHOWS_ROLLS
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import INVALID, Expression
from dungeonrules.interpreter.state.world import World
from dungeonrules.problems import Code, Position, Problem
from dungeonrules.text import capitalise

_UNTRACED = RollTrace(INVALID, "")  # in place of the parent, where nothing is traced
_MAX_WARNINGS = 20  # of one action


class Narrator:
    """Collects the events of one action, and the trace of the roll that is being evaluated."""

    __slots__ = (
        "_characters_left",
        "_is_hosted",
        "_world",
        "events",
        "knowledge",
        "minor",
        "narrating",
        "secrecy",
        "secret_depth",
        "trace",
        "warnings",
    )

    def __init__(self, pack: Pack, world: World, narrating: bool) -> None:
        self._world = world
        self._is_hosted = pack.game.secret
        self.knowledge = Knowledge(pack, world)
        self.narrating = narrating
        self.events: list[Event] = []
        self.warnings: list[Problem] = []  # of names and labels in this action, which do not stop it
        self.secret_depth = 0  # how many `secretly` blocks are open
        self.secrecy = 0  # the bits of the steps that are running
        self.minor = False  # what is reported now matters only to someone who asks why
        self.trace: RollTrace | None = None  # the node of a roll that is being evaluated
        self._characters_left = limits.ACTION_TEXT

    def begin_action(self) -> None:
        self.secret_depth, self.minor, self.trace, self._characters_left = 0, False, None, limits.ACTION_TEXT
        if self.warnings:
            self.warnings = []

    @property
    def has_room(self) -> bool:
        """Whether the game is narrated, and this action is still within the limit of text."""
        return self.narrating and self._characters_left >= 0

    @property
    def is_reporting(self) -> bool:
        """Whether rolls and changes are being reported just now."""
        return self.narrating and not self.secret_depth and self._characters_left >= 0

    def tell(self, kind: str, text: str, at: Position, data: tuple[Any, ...] = (), minor: bool = False) -> None:
        """Emit something that the pack said, or an answer. It is heard even under `secretly:`."""
        if self.narrating and (text or data):
            self._emit(kind, text, at, data=data, minor=minor)

    @property
    def is_rolling_secretly(self) -> bool:
        """Whether the pack itself has said that the dice are secret just now."""
        return bool(self.secret_depth or self._is_hosted)

    @property
    def shows_throw(self) -> bool:
        """Whether a player may see, and so roll, the dice that are about to be thrown."""
        return not self._hides_rolls and self.trace is not None and self.knowledge.shows_throw(self.trace)

    @property
    def is_in_secret_step(self) -> bool:
        """Whether the rest of the action may depend on a secret that is not in the world, and so cannot be masked."""
        return bool(self.secret_depth or self.secrecy & HIDES_STAKES)

    @property
    def _hides_rolls(self) -> bool:
        return bool(self.secrecy & HIDES_ROLLS) and not self.knowledge.shows_secrets

    def report_row(self, table: Table, row: Row) -> None:
        """Emit which row has come up, unless that, or that the table was rolled at all, is a secret."""
        assert table.roll
        above = self.trace.lineage() if self.trace else ()
        is_secret = (
            table.has_secret_history or table.roll.tree.is_secret or any(each.expression.is_secret for each in above)
        )
        if not table.secret and (self.knowledge.shows_secrets or not is_secret):
            self.report_roll(f"{table.title}, row {row.label}", row.at)

    def report_roll(self, text: str, at: Position, detail: str = "", summary: RollSummary | None = None) -> None:
        """Emit a roll. One with no summary, such as which row came up, matters only to someone who asks why."""
        if not self._is_hosted and not self._hides_rolls:
            self._report("roll", text, at, detail, minor=summary is None, data=summary or ())

    def report_change(self, change: StatChange | StatSet | ItemChange, at: Position) -> None:
        detail = change.detail() if isinstance(change, StatChange) else ""
        self._report("change", change.text(), at, detail, minor=isinstance(change, StatSet), change=change)

    def _report(self, kind: str, text: str, at: Position, detail: str, minor: bool, **fields: Any) -> None:
        minor = minor or self.minor
        if not self.is_reporting or (self._is_hosted and minor):
            return
        if self.trace and self.trace.is_for_a_secret and not self.knowledge.shows_secrets:
            return
        self._emit(kind, text[: limits.EVENT_TEXT], at, detail=detail[: limits.EVENT_TEXT], minor=minor, **fields)

    def warn(self, problem: Problem) -> None:
        """Emit a problem that does not stop the game, once for each position."""
        is_new = all(each.at != problem.at for each in self.warnings)
        if self.narrating and is_new and len(self.warnings) < _MAX_WARNINGS:
            self.warnings.append(problem)
            event = Event("problem", str(problem), self._world.player.seat or 1)
            if event not in self.events:
                self.events.append(event)

    def _emit(self, kind: str, text: str, at: Position, **more: Any) -> None:
        source = None if self._is_hosted or self._hides_rolls else at  # even the line that spoke could tell
        self.events.append(Event(kind, text, self._world.player.seat or 1, source, **more))
        self._spend_characters(costs.EVENT + len(text), at)

    def _spend_characters(self, characters: int, at: Position) -> None:
        had_room, self._characters_left = self._characters_left >= 0, self._characters_left - characters
        if had_room and self._characters_left < 0:
            limit = f"{limits.ACTION_TEXT:,} characters"
            message = f"This action tells more than the limit of {limit}, so the rest is not shown."
            self.warn(Problem(at, Code.LIMIT, message, "Say less, or put what repeats under `secretly:`."))

    def enter(self, expression: Expression, me: Thing) -> RollTrace | None:
        """Begin tracing one node of a roll. Return the trace of its parent, to pass to `leave`."""
        if not self.is_reporting:
            return _UNTRACED
        self._spend_characters(costs.ROLL_TRACE_NODE, expression.at)
        if outer := self.trace:
            self.trace = RollTrace(expression, outer.heading, outer, outer.roller)
        else:
            is_unnamed = me is self._world.player or self.secrecy & SHOWS_ROLLS
            roller = "" if is_unnamed else capitalise(plain_name(me))
            self.trace = RollTrace(expression, expression.roll_heading or "", None, roller)
        return outer

    def leave(self, outer: RollTrace | None, value: Any) -> Any:
        """Finish tracing a node, and return its value. If it was the whole roll, report it."""
        if outer is _UNTRACED:
            return value
        trace, self.trace = self.trace, outer
        assert trace
        trace.value = value
        if outer:
            outer.parts.append(trace)
            outer.rolled |= trace.rolled
        elif trace.rolled and self.is_reporting and (trace := self._masked(trace)).rolled:
            text, detail = trace.text_with_heading(), trace.text_with_heading(full=True)
            self.report_roll(text, trace.expression.at, detail, summarise_roll(trace))
        return value

    def _masked(self, trace: RollTrace) -> RollTrace:
        try:
            return trace if self.knowledge.shows_secrets else self.knowledge.mask_trace(trace)
        except RecursionError:
            return _UNTRACED
