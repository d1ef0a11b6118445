"""The words of plain mode, and the keys, that show, join and part the notebook's pages."""

import re
from collections.abc import Callable
from itertools import zip_longest

from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.maps.board import COMPASS, STEPS
from dungeonrules.interpreter.maps.picture import BLANK, Picture
from dungeonrules.interpreter.model.things import Cell
from dungeonrules.session.notebook import Notebook, join_event
from dungeonrules.session.notebook.drawing import count_untried, draw_sheet, landmarks
from dungeonrules.session.notebook.matching import Match
from dungeonrules.session.notebook.pages import ORIGIN
from dungeonrules.session.notebook.sheets import Sheet, minus, plus
from dungeonrules.session.notebook.view import NotebookView
from dungeonrules.text import count_of

HELP = (
    "notebook: a list of its pages; notebook 3: page 3 beside yours; notebook all: every page. join: take the join "
    "that it suggests; join 3: join your page to page 3. part: take back a join to your page; part 3: to page 3."
)
_BY_HAND = "Or say where you are from where that page began, as in: join 3 2 north 1 east, or join 3 start."
_BEARING = re.compile(rf"([0-9]{{1,3}}) ?({'|'.join(COMPASS)})")
_GUTTER = 6  # columns between two pages

Record = Callable[[Event], None]
Reply = list[str | Picture]


class _Refusal(Exception):
    """What was typed cannot be done."""


def run_word(notebook: Notebook, seat: int, word: str, rest: str, record: Record) -> Reply:
    """Carry out `notebook`, `join` or `part`, and return the reply."""
    view = notebook.view(seat)
    if not view.sheets:
        return ["There is no notebook to show."]
    label, _, where = rest.lower().removeprefix("page").strip().partition(" ")
    if (word, label) == ("notebook", "all"):
        return [draw_sheet(view, sheet) for sheet in view.sheets]
    try:
        sheet = _find_sheet(view, label) if label else None
        if word == "notebook":
            return _show(view, sheet)
        if word == "part":
            return [_part(view, sheet or view.own, record)]
        said = _join(view, sheet, where.strip(), record) if sheet else _take_suggestion(view, record)
        return [f"{said} Type part to take it back.", notebook.page(seat, 0)]
    except _Refusal as refusal:
        return [str(refusal)]


def run_key(notebook: Notebook, seat: int, key: str, record: Record) -> str:
    """Carry out `+` or `-` from the screen of play, and return what to say."""
    view = notebook.view(seat)
    try:
        if key == "-":
            return _part(view, view.own, record)
        return f"{_take_suggestion(view, record)} Press - to part them again."
    except _Refusal as refusal:
        return str(refusal)


def _find_sheet(view: NotebookView, label: str) -> Sheet:
    labels = {view.label(sheet): sheet for sheet in view.listed if view.label(sheet)}
    if label not in labels:
        raise _Refusal(f"There is no such page. There are: {', '.join(list(labels)[:20])}.")
    return labels[label]


def _show(view: NotebookView, other: Sheet | None) -> Reply:
    own = draw_sheet(view, view.own)
    if other is None:
        return [*(_summarise(view, sheet) for sheet in view.listed), own]
    return [own if other is view.own else _side_by_side(own, draw_sheet(view, other))]


def _summarise(view: NotebookView, sheet: Sheet) -> str:
    figures = f"{count_of(len(sheet.tiles), 'tile')}, {count_untried(view, sheet)} untried"
    names = ", ".join(look.name.lower() for look in landmarks(view, sheet))
    details = f"{figures}; {names}" if names else figures
    return f"{view.title(sheet)}: {details}."


def _side_by_side(left: Picture, right: Picture) -> Picture:
    width = len(left.rows[0]) + _GUTTER
    pairs = zip_longest(left.rows, right.rows, fillvalue=())
    rows = tuple((*one, *[BLANK] * (width - len(one)), *other) for one, other in pairs)
    legend = tuple(dict.fromkeys(left.legend + right.legend))
    title = f"Left: {left.title}. Right: {right.title}."
    return Picture(rows, left.focus, title, legend, f"{left.words} {right.words}")


def _take_suggestion(view: NotebookView, record: Record) -> str:
    match = view.suggested_match or view.best_match(view.own, even_if_parted=True)
    if match is None:
        raise _Refusal("No page is enough like yours yet.")
    return _record_join(view, match, record)


def _record_join(view: NotebookView, match: Match, record: Record) -> str:
    record(join_event("join", view.seat, view.own.join_onto(match.onto, match.offset)))
    return f"Joined to {view.name(match.onto)}."


def _join(view: NotebookView, onto: Sheet, where: str, record: Record) -> str:
    own, name = view.own, view.name(onto)
    if onto is own:
        raise _Refusal(f"You are on {name} already.")
    if onto.stack is own.stack:
        raise _Refusal(f"You have climbed between your page and {name}, so they are different floors.")
    matcher = view.matcher(own)
    if where:
        match = matcher.evaluate(onto, minus(plus(onto.start, _parse_offset(where)), view.anchor(own)))
    elif matches := [each for each in matcher.matches() if each.onto is onto]:
        match = matches[0]
    else:
        raise _Refusal(f"I see no place where your page fits {name}. {_BY_HAND}")
    return f"{_record_join(view, match, record)} There, {match.describe()}."


def _parse_offset(where: str) -> Cell:
    if _BEARING.sub("", where).replace(",", " ").split() not in ([], ["and"], ["start"]):
        raise _Refusal(f"I cannot tell where that is. {_BY_HAND}")
    offset = ORIGIN
    for count, way in _BEARING.findall(where):
        east, south, _ = STEPS[way]
        offset = plus(offset, (east * int(count), south * int(count), 0))
    return offset


def _part(view: NotebookView, sheet: Sheet, record: Record) -> str:
    join = view.join_to_part(sheet)
    if join is None:
        raise _Refusal(f"There is no join to take back on {view.name(sheet)}.")
    record(join_event("part", view.seat, join))
    return f"Took back the {'likeliest wrong' if sheet.clashes else 'last'} join to {view.name(sheet)}."
