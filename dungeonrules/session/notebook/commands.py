"""How a player shows, compares, joins and parts the notebook's pages: by words, by keys, and on its own screens."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.maps.board import COMPASS, STEPS
from dungeonrules.interpreter.maps.picture import BLANK, Picture
from dungeonrules.interpreter.model.things import Cell
from dungeonrules.session.modes import Mode
from dungeonrules.session.notebook import Notebook, join_event
from dungeonrules.session.notebook.drawing import count_untried, draw_sheet, landmarks
from dungeonrules.session.notebook.matching import LIKELY, PROBABLE, Match, Matcher
from dungeonrules.session.notebook.pages import ORIGIN, Join, Page
from dungeonrules.session.notebook.sheets import Sheet, minus, plus
from dungeonrules.session.notebook.view import NotebookView, describe_match, format_route
from dungeonrules.session.screens import JoinScreen, Keys, NotebookScreen, PageRow
from dungeonrules.session.story import Line
from dungeonrules.text import count_of

HELP = (
    "notebook: a list of its pages; notebook 3: page 3 beside yours; notebook all: every page. join: take the join "
    "that it suggests; join 3: join your page to page 3. part: take back a join to your page; part 3: to page 3."
)
_BY_HAND = "Or say where you are from where that page began, as in: join 3 2 north 1 east, or join 3 start."
_BEARING = re.compile(rf"([0-9]{{1,3}}) ?({'|'.join(COMPASS)})")
_GUTTER = 6  # columns between two pages
_LEAVE_KEYS = ("escape", "q", "M")
_LIST_STEPS = {"down": 1, "up": -1, "tab": 1, "backtab": -1}
_TAB_STEPS = {"]": 1, "[": -1, "tab": 1, "backtab": -1}
_SLIDES = {"up": STEPS["north"], "down": STEPS["south"], "left": STEPS["west"], "right": STEPS["east"]}

OnDone = Callable[[Join | None], None]  # is given the join that the player settled on, if any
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


# The notebook's own screens


@dataclass(eq=False)
class OverviewMode(Mode):
    """Lists every page, and shows the one that is picked."""

    notebook: Notebook
    seat: int
    record: Record
    on_close: Callable[[], None]

    def __post_init__(self) -> None:
        self._digits = ""
        self._refresh()

    def close(self) -> None:
        super().close()
        self.on_close()

    def _refresh(self, page: Page | None = None) -> None:
        """Read the notebook again, and pick a page. Floors that stairs connect are listed together, from the top."""
        self._view = view = self.notebook.view(self.seat)
        self._stacks = list(dict.fromkeys(sheet.stack for sheet in view.listed))
        self._sheets = sorted(view.listed, key=lambda sheet: (self._stacks.index(sheet.stack), sheet.floor))
        self._rows = [self._row(sheet) for sheet in self._sheets]
        self._pick(view.sheet_of[page] if page and view.sheet_of[page] in self._sheets else view.own)

    def _pick(self, sheet: Sheet) -> None:
        self._picked = sheet
        self._match = self._view.best_match(sheet)
        self._picture = draw_sheet(self._view, sheet)

    def press(self, key: str) -> None:
        view, picked = self._view, self._picked
        self._digits, numbered = _look_up(view, self._digits, key)
        if key in _LEAVE_KEYS:
            self.close()
        elif numbered:
            self._pick(numbered)
        elif key in _LIST_STEPS:
            self._pick(_cycle(self._sheets, picked, _LIST_STEPS[key]))
        elif key == "+" and self._match:
            self._change("join", picked.join_onto(self._match.onto, self._match.offset))
        elif key == "-" and (joins := view.joins_on(picked)):
            _PartMode(self.context, view, joins[::-1], partial(self._change, "part")).open()
        elif key == "enter" and len(self._sheets) > 1:
            _CompareMode(self.context, view, picked, partial(self._change, "join")).open()

    def _change(self, kind: str, join: Join | None) -> None:
        if join:
            self.record(join_event(kind, self.seat, join))
        self._refresh(self._picked.first)

    def screen(self) -> NotebookScreen:
        has_others = len(self._sheets) > 1
        keys = _offered(
            ("↑↓", "page", has_others),
            ("+", "join", bool(self._match)),
            ("-", "part", bool(self._view.joins_on(self._picked))),
            ("Enter", "compare, join by hand", has_others),
        )
        scraps = len(self._view.atlas.sheets) - len(self._sheets)
        unlisted = count_of(scraps, "unnumbered page") if scraps else ""
        picked = self._sheets.index(self._picked)
        return NotebookScreen(self._rows, picked, unlisted, self._remarks(), self._picture, keys)

    def _row(self, sheet: Sheet) -> PageRow:
        view = self._view
        return PageRow(
            label=view.label(sheet) or "new",
            stack=self._stacks.index(sheet.stack),
            is_here=sheet is view.own,
            tiles=len(sheet.tiles),
            untried=count_untried(view, sheet),
            landmarks=landmarks(view, sheet),
        )

    def _remarks(self) -> list[Line]:
        view, sheet = self._view, self._picked
        if sheet is view.own:
            remarks = [Line("You are on this page.")]
        else:
            route = view.routes.to(lambda on, _: on is sheet)
            remarks = [Line(f"Way there: {format_route(route)}" if route else "You know no way there.")]
        exits = (view.label(other) for cell in sheet.tiles for other in view.exits(sheet, cell))
        if labels := [label for label in dict.fromkeys(exits) if label and label != view.label(sheet)]:
            remarks.append(Line(f"It has led to page {', '.join(labels)}."))
        if match := self._match:
            remarks.append(Line(f"{describe_match(view, match, short=True)}: {match.describe()}.", "agree"))
        return remarks


@dataclass(eq=False)
class _CompareMode(Mode):
    """Shows two pages side by side. The left one, at first the player's own, is the one that a join moves."""

    view: NotebookView
    right: Sheet
    on_done: OnDone

    def __post_init__(self) -> None:
        self._digits = ""
        self._compare(self.view.own, self.right)

    def _compare(self, left: Sheet, right: Sheet) -> None:
        """Put a page on the left, and order the others by how well it matches them."""
        view = self.view
        self._left, self._left_picture = left, draw_sheet(view, left)
        self._matcher = view.matcher(left)
        self._matches = self._matcher.matches()
        matching = [match.onto for match in self._matches if match.evidence >= PROBABLE or match.onto in view.sheets]
        largest_first = sorted(view.sheets, key=lambda sheet: -len(sheet.tiles))
        ordered = dict.fromkeys([*matching, *largest_first, right])
        self._others = [sheet for sheet in ordered if sheet is not left]
        self._turn_to(self._others[0] if right is left else right)

    def _turn_to(self, right: Sheet) -> None:
        self.right, self._right_picture = right, draw_sheet(self.view, right)
        self._right_matches = [match for match in self._matches if match.onto is right]
        self._can_join = right.stack is not self._left.stack

    def press(self, key: str) -> None:
        self._digits, numbered = _look_up(self.view, self._digits, key)
        if key in _LEAVE_KEYS:
            self._finish(None)
        elif numbered and numbered in self._others:
            self._turn_to(numbered)
        elif key in _TAB_STEPS:
            self._turn_to(_cycle(self._others, self.right, _TAB_STEPS[key]))
        elif key == "s":
            self._compare(self.right, self._left)
        elif key == "enter" and self._can_join:
            sheets = self._left, self.right
            _OverlayMode(self.context, self.view, *sheets, self._matcher, self._right_matches, self._finish).open()

    def _finish(self, join: Join | None) -> None:
        self.close()
        self.on_done(join)

    def screen(self) -> JoinScreen:
        best = next(iter(self._right_matches), None)
        if not self._can_join:
            verdict = Line("You have climbed between these two, so they are different floors.")
        elif best and best.evidence >= PROBABLE:
            verdict = Line(f"At the best fit, {best.describe()}.", _tone(best))
        else:
            verdict = Line("Too little in common to tell. Explore on, and look for a landmark.")
        keys = _offered(
            ("Enter", "try a join", self._can_join),
            ("Tab 1-9", "other pages", len(self._others) > 1),
            ("s", "swap", True),
        )
        return JoinScreen([self._left_picture, self._right_picture], verdict, keys)


