"""Two games that differ only in their secrets look the same until the pack tells. DUNGEONRULES_THOROUGH=1 tries 10,000.

This test has its own idea of what is secret and what is told, and reads none of the interpreter's marks.
"""

import os
import sys
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest
from support.secret_packs import OFF_SCREEN, random_secret_pack
from support.sessions import any_answer

from dungeonrules import PackError, limits
from dungeonrules.interpreter.engine.execution import things
from dungeonrules.interpreter.engine.execution.things import create, spawn
from dungeonrules.interpreter.engine.narration.events import Event, StatChange, StatSet
from dungeonrules.interpreter.model.things import Entry, Place, Thing, place_of
from dungeonrules.interpreter.packs import has_errors, load_and_check
from dungeonrules.interpreter.state import chance as chance_module
from dungeonrules.session.saving.playthrough import Playthrough
from dungeonrules.session.stakes_text import in_full, menu_phrases
from dungeonrules.tools.odds.stakes import Lookahead

PACKS = 10_000 if os.environ.get("DUNGEONRULES_THOROUGH") else 60
ANSWERS = 5
UNSEEN_DRAWS = ("one_of", "shuffled", "roll_without_repeats", "choice", "number")  # the last two: a monster's


class SteadyDice(Random):
    """Gives every open die of a turn the same fraction, so that a secret which draws more dice shifts no others.

    A draw that nobody sees depends on `salt` as well.
    """

    game_seed = salt = 0

    def random(self):
        frame, runtime, is_unseen, nth = sys._getframe(1), None, False, 0
        drawn = super().random()  # so that the generator's state moves on, as it does in play
        while frame:
            name, local = frame.f_code.co_name, frame.f_locals
            if name == "build_map":
                return drawn
            if not runtime:
                is_unseen |= name in UNSEEN_DRAWS
                nth = local.get("_", nth) if name == "<lambda>" else nth  # the item that a shuffle is placing
                runtime = local.get("runtime")
            is_unseen |= name == "roll_row" and local["table"].secret and "number" not in local
            frame = frame.f_back
        is_unseen = runtime.world.turns and (is_unseen or runtime.narrator.secret_depth)
        return Random(f"{self.game_seed} {runtime.world.turns} {nth} {self.salt if is_unseen else ''}").random()


class DiceGame(Playthrough):
    """Lets the computer roll each die that the player is asked for, and keeps those questions."""

    def __init__(self, *settings):
        super().__init__(*settings)
        self._pass_dice()

    def answer(self, answer):
        super().answer(answer)
        self._pass_dice()

    def _pass_dice(self):
        self.dice_asked, events = [], self.events
        while self.question and self.question.kind == "die":
            self.dice_asked.append(self.question)
            events = events + super().answer("")
        self.events = events


def scramble(game, chance):
    """Change the secrets in the world. No action is under way, so nothing needs to go on the trail."""
    runtime, world = game.runtime, game.runtime.world
    for player in world.seated:
        player.stats["curse"] = chance.randint(1, 4)
        player.stats["crib"] = tuple(chance.sample(player.stats["crib"], len(player.stats["crib"])))
        player.stats["pile"] = tuple(chance.sample(player.stats["pile"], len(player.stats["pile"])))
    for place in world.map.contents:
        if isinstance(place, Place) and not place.visits and not place.contents:
            place.entry = chance.choice(place.kind.entries)
            world.map.grouped = None
            if chance.random() < 0.3:
                stray = create(runtime.for_display, game.pack.entries["rat"])
                stray.holder, place.contents = place, (stray,)
    world.trail.clear()
    game._play()


def unshown_stats(game):
    return OFF_SCREEN if game.pack.screen else ("tally", "curse", "crib", "pile", "stash")


def spawn_and_tell(runtime, me, entry, holder, *more):
    """A thing that appears in sight is told of, even if it is gone before the next question."""
    place = place_of(holder)
    if runtime.narrator.narrating and (not place or place.visits):
        runtime.narrator.events.append(Event("spawn", entry.id))
    return spawn(runtime, me, entry, holder, *more)


