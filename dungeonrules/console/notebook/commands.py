"""The notebook in plain mode: the words that show, join and part its pages."""

import re
from collections.abc import Callable
from itertools import zip_longest

from dungeonrules.console.notebook import Notebook, as_event
from dungeonrules.console.notebook.describing import bearings
from dungeonrules.console.notebook.drawing import draw
from dungeonrules.console.notebook.fitting import PROBABLE, Fit
from dungeonrules.console.notebook.pages import ORIGIN, Page
from dungeonrules.console.notebook.reading import Reading
from dungeonrules.console.notebook.sheets import Sheet, minus, plus
from dungeonrules.engine.events import Event
from dungeonrules.maps.board import COMPASS, STEPS, Cell
from dungeonrules.maps.picture import BLANK, Picture

WORDS = ("notebook", "join", "part")
HELP = (
    "notebook: every page of it; notebook 3: page 3 beside yours. join: where your page might fit; join 3: join it to "
    "page 3. part: take back the last join; part 3: the last one of page 3."
)
_BY_HAND = "Or say where you are from where that page began, as in: join 3 2 north 1 east, or join 3 start."
_BEARING = re.compile(rf"([0-9]{{1,3}}) ?({'|'.join(COMPASS)})")
_LISTED = 5  # fits
_GUTTER = 6  # columns between two pages

Jot = Callable[[Event], None]
Reply = list[str | Picture]


class _Refusal(Exception):
    """What was typed cannot be done."""


def obey(notebook: Notebook, seat: int, word: str, rest: str, jot: Jot) -> Reply:
    reading = notebook.reading(seat)
    if not reading.sheets:
        return ["There is no notebook to show."]
    label, _, where = rest.lower().removeprefix("page").strip().partition(" ")
    try:
        page = _page(reading, label) if label else None
        if word == "notebook":
            return _show(reading, page)
        if word == "part":
            return _part(reading, page, jot)
        if page is None:
            return _fits(reading)
        return [_join(reading, reading.sheet_of[page], where.strip(), jot), notebook.page(seat, 0)]
    except _Refusal as refusal:
        return [str(refusal)]


def _page(reading: Reading, label: str) -> Page:
    for page in reading.sheet_of:
        if page.label(reading.seat) == label:
            return page
    labels = ", ".join(sheet.first.label(reading.seat) for sheet in reading.sheets[:20])
    raise _Refusal(f"There is no such page. There are: {labels}.")


def _show(reading: Reading, page: Page | None) -> Reply:
    if page is None:
        return [draw(reading, sheet) for sheet in reading.sheets]
    own, other = reading.sheets[0], reading.sheet_of[page]
    return [draw(reading, own) if other is own else _side_by_side(draw(reading, own), draw(reading, other))]


def _side_by_side(left: Picture, right: Picture) -> Picture:
    width = len(left.rows[0]) + _GUTTER
    pairs = zip_longest(left.rows, right.rows, fillvalue=())
    rows = tuple((*one, *[BLANK] * (width - len(one)), *other) for one, other in pairs)
    legend = tuple(dict.fromkeys(left.legend + right.legend))
    return Picture(
        rows, left.focus, f"Left: {left.title}. Right: {right.title}.", legend, f"{left.words} {right.words}"
    )


def _command(reading: Reading, fit: Fit) -> str:
    here = plus(reading.anchor(reading.sheets[0]), fit.offset)
    where = " ".join(bearings(minus(here, fit.onto.start))) or "start"
    return f"join {fit.onto.first.label(reading.seat)} {where}"


def _fits(reading: Reading) -> Reply:
    fits = [fit for fit in reading.fitter(reading.sheets[0]).fits()[:_LISTED] if fit.evidence >= PROBABLE]
    opening = "Your page might fit in these places, likeliest first." if fits else "No page is enough like yours yet."
    return [opening, *(f"  {_command(reading, fit)}: {fit.in_words()}." for fit in fits), _BY_HAND]


def _join(reading: Reading, onto: Sheet, where: str, jot: Jot) -> str:
    own, name = reading.sheets[0], reading.name(onto.first)
    if onto is own:
        raise _Refusal(f"You are on {name} already.")
    if onto.stack is own.stack:
        raise _Refusal(f"You have climbed between your page and {name}, so they are different floors.")
    fitter = reading.fitter(own)
    if where:
        fit = fitter.judge(onto, minus(plus(onto.start, _offset(where)), reading.anchor(own)))
    elif fits := [each for each in fitter.fits() if each.onto is onto]:
        fit = fits[0]
    else:
        raise _Refusal(f"I see no place where your page fits {name}. {_BY_HAND}")
    jot(as_event("join", reading.seat, own.join_onto(onto, fit.offset)))
    return f"Joined to {name}: {fit.in_words()}. Type part to take it back."


def _offset(where: str) -> Cell:
    if _BEARING.sub("", where).replace(",", " ").split() not in ([], ["and"], ["start"]):
        raise _Refusal(f"I cannot tell where that is. {_BY_HAND}")
    offset = ORIGIN
    for count, way in _BEARING.findall(where):
        east, south, _ = STEPS[way]
        offset = plus(offset, (east * int(count), south * int(count), 0))
    return offset


def _part(reading: Reading, page: Page | None, jot: Jot) -> Reply:
    joins = [join for join in reading.joins if page in (None, join.page, join.onto)]
    if not joins:
        raise _Refusal(f"You have not joined {page.name(reading.seat) if page else 'any page'} to another.")
    jot(as_event("part", reading.seat, joins[-1]))
    return [f"Parted {joins[-1].page.name(reading.seat)} from {joins[-1].onto.name(reading.seat)}."]
