"""A game as a person plays it: one that can be undone, examined, saved, and restored even under edited tables."""

from __future__ import annotations

from contextlib import suppress
from itertools import takewhile
from typing import Any

from dungeonrules.interpreter.engine import examine
from dungeonrules.interpreter.engine.compiler import compile_body
from dungeonrules.interpreter.engine.examine import Description
from dungeonrules.interpreter.engine.execution.forks import SecretRead, fork, holds_mask_openly, mask_secrets
from dungeonrules.interpreter.engine.execution.menus import render_formula
from dungeonrules.interpreter.engine.execution.values import clamp, display_name
from dungeonrules.interpreter.engine.game import Checkpoint, Game
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.engine.runtime import NeedsAnswer, Runtime
from dungeonrules.interpreter.engine.tape import Tape, WrongAnswer
from dungeonrules.interpreter.engine.view import View, view
from dungeonrules.interpreter.maps.picture import Pin
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Place, Stat, Thing
from dungeonrules.interpreter.model.tree import Expression
from dungeonrules.interpreter.model.types import has_type
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import NOWHERE, Code, PackError, Position, pack_error, quoted
from dungeonrules.session.saving import snapshot
from dungeonrules.session.saving.snapshot import GONE


def _generator_state(words: list[int]) -> tuple[Any, ...]:
    """Return a state for `Random`, which promises the same `random()` from it in every version of Python."""
    return 3, tuple(words), None


class Playthrough(Game):
    """A `Game` with the further members that a session needs. It is not part of the public interface."""

    _dice_at_last_answer: Any = None
    _has_read_secret: bool | None = None  # since the last answer; None until it is needed

    @property
    def turn(self) -> int:
        return self.runtime.world.turns

    @property
    def player(self) -> str:
        """The name of whoever's turn it is."""
        return display_name(self.runtime, self.viewer, NOWHERE) if self.runtime.world.seated else ""

    @property
    def seat(self) -> int:
        return self.viewer.seat or 1

    @property
    def in_action(self) -> bool:
        """Whether an action, or the game's start, is waiting for an answer."""
        return self.question is not None and self.question.kind != "menu"

    def bare_view(self) -> View:
        """Return the view without the panels and the map, which a pack's mistake could make fail."""
        return view(self.runtime, self.viewer, drawn=False)

    def help(self) -> str:
        """Return the pack's rules in brief."""
        runtime, setup = self.runtime, self.pack.game
        if setup.help and (setup.help.is_constant or runtime.world.seated):  # it may speak of a player not yet made
            runtime.for_display.fuel.refill()
            return render_formula(runtime, self.viewer, setup.help) or setup.about
        return setup.about

    def describe_sheet(self, view: View) -> list[Description]:
        return examine.describe_panels(self.runtime, self.viewer, view.panels) if self.runtime.world.seated else []

    def describe_pin(self, pin: Pin) -> list[Description]:
        return examine.describe_pin(self.runtime, self.viewer, pin)

    def evaluate(self, part: Expression) -> Any:
        """Return the value of a part of the score's formula, once the game is over."""
        self.runtime.for_display.fuel.refill()
        return examine.evaluate(self.runtime.for_display, self.viewer, part)

    @property
    def can_undo(self) -> bool:
        return bool(self.turn and (self.in_action or self._checkpoints))

    def undo(self) -> bool:
        """Go back to the last menu, dice and all. Return false if there is none to go back to."""
        if not self.can_undo:
            return False
        if not self.in_action:
            self._step_back()
        self._tape.answers = []
        self._play()
        return True

    def _narrate_only_news(self, reported: list[Event] | None) -> None:
        super()._narrate_only_news(reported)
        catch_up, self._has_read_secret = self._tape.on_last_answer, None

        def remember_dice() -> None:
            self._dice_at_last_answer = self.runtime.chance.generator.getstate()
            if catch_up:
                catch_up()

        self._tape.on_last_answer = remember_dice

    def _kinds_since_last_answer(self) -> set[str]:
        events = takewhile(lambda event: event.kind != "answer", reversed(self.runtime.narrator.events))
        return {event.kind for event in events} - {"problem", "change"}

    @property
    def can_back_out(self) -> bool:
        """Whether the last answer can be taken back.

        Since then nothing may have been rolled, and no secret read; nor anything told, in a game with no undo.
        """
        if not self._tape.answers or self.runtime.chance.generator.getstate() != self._dice_at_last_answer:
            return False
        since = self._kinds_since_last_answer()
        if since and ("roll" in since or not self.pack.game.undo):
            return False
        if self._has_read_secret is None:
            self._has_read_secret = self._reads_secret_after_last_answer()
        return not self._has_read_secret

    def _reads_secret_after_last_answer(self) -> bool:
        """Play the last answer again with the secrets masked. One could have decided that no dice were rolled."""

        def mask(runtime: Runtime) -> None:
            if runtime.narrator.is_in_secret_step:
                raise SecretRead
            mask_secrets(runtime)

        try:
            with self.rollout(None, Fuel(), mask) as rollout:
                with suppress(NeedsAnswer):
                    rollout.play()
                is_secret_action = bool(rollout.action and rollout.action.is_secret)
                return is_secret_action or any(map(holds_mask_openly, rollout.runtime.world.seated))
        except (SecretRead, PackError):
            return True

    @property
    def backing_out_is_undo(self) -> bool:
        """Whether the player has been told something since the last answer that they would not have known."""
        return bool(self._kinds_since_last_answer())

    def back_out(self) -> None:
        self._tape.answers.pop()
        self._play()

    def stored(self) -> dict[str, Any]:
        """Return the things and dice as they were when the current action began, and the answers since.

        Raises `OSError`, as a full disk would, if that is too much to save.
        """
        with fork(self.runtime, self.runtime.chance, back_to=0) as earlier:
            writer = snapshot.Writer(earlier.world, self.pack)
            things, undo = writer.things(), None
            if self.pack.game.undo and self._checkpoints and self.turn:
                undo = writer.trail(self._checkpoints[-1].trail) | {"generator": self._checkpoints[-1].dice[1]}
        return {
            "seed": self.seed,
            "players": self.players,
            "own_dice": self._tape.own_dice,
            "digest": self.pack.digest,
            "things": things,
            "generator": self._dice[1],
            "answers": list(self._tape.answers),
            "undo": undo,
        }

    @classmethod
    def restore(cls, pack: Pack, stored: dict[str, Any]) -> tuple[Playthrough, list[str], bool]:
        """Return the stored game, the names of what the rules no longer have, and whether the rules have changed.

        If they have, the action in progress starts again.
        """
        game = cls.__new__(cls)
        game.seed, game.players = stored["seed"], stored["players"]
        edited = not pack.matches(stored["digest"])
        tape = Tape(() if edited else stored["answers"], stored["own_dice"])
        chance = Chance.seeded(0)
        chance.generator.setstate(_generator_state(stored["generator"]))
        undo = None if edited else stored["undo"]
        reader = snapshot.Reader(stored["things"] + (undo["things"] if undo else []), pack)
        runtime = Runtime(pack, compile_body, reader.world, chance, tape, narrating=True)
        gone = []
        if edited:
            gone = migrate(runtime.silent_copy(chance, tape), reader.things)
        else:
            reader.check_stats()
        runtime.world.trail.clear()
        try:
            game._resume(runtime, tape)
        except WrongAnswer:  # saved by a version that asked other questions
            tape.answers, edited = [], True
            game._play()
        except PackError as error:
            raise missing_essentials_error(pack, gone) if gone else error from None
        if gone and runtime.narrator.warnings:  # the question can no longer be put into words
            raise missing_essentials_error(pack, gone)
        if undo:
            game._checkpoints.insert(0, Checkpoint(reader.trail(undo["writes"]), _generator_state(undo["generator"])))
        return game, gone, edited


