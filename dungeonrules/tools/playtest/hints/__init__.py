"""What a bot would answer to the question that a person is being asked."""

from collections import Counter
from collections.abc import Sequence

from dungeonrules.interpreter.engine.bots import bot_for
from dungeonrules.interpreter.engine.execution.forks import SecretRead, mask_secrets
from dungeonrules.interpreter.engine.execution.menus import flatten_offers, offer_ids, unique_ids
from dungeonrules.interpreter.engine.execution.policies import Bot
from dungeonrules.interpreter.engine.game import Game
from dungeonrules.interpreter.engine.runtime import Choice, Offer, Offers, Runtime
from dungeonrules.interpreter.engine.tape import Tape
from dungeonrules.interpreter.model.pack import Menu, Pack
from dungeonrules.interpreter.model.things import Policy, Thing
from dungeonrules.problems import PackError, Position
from dungeonrules.tools.playtest.learning import cache
from dungeonrules.tools.playtest.learning.cache import Model

_TRIES = 11  # of a pack's bot, each with other dice


class _HintFound(Exception):
    """Ends the replay. Its argument is the bot's answer."""


class _HintTape(Tape):
    """Gives the answers so far, and then asks a bot the open question, without some of its options.

    `auto` remembers its last answer, and so is shown each as its only option. A pack's bot could read anything, and so
    is asked only once the secrets are masked.
    """

    def __init__(self, bot: Bot, without: frozenset[str], is_auto: bool) -> None:
        super().__init__()
        self._bot, self._without, self._is_auto = bot, without, is_auto

    @property
    def _is_open(self) -> bool:
        return self.position == len(self.answers)

    def _ready_bot(self, runtime: Runtime, has_secret_options: bool = False) -> Bot:
        if not self._is_auto:
            if has_secret_options or runtime.narrator.is_in_secret_step:
                raise SecretRead
            mask_secrets(runtime)
        return self._bot

    def action(self, runtime: Runtime, me: Thing, menu: Menu, offered: Offers) -> Offer:
        if self._is_open:
            listed = flatten_offers(offered)
            left = {id: offer for id, offer in zip(offer_ids(listed), listed, strict=True) if id not in self._without}
            items = {action: tuple(item for each, item in left.values() if each is action) for action in offered}
            bot = self._ready_bot(runtime, any(action.is_secret for action in offered))
            chosen = bot.action(runtime, me, menu, {action: some for action, some in items.items() if some})
            raise _HintFound(next(id for id, offer in left.items() if offer == chosen))
        action, item = super().action(runtime, me, menu, offered)
        return self._bot.action(runtime, me, menu, {action: (item,)}) if self._is_auto else (action, item)

    def choice(self, runtime: Runtime, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        if self._is_open:
            ids = unique_ids(choice.id for choice in choices)
            left = {id: choice for id, choice in zip(ids, choices, strict=True) if id not in self._without}
            chosen = self._ready_bot(runtime).choice(runtime, me, topic, list(left.values()), at)
            raise _HintFound(next(id for id, choice in left.items() if choice is chosen))
        given = super().choice(runtime, me, topic, choices, at)
        return self._bot.choice(runtime, me, topic, [given], at) if self._is_auto else given

    def number(self, runtime: Runtime, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        if self._is_open:
            raise _HintFound(self._ready_bot(runtime).number(runtime, me, topic, low, high, at))
        given = super().number(runtime, me, topic, low, high, at)
        return self._bot.number(runtime, me, topic, given, given, at) if self._is_auto else given


def model_for_hints(pack: Pack) -> Model | None:
    """Return the model with the longest practice of these very rules, if there is any."""
    known = filter(None, map(cache.load, cache.files_of(pack)))
    return max(known, key=lambda model: model.games, default=None)


def bot_for_hints(pack: Pack) -> Policy | None:
    """Return the pack's default bot; or if that one searches, and so sees everything, its first that does not."""
    bots = (pack.bots[pack.game.bot], *pack.bots.values())
    return next((policy for policy in bots if policy.preferences and not policy.searches), None)


def hint(game: Game, model: Model, without: frozenset[str] = frozenset()) -> str | int:
    """Return an option's id, or a number. The game must be asking for one of those, and is left as it is."""
    return _answer(game, _HintTape(model.bot_for(0), without, is_auto=True))


def scripted_hint(game: Game, policy: Policy, without: frozenset[str]) -> str | int | None:
    """Do as `hint` does, for a pack's bot. Return None if it would read a secret, fail, or only guess."""
    tapes = (_HintTape(bot_for(policy, seed), without, is_auto=False) for seed in range(_TRIES))
    try:
        ((answer, votes),) = Counter(_answer(game, tape) for tape in tapes).most_common(1)
    except (SecretRead, PackError):
        return None
    return answer if 3 * votes > 2 * _TRIES else None


def _answer(game: Game, tape: _HintTape) -> str | int:
    try:
        game.replay_action(tape)
    except _HintFound as found:
        answer: str | int = found.args[0]
        return answer
    raise AssertionError("the action ended without asking")