@dataclass(eq=False)
class _OverlayMode(Mode):
    """Lays one page on another, to be slid about until it is joined."""

    view: NotebookView
    sheet: Sheet
    onto: Sheet
    matcher: Matcher
    matches: list[Match]
    on_done: OnDone

    def __post_init__(self) -> None:
        self._index = 0
        self._offset = self.matches[0].offset if self.matches else minus(self.onto.start, self.view.anchor(self.sheet))

    def press(self, key: str) -> None:
        if key in _LEAVE_KEYS:
            self.close()
        elif key in _SLIDES:
            self._offset = plus(self._offset, _SLIDES[key])
        elif key in _TAB_STEPS and self.matches:
            self._index = (self._index + _TAB_STEPS[key]) % len(self.matches)
            self._offset = self.matches[self._index].offset
        elif key == "enter":
            self.close()
            self.on_done(self.sheet.join_onto(self.onto, self._offset))

    def screen(self) -> JoinScreen:
        view, sheet, onto, offset = self.view, self.sheet, self.onto, self._offset
        match = self.matcher.evaluate(onto, offset)
        moved = {plus(cell, offset) for cell in sheet.tiles}
        picture = draw_sheet(view, onto.merged_with(sheet, offset), moved, plus(view.anchor(sheet), offset))
        title = f"{view.name(sheet).capitalize()}, laid on {view.name(onto)}"
        keys = _offered(
            ("Enter", "join here", True),
            ("arrows", "slide", True),
            ("Tab", f"next fit ({self._index + 1}/{len(self.matches)})", len(self.matches) > 1),
        )
        return JoinScreen([replace(picture, title=title)], Line(f"Here {match.describe()}.", _tone(match)), keys)