def migrate(runtime: Runtime, things: list[Thing]) -> list[str]:
    """Fit the things to the new rules, and return the names of whatever had to be dropped.

    Raises `PackError` if the game cannot do without one.
    """
    _check_essentials(runtime, things)
    gone: set[str] = set()
    for thing in things:
        if thing.kind is GONE:
            _release_contents(thing)
    kept = [thing for thing in things if thing.kind is not GONE]
    for thing in kept:
        thing.contents = _without_gone(thing.contents, gone)
        gone |= _drop_old_stats(thing, gone)
    for thing in sorted(kept, key=lambda thing: not thing.seat):  # a monster's may read the player's
        runtime.fuel.refill()
        for name, start in thing.entry.starts.items():
            if name not in thing.stats:
                thing.stats[name] = start.run(runtime, thing, thing)
    for thing in kept:
        runtime.fuel.refill()
        for stat in thing.kind.stats.values():
            if stat.low or stat.high:
                thing.stats[stat.name] = clamp(runtime, thing, stat, thing.stats[stat.name])
    return sorted(gone)


def _check_essentials(runtime: Runtime, things: list[Thing]) -> None:
    needed = [thing for thing in things if thing.seat or isinstance(thing, Place)]
    needed += [exit.wall for thing in things for exit in thing.exits if exit.wall]
    missing = {thing.entry.id for thing in needed if thing.kind is GONE}
    if (blueprint := runtime.world.map.blueprint) and blueprint not in runtime.pack.maps:
        missing.add(blueprint)
    missing |= {name for _, name in runtime.world.pages if name not in runtime.pack.pages}
    if missing:
        raise missing_essentials_error(runtime.pack, sorted(missing))


def missing_essentials_error(pack: Pack, names: list[str]) -> PackError:
    message = f"The tables no longer have {quoted(names)}, which this game cannot go on without."
    fix = "Put that back to go on with this game, or start a new one. The save is as it was."
    return pack_error(Position(pack.origin.pack), Code.GONE, message, fix)


def _release_contents(bag: Thing) -> None:
    """Hand what a dropped thing held to its own holder."""
    if bag.holder:
        bag.holder.contents += bag.contents
    for held in bag.contents:
        held.holder = bag.holder


def _without_gone(value: Any, gone: set[str]) -> Any:
    if isinstance(value, Thing) and value.kind is GONE:
        gone.add(value.entry.id)
        return None
    if isinstance(value, tuple):
        items = ((item, _without_gone(item, gone)) for item in value)
        return tuple(after for before, after in items if after is not None or before is None)
    return value


def _drop_old_stats(thing: Thing, gone: set[str]) -> set[str]:
    """Delete the stats that no longer fit, so that they start afresh, and return their names.

    A stat that held a dropped thing is deleted but not named, since the thing is.
    """
    dropped = set()
    for name, before in list(thing.stats.items()):
        thing.stats[name] = value = _without_gone(before, gone)
        if name not in thing.kind.stats or not _fits_type(thing.kind.stats[name], value):
            del thing.stats[name]
            dropped.add(f"{thing.entry.id}.{name}")
        elif value is None and before is not None:
            del thing.stats[name]
    return dropped


def _fits_type(stat: Stat, value: Any) -> bool:
    if value is None:
        return stat.type.nullable or stat.type.name not in ("number", "flag", "list")
    return has_type(value, stat.type)
