"""What the players may know, ready to draw. Making a view changes nothing and rolls nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dungeonrules import costs
from dungeonrules.interpreter.engine.execution.values import describe, read
from dungeonrules.interpreter.engine.narration.knowledge import as_known
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.maps import SHAPES, shown_places
from dungeonrules.interpreter.maps.picture import Look, Picture
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Panel, PanelItem
from dungeonrules.interpreter.model.things import Place, Thing
from dungeonrules.interpreter.model.types import NUMBER
from dungeonrules.problems import NOWHERE, Position
from dungeonrules.text import capital

_DEFAULT_ROWS = 12


class Reading(NamedTuple):
    """One item of a panel. A stat with a `max` has `value` and `most` too, for a bar."""

    label: str
    text: str
    value: Number | None = None
    most: Number | None = None
    colour: str = ""
    is_acting: bool = False  # it is the name of the one whom the question is for


class PanelView(NamedTuple):
    title: str
    colour: str
    lines: tuple[tuple[Reading, ...], ...]
    is_own: bool = False  # the player's, as against one that comes and goes with what they meet
    is_list: bool = False  # each line is one thing, and starts with its name


@dataclass(frozen=True)
class View:
    stats: dict[str, Any]  # the current player's: numbers and flags as they are, anything else in words
    player: str
    seat: int
    turn: int
    panels: tuple[PanelView, ...]
    map: Picture | None
    party: tuple[dict[str, Any], ...] = ()  # the `name` and `stats` of each member


def view(run: Run, me: Thing | None = None, drawn: bool = True, actor: str = "") -> View:
    """Without `drawn` it has no panels or map, which a pack's mistake could make fail."""
    if not run.world.seated:  # the first player's own dice are being asked for
        return View({}, "", 1, 0, (), None)
    run, me = run.backstage, me or run.world.player
    run.meter.refill()
    members = tuple({"name": _words(run, each, NOWHERE), "stats": shown_stats(run, each)} for each in party(run, me))
    bare = View(shown_stats(run, me), _words(run, me, NOWHERE), me.seat, run.world.turns, (), None, members)
    if not drawn:
        return bare
    screen = run.pack.screen
    panels = [_panel(run, me, panel, actor) for panel in screen] if screen else _default_panels(run, me, actor)
    return replace(bare, panels=tuple(filter(None, (*panels, _rivals(run, me)))), map=picture(run))


def _words(run: Run, value: Any, at: Position) -> str:
    """Paid for by the letter, since every one has to be drawn."""
    words = describe(run, value, at)
    run.meter.spend(costs.PANEL_ITEM + len(words), at)
    return words


def shown_stats(run: Run, thing: Thing) -> dict[str, Any]:
    values = {}
    for stat in thing.kind.stats.values():
        if not stat.hidden:
            value = as_known(stat, read(run, thing, thing, stat.name, stat.at))
            values[stat.name] = _words(run, value, stat.at) if isinstance(value, Thing | tuple | str) else value
    return values


def subjects(run: Run, me: Thing, panel: Panel) -> tuple[Thing, ...]:
    """What a panel is of just now."""
    if panel.when and not panel.when.run(run, me):
        return ()
    found = panel.of.run(run, me) if panel.of else me
    return tuple(thing for thing in (found if isinstance(found, tuple) else [found]) if isinstance(thing, Thing))


def _panel(run: Run, me: Thing, panel: Panel, actor: str) -> PanelView | None:
    if not (things := subjects(run, me, panel)):
        return None
    if panel.is_list:
        items = [item for line in panel.lines for item in line]
        rows = tuple(_row(run, thing, [_reading(run, thing, item) for item in items], actor) for thing in things)
        is_own = all(thing.holder is me for thing in things)
        return PanelView(panel.title.run(run, me), "", rows, is_own, is_list=True)
    (thing,) = things
    readings = ([_reading(run, thing, item) for item in line] for line in panel.lines)
    lines = tuple(filter(None, (tuple(filter(None, line)) for line in readings)))
    look = _look(run, thing)
    return PanelView(panel.title.run(run, thing) or capital(look.name), look.colour, lines, thing is me)


def _row(run: Run, thing: Thing, readings: Iterable[Reading | None], actor: str = "") -> tuple[Reading, ...]:
    name = capital(_words(run, thing, thing.entry.at))
    return Reading("", name, colour=_look(run, thing).colour, is_acting=name == actor), *filter(None, readings)


