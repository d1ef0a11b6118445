"""Hooks and passive bonuses: where they come from, and what they can change or cancel."""

import pytest


def said(events):
    return [event.text for event in events if event.kind == "say"]


def test_an_item_cancels_one_death(hero_game):
    hero_game = hero_game("""
        items:
          charm:
            after losing health:
              - if health = 0:
                  - set: health = 3
                  - remove: this
        start: {gain: 2 charm}
        actions: {main: {fall: {do: {lose: 99 health}}}}
    """)
    for _ in range(2):
        hero_game.answer("fall")
        assert (hero_game.result, hero_game.view().stats["health"]) == (None, 3)
    hero_game.answer("fall")
    assert hero_game.result.outcome == "loss"


@pytest.mark.parametrize(("blow", "left"), [("5", 7), ("2", 10), ("1", 10), ("-4", 10)])
def test_armour_softens_a_blow_and_never_heals(hero_game, blow, left):
    hero_game = hero_game(f"""
        items:
          armour:
            before losing health: {{set: amount = amount - 2}}
        start: [gain: armour, set: health = 10]
        actions: {{main: {{hit: {{do: {{lose: {blow} health}}}}}}}}
    """)
    hero_game.answer("hit")
    assert hero_game.view().stats["health"] == left


def test_a_passive_bonus_counts_only_while_held(hero_game):
    hero_game = hero_game("""
        items:
          scope: {gives: {aim: 2}}
        actions:
          main:
            take: {do: {gain: scope}}
            drop: {do: {move: first(me.items) to here}}
    """)
    aims = []
    for answer in ("take", "take", "drop", "drop"):
        hero_game.answer(answer)
        aims.append(hero_game.view().stats["aim"])
    assert aims == [2, 4, 2, 0]


def test_hooks_come_from_what_is_held_and_acted_on_but_not_from_the_floor(hero_game):
    hero_game = hero_game("""
        items:
          held: {before strike: {say: held}}
          target: {before strike: {say: target}, after strike: {say: after}}
          dropped: {before strike: {say: dropped}}
        rules:
          strike(what): {say: body}
        actions:
          main:
            go:
              do:
                - spawn: dropped
                - spawn: target as it_there
                - gain: held
                - do: strike(it_there)
    """)
    assert said(hero_game.answer("go")) == ["held", "target", "body", "after"]


def test_a_before_hook_can_cancel_and_a_hook_cannot_re_enter_itself(hero_game):
    hero_game = hero_game("""
        items:
          curse: {after losing health: {lose: 1 health}}
          ward: {before gaining total: {stop: No.}}
        start: [gain: curse, gain: ward]
        actions: {main: {go: {do: [lose: 1 health, gain: 5 total]}}}
    """)
    hero_game.answer("go")
    assert hero_game.view().stats == {"health": 8, "aim": 0, "total": 0}
