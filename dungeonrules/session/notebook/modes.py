"""The notebook's own screens: a list of its pages, and those that compare, join and part them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from dungeonrules.interpreter.maps.board import STEPS
from dungeonrules.session.modes import Mode
from dungeonrules.session.notebook import Notebook, join_event
from dungeonrules.session.notebook.commands import Record
from dungeonrules.session.notebook.drawing import count_untried, draw_sheet, landmarks
from dungeonrules.session.notebook.matching import LIKELY, PROBABLE, Match, Matcher
from dungeonrules.session.notebook.pages import Join, Page
from dungeonrules.session.notebook.sheets import Sheet, minus, plus
from dungeonrules.session.notebook.view import NotebookView, describe_match, format_route
from dungeonrules.session.screens import JoinScreen, Keys, NotebookScreen, PageRow
from dungeonrules.session.story import Line
from dungeonrules.text import count_of

_LEAVE_KEYS = ("escape", "q", "M")
_LIST_STEPS = {"down": 1, "up": -1, "tab": 1, "backtab": -1}
_TAB_STEPS = {"]": 1, "[": -1, "tab": 1, "backtab": -1}
_SLIDES = {"up": STEPS["north"], "down": STEPS["south"], "left": STEPS["west"], "right": STEPS["east"]}

OnDone = Callable[[Join | None], None]  # is given the join that the player settled on, if any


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
            remarks.append(Line(f"{describe_match(view, match, briefly=True)}: {match.describe()}.", "agree"))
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
