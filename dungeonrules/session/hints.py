"""A hint with its reason, from `auto` if it has practised, and otherwise from the pack's own bot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from dungeonrules.interpreter.engine.game import Game
from dungeonrules.interpreter.engine.narration.events import Option
from dungeonrules.session.modes import BusyMode, ConfirmMode, Context
from dungeonrules.session.screens import PlayScreen
from dungeonrules.session.session import HINTS, Session
from dungeonrules.session.stakes_task import Remarks, StakesTask
from dungeonrules.text import format_percent
from dungeonrules.tools.playtest import hints
from dungeonrules.tools.playtest.hints.practice import Practice


class Hint(NamedTuple):
    id: str  # of the option's row; empty for a number
    text: str
    is_from_auto: bool


def find_hint(game: Game, practice: Practice | None, remarks: Remarks, needs_auto: bool) -> Hint | None:
    """Return what to pick and its stakes, against those of the next best. Return None if no bot can say."""
    assert game.question
    model = hints.model_for_hints(game.pack) or (practice.model_for(game.pack) if practice else None)
    policy = None if needs_auto else hints.bot_for_hints(game.pack)
    if model:
        wins, score = model.stages[-1].wins.value, model.stages[-1].score.value
        record = f"won {format_percent(wins, 0)} of games" if wins else f"scored {score:,.0f} on average"
        name, about = "auto", f"At the end of its practice it {record}."
    elif policy:
        name, about = f"The bot {policy.name}", policy.about and f"Its plan: {policy.about}"
    else:
        return None
    options = {option.id: option for option in game.question.options if not option.picked}

    def pick(without: frozenset[str]) -> str | int | None:
        if model:
            return hints.hint(game, model, without)
        return hints.scripted_hint(game, policy, without) if policy else None

    def stakes(option: Option) -> str:
        """Return the option's stakes; but of a move, as on the menu, only its danger."""
        return ", ".join(each.text for each in remarks.get(option.id, ()) if each.is_danger or not option.direction)

    def describe(option: Option) -> str:
        reason = has_odds and (stakes(option) or option.about)
        return f"{option.label} ({reason})" if reason else option.label

    if (answer := pick(frozenset())) is None:
        return None
    if not (best := options.get(str(answer))):
        return Hint("", f"{name} would pick: {answer}. {about}", bool(model))
    row = best.same_as or best.id
    taken = frozenset(id for id, option in options.items() if row in (id, option.same_as))
    second = options.get(str(pick(taken))) if len(taken) < len(options) else None
    # What an option is sure to do only repeats the option, so it is no reason.
    compared = [each for option in (best, second) if option for each in remarks.get(option.id, ())]
    has_odds = any(each.is_chancy or each.is_danger for each in compared)
    is_explained = has_odds and stakes(best) != (stakes(second) if second else "")
    against = f" Next best: {describe(second)}." if second else ""
    text = f"{name} would pick: {describe(best)}.{against} {'' if is_explained else about}"
    return Hint(row, text.strip(), bool(model))


@dataclass
class HintRequest:
    """Gives a hint or, if there is none, offers to practise. Only a hint marks the score."""

    context: Context
    session: Session
    stakes: StakesTask
    screen: Callable[[], PlayScreen]
    say: Callable[[str], None]
    show: Callable[[str, str], None]  # is given a hint's text and id

    def start(self, needs_auto: bool) -> None:
        BusyMode(self.context, self.screen, self._give(needs_auto), self._on_key).open()

    def _give(self, needs_auto: bool) -> Iterator[None]:
        session, practice, is_typed = self.session, self.context.practice, self.context.is_typed
        while self.stakes.step():
            yield
        if hint := find_hint(session.game, practice, self.stakes.remarks, needs_auto):
            self.show(hint.text if HINTS in session.marks else f"{hint.text} Your score will be marked.", hint.id)
            session.marks.add(HINTS)
            session.save()
            if not hint.is_from_auto:
                self.say(f"{'Type hint' if is_typed else 'Press H'} again for a hint from auto, which learns.")
        elif practice and practice.is_running_for(session.game.pack):
            yield from self._watch(practice)
        else:
            question = "auto has not practised these rules. Shall it practise while you play?"
            ConfirmMode(self.context, self.screen(), question, self._start_practice).open()

    def _start_practice(self) -> None:
        if self.context.practice:  # of other rules
            self.context.practice.stop()
        practice = self.context.practice = Practice(self.session.game.pack, self.session.game.players)
        BusyMode(self.context, self.screen, self._watch(practice), self._on_key).open()

    def _watch(self, practice: Practice) -> Iterator[None]:
        """Show how far practice has come, and give the hint when it is over. Where lines are typed, do not wait."""
        while practice.poll():
            if self.context.is_typed:
                self.say(f"auto is practising: {practice.percent}%. Play on, and type hint later; or hint stop.")
                return
            self.say(f"auto is practising: {practice.percent}%. Esc stops it. Any other key goes back to the game.")
            yield
        if practice.model:
            self.say("auto has finished its practice.")
            yield from self._give(needs_auto=True)
        else:
            self.say("auto could not practise. If you have edited the tables, reload them.")

    def _on_key(self, key: str) -> None:
        if key == "escape":
            self.stop_practice()
        elif key:
            self.say(f"H asks again{', and shows how far auto has come' if self.context.practice else ''}.")

    def stop_practice(self) -> None:
        if self.context.practice:
            self.context.practice.stop()
        self.say("auto is not practising.")
