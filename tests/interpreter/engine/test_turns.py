"""Turns and questions: the options on offer, dice before a question, and players who are out."""

import pytest

import dungeonrules
from dungeonrules import Game, WrongAnswer

SHOP = """
game: {player: buyer}
kinds: {people: {stats: {gold: 2}}, wares: {fields: {price: number}, stats: {wear: 0}}}
people: [buyer]
wares: {rope: {price: 1}, sword: {price: 5}, lamp: {price: 2}}
start: [gain: 2 rope, spawn: rope in me with wear = 1]
actions:
  main:
    rest: {when: gold > 2, why_not: a bed costs 3, key: r, do: stop}
    buy: {each: ware in wares, when: ware.price <= gold, why_not: $(ware.price - gold) short, do: stop}
    sell: {each: ware in me.wares, when: gold = 0, why_not: you are not desperate, do: stop}
    hide: {when: gold = 0, why_not: $("later" if gold = 1), do: stop}
    drop: {do: {choose: ware from me.wares}}
    haggle:
      do:
        - choose:
            Smile:
            Bribe: {when: gold > 4, why_not: too poor, win: Done.}
            Leave:
"""


def ids(game):
    return [option.id for option in game.question.options]


def barred(game):
    return [(each.option.id, each.why, each.place) for each in game.question.unavailable]


def test_an_option_that_cannot_be_taken_keeps_its_place_and_says_why(load):
    game = Game(load(SHOP), 1)
    assert ids(game) == ["rope", "lamp", "drop", "haggle"]
    assert barred(game) == [("rest", "a bed costs 3", 0), ("sword", "3 short", 1), ("sell", "you are not desperate", 2)]
    with pytest.raises(WrongAnswer, match="3 short"):
        game.answer("sword")
    game.answer("haggle")
    assert (ids(game), barred(game)) == (["smile", "leave"], [("bribe", "too poor", 1)])


def test_only_things_that_cannot_be_told_apart_are_the_same_option(load):
    game = Game(load(SHOP), 1)
    game.answer("drop")
    assert [option.same_as for option in game.question.options] == ["", "rope", ""]


def said(events):
    return [event.text for event in events if event.kind == "say"]


def test_dice_before_a_question_are_not_rolled_again(hero_game):
    hero_game = hero_game("""
        actions:
          main:
            go:
              do:
                - let: face = 1d1000000
                - say: $face
                - choose: extra from 1 to 5
                - set: total = face + extra
    """)
    (face,) = said(hero_game.answer("go"))
    for wrong in ("0", "6", "two", "", "1.5"):
        with pytest.raises(WrongAnswer):
            hero_game.answer(wrong)
    assert said(hero_game.answer(4)) == []
    assert hero_game.view().stats["total"] == int(face) + 4


def test_a_group_plays_on_until_one_wins_or_all_are_out(load):
    rules = load("""
        game: {player: hero, players: 1-3}
        kinds: {heroes: {}}
        heroes: [hero]
        actions: {main: {wait: {do: {say: $me}}, die: {do: {fail: Out.}}, escape: {do: {win: Free.}}}}
    """)
    game, seats = Game(rules, players=3), []
    for answer in ("wait", "die", "wait", "wait", "die"):
        seats.append(game.view().seat)
        game.answer(answer)
    assert (seats, game.result) == ([1, 2, 3, 1, 3], None)
    game.answer("escape")
    assert (game.result.outcome, game.result.name) == ("win", "Player 1")


DEATHS = {
    "a step": "fail: Caught.",
    "a rule": "do: alarm",
    "a rule in a rule": "do: outer",
    "a row": "roll: patrol",
    "a field": "do: snare.use",
    "a before hook": "lose: 1 grit",
    "an after hook": "gain: 1 loot",
    "a thing that appears": "spawn: sentry",
    "a loop": "repeat 2: {do: alarm}",
    "a secret": "secretly: {do: alarm}",
    "someone else's rule": "first(players where it != me) does: betray(me)",
}


@pytest.mark.parametrize("death", DEATHS.values(), ids=DEATHS)
def test_a_player_who_is_out_does_nothing_more(thief_pack, death):
    rules = thief_pack(f"""
        tools:
          snare:
            use: {{do: alarm}}
            before losing grit: {{do: alarm}}
            after gaining loot: {{do: alarm}}
        guards:
          sentry: {{after appearing: {{do: alarm}}}}
        tables:
          patrol: {{rows: [{{do: alarm}}]}}
        rules:
          alarm: {{fail: Caught.}}
          outer: [{{do: alarm}}, {{say: Still here.}}]
          betray(friend): {{friend does: alarm}}
        start: {{gain: snare}}
        actions:
          vault:
            crack:
              do:
                - {death}
                - choose: card from cards
                - win: The jewels are yours.
            then: {{say: Still here.}}
    """)
    game = Game(dungeonrules.load(rules), seed=1, players=2)
    assert said(game.answer("crack")) == []
    assert (game.result, game.question.kind, game.question.seat) == (None, "menu", 2)


def test_a_player_who_is_out_at_the_start_is_never_asked(thief_pack):
    rules = thief_pack("start: {fail: Caught.}\nactions: {vault: {crack: {do: {win: Rich.}}}}")
    game = Game(dungeonrules.load(rules), seed=1, players=2)
    assert game.question.seat == 2
    game.answer("crack")
    assert game.result.name == "Player 2"
