"""What the players may know, ready to draw. Making a view changes nothing and rolls nothing."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dungeonrules.engine.reading import describe, read
from dungeonrules.engine.run import Run
from dungeonrules.language.pack import Panel, PanelItem
from dungeonrules.language.things import Place, Thing, capital
from dungeonrules.language.types import NUMBER
from dungeonrules.language.values import Number
from dungeonrules.maps import SHAPES, shown_places
from dungeonrules.maps.picture import Look, Picture
from dungeonrules.problems import NOWHERE, Position

_DEFAULT_PANELS = 4
_ITEM = 10  # steps, besides its letters


class Reading(NamedTuple):
    """One item of a panel. A stat with a `max` has `value` and `most` too, for a bar."""

    label: str
    text: str
    value: Number | None = None
    most: Number | None = None


class PanelView(NamedTuple):
    title: str
    colour: str
    lines: tuple[tuple[Reading, ...], ...]


@dataclass(frozen=True)
class View:
    stats: dict[str, Any]  # the current player's: numbers and flags as they are, anything else in words
    player: str
    seat: int
    turn: int
    panels: tuple[PanelView, ...]
    map: Picture | None


def view(run: Run, me: Thing | None = None, drawn: bool = True) -> View:
    """Without `drawn` it has no panels or map, which a pack's mistake could make fail."""
    if not run.world.seated:  # the first player's own dice are being asked for
        return View({}, "", 1, 0, (), None)
    run, me = run.backstage, me or run.world.player
    run.meter.refill()
    bare = View(shown_stats(run, me), _words(run, me, NOWHERE), me.seat, run.world.turns, (), None)
    if not drawn:
        return bare
    panels = [_panel(run, me, panel) for panel in run.pack.screen] if run.pack.screen else _default_panels(run, me)
    return replace(bare, panels=tuple(filter(None, panels)), map=picture(run))


def _words(run: Run, value: Any, at: Position) -> str:
    """Paid for by the letter, since every one has to be drawn."""
    words = describe(run, value, at)
    run.meter.spend(_ITEM + len(words), at)
    return words


def shown_stats(run: Run, thing: Thing) -> dict[str, Any]:
    values = {}
    for stat in thing.kind.stats.values():
        if not stat.hidden:
            value = read(run, thing, thing, stat.name, stat.at)
            values[stat.name] = _words(run, value, stat.at) if isinstance(value, Thing | tuple | str) else value
    return values


def _panel(run: Run, me: Thing, panel: Panel) -> PanelView | None:
    if panel.when and not panel.when.run(run, me):
        return None
    thing = panel.of.run(run, me) if panel.of else me
    if thing is None:
        return None
    readings = ([_reading(run, thing, item) for item in line] for line in panel.lines)
    lines = [tuple(filter(None, line)) for line in readings]
    look = _look(run, thing)
    return PanelView(panel.title.run(run, thing) or capital(look.name), look.colour, tuple(filter(None, lines)))


def _reading(run: Run, thing: Thing, item: PanelItem) -> Reading | None:
    if item.when and not item.when.run(run, thing):
        return None
    if item.text:
        text = _words(run, item.text.run(run, thing), item.at)
        return Reading(item.label, text) if text.strip() else None
    value, stat = read(run, thing, thing, item.stat, item.at), thing.kind.stats.get(item.stat)
    text = _words(run, value, item.at)
    if stat is None or stat.type != NUMBER or not isinstance(value, Number):
        return Reading(item.label or (stat.label if stat else capital(item.stat)), text)
    return Reading(item.label or stat.label, text, value, stat.high.run(run, thing, thing) if stat.high else None)


def _default_panels(run: Run, me: Thing) -> list[PanelView | None]:
    """For a pack with no `screen`: the player, and whatever else is here and has stats."""
    nearby = me.holder.contents if me.holder and not run.pack.game.secret else ()
    others = [thing for thing in nearby if thing is not me and thing.kind.stats]
    panels: list[PanelView | None] = []
    for thing in [me, *others][:_DEFAULT_PANELS]:
        stats = [stat for stat in thing.kind.stats.values() if not stat.hidden]
        readings = [_reading(run, thing, PanelItem("", stat.at, stat.name)) for stat in stats]
        if thing is me and me.contents:
            readings.append(Reading("Holding", _words(run, me.contents, NOWHERE)))
        look = _look(run, thing)
        panels.append(PanelView(capital(look.name), look.colour, tuple((each,) for each in readings if each)))
    return panels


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
