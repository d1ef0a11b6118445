"""`--json`: a line out for each line in."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from dungeonrules.cli.options import print_json
from dungeonrules.console.streams import read_line
from dungeonrules.interpreter.engine.game import Game, WrongAnswer
from dungeonrules.interpreter.engine.narration.events import Event, Question
from dungeonrules.problems import PackError
from dungeonrules.session.session import Session


def play_json(session: Session, events: Sequence[Event], stakes: bool) -> None:
    if stakes and not session.game.pack.game.stakes:
        session.notify("This game does not show its stakes.")
    with suppress(KeyboardInterrupt):
        print_json(_json_line(session, events, stakes))
        while session.game.question and (line := read_line()) is not None:
            try:
                events, error = session.answer(line), {}
            except (WrongAnswer, PackError) as wrong:
                events, error = [], {"error": str(wrong)}
            print_json(_json_line(session, events, stakes) | error)
    sys.exit(bool(session.save_failure))


def _json_line(session: Session, events: Sequence[Event], stakes: bool) -> dict[str, Any]:
    game = session.game
    reported = [{"kind": each.kind, "text": each.text} for each in events if each.text and not each.minor]
    reported += [{"kind": "notice", "text": notice} for notice in session.take_notices()]
    step: dict[str, Any] = {"events": reported, "view": {"stats": {}}, "question": _question_as_json(game.question)}
    step["result"] = game.result and asdict(game.result) | {"seed": game.seed}
    if stakes and game.question and game.question.options:
        _add_stakes(game, step["question"]["options"])
    for make_view in (game.view, game.bare_view):
        try:
            view = make_view()
        except PackError as error:
            step["error"] = str(error)
        else:
            step["view"] = {"stats": view.stats, "player": view.player, "seat": view.seat, "turn": view.turn}
            if view.map:
                step["view"]["map"] = view.map.lines()
            if view.party:
                step["view"]["party"] = view.party
            break
    return step


def _add_stakes(game: Game, options: list[dict[str, Any]]) -> None:
    from dungeonrules.tools.odds.stakes import Lookahead

    found = Lookahead(game).finish()
    for option in options:
        if option["id"] in found:
            option["stakes"] = found[option["id"]].as_json()


def _question_as_json(question: Question | None) -> dict[str, Any] | None:
    if question is None:
        return None
    asked = {"kind": question.kind, "prompt": question.prompt}
    if question.actor:
        asked["actor"] = question.actor
    if not question.options:
        return asked | {"min": question.min, "max": question.max}
    options = [
        {"id": each.id, "label": each.label, "about": each.about, "gives_up": each.gives_up}
        for each in question.options
    ]
    unavailable = [{"id": each.option.id, "label": each.option.label, "why": each.why} for each in question.unavailable]
    return asked | {"options": options} | ({"unavailable": unavailable} if unavailable else {})
