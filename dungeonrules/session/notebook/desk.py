"""Two pages side by side, one laid over the other to join them, and joins taken back."""

from collections.abc import Callable

from rich.text import Text

from dungeonrules.console.fullscreen.keyboard import Keyboard
from dungeonrules.console.fullscreen.notebook import ARROWS, Pane, screen_of
from dungeonrules.console.lines import Lines, words
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.session.notebook import Notebook, join_event
from dungeonrules.session.notebook.drawing import draw_sheet
from dungeonrules.session.notebook.matching import LIKELY, PROBABLE, Match
from dungeonrules.session.notebook.pages import Join, Page
from dungeonrules.session.notebook.sheets import Sheet, minus, plus
from dungeonrules.session.notebook.view import NotebookView

_TURNS = {"]": 1, "[": -1, "tab": 1, "backtab": -1}
LEAVE = ("escape", "q", "M")


class Desk:
    """The left page is the one that gets moved. It starts as the player's own."""

    def __init__(
        self, notebook: Notebook, seat: int, record: Callable[[Event], None], right: Sheet | None = None
    ) -> None:
        self._notebook, self._seat, self._record = notebook, seat, record
        self._resume(right=right)

    def _resume(self, left: Sheet | None = None, right: Sheet | None = None) -> None:
        """The other pages come in the order of how well the left one fits them."""
        self._view = view = self._notebook.view(self._seat)
        self._left = left or view.sheets[0]
        self._matcher = view.matcher(self._left)
        self._fits = self._matcher.matches()
        largest_first = sorted(view.sheets, key=lambda sheet: -len(sheet.tiles))
        fitting = (fit.onto for fit in self._fits if fit.evidence >= PROBABLE or fit.onto in view.sheets)
        ordered = dict.fromkeys([*fitting, *largest_first, *filter(None, [right])])
        self._others = [sheet for sheet in ordered if sheet is not self._left]
        self._turned = self._others.index(right) if right else 0
        self._panes = [Pane(draw_sheet(view, sheet)) for sheet in (self._left, self._right) if sheet]

    @property
    def _right(self) -> Sheet | None:
        return self._others[self._turned] if self._others else None

    def show(self, keyboard: Keyboard) -> None:
        typed = ""
        while (key := keyboard.ask(self._draw)) not in LEAVE:
            right = self._right
            typed, named = look_up(self._view, typed, key)
            if named and named in self._others:
                self._turn_to(self._others.index(named))
            elif key in ARROWS:
                for pane in self._panes:
                    pane.pan(key)
            elif key in _TURNS and right:
                self._turn_to((self._turned + _TURNS[key]) % len(self._others))
            elif key == "s" and right:
                self._resume(right, self._left)
            elif key == "enter" and right and self._can_join and self._lay_over(keyboard, right):
                return

    def _turn_to(self, index: int) -> None:
        self._turned = index
        self._panes[1] = Pane(draw_sheet(self._view, self._others[index]))

    @property
    def _can_join(self) -> bool:
        return self._right is not None and self._right.stack is not self._left.stack

    def _fits_on(self, sheet: Sheet) -> list[Match]:
        return [fit for fit in self._fits if fit.onto is sheet]

    def _verdict(self) -> Text:
        if self._right is None:
            return words("When you lose your bearings, a new page starts. Here you can join it to an old one.")
        if not self._can_join:
            return words("You have climbed between these two, so they are different floors.")
        if (matches := self._fits_on(self._right)) and matches[0].evidence >= PROBABLE:
            return words(f"At the best fit, {matches[0].describe()}.", _style(matches[0]))
        return words("Too little in common to tell. Explore on, and look for a landmark.")

    def _draw(self, width: int, height: int) -> Lines:
        offered = {
            ("Enter", "try a join"): self._can_join,
            ("Tab 1-9", "other pages"): len(self._others) > 1,
            ("s", "swap"): bool(self._others),
        }
        keys = dict(pair for pair, shown in offered.items() if shown)
        return screen_of(self._panes, self._verdict(), keys, width, height)

    def _lay_over(self, keyboard: Keyboard, onto: Sheet) -> bool:
        """Whether they were joined."""
        matches, index = self._fits_on(onto), 0
        anchor = self._view.anchor(self._left)
        offset = matches[0].offset if matches else minus(onto.start, anchor)

        def screen(width: int, height: int) -> Lines:
            fit = self._matcher.evaluate(onto, offset)
            highlighted = {plus(cell, offset) for cell in self._left.tiles}
            picture = draw_sheet(self._view, onto.merged_with(self._left, offset), highlighted, plus(anchor, offset))
            title = f"{self._view.name(self._left).capitalize()}, laid on {self._view.name(onto)}"
            keys = {"Enter": "join here", "arrows": "slide"}
            keys |= {"Tab": f"next fit ({index + 1}/{len(matches)})"} if len(matches) > 1 else {}
            return screen_of([Pane(picture, title)], words(f"Here {fit.describe()}.", _style(fit)), keys, width, height)

        while (key := keyboard.ask(screen)) not in LEAVE:
            if key in ARROWS:
                offset = plus(offset, ARROWS[key])
            elif key in _TURNS and matches:
                index = (index + _TURNS[key]) % len(matches)
                offset = matches[index].offset
            elif key == "enter":
                self._record(join_event("join", self._seat, self._left.join_onto(onto, offset)))
                return True
        return False


def look_up(view: NotebookView, typed: str, key: str) -> tuple[str, Sheet | None]:
    """The digits typed so far, if more could follow, and the page of that number."""
    labels = {view.label(sheet): sheet for sheet in view.sheets}
    for digits in (typed + key, key):
        if any(label.startswith(digits) for label in labels):
            return digits, labels.get(digits)
    return "", None


def offer_to_part(keyboard: Keyboard, view: NotebookView, joins: list[Join], record: Callable[[Event], None]) -> None:
    """Latest first, each with the page that would come away picked out."""
    joins, index = joins[::-1], 0
    pane = _picked_out(view, joins[index].page)

    def screen(width: int, height: int) -> Lines:
        name = view.name(view.sheet_of[joins[index].page])
        keys = {"Enter": "part them"}
        keys |= {"Tab": f"earlier join ({index + 1}/{len(joins)})"} if len(joins) > 1 else {}
        return screen_of([pane], words(f"Part the marked tiles from {name}?", "bold"), keys, width, height)

    while (key := keyboard.ask(screen)) not in LEAVE:
        if key in ARROWS:
            pane.pan(key)
        elif key in _TURNS:
            index = (index + _TURNS[key]) % len(joins)
            pane = _picked_out(view, joins[index].page)
        elif key in ("enter", "-"):
            record(join_event("part", view.seat, joins[index]))
            return


def _picked_out(view: NotebookView, page: Page) -> Pane:
    sheet = view.sheet_of[page]
    highlighted = {sheet.cell(page, cell) for cell in page.tiles}
    return Pane(draw_sheet(view, sheet, highlighted, sheet.cell(page, page.start)))


def _style(fit: Match) -> str:
    return "bold red" if fit.clashes or fit.is_outside else "bold green" if fit.evidence >= LIKELY else "yellow"
