"""The notebook's first screen: a line for every page, beside the one that is picked."""

from collections.abc import Callable

from rich.text import Text

from dungeonrules.console.fullscreen.keyboard import Keyboard
from dungeonrules.console.fullscreen.layout import key_line
from dungeonrules.console.fullscreen.notebook import Pane
from dungeonrules.console.lines import Lines, beside, fit, heading, padded, paint, words, wrap
from dungeonrules.console.panels import legend
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.maps.picture import characters
from dungeonrules.session.notebook import Notebook, join_event
from dungeonrules.session.notebook.advice import describe_match, format_route
from dungeonrules.session.notebook.desk import LEAVE, Desk, look_up, offer_to_part
from dungeonrules.session.notebook.drawing import count_untried, draw_sheet, landmarks
from dungeonrules.session.notebook.matching import counted
from dungeonrules.session.notebook.pages import Page
from dungeonrules.session.notebook.sheets import Sheet

_TURNS = {"down": 1, "up": -1, "tab": 1, "backtab": -1}
_LIST = 29  # columns
_SHIFTS = {"left": "left", "right": "right", "pageup": "up", "pagedown": "down"}


class Overview:
    def __init__(self, notebook: Notebook, seat: int, record: Callable[[Event], None]) -> None:
        self._notebook, self._seat, self._record = notebook, seat, record
        self._resume()

    def _resume(self, page: Page | None = None) -> None:
        """Floors that stairs connect are listed together, from the top."""
        self._view = view = self._notebook.view(self._seat)
        stacks = list(dict.fromkeys(sheet.stack for sheet in view.listed))
        self._sheets = sorted(view.listed, key=lambda sheet: (stacks.index(sheet.stack), sheet.floor))
        picked = view.sheet_of[page] if page else None
        self._pick(picked if picked in self._sheets and picked else view.sheets[0])

    def _pick(self, sheet: Sheet) -> None:
        self._picked, self._fit = sheet, self._view.best_match(sheet)
        self._pane = Pane(draw_sheet(self._view, sheet))

    def show(self, keyboard: Keyboard) -> None:
        typed = ""
        while (key := keyboard.ask(self._draw)) not in LEAVE:
            picked, own = self._picked, self._view.sheets[0]
            typed, named = look_up(self._view, typed, key)
            if named:
                self._pick(named)
            elif key in _TURNS:
                self._pick(self._sheets[(self._sheets.index(picked) + _TURNS[key]) % len(self._sheets)])
            elif key in _SHIFTS:
                self._pane.pan(_SHIFTS[key])
            elif key == "+" and self._fit:
                self._record(join_event("join", self._seat, picked.join_onto(self._fit.onto, self._fit.offset)))
                self._resume(picked.first)
            elif key == "-" and (joins := self._view.joins_on(picked)):
                offer_to_part(keyboard, self._view, joins, self._record)
                self._resume(picked.first)
            elif key == "enter" and len(self._sheets) > 1:
                Desk(self._notebook, self._seat, self._record, None if picked is own else picked).show(keyboard)
                self._resume(picked.first)

    def _draw(self, width: int, height: int) -> Lines:
        side, rows = min(max(_LIST, width // 3), width // 2), height - 1
        remarks = wrap(self._remarks(), side)
        listed = self._list(side, max(rows - len(remarks) - 2, 3))
        left = [*listed, Text(), *remarks]
        key = legend(self._pane.picture, side)[: max(rows - len(left) - 1, 0)]
        widths = [side, width - side - 2]
        offered = {
            ("↑↓", "page"): len(self._sheets) > 1,
            ("+", "join"): bool(self._fit),
            ("-", "part"): bool(self._view.joins_on(self._picked)),
            ("Enter", "compare, join by hand"): len(self._sheets) > 1,
            ("←→ PgUp PgDn", "scroll"): self._pane.is_cut(widths[1], rows),
            ("Esc", "back"): True,
        }
        columns = beside([padded(left, rows - len(key)) + key, self._pane.lines(widths[1], rows)], widths)
        return [*columns, key_line(dict(pair for pair, shown in offered.items() if shown), width, bright="+")]

    def _list(self, width: int, most: int) -> Lines:
        sheets, room = self._sheets, most - 2
        first = max(0, min(sheets.index(self._picked) - room // 2, len(sheets) - room))
        rows = [self._row(sheet, width) for sheet in sheets[first : first + room]]
        scraps = len(self._view.atlas.sheets) - len(sheets)
        unlisted = {f"{len(sheets) - len(rows)} more": len(sheets) > room, counted(scraps, "unnumbered page"): scraps}
        rest = " and ".join(what for what, any_at_all in unlisted.items() if any_at_all)
        return [heading("Page Tiles   ?  Landmarks", width), *rows, words(rest and f" and {rest}", "dim")]

    def _row(self, sheet: Sheet, width: int) -> Text:
        view = self._view
        stack = [each for each in self._sheets if each.stack is sheet.stack]
        bracket = " " if len(stack) == 1 else "┌" if sheet is stack[0] else "└" if sheet is stack[-1] else "│"
        you = "@" if sheet is view.sheets[0] else " "
        figures = f"{view.label(sheet) or 'new':>3}{you}{len(sheet.tiles):>5}{count_untried(view, sheet):>4}  "
        looks = landmarks(view, sheet)
        marks = (words(characters(each.symbol or each.name or " ")[0], paint(each.colour)) for each in looks)
        row = fit(Text.assemble((bracket, "dim"), figures, *marks), width)
        row.stylize("reverse" if sheet is self._picked else "", 0, len(figures))
        return row

    def _remarks(self) -> Lines:
        view, sheet = self._view, self._picked
        route = view.routes.to(lambda spot: spot[0] is sheet)
        if sheet is view.sheets[0]:
            remarks = [words("You are on this page.")]
        else:
            remarks = [words(f"Way there: {format_route(route)}" if route else "You know no way there.")]
        exits = (view.label(other) for cell in sheet.tiles for other in view.exits(sheet, cell))
        if labels := [label for label in dict.fromkeys(exits) if label and label != view.label(sheet)]:
            remarks.append(words(f"It has led to page {', '.join(labels)}."))
        if match := self._fit:
            remarks.append(words(f"{describe_match(view, match, briefly=True)}: {match.describe()}.", "bold green"))
        return remarks