def _rivals(run: Run, me: Thing) -> PanelView | None:
    """The other players, each with the first reading of their own sheet."""
    if len(run.world.seated) < 2 or run.pack.game.secret:
        return None
    rows = []
    for player in run.world.seated:
        if player is not me:
            first = Reading("", "out") if run.world.is_out(player) else next(_sheet(run, player), None)
            rows.append(_row(run, player, [first]))
    return PanelView("The others", "", tuple(rows), is_own=True, is_list=True)


def _sheet(run: Run, player: Thing) -> Iterator[Reading]:
    own = (_panel(run, player, panel, "") for panel in run.pack.screen if not panel.of)
    lines = (line for panel in own if panel for line in panel.lines)
    return (reading for line in lines for reading in line) if run.pack.screen else iter(_stats(run, player))


def _reading(run: Run, thing: Thing, item: PanelItem) -> Reading | None:
    if item.when and not item.when.run(run, thing):
        return None
    if item.text:
        text = _words(run, item.text.run(run, thing), item.at)
        return Reading(item.label, text) if text.strip() else None
    value, stat = read(run, thing, thing, item.stat, item.at), thing.kind.stats.get(item.stat)
    text = f"{as_known(stat, value)} face down" if stat and stat.face_down else _words(run, value, item.at)
    if stat is None or stat.type != NUMBER or not isinstance(value, Number):
        return Reading(item.label or (stat.label if stat else capital(item.stat)), text)
    return Reading(item.label or stat.label, text, value, stat.high.run(run, thing, thing) if stat.high else None)


def _stats(run: Run, thing: Thing) -> list[Reading]:
    stats = (stat for stat in thing.kind.stats.values() if not stat.hidden)
    return list(filter(None, (_reading(run, thing, PanelItem("", stat.at, stat.name)) for stat in stats)))


def party(run: Run, me: Thing) -> list[Thing]:
    return [thing for thing in me.contents if thing.kind in run.pack.member_kinds]


def nearby(run: Run, me: Thing) -> list[Thing]:
    """Whatever is here and has stats, but for the players."""
    here = me.holder.contents if me.holder and not run.pack.game.secret else ()
    return [thing for thing in here if not thing.seat and thing.kind.stats]


def _default_panels(run: Run, me: Thing, actor: str) -> list[PanelView | None]:
    """For a pack with no `screen`: the player, their party, and whatever else is here."""
    members, others = party(run, me), nearby(run, me)
    held = tuple(thing for thing in me.contents if thing.kind not in run.pack.member_kinds)

    def single(thing: Thing, *more: Reading) -> PanelView:
        look, lines = _look(run, thing), tuple((each,) for each in (*_stats(run, thing), *more))
        return PanelView(capital(look.name), look.colour, lines, thing is me)

    def listed(title: str, things: list[Thing]) -> PanelView:
        rows = tuple(_row(run, thing, _stats(run, thing), actor) for thing in things[:_DEFAULT_ROWS])
        return PanelView(title, "", rows, is_own=things is members, is_list=True)

    panels: list[PanelView | None] = [single(me, *[Reading("Holding", _words(run, held, NOWHERE))] * bool(held))]
    panels += [listed("Party", members)] if members else []
    return panels + ([listed("Here", others)] if others[1:] else [single(thing) for thing in others])


def _look(run: Run, thing: Thing) -> Look:
    return Look(*(read(run, run.world.player, thing, field, thing.entry.at) for field in Look._fields))


class MapSurvey:
    def __init__(self, run: Run, everything: bool) -> None:
        self.run = run
        self.places = tuple(thing for thing in run.world.map.contents if isinstance(thing, Place))
        self.players = run.world.seated
        self.player = run.world.player
        self.everything = everything
        self.blueprint = run.pack.maps[run.world.map.blueprint]
        self.shown = shown_places(self.blueprint, run.world.map, everything)

    def look(self, thing: Thing) -> Look:
        return _look(self.run, thing)


def picture(run: Run, everything: bool = False) -> Picture | None:
    """The map as the players may see it. Once the game is over, nothing is secret."""
    blueprint = run.pack.maps.get(run.world.map.blueprint)
    everything = everything or bool(run.world.ending)
    if blueprint is None or (blueprint.shown == "never" and not everything):
        return None
    survey = MapSurvey(run, everything or blueprint.shown == "always")
    return SHAPES[blueprint.shape].draw(survey) if survey.places else None