@dataclass(eq=False)
class _PartMode(Mode):
    """Offers each join to be parted, latest first, with the page that would come away highlighted."""

    view: NotebookView
    joins: list[Join]
    on_done: OnDone

    def __post_init__(self) -> None:
        self._turn_to(0)

    def _turn_to(self, index: int) -> None:
        self._index, page = index, self.joins[index].page
        self._sheet = sheet = self.view.sheet_of[page]
        highlighted = {sheet.cell(page, cell) for cell in page.tiles}
        self._picture = draw_sheet(self.view, sheet, highlighted, sheet.cell(page, page.start))

    def press(self, key: str) -> None:
        if key in _TAB_STEPS:
            self._turn_to((self._index + _TAB_STEPS[key]) % len(self.joins))
        elif key in (*_LEAVE_KEYS, "enter", "-"):
            self.close()
            self.on_done(None if key in _LEAVE_KEYS else self.joins[self._index])

    def screen(self) -> JoinScreen:
        keys = _offered(
            ("Enter", "part them", True),
            ("Tab", f"earlier join ({self._index + 1}/{len(self.joins)})", len(self.joins) > 1),
        )
        question = Line(f"Part the marked tiles from {self.view.name(self._sheet)}?", "strong")
        return JoinScreen([self._picture], question, keys)


def _cycle(sheets: list[Sheet], current: Sheet, step: int) -> Sheet:
    return sheets[(sheets.index(current) + step) % len(sheets)]


def _offered(*keys: tuple[str, str, bool]) -> Keys:
    """Return those of the keys that work, and Esc."""
    return {key: meaning for key, meaning, works in keys if works} | {"Esc": "back"}


def _look_up(view: NotebookView, digits: str, key: str) -> tuple[str, Sheet | None]:
    """Add a key to the page number that is being typed. Return the digits so far, and the page that has them."""
    labels = {view.label(sheet): sheet for sheet in view.sheets}
    for typed in (digits + key, key):
        if any(label.startswith(typed) for label in labels):
            return typed, labels.get(typed)
    return "", None


def _tone(match: Match) -> str:
    if match.clashes or match.is_outside:
        return "disagree"
    return "agree" if match.evidence >= LIKELY else "caution"
