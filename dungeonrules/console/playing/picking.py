"""A question with a screen to itself, as in the opening menu."""

from rich.text import Text

from dungeonrules.console.fullscreen.keyboard import Keyboard
from dungeonrules.console.fullscreen.layout import key_line
from dungeonrules.console.fullscreen.story import WIDEST
from dungeonrules.console.lines import KEY, Lines, fit, heading, padded, words, wrap
from dungeonrules.interpreter.engine.narration.events import Question
from dungeonrules.session.menu import Menu


def pick(keyboard: Keyboard, title: str, about: str, question: Question, can_go_back: bool) -> str | None:
    """None if the player goes back. Quitting is the end of input."""
    menu = Menu(question)
    menu.cursor = 0
    is_lost = False  # the last key did nothing

    def draw(width: int, height: int) -> Lines:
        inner = min(width, WIDEST)
        top = [fit(words(title, "bold bright_yellow"), inner), *wrap([words(about)], inner), Text()]
        top = [*top[: height // 4], heading(question.prompt, inner)]
        keys = {"↑ ↓ Enter": "or an option's key"} | ({"Esc": "back"} if can_go_back else {}) | {"q": "quit"}
        lines = top + _options(menu, inner, height - len(top) - 1)
        above = [Text()] * max((height - 1 - len(lines)) // 3 * (height >= 30), 0)
        margin = Text(" " * ((width - inner) // 2))
        bottom = key_line(keys, inner)
        if is_lost:
            bottom = fit(words("That key does nothing here.  ", "yellow") + bottom, inner)
        return [margin + line for line in (*padded(above + lines, height - 1), bottom)]

    while (key := keyboard.ask(draw)) != "q":
        if row := menu.pick(key):
            return row.option.id
        if key == "escape" and can_go_back:
            return None
        is_lost = not menu.edit(key)
    raise EOFError


def _options(menu: Menu, width: int, height: int) -> Lines:
    """Each is explained in full if there is room. Those with letters of their own stand apart from the rest."""
    for explains_all in (True, False):
        lines: Lines = []
        cursor_ends = 0
        for index, row in enumerate(menu.rows):
            is_chosen = row is menu.chosen
            if index and row.option.key.isalpha() != menu.rows[index - 1].option.key.isalpha():
                lines.append(Text())
            label = words(f" {row.label} ", "bold reverse" if is_chosen else "bold")
            lines.append(Text.assemble((row.key or " ", KEY), " ", label)[:width])
            if row.option.about and (explains_all or is_chosen):
                lines += [Text("   ") + line for line in wrap([words(row.option.about, "dim")], width - 3)]
            elif row.option.about:
                lines[-1] = fit(lines[-1] + " " + words(row.option.about, "dim"), width)
            cursor_ends = len(lines) if is_chosen else cursor_ends
        if len(lines) <= height:
            return lines
    top = max(cursor_ends + 1 - height, 0)
    return lines[top : top + max(height, 0)]
