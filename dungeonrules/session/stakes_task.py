"""The stakes of the open question, worked out between keys. The look-ahead is imported only after the first screen."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from dungeonrules.interpreter.engine.game import Game
from dungeonrules.interpreter.engine.narration.events import Option
from dungeonrules.interpreter.model.things import Place
from dungeonrules.problems import PackError

if TYPE_CHECKING:
    from dungeonrules.tools.odds.stakes import Lookahead, Stakes


class Progress(IntEnum):
    """Of working them out. It is true while there is more to do."""

    DONE = 0
    BUSY = 1
    NEWS = 2  # there is something to show meanwhile


class Remark(NamedTuple):
    text: str
    is_danger: bool = False
    is_chancy: bool = False  # odds are worth more room than a hint


Remarks = Mapping[str, Sequence[Remark]]  # by option, the most important first


class StakesTask:
    def __init__(self, game: Game, is_on: bool) -> None:
        self.is_on = is_on
        self.is_pending = is_on and game.pack.game.stakes and bool(game.question and game.question.options)
        self.stakes: dict[str, Stakes] = {}
        self.remarks: dict[str, list[Remark]] = {}
        self._game = game
        self._look: Lookahead | None = None

    def step(self) -> Progress:
        if not self.is_pending:
            return Progress.DONE
        from dungeonrules.tools.odds.stakes import Lookahead

        self._look = self._look or Lookahead(self._game)
        has_more = False
        with suppress(PackError):  # the view or the answer will report it
            has_more = self._look.step()
        if has_more and (not self._look.stakes or self._look.stakes is self.stakes):
            return Progress.BUSY
        self.stakes, self.is_pending = self._look.stakes, has_more
        self._word()
        return Progress.NEWS if has_more else Progress.DONE

    def _word(self) -> None:
        from dungeonrules.session.stakes_text import menu_phrases

        phrases = menu_phrases(self._game.pack, self.stakes)
        for option in self._game.question.options if self._game.question else ():
            said = [(_for(option, text), is_danger) for text, is_danger in phrases.get(option.id, ())]
            self.remarks[option.id] = [Remark(*each, _is_chancy(each[0])) for each in said if _is_news(option, each[0])]

    def finish(self) -> None:
        while self.step():
            pass

    def in_full(self, id: str) -> list[tuple[str, Remark]]:
        """All that may happen, each with its chance."""
        if id not in self.stakes:
            return []
        from dungeonrules.session.stakes_text import in_full

        return [(chance, Remark(*phrase)) for chance, phrase in in_full(self.stakes[id])]

    def landing(self, id: str) -> Place | None:
        return self.stakes[id].place if id in self.stakes else None

    def is_fatal(self, id: str) -> bool:
        """Whether an option is certain to lose, when another might not. A quick key does not get past this."""
        question = self._game.question
        if not self.is_pending:
            losing = [each for each, stakes in self.stakes.items() if stakes.is_certain_loss]
            return id in losing and len(losing) < len(self.stakes)
        from dungeonrules.tools.odds.stakes import Lookahead

        with suppress(PackError):
            look, others = Lookahead(self._game), question.options if question else ()
            return look.is_certain_loss(id) and not all(look.is_certain_loss(each.id) for each in others)
        return False


def _for(option: Option, phrase: str) -> str:
    """Beside the very thing, "lose Rope" is "used up"."""
    thing = phrase.removeprefix("lose ")
    is_itself = thing != phrase and option.id.partition("-")[0].replace("_", " ") == thing.lower()
    return "used up" if is_itself or phrase == f"lose {option.label}" else phrase


def _is_news(option: Option, phrase: str) -> bool:
    """It is not, if the hint has "1 Time" for "−1 Time", or the label "(72%)" for "72% foe gone"."""
    chance, sign, _ = phrase.lstrip("~").partition("%")
    if sign and phrase.endswith(" gone") and f"({chance}%)" in option.label:
        return False
    gist = re.escape(phrase.removeprefix("gain ").lstrip("+−").rpartition(": ")[2])
    return not option.gives_up and not re.search(rf"(?<!\w){gist}(?!\w)", f"{option.label}\n{option.about}", re.I)


def _is_chancy(remark: str) -> bool:
    """In whether it happens, or in how much: "lose 4–9 Health"."""
    return "%" in remark or "–" in remark
