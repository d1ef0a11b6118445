"""The game summed up: how it ended, how the score came about, how it ranks, and the map."""

from rich.text import Text

from dungeonrules.console.fullscreen.camera import Camera, fitted, whole_part
from dungeonrules.console.fullscreen.layout import key_line, top_line
from dungeonrules.console.fullscreen.story import WIDEST
from dungeonrules.console.lines import Lines, beside, fit, heading, padded, words, wrap
from dungeonrules.console.panels import panel_columns, size
from dungeonrules.console.playing import wording
from dungeonrules.console.playing.scoreboard import board
from dungeonrules.interpreter.engine.view import View
from dungeonrules.session.ending import Item, account
from dungeonrules.session.session import Session
from dungeonrules.text import format_number, format_signed

_BANNERS = {"win": "bold black on green", "loss": "bold white on red", "draw": "bold black on yellow"}
_NARROWEST_TEXT, _USUAL_TEXT = 26, 36
_LEAST_MAP = 5  # rows


def _item_lines(items: list[Item], width: int) -> Lines:
    widest = max(len(format_signed(amount)) for amount, _ in items)
    return [
        words(f"{'' if at else format_signed(amount):>{widest}}  ", "green" if amount >= 0 else "bright_red") + line
        for amount, cause in items
        for at, line in enumerate(wrap([words(cause)], width - widest - 2))
    ]


class Summary:
    def __init__(self, session: Session, view: View) -> None:
        assert session.game.result
        self._session, self._result, self._picture = session, session.game.result, view.map
        self._sheet = [panel for panel in view.panels if panel.is_own]
        self._items, self._rule = account(session)
        self._ranked = wording.rivals(session)

    def draw(self, width: int, height: int) -> Lines:
        game, picture, rows = self._session.game, self._picture, max(height - 3, 1)
        banner = words(f" {wording.verdict(game)} ", _BANNERS[self._result.outcome])
        banner += words(f"  {game.pack.game.title}, after {wording.counted(game.turn, 'turn')}", "bold")
        top = top_line(banner, words(f"Seed: {game.seed}", "dim"), width)
        cause = wrap([words(self._result.text)], min(width, WIDEST))[: rows // 3]
        rows -= len(cause)
        if picture is None and width >= 2 * _USUAL_TEXT:
            right = width * 3 // 8
            left = min(width - right - 2, WIDEST)
            body = beside([self._text(left, rows), panel_columns(self._sheet, right)], [left, right])
        elif picture is None or rows < _LEAST_MAP + 1:
            body = self._text(width, rows)
        elif width >= 2 * _USUAL_TEXT:
            widest = width - 2 - _NARROWEST_TEXT
            spare = width - 2 - size(whole_part(fitted(picture, widest, rows - 1), widest))[0]
            left = min(spare, max(width * 2 // 5, _USUAL_TEXT + 4)) if spare >= _NARROWEST_TEXT else _USUAL_TEXT
            body = beside(
                [self._text(left, rows, with_sheet=True), self._map(width - left - 2, rows)], [left, width - left - 2]
            )
        else:
            body = self._text(width, rows - _LEAST_MAP - 1)
            body += self._map(width, rows - len(body))
        return [top, *padded([*cause, Text(), *body], height - 2), key_line(self._keys(), width)]

    def _map(self, width: int, height: int) -> Lines:
        assert self._picture
        whole = fitted(self._picture, width, height - 1)
        picture = whole_part(whole, width)
        title = picture.title or ("The true map" if self._session.game.pack.game.secret else "The map")
        if size(whole)[0] > width or size(whole)[1] >= height:
            title = "Part of the map: M has all"
        return [heading(title, width), *Camera().lines(picture, width, min(height - 1, size(picture)[1]))]

    def _text(self, width: int, height: int, with_sheet: bool = False) -> Lines:
        ranks = board(self._ranked, max(min(height // 4, 10), 1), width, self._session.id)
        ranks = [heading(f"Rank: {wording.standing(self._session, self._ranked)}", width), *ranks] if ranks else []
        score: Lines = []
        if self._result.score is not None:
            room = height - len(ranks) - 2
            score = [heading(f"Score: {format_number(self._result.score)}", width), *self._account(width, room), Text()]
        sheet = [Text(), *panel_columns(self._sheet, width)] * with_sheet
        lines = score + ranks + sheet * (len(score + ranks + sheet) <= height)
        return [fit(line, width) for line in lines][:height]

    def _account(self, width: int, height: int) -> Lines:
        """If there is no room for every item in full, the largest, in their order."""
        if not self._items:
            return wrap([words(self._rule)] * bool(self._rule), width)[: max(height, 0)]
        by_size = sorted(range(len(self._items)), key=lambda at: min(self._items[at][0], -self._items[at][0]))
        lines: Lines = []
        for count in range(min(len(by_size), max(height, 1)), -1, -1):
            items, rest = [self._items[at] for at in sorted(by_size[:count])], by_size[count:]
            items += [(sum(self._items[at][0] for at in rest), f"From {len(rest)} other causes")] * bool(rest)
            if len(lines := _item_lines(items, width)) <= height:
                break
        return lines

    def _keys(self) -> dict[str, str]:
        game = self._session.game
        keys = {"A": "another game", "T": "this seed", "O": "other games"}
        keys |= {"M": "map"} if self._picture else {}
        keys |= {"U": "undo"} if game.pack.game.undo and game.can_undo else {}
        return keys | {"J": "journal", "S": "examine", "q": "quit"}
