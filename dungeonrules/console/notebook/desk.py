"""The notebook's own screen: two pages side by side, one laid over the other to join them, and joins taken back."""

from collections.abc import Callable

from rich.text import Text

from dungeonrules.console.lines import Lines, words
from dungeonrules.console.notebook import Notebook, as_event
from dungeonrules.console.notebook.drawing import draw
from dungeonrules.console.notebook.fitting import LIKELY, PROBABLE, Fit
from dungeonrules.console.notebook.pages import Page
from dungeonrules.console.notebook.panes import ARROWS, Pane, screen_of
from dungeonrules.console.notebook.sheets import Sheet, minus, plus
from dungeonrules.console.playing.keyboard import Keyboard
from dungeonrules.engine.events import Event

_TURNS = {"]": 1, "[": -1, "tab": 1, "backtab": -1}
_LEAVE = ("escape", "q", "M")


class Desk:
    """The left page is the one that gets moved. It starts as the player's own."""

    def __init__(self, notebook: Notebook, seat: int, jot: Callable[[Event], None]) -> None:
        self._notebook, self._seat, self._jot = notebook, seat, jot
        self._take_up()

    def _take_up(self, left: Sheet | None = None, right: Sheet | None = None) -> None:
        """The other pages come in the order of how well the left one fits them."""
        self._reading = reading = self._notebook.reading(self._seat)
        self._left = left or reading.sheets[0]
        self._fitter = reading.fitter(self._left)
        self._fits = self._fitter.fits()
        largest_first = sorted(reading.sheets, key=lambda sheet: -len(sheet.tiles))
        ordered = dict.fromkeys([*(fit.onto for fit in self._fits), *largest_first])
        self._others = [sheet for sheet in ordered if sheet is not self._left]
        self._turned = self._others.index(right) if right else 0
        self._panes = [Pane(draw(reading, sheet)) for sheet in (self._left, self._right) if sheet]

    @property
    def _right(self) -> Sheet | None:
        return self._others[self._turned] if self._others else None

    def show(self, keyboard: Keyboard) -> None:
        typed = ""
        while (key := keyboard.ask(self._draw)) not in _LEAVE:
            right = self._right
            typed = self._look_up(typed + key) or self._look_up(key)
            if key in ARROWS:
                for pane in self._panes:
                    pane.pan(key)
            elif key in _TURNS and right:
                self._turn_to((self._turned + _TURNS[key]) % len(self._others))
            elif key == "s" and right:
                self._take_up(right, self._left)
            elif key == "p" and self._reading.joins:
                self._part(keyboard)
            elif key == "enter" and right and self._can_join and self._lay_over(keyboard, right):
                if self._left is self._reading.sheets[0]:  # the player has found their place
                    return
                self._take_up()

    def _turn_to(self, index: int) -> None:
        self._turned = index
        self._panes[1] = Pane(draw(self._reading, self._others[index]))

    def _look_up(self, typed: str) -> str:
        """Turns to the page of that number, if there is one. Gives it back, if more digits could follow."""
        labels = {page.label(self._seat): sheet for page, sheet in self._reading.sheet_of.items()}
        if labels.get(typed) in self._others:
            self._turn_to(self._others.index(labels[typed]))
        return typed if any(label.startswith(typed) for label in labels) else ""

    @property
    def _can_join(self) -> bool:
        return self._right is not None and self._right.stack is not self._left.stack

    def _fits_on(self, sheet: Sheet) -> list[Fit]:
        return [fit for fit in self._fits if fit.onto is sheet]

    def _verdict(self) -> Text:
        if self._right is None:
            return words("When you lose your bearings, a new page starts. Here you can join it to an old one.")
        if not self._can_join:
            return words("You have climbed between these two, so they are different floors.")
        if (fits := self._fits_on(self._right)) and fits[0].evidence >= PROBABLE:
            return words(f"At the best fit, {fits[0].in_words()}.", _style(fits[0]))
        return words("Too little in common to tell. Explore on, and look for a landmark.")

    def _draw(self, width: int, height: int) -> Lines:
        offered = {
            ("Enter", "try a join"): self._can_join,
            ("Tab 1-9", "other pages"): len(self._others) > 1,
            ("p", "part"): bool(self._reading.joins),
            ("s", "swap"): bool(self._others),
        }
        keys = dict(pair for pair, shown in offered.items() if shown)
        return screen_of(self._panes, self._verdict(), keys, width, height)

    def _lay_over(self, keyboard: Keyboard, onto: Sheet) -> bool:
        """Whether they were joined."""
        fits, index = self._fits_on(onto), 0
        anchor = self._reading.anchor(self._left)
        offset = fits[0].offset if fits else minus(onto.start, anchor)

        def screen(width: int, height: int) -> Lines:
            fit = self._fitter.judge(onto, offset)
            lifted = {plus(cell, offset) for cell in self._left.tiles}
            picture = draw(self._reading, onto.with_another(self._left, offset), lifted, plus(anchor, offset))
            title = f"{self._reading.name(self._left.first).capitalize()}, laid on {self._reading.name(onto.first)}"
            keys = {"Enter": "join here", "arrows": "slide"}
            keys |= {"Tab": f"next fit ({index + 1}/{len(fits)})"} if len(fits) > 1 else {}
            return screen_of([Pane(picture, title)], words(f"Here {fit.in_words()}.", _style(fit)), keys, width, height)

        while (key := keyboard.ask(screen)) not in _LEAVE:
            if key in ARROWS:
                offset = plus(offset, ARROWS[key])
            elif key in _TURNS and fits:
                index = (index + _TURNS[key]) % len(fits)
                offset = fits[index].offset
            elif key == "enter":
                self._jot(as_event("join", self._seat, self._left.join_onto(onto, offset)))
                return True
        return False

    def _part(self, keyboard: Keyboard) -> None:
        """Offers the joins, latest first, each with the page that would come away picked out."""
        joins, index = self._reading.joins[::-1], 0
        pane = self._picked_out(joins[index].page)

        def screen(width: int, height: int) -> Lines:
            page, onto, _ = joins[index]
            question = words(f"Part {page.name(self._seat)} from {onto.name(self._seat)}?", "bold")
            keys = {"Enter": "part them"}
            keys |= {"Tab": f"earlier join ({index + 1}/{len(joins)})"} if len(joins) > 1 else {}
            return screen_of([pane], question, keys, width, height)

        while (key := keyboard.ask(screen)) not in _LEAVE:
            if key in ARROWS:
                pane.pan(key)
            elif key in _TURNS:
                index = (index + _TURNS[key]) % len(joins)
                pane = self._picked_out(joins[index].page)
            elif key == "enter":
                self._jot(as_event("part", self._seat, joins[index]))
                self._take_up()
                return

    def _picked_out(self, page: Page) -> Pane:
        sheet = self._reading.sheet_of[page]
        lifted = {sheet.cell(page, cell) for cell in page.tiles}
        return Pane(draw(self._reading, sheet, lifted, sheet.cell(page, page.start)))


def _style(fit: Fit) -> str:
    return "bold red" if fit.clashes or fit.is_outside else "bold green" if fit.evidence >= LIKELY else "yellow"
