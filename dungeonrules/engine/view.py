"""What the players may know, ready to draw. Making a view changes nothing and rolls nothing."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dungeonrules import limits
from dungeonrules.engine import turns
from dungeonrules.engine.run import Run
from dungeonrules.engine.state import BLUEPRINT, SEATED, TURNS
from dungeonrules.language.pack import Panel, PanelItem
from dungeonrules.language.things import CONTENTS, EXITS, HOLDER, SEAT, Thing, capital
from dungeonrules.language.types import NUMBER
from dungeonrules.language.values import Number
from dungeonrules.maps import SHAPES
from dungeonrules.maps.picture import Look, Picture
from dungeonrules.problems import NOWHERE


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


def view(run: Run, drawn: bool = True) -> View:
    """Without `drawn` it has no panels or map, which a pack's mistake could make fail."""
    run.budget, me = limits.STEPS, run.player
    if me is None:  # the first player's own dice are being asked for
        return View({}, "", 1, 0, (), None)
    with run.unobserved():
        bare = View(shown_stats(run, me), run.describe(me, NOWHERE), me.stats[SEAT], run.world.stats[TURNS], (), None)
        if not drawn:
            return bare
        panels = [_panel(run, panel) for panel in run.pack.screen] if run.pack.screen else _default_panels(run)
        return replace(bare, panels=tuple(filter(None, panels)), map=picture(run))


def shown_stats(run: Run, thing: Thing) -> dict[str, Any]:
    values = {}
    for stat in thing.entry.kind.stats.values():
        if not stat.hidden:
            value = run.read(thing, stat.name, thing, stat.at)
            values[stat.name] = run.describe(value, stat.at) if isinstance(value, Thing | tuple) else value
    return values


def _panel(run: Run, panel: Panel) -> PanelView | None:
    frame = {"me": run.player}
    if panel.when and not panel.when.value(run, frame):
        return None
    thing = panel.of.value(run, frame) if panel.of else run.player
    if thing is None:
        return None
    lines = (tuple(filter(None, (_reading(run, thing, item) for item in line))) for line in panel.lines)
    look = _look(run, thing)
    title = panel.title.value(run, {"me": thing}) or capital(look.name)
    return PanelView(title, look.colour, tuple(filter(None, lines)))


def _reading(run: Run, thing: Thing, item: PanelItem) -> Reading | None:
    if item.when and not item.when.value(run, {"me": thing}):
        return None
    if item.code:
        text = item.code.value(run, {"me": thing})
        return Reading(item.label, text) if text.strip() else None
    value, stat = run.read(thing, item.stat, thing, item.at), thing.entry.kind.stats[item.stat]
    most = stat.high.value(run, {"me": thing, "this": thing}) if stat.high else None
    number = value if stat.type is NUMBER else None
    return Reading(item.label or stat.label, run.describe(value, stat.at), number, most)


def _default_panels(run: Run) -> list[PanelView | None]:
    """For a pack with no `screen`: the player, and whatever else is here and has stats."""
    here = run.player.stats[HOLDER]
    nearby = here.stats[CONTENTS] if here and not run.pack.game.secret else ()
    panels: list[PanelView | None] = []
    for thing in [run.player, *(thing for thing in nearby if thing is not run.player and thing.entry.kind.stats)][:4]:
        stats = [stat for stat in thing.entry.kind.stats.values() if not stat.hidden]
        readings = [_reading(run, thing, PanelItem("", stat.at, stat.name)) for stat in stats]
        if thing is run.player and thing.stats[CONTENTS]:
            readings.append(Reading("Holding", run.describe(thing.stats[CONTENTS], NOWHERE)))
        look = _look(run, thing)
        panels.append(PanelView(capital(look.name), look.colour, tuple((each,) for each in readings if each)))
    return panels


def _look(run: Run, thing: Thing) -> Look:
    return Look(*(run.read(thing, field, run.player, thing.entry.at) for field in Look._fields))


class MapSurvey:
    def __init__(self, run: Run, everything: bool) -> None:
        self.run = run
        self.places = tuple(thing for thing in run.map.stats[CONTENTS] if EXITS in thing.stats)
        self.players: tuple[Thing, ...] = run.world.stats[SEATED]
        self.player = run.player
        self.everything = everything

    def look(self, thing: Thing) -> Look:
        return _look(self.run, thing)


def picture(run: Run, everything: bool = False) -> Picture | None:
    """The map as the players may see it. Once the game is over, nothing is secret."""
    blueprint = run.pack.maps.get(run.map.stats.get(BLUEPRINT, ""))
    everything = everything or turns.is_over(run)
    if blueprint is None or (blueprint.shown == "never" and not everything):
        return None
    return SHAPES[blueprint.shape].draw(MapSurvey(run, everything or blueprint.shown == "always"))
