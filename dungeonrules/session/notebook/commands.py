"""The words of plain mode, and the keys, that show, join and part the notebook's pages."""

import re
from collections.abc import Callable
from itertools import zip_longest

from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.maps.board import COMPASS, STEPS
from dungeonrules.interpreter.maps.picture import BLANK, Picture
from dungeonrules.interpreter.model.things import Cell
from dungeonrules.session.notebook import Notebook, as_event
from dungeonrules.session.notebook.drawing import count_untried, draw, landmarks
from dungeonrules.session.notebook.matching import Fit, counted
from dungeonrules.session.notebook.pages import ORIGIN
from dungeonrules.session.notebook.sheets import Sheet, minus, plus
from dungeonrules.session.notebook.view import Reading

WORDS = ("notebook", "join", "part")
HELP = (
    "notebook: a list of its pages; notebook 3: page 3 beside yours; notebook all: every page. join: take the join "
    "that it suggests; join 3: join your page to page 3. part: take back a join to your page; part 3: to page 3."
)
_BY_HAND = "Or say where you are from where that page began, as in: join 3 2 north 1 east, or join 3 start."
_BEARING = re.compile(rf"([0-9]{{1,3}}) ?({'|'.join(COMPASS)})")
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
    if (word, label) == ("notebook", "all"):
        return [draw(reading, sheet) for sheet in reading.sheets]
    try:
        sheet = _sheet(reading, label) if label else None
        if word == "notebook":
            return _show(reading, sheet)
        if word == "part":
            return [_part(reading, sheet or reading.sheets[0], jot)]
        said = _join(reading, sheet, where.strip(), jot) if sheet else _take_suggestion(reading, jot)
        return [f"{said} Type part to take it back.", notebook.page(seat, 0)]
    except _Refusal as refusal:
        return [str(refusal)]


def press(notebook: Notebook, seat: int, key: str, jot: Jot) -> str:
    """`+` or `-`, on the screen of play. Gives what came of it."""
    reading = notebook.reading(seat)
    try:
        if key == "-":
            return _part(reading, reading.sheets[0], jot)
        return f"{_take_suggestion(reading, jot)} Press - to part them again."
    except _Refusal as refusal:
        return str(refusal)


def _sheet(reading: Reading, label: str) -> Sheet:
    labels = {reading.label(sheet): sheet for sheet in reading.listed if reading.label(sheet)}
    if label not in labels:
        raise _Refusal(f"There is no such page. There are: {', '.join(list(labels)[:20])}.")
    return labels[label]


def _show(reading: Reading, other: Sheet | None) -> Reply:
    own = reading.sheets[0]
    if other is None:
        return [*(_summary(reading, sheet) for sheet in reading.listed), draw(reading, own)]
    return [draw(reading, own) if other is own else _side_by_side(draw(reading, own), draw(reading, other))]


def _summary(reading: Reading, sheet: Sheet) -> str:
    figures = f"{counted(len(sheet.tiles), 'tile')}, {count_untried(reading, sheet)} untried"
    names = ", ".join(look.name.lower() for look in landmarks(reading, sheet))
    return f"{reading.title(sheet)}: {figures}{f'; {names}' * bool(names)}."


def _side_by_side(left: Picture, right: Picture) -> Picture:
    width = len(left.rows[0]) + _GUTTER
    pairs = zip_longest(left.rows, right.rows, fillvalue=())
    rows = tuple((*one, *[BLANK] * (width - len(one)), *other) for one, other in pairs)
    legend = tuple(dict.fromkeys(left.legend + right.legend))
    return Picture(
        rows, left.focus, f"Left: {left.title}. Right: {right.title}.", legend, f"{left.words} {right.words}"
    )


def _take_suggestion(reading: Reading, jot: Jot) -> str:
    fit = reading.likeness or reading.best_fit(reading.sheets[0], even_if_parted=True)
    if fit is None:
        raise _Refusal("No page is enough like yours yet.")
    return _joined(reading, fit, jot)


def _joined(reading: Reading, fit: Fit, jot: Jot) -> str:
    jot(as_event("join", reading.seat, reading.sheets[0].join_onto(fit.onto, fit.offset)))
    return f"Joined to {reading.name(fit.onto)}."


def _join(reading: Reading, onto: Sheet, where: str, jot: Jot) -> str:
    own, name = reading.sheets[0], reading.name(onto)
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
    return f"{_joined(reading, fit, jot)} There, {fit.in_words()}."


def _offset(where: str) -> Cell:
    if _BEARING.sub("", where).replace(",", " ").split() not in ([], ["and"], ["start"]):
        raise _Refusal(f"I cannot tell where that is. {_BY_HAND}")
    offset = ORIGIN
    for count, way in _BEARING.findall(where):
        east, south, _ = STEPS[way]
        offset = plus(offset, (east * int(count), south * int(count), 0))
    return offset


def _part(reading: Reading, sheet: Sheet, jot: Jot) -> str:
    join = reading.mistake(sheet)
    if join is None:
        raise _Refusal(f"There is no join to take back on {reading.name(sheet)}.")
    jot(as_event("part", reading.seat, join))
    return f"Took back the {'likeliest wrong' if sheet.clashes else 'last'} join to {reading.name(sheet)}."
