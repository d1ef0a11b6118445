"""What the players know. The view, the story, stakes and the check on bots all ask here.

A secret is a `hidden` stat, what is in a face-down list, or a part of the map that has not been shown.
"""

from dataclasses import replace
from typing import Any

from dungeonrules.interpreter.engine.narration.roll_trace import COMPARISONS, RollTrace
from dungeonrules.interpreter.maps import is_shown, shown_places
from dungeonrules.interpreter.maps.shape import unknown_entry
from dungeonrules.interpreter.model.expressions import ARITHMETIC, Contents, FormulaCall, Index, Read
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Place, Stat, Thing
from dungeonrules.interpreter.model.tree import make_constant
from dungeonrules.interpreter.state.world import World

_UNKNOWN = "?"


class Knowledge:
    def __init__(self, pack: Pack, world: World) -> None:
        self._pack, self._world = pack, world
        self.shows_secrets = False  # in the story, to a pack's author

    def secret_places(self) -> list[Place]:
        """Return the places that have not been shown. Unrolled ones count only if things lie in them."""
        world = self._world
        if (blueprint := self._pack.maps.get(world.map.blueprint)) is None:
            return []
        known = set() if self._pack.game.secret else {*shown_places(blueprint, world.map), world.player.holder}
        places = [each for each in world.map.contents if isinstance(each, Place) and each not in known]
        unrolled = unknown_entry(blueprint)
        if any(place.contents for place in places if place.entry is unrolled):
            return places
        return [place for place in places if place.entry is not unrolled]

    def is_in_sight(self, thing: Thing) -> bool:
        """Whether the players can see a thing. In a `secret` game, they see only their party and what it holds."""
        while not thing.seat and thing.holder and not isinstance(thing, Place):
            if is_party_member(self._pack, thing, thing.holder):
                return True
            thing = thing.holder
        if thing.seat or self._pack.game.secret:
            return bool(thing.seat)
        if not isinstance(thing, Place) or thing is self._world.player.holder:
            return True
        blueprint = self._pack.maps.get(self._world.map.blueprint)
        return blueprint is None or is_shown(blueprint, self._world.map, thing)

    def shows(self, thing: Thing, stat: Stat) -> bool:
        """Whether a change to this stat may be reported."""
        return not stat.hidden and (self.shows_secrets or (not stat.face_down and self.is_in_sight(thing)))

    def mask_trace(self, trace: RollTrace) -> RollTrace:
        """Return a roll's trace with a question mark for whatever would give a secret away."""
        parts = [self.mask_trace(part) for part in trace.parts]
        expression = trace.expression
        is_whole = all(known is part for known, part in zip(parts, trace.parts, strict=True))
        if is_whole and not (expression.is_secret or expression.is_for_secret or self._reads_unseen(trace)):
            return trace
        lacks_body = isinstance(expression, FormulaCall) and len(parts) <= len(expression.parts)
        if _evaluates_openly(trace) and not lacks_body:
            return replace(trace, value=_UNKNOWN, parts=parts, rolled=any(part.rolled for part in parts))
        return RollTrace(make_constant(_UNKNOWN), trace.heading, value=_UNKNOWN)

    def shows_throw(self, trace: RollTrace) -> bool:
        """Whether the players may see the dice that a node of an unfinished trace is about to throw."""
        return all(_evaluates_openly(each) or self.mask_trace(each) is each for each in trace.lineage())

    def _reads_unseen(self, trace: RollTrace) -> bool:
        """Whether a node of a trace read a thing that is out of sight just now."""
        owner = trace.parts[0].value if trace.parts else None
        is_read = isinstance(trace.expression, Read | Index | Contents)
        return is_read and isinstance(owner, Thing) and not self.is_in_sight(owner)


def _evaluates_openly(trace: RollTrace) -> bool:
    """Whether a node's parts can be shown even if its value cannot: no secret has a say in which dice they throw."""
    expression = trace.expression
    if expression.is_for_secret:
        return False
    if isinstance(expression, FormulaCall):
        return not any(argument.secrecy for argument in expression.parts)
    return trace.operator in (*ARITHMETIC, *COMPARISONS)


def is_party_member(pack: Pack, thing: Thing, holder: Thing | None) -> bool:
    """Whether a thing in this holder is one of a party. One of their kind in an unexplored place has not joined yet."""
    if thing.kind not in pack.member_kinds or holder is None:
        return False
    return any(track.seat for track in holder.visits) if isinstance(holder, Place) else bool(holder.seat)


def as_known(stat: Stat, value: Any) -> Any:
    """Return a stat's value as the players know it: for a face-down list, its length."""
    return len(value) if stat.face_down and isinstance(value, tuple) else value
