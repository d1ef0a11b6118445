"""A question on the screen: its keys, its cursor, and what has been typed."""

import math

from rich.text import Text

from dungeonrules.console.lines import Lines, beside, fit, flow, heading, words, wrap
from dungeonrules.console.playing.hotkeys import DIRECTIONS, Hotkeys, ways
from dungeonrules.engine.events import Option, Question

KEY = "bold cyan"
_MANY = 200  # options; with more, trying every height of column would take too long


class Menu:
    def __init__(self, question: Question, hotkeys: Hotkeys | None = None) -> None:
        self.question = question
        self.keys = (hotkeys or Hotkeys()).assign(question)
        self.ways = ways(question)
        self.listed = [option for option in question.options if self.ways.get(option.direction) is not option]
        self.cursor: int | None = None  # there is none at first, so that a stray Enter costs no turn
        self.typed = ""
        self.explained = True  # whether the last drawing had room for every `about`
        self._column = 1  # how far left and right move the cursor

    def pick(self, key: str) -> Option | None:
        return self.listed[self.cursor] if key == "enter" and self.cursor is not None else self.keys.get(key)

    def edit(self, key: str) -> bool:
        """Whether the key moved the cursor, or changed what is typed."""
        if not self.question.options:
            if key != "backspace" and not (len(key) == 1 and key in "0123456789-, "):
                return False
            self.typed = self.typed[:-1] if key == "backspace" else (self.typed + key)[:60]
            return True
        arrows = {} if self.ways else {"up": -1, "down": 1, "left": -self._column, "right": self._column}
        step = (arrows | {"tab": 1, "backtab": -1}).get(key)
        if step is None or not self.listed:
            return False
        self.cursor = (min(step, 0) // abs(step) if self.cursor is None else self.cursor + step) % len(self.listed)
        return True

    def lines(self, width: int, comfortable: int, most: int) -> Lines:
        """No taller than `comfortable` unless it must be, and never taller than `most`."""
        question = self.question
        prompt = words(question.prompt, "bold")
        top = [heading(question.prompt, width)] if prompt.cell_len < width else wrap([prompt], width)[: most // 2]
        if not question.options:
            hint = f"{question.min} to {question.max}" + ("; Enter rolls for you" if question.kind == "die" else "")
            return [*top, Text.assemble((f"{hint} ", "dim"), ("> ", KEY), self.typed, (" ", "reverse"))]
        compass = [self._way(way) for way in DIRECTIONS if way in self.ways]
        above = top + flow(compass, width)
        self.explained = True
        if not self.listed:
            return above
        if explained := self._explained(width, min(comfortable, most) - len(above)):
            return above + explained
        # No room to explain them all: explain the one under the cursor.
        self.explained = not any(option.about for option in self.listed)
        chosen = "" if self.cursor is None or self.explained else self.listed[self.cursor].about or " "
        about = wrap([words(chosen, "dim")], width)[: min(3, most - len(above) - 1)] if chosen else []
        grid = above + self._scrolled(self._grid(self._labels(), width), max(most - len(above) - len(about), 1))
        flowing = top + flow(compass + self._labels(), width)
        return (flowing if compass and len(flowing) < len(grid) else grid) + about

    def page(self, width: int, height: int) -> Lines:
        """With a screen to itself: one option under another, each explained below its name if there is room."""
        self._column = len(self.listed)
        spacious = []
        for label, option in zip(self._labels(), self.listed, strict=True):
            about = wrap([words(option.about, "dim")], width - 2) if option.about else []
            spacious += [label, *(Text("  ") + line for line in about)]
        if len(spacious) >= height:
            return self.lines(width, height, height)
        return [heading(self.question.prompt, width), *spacious]

    def _way(self, direction: str) -> Text:
        (key, _, letters), label = DIRECTIONS[direction], self.ways[direction].label
        short = len(letters) > 1 and label.lower() == direction
        return Text.assemble((key, KEY), " ", words(letters.upper() if short else label))

    def _labels(self) -> Lines:
        key_of = {option.id: key for key, option in self.keys.items()}
        return [
            Text.assemble((key_of.get(option.id, " "), KEY), " ", words(option.label, "reverse" * (at == self.cursor)))
            for at, option in enumerate(self.listed)
        ]

    def _explained(self, width: int, height: int) -> Lines:
        """Each option with its `about`; nothing, if that would not fit."""
        pairs = [(label, words(each.about, "dim")) for label, each in zip(self._labels(), self.listed, strict=True)]
        widest = min(max(label.cell_len for label, _ in pairs), width // 2)
        aligned = [fit(label, max(widest, label.cell_len)) + "  " + about for label, about in pairs]
        joined = [label + " " + about for label, about in pairs]
        for cells in (aligned, joined) if any(about for _, about in pairs) else ():
            if len(grid := self._grid(cells, width)) <= height:
                return grid
        return []

    def _grid(self, cells: Lines, width: int) -> Lines:
        """Down and then across, in as few rows as fit."""
        lengths = [cell.cell_len for cell in cells]
        even = (math.ceil(len(cells) / columns) for columns in range(width // 4, 1, -1))
        for rows in range(1, len(cells)) if len(cells) <= _MANY else even:
            starts = range(0, len(cells), rows)
            widths = [max(lengths[start : start + rows]) for start in starts]
            if sum(widths) + 3 * (len(widths) - 1) <= width:
                self._column = rows
                return beside([cells[start : start + rows] for start in starts], widths, gap=3)
        self._column = len(cells)
        return wrap(cells, width, hang=2)

    def _scrolled(self, grid: Lines, most: int) -> Lines:
        if len(grid) <= most:
            return grid
        room = max(most - 1, 1)
        row = (self.cursor or 0) % self._column * len(grid) // self._column
        top = max(0, min(row - room // 2, len(grid) - room))
        return [*grid[top : top + room], Text("… Tab moves through the rest.", "dim")][:most]