def story(game):
    """The pack's words, what it stores in a shown stat, and the amount of each gain or loss, even past a bound."""
    for event, following in pairwise([*game.events, None]):
        if event.kind != "roll" and not (
            isinstance(event.change, StatSet) and event.change.stat.lower() in unshown_stats(game)
        ):
            yield event.kind, event.text, event.data
        elif following and isinstance(following.change, StatChange) and not event.minor:
            yield event.text.split()[-1]


def in_sight(game):
    """All that is open to see, whether or not a panel has room for it."""
    hidden = unshown_stats(game)

    def described(value, depth=0):
        if isinstance(value, tuple):
            return [described(item, depth) for item in value]
        if not isinstance(value, Thing) or isinstance(value, Entry):
            return repr(value)
        if isinstance(value, Place) and not value.visits:
            return value.address
        stats = {name: described(each, 1) for name, each in value.stats.items() if name not in hidden and not depth}
        return value.entry.id, value.seat, value.address, stats, described(() if depth else value.contents)

    return described(game.runtime.world.map), [len(each.stats["crib"]) for each in game.runtime.world.seated]


def told(game):
    """What the pack itself has told. The label of a cell is the interpreter's, but for its address."""
    question = game.question
    panels = [(panel.title, [value[:2] for line in panel.lines for value in line]) for panel in game.view().panels]
    asked = question and (
        question.prompt,
        question.actor,
        question.seat,
        question.min,
        question.max,
        question.default,
        question.picks,
        question.unavailable,
    )
    options = question and [each.id if each.cell else (each.id, each.label, each.about) for each in question.options]
    return list(story(game)), panels, asked, options, in_sight(game), game.result


def shown(game):
    """All that the interpreter shows."""
    view, stakes = game.view(), Lookahead(game).finish()
    return {
        "events": game.events,
        "question": game.question,
        "own dice": game.dice_asked,
        "going back": (game.can_back_out, game.can_back_out and game.backing_out_is_undo, game.can_undo),
        "view": (view.stats, view.panels, view.party),
        "stakes": (menu_phrases(game.pack, stakes), {id: (in_full(it), it.as_json()) for id, it in stakes.items()}),
    }


def compare(pack, seed, counts):
    """Play a pair of games with the same answers, for as long as the pack tells them the same."""
    chance, salts = Random(seed), (0, seed % 2)
    has_own_dice = seed // 2 % 4 == 0
    SteadyDice.game_seed = seed

    def both(step):
        results = []
        for index, salt in enumerate(salts):
            SteadyDice.salt = salt
            results.append(step(index))
        return results

    def look_alike():
        one, other = both(lambda index: told(games[index]))
        counts["compared" if one == other else "told"] += 1
        if one != other:
            return False
        one, other = both(lambda index: shown(games[index]))
        for part in one:
            assert one[part] == other[part], f"Seed {seed}, turn {games[0].runtime.world.turns}: {part}"
        return True

    games = both(lambda index: DiceGame(pack, seed, pack.game.players[-1], has_own_dice))
    for _ in range(ANSWERS):
        if not (question := games[0].question):
            return
        if question.kind == "menu" and not seed % 2:
            both(lambda index: scramble(games[index], Random(chance.random())))
            if not look_alike():
                return
        answer = any_answer(games[0].question, chance)
        both(lambda index, answer=answer: games[index].answer(answer))
        if not look_alike():
            return


@pytest.mark.parametrize("first", range(0, PACKS, batch := min(PACKS // 2, 250)))
def test_secrets_do_not_leak(tmp_path, monkeypatch, first):
    monkeypatch.setattr(chance_module, "Random", SteadyDice)
    monkeypatch.setattr(things, "spawn", spawn_and_tell)
    monkeypatch.setattr(limits, "STAKES_FUEL", 30_000)  # enough for most options, and quick
    counts, path = Counter(), tmp_path / "pack.yaml"
    for seed in range(first, first + batch):
        path.write_text(random_secret_pack(seed), encoding="utf-8")
        pack, problems = load_and_check(path)
        if pack and not has_errors(problems):
            counts["packs"] += 1
            for game_seed in range(4 * seed, 4 * seed + 4):
                with suppress(PackError):  # a random pack may fail in play
                    compare(pack, game_seed, counts)
    print(dict(counts))
    assert counts["packs"] > batch / 2 and counts["compared"] > 2 * counts["packs"]
