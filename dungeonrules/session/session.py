"""One sitting at a game: what every front end does, whatever it looks like."""

from __future__ import annotations

import secrets
import textwrap
import time
from collections.abc import Sequence
from pathlib import Path

from dungeonrules import files, limits
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.engine.tape import WrongAnswer, parse_answer
from dungeonrules.interpreter.model.pack import Origin, Pack
from dungeonrules.interpreter.packs import load
from dungeonrules.problems import PackError, printable, quoted
from dungeonrules.quoting import for_shell
from dungeonrules.session.notebook import Notebook
from dungeonrules.session.saving import journal, saves, scores
from dungeonrules.session.saving.journal import TURN, Journal
from dungeonrules.session.saving.playthrough import Playthrough
from dungeonrules.session.saving.slot import Slot, Taken

EDITED, UNDO, OWN_DICE = "edited rules", "undo", "own dice"


class Session:
    """Each change is saved before the method that makes it returns, and so before anyone sees it."""

    def __init__(self, game: Playthrough, story: Journal, slot: Slot | None, id: str, marks: set[str]) -> None:
        self.game = game
        self.journal = story
        self.slot = slot
        self.id = id
        self.marks = marks
        self.unsaved = ""  # why the last save failed, if it did
        self._notices: list[str] = []
        self._reread_notebook()

    @classmethod
    def start(cls, pack: Pack, seed: int | None, players: int | None, own_dice: bool, path: Path | None) -> Session:
        game = Playthrough(pack, seed, players, own_dice)
        session = cls(game, Journal(), Slot(path) if path else None, secrets.token_hex(8), set())
        session.marks |= {OWN_DICE} if own_dice else set()
        session._hear(game.events)
        try:
            if session.slot and path and session.slot.is_taken():
                resume = for_shell("dungeonrules", "resume", str(path))
                fix = f"Choose another name. If it is a saved game, `{resume}` continues it."
                raise saves.problem(path, "There is something here already, and a new game would overwrite it.", fix)
        except OSError as error:
            session.unsaved = error.strerror or str(error)
        else:
            session.save()
        if path and session.unsaved:
            fix = "Choose another place with `--save FILE`, or play with `--no-save`."
            raise saves.problem(path, f"The game cannot be saved here: {session.unsaved}.", fix)
        return session

    @classmethod
    def resume(
        cls, path: Path, pack: str | None = None, variants: Sequence[str] = (), settings: Sequence[str] = ()
    ) -> Session:
        """`variants` and `settings` add to the save's own, unless `pack` replaces its pack."""
        data = saves.read(path)
        save, slot = saves.decode(data, path), Slot(path, data)
        origin = Origin(pack) if pack else Origin(save["pack"], tuple(save["variants"]), tuple(save["settings"]))
        try:
            loaded = load(origin.pack, (*origin.variants, *variants), (*origin.settings, *settings))
        except PackError as error:
            fix = "Mend them and resume; or if they have moved, add `--pack FOLDER`. The save is as it was."
            raise PackError(
                *error.problems, *saves.problem(path, "This game's tables cannot be loaded.", fix).problems
            ) from None
        story = Journal.read(journal.beside(slot.path), save["id"], save["journal"])
        try:
            game, gone, restarted = Playthrough.restore(loaded, save)
            session = cls(game, story, slot, save["id"], set(save["marks"]))
        except files.DAMAGE:
            raise saves.damaged(path) from None
        if story.size != save["journal"]:
            lost = f"{journal.beside(path)} is missing or damaged, so some of the story is lost. The game is whole."
            session.notify(lost + (session._keep_copy() if journal.beside(slot.path).exists() else ""))
        if restarted and save["outcome"]:
            session.notify("The tables have changed since this game ended.")
        elif restarted:
            session._go_on_under_new_rules(gone, bool(save["answers"]), "The tables have changed since this was saved.")
        elif pack:
            session.save()
        else:
            session._record_score()  # in case it was stopped between the save and the score
        return session

    def again(self, seed: int | None = None) -> Session:
        """Another game of the same kind, from the tables as they now are."""
        pack = load(*self.game.pack.origin)
        players = self.game.players if self.game.players in pack.game.players else None
        path = saves.new_path(pack.name) if self.slot else None
        return Session.start(pack, seed, players, OWN_DICE in self.marks, path)

    def answer(self, answer: str | int) -> list[Event]:
        """Raises `WrongAnswer` or `PackError`, after which the answer has cost nothing."""
        game = self.game
        opening = [] if game.in_action else [Event(TURN, "", game.seat, data=(game.turn + 1, game.player))]
        self._hear([*opening, *game.answer(answer)])
        self.save()
        return game.events

    def answer_typed(self, typed: str) -> list[Event]:
        """As `answer`; but one line may give all the faces of a roll, and an empty one rolls the rest of it."""
        question = self.game.question
        if question is None or question.kind != "die":
            return self.answer(typed)
        faces = typed.replace(",", " ").split() or [""] * (question.more + 1)
        if len(faces) > question.more + 1:
            raise WrongAnswer(f"That is {len(faces)} faces, and this roll needs only {question.more + 1} more.")
        events = []
        for face in [parse_answer(question, face) for face in faces]:
            events += self.answer(face)
        return events

    def note(self, text: str) -> None:
        """Keep a note. One that is too long becomes several, since a line in plain mode cannot be edited afterwards."""
        text = printable(text).strip()
        parts = textwrap.wrap(text, limits.NOTE, break_on_hyphens=False)
        if len(parts) > 1:
            self.notify(
                f"A note holds {limits.NOTE:,} characters, so these {len(text):,} are kept as {len(parts)} notes."
            )
        else:
            self.notify("Noted.")
        self._hear([Event("note", part, self.game.seat) for part in parts])
        self.save()

    def jot(self, event: Event) -> None:
        """Keep something that a player has written."""
        self._hear([event])
        self.save()

    def undo(self) -> bool:
        if not self.game.pack.game.undo:
            self.notify("This game does not allow undo.")
        elif not self.game.undo():
            self.notify("There is nothing to undo.")
        else:
            self.marks.add(UNDO)
            self._take_back(self.journal.last(TURN))
            self.notify("Undone. The same action will bring the same dice.")
            self.save()
            return True
        return False

    @property
    def why_no_way_back(self) -> str:
        return "It is too late to back out of this." if self.game.in_action else "There is nothing to back out of."

    def back_out(self) -> bool:
        if not self.game.can_back_out:
            self.notify(self.why_no_way_back)
            return False
        if self.game.backing_out_is_undoing and UNDO not in self.marks:
            self.marks.add(UNDO)
            self.notify("Since something had been told, that counts as an undo.")
        self.game.back_out()
        self._take_back(self.journal.last("answer" if self.game.in_action else TURN))
        self.save()
        return True

    def reload(self) -> None:
        """Raises `PackError` if the YAML is broken, and then play goes on under the old rules."""
        pack = load(*self.game.pack.origin)
        if pack.digest == self.game.pack.digest:
            self.notify("The tables have not changed.")
        elif self.game.result:
            self.notify("The next game will use the changed tables.")
        else:
            self._take_up(pack)

    def _take_up(self, pack: Pack) -> None:
        try:
            stored = self.game.stored()
        except OSError as error:
            self.notify(f"Not reloaded: {error.strerror}.")
            return
        self.game, gone, _ = Playthrough.restore(pack, stored)
        news = "The tables have been reloaded. What is already in play stays as it is."
        self._go_on_under_new_rules(gone, bool(stored["answers"]), news)

    def _go_on_under_new_rules(self, gone: list[str], was_in_action: bool, news: str) -> None:
        self.marks.add(EDITED)
        if was_in_action:
            self._take_back(self.journal.last(TURN))
            news += " The action in progress starts again."
        if any(event.kind != "problem" for event in self.game.events):  # the game's start was in progress
            self._take_back(0)
        self._hear(self.game.events)
        if gone:
            news += f" These no longer exist as they were, and have been dropped: {quoted(gone)}.{self._keep_copy()}"
        self.notify(news)
        self.save()

    def _keep_copy(self) -> str:
        if not self.slot:
            return ""
        try:
            return f" The old save is kept as {self.slot.keep_copy()}."
        except OSError:
            kept = self.slot.path
            self._move_out()
            return f" The old save is kept as {kept}."

    def _move_out(self) -> None:
        self.slot = Slot(saves.new_path(self.game.pack.name))
        self.journal.start_afresh()

    def _take_back(self, length: int) -> None:
        self.journal.cut(length)
        self._reread_notebook()

    def _reread_notebook(self) -> None:
        self.notebook = Notebook()
        for event in self.journal.events:
            self.notebook.record(event)

    def _hear(self, events: list[Event]) -> None:
        self.journal.events += events
        for event in events:
            self.notebook.record(event)

    def notify(self, text: str) -> None:
        self._notices.append(text)

    def notices(self) -> list[str]:
        """What the player should be told, each only once."""
        notices, self._notices = self._notices, []
        return notices

    def save(self) -> None:
        if self.slot is None:
            return
        game, origin = self.game, self.game.pack.origin
        summary = {"id": self.id, "title": game.pack.game.title, "name": game.player, "turn": game.turn}
        summary |= {"outcome": game.result.outcome if game.result else "", "marks": sorted(self.marks)}
        try:
            save = summary | origin._asdict() | game.stored()
            try:
                self.slot.write(save, self.journal)
            except Taken:
                self._move_out()
                self.notify(f"This game has also been played elsewhere, so yours is now saved as {self.slot.path}.")
                self.slot.write(save, self.journal)
            self.unsaved = ""
        except OSError as error:
            self.unsaved = error.strerror or str(error)
            failed = f"Not saved: {self.unsaved}. {self.slot.path} is as it was; each answer will try again."
            fix = files.fix_for(error, "") if error.filename else ""  # a game that is too large names no file
            self.notify(f"{failed} {fix}".rstrip())
        self._record_score()

    def _record_score(self) -> None:
        game, result = self.game, self.game.result
        if result is None or self.slot is None:
            return
        pack, variants, settings = game.pack.origin
        own_variants = all(variant in game.pack.variants for variant in variants)
        score = scores.Score(
            *(self.id, time.strftime("%Y-%m-%d"), pack, game.pack.game.title, list(variants), list(settings)),
            *(game.pack.digest, game.seed, game.players, result.name, result.outcome),
            score=None if result.score is None else str(result.score),
            turns=game.turn,
            marks=sorted(self.marks | ({EDITED} if settings or not own_variants else set())),
        )
        try:
            scores.record(score)
        except (OSError, PackError) as error:
            why = f"{error.strerror}." if isinstance(error, OSError) else error.problems[0].message
            self.notify(f"The score could not be written to {scores.path()}: {why} Resume this game to try again.")
