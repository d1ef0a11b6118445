"""Drives the full screen without a terminal, so that many games and sizes can be tried."""

from types import SimpleNamespace

import pytest

from dungeonrules.console.fullscreen.app import FullScreen
from dungeonrules.interpreter.engine import bots
from dungeonrules.session.controller import Controller

from .sessions import STORE

ARROWS = {"↑": "up", "↓": "down", "←": "left", "→": "right"}


class Done(Exception):
    pass


def drive(session, player, size=(80, 24), is_hasty=False):
    """`player` is given the front end and a list of every screen so far, and gives keys. No screen may overflow.

    With no session, it starts at the opening menu. Unless it `is_hasty`, it waits for the stakes.
    """
    screens = []

    def ask(draw, work=None):
        while work and not is_hasty and work():
            pass
        lines = draw(*size)
        screens.append([line.plain.rstrip() for line in lines])
        if size[0] >= 40:
            assert len(lines) == size[1], screens[-1]
            assert all(line.cell_len - len(line) + len(line.plain.rstrip()) <= size[0] for line in lines), screens[-1]
        if (key := next(keys, None)) is None:
            raise Done
        return key

    controller = Controller(STORE)
    controller.play(session) if session else controller.show_opening()
    front = FullScreen(controller, SimpleNamespace(ask=ask, ask_for_text=ask))
    keys = iter(player(front, screens))
    with pytest.raises(Done):
        front.run()
    return ["\n".join(screen) for screen in screens]


def pressing(session, keys, size=(80, 24)):
    return drive(session, lambda *_: keys, size)


def read_on(front):
    while front.play_painter.unread_page:
        yield " "


def bots_answers(game, most=400):
    """The labels that the pack's own bot picks in the same game."""
    run = bots.new_runtime(game.pack, game.seed, narrating=True)
    events = [event for _ in bots.play_actions(run, game.players, most) for event in run.narrator.events]
    return [event.text for event in events if event.kind == "answer"]


def keys_for(front, label):
    """Those that give an answer, and say yes if it is doubted."""
    menu, session = front.controller.screen().menu, front.controller.session
    told = len(session.journal.events)
    if not menu.rows:
        yield from (*label, "enter")
        return
    row = next(row for row in menu.rows if row.option.label == label)
    if row.key:
        yield from row.key if row.key[0].isdigit() else [ARROWS.get(row.key, row.key)]
    else:
        while front.screen.menu.cursor != menu.rows.index(row):
            yield "tab"
        yield "enter"
    if len(session.journal.events) == told:
        yield "y"
