"""Writes docs/screenshot.svg: the screen of a real game, a few moves in."""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI

import dungeonrules
from dungeonrules.console.fullscreen.play_screen import PlayPainter
from dungeonrules.console.lines import fit
from dungeonrules.interpreter.engine import bots
from dungeonrules.session.controller import Controller
from dungeonrules.session.saving.store import FileStore
from dungeonrules.session.screens import PlayScreen
from dungeonrules.session.session import Session

GAME, SEED, FROM_TURN = "valhalla", 1, 20
WIDTH, HEIGHT = 100, 34


def main() -> None:
    rules = dungeonrules.load(GAME)
    run = bots.new_runtime(rules, SEED, narrating=True)
    events = [event for _ in bots.play_actions(run, 1, 200) for event in run.narrator.events]
    session = Session.start(rules, seed=SEED)
    # The pack's own bot finds the way; stop in the second round of a fight.
    rounds = 0
    for label in (event.text for event in events if event.kind == "answer"):
        game = session.game
        assert game.question
        if not game.in_action:
            rounds = rounds + 1 if any(not panel.is_own for panel in game.view().panels) else 0
        if game.turn >= FROM_TURN and rounds > 1:
            break
        session.answer(next((option.id for option in game.question.options if option.label == label), label))
    assert session.game.question, "The game ended first: try another seed."
    controller = Controller(FileStore())
    controller.viewport.shows_things = PlayPainter.has_room_for_things(HEIGHT)
    controller.play(session)
    while controller.work():
        pass
    screen = controller.screen()
    assert isinstance(screen, PlayScreen)
    console = Console(file=io.StringIO(), width=WIDTH, record=True, force_terminal=True, color_system="truecolor")
    for line in PlayPainter().draw(screen, WIDTH, HEIGHT):
        console.print(fit(line, WIDTH))
    print(console.export_text(clear=False))
    svg = console.export_svg(title=f"dungeonrules play {GAME}", theme=MONOKAI, unique_id="screen")
    svg = re.sub(r"\s*@font-face \{.*?\}|\s*<!--.*?-->", "", svg, flags=re.DOTALL)  # they fetch a font
    (Path(__file__).parent.parent / "screenshot.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
