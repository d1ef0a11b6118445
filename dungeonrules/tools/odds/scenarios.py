"""What a rule, a step or a whole fight comes to, in one new game, with a bot answering any questions."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.hooks import do_with_hooks
from dungeonrules.interpreter.engine.execution.menus import menu_for
from dungeonrules.interpreter.engine.execution.policies import Bot
from dungeonrules.interpreter.engine.execution.things import move, spawn
from dungeonrules.interpreter.engine.execution.values import format_value
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs import resolve_steps
from dungeonrules.interpreter.model.expressions import Local
from dungeonrules.interpreter.model.pack import Menu, Pack
from dungeonrules.interpreter.model.steps import RuleCall, Spawn, Transfer
from dungeonrules.interpreter.model.things import Entry, Thing
from dungeonrules.interpreter.model.tree import Formula, Rule
from dungeonrules.interpreter.model.types import THING
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, PackError, Position, pack_error
from dungeonrules.text import humanise
from dungeonrules.tools.odds.exact import SEED
from dungeonrules.tools.odds.rolling import new_game, set_stats
from dungeonrules.tools.odds.stakes import End, Stakes
from dungeonrules.tools.odds.stakes.lookahead import cost_of, way_of
from dungeonrules.tools.odds.stakes.sampler import Sampler
from dungeonrules.tools.odds.stakes.summary import RolloutResult, summarise
from dungeonrules.tools.odds.stakes.watching import ChangeTracker, subjects

MARGIN = 0.01
MOST_ACTIONS = 200  # of one fight
_VERB = re.compile(r'([^:"]+): +')
_MOST_WAYS = 20_000


class Scenario(NamedTuple):
    rule: Rule | None
    arguments: tuple[Formula, ...] = ()  # of the rule; or else the one to be fought
    is_fight: bool = False


class ScenarioOdds(NamedTuple):
    stakes: Stakes
    results: dict[Any, float]  # what a rule gives, or how many actions a fight takes


def is_step_or_rule(typed: str, pack: Pack) -> bool:
    """Whether it is a step or a rule's name. A name that is also a value's is left to mean that."""
    name = typed.partition("(")[0].strip()
    values = (pack.formulas, pack.tables, pack.settings, pack.entries, pack.kinds, pack.game.player.kind.stats)
    return bool(_VERB.match(typed)) or (name in pack.rules and not any(name in each for each in values))


def parse_scenario(typed: str, pack: Pack, is_fight: bool = False, origin: str = "the roll") -> Scenario:
    names, node = SymbolTable.of(pack), YamlNode.from_text(typed, origin)
    scope = Scope(names)
    if not is_step_or_rule(typed, pack) and is_fight:
        scene = Scenario(None, (scope.formula(scope.expression(node, THING)),))
    else:
        key, value = YamlNode("text", node.at, "do"), node
        if verb := _VERB.match(typed):
            key, value = (
                YamlNode("text", node.at, verb[1]),
                YamlNode("text", node.at_offset(verb.end()), typed[verb.end() :]),
            )
        block = resolve_steps(scope, YamlNode("mapping", node.at, pairs={key.text: (key, value)}))
        match block.steps:
            case [RuleCall(subject=None, rule=rule, arguments=arguments)]:
                scene = Scenario(rule, tuple(map(scope.formula, arguments)))
            case _:
                scene = Scenario(scope.rule(block))
    names.finish_all()
    if names.problems:
        raise PackError(*sorted(set(names.problems)))
    return scene._replace(is_fight=is_fight)


@lru_cache(maxsize=1)
def _made_by(rule: Rule) -> list[int]:
    """Which of its arguments it spawns or gives."""
    made = [step.what for step in rule.steps.walk() if isinstance(step, Spawn | Transfer)]
    variables = [what.variable for what in made if isinstance(what, Local)]
    return [index for index, parameter in enumerate(rule.parameters) if parameter in variables]


class ScenarioRunner:
    def __init__(self, pack: Pack, stats: Mapping[str, Any], given: Sequence[Scenario], bot: str) -> None:
        self.runtime = runtime = new_game(pack, SEED, bot)
        self.me = runtime.world.player
        set_stats(runtime, stats)
        for scene in given:
            runtime.begin_action()
            with suppress(turns.GameOver):
                self._do(scene, self._brought_on(scene))
        runtime.world.trail.clear()
        self.sampler = Sampler[tuple[RolloutResult, Any]](MARGIN)
        self.sampler.max_paths = _MOST_WAYS
        runtime.chance = self.sampler.chance
        runtime.chooser = self.bot = Bot(pack.bots[bot], runtime.chance)
        self.tracker = ChangeTracker(runtime, self.me)
        self.left = limits.STAKES

    def play_out(self, scene: Scenario) -> ScenarioOdds:
        while not self.sampler.is_done and self.left > self.bot.work:
            self.sampler.more(lambda: self._once(scene))
        ways: dict[RolloutResult, float] = {}
        results: dict[Any, float] = {}
        for (way, result), chance in self.sampler.chances().items():
            ways[way] = ways.get(way, 0) + chance
            results[result] = results.get(result, 0) + chance
        return ScenarioOdds(summarise(self.runtime.for_display, self.tracker, ways, self.sampler.margin), results)

    def _once(self, scene: Scenario) -> tuple[RolloutResult, Any]:
        runtime, tracker, end, result = self.runtime, self.tracker, None, None
        runtime.world.rewind()
        runtime.begin_action()
        with suppress(turns.GameOver):
            usual, values = menu_for(runtime, self.me), self._brought_on(scene)
            things = [each for each in values if type(each) is Thing and each.holder is self.me.holder]
            tracker = ChangeTracker(runtime, self.me, {each: humanise(each.entry.id).lower() for each in things})
            self.tracker = max(tracker, self.tracker, key=lambda each: len(each.things))  # for the names of things
            if scene.rule:
                result = self._do(scene, values)
                turns.check_ends(runtime)
            if scene.is_fight:
                result = self._fight(scene, usual, things)
                end = End.UNKNOWN if result > MOST_ACTIONS or self.left < 0 else None
        self._charge()
        way = way_of(runtime, tracker, end)
        self.left -= cost_of(way, tracker, self.sampler.chance)
        return way, result

    def _brought_on(self, scene: Scenario) -> list[Any]:
        """The arguments. An entry with stats appears here in place of any of its kind, unless the rule sees to that."""
        runtime, me, values = (
            self.runtime,
            self.me,
            [argument.run(self.runtime, self.me) for argument in scene.arguments],
        )
        made = _made_by(scene.rule) if scene.rule else ()
        appearing = [each for index, each in enumerate(values) if isinstance(each, Entry) and index not in made]
        here, appearing = me.holder or me, [entry for entry in appearing if entry.starts or not scene.rule]
        for other in here.contents:
            if not other.seat and other not in values and any(other.kind is entry.kind for entry in appearing):
                move(runtime, other, None, other.entry.at)
        return [spawn(runtime, me, each, here, {}, each.at) if each in appearing else each for each in values]

    def _do(self, scene: Scenario, values: list[Any]) -> Any:
        rule = scene.rule
        assert rule
        if not rule.takes_frame:
            rule.run(self.runtime, self.me, *values)
            return None
        frame = {each.name: value for each, value in zip(rule.parameters, values, strict=True)} | {"result": None}
        do_with_hooks(self.runtime, self.me, rule, frame)
        result = frame["result"] if rule.gives else None
        return format_value(self.runtime, result, rule.at) if isinstance(result, Thing | tuple) else result

    def _fight(self, scene: Scenario, usual: Menu | None, brought: list[Thing]) -> int:
        """Until the foes are gone, or the menu that came with them is. Gives the number of actions."""
        runtime, me, actions = self.runtime, self.me, 0
        menu, shown = menu_for(runtime, me), [each for each in subjects(runtime, me) if each.holder is not me]
        foes = [each for each in shown if each in brought or scene.rule]
        if menu is usual and not foes:
            message = "This starts no fight: it brings no other menu, and nothing new on the screen."
            fix = 'Name the rule that starts one, as in `odds "meet(wolf)" --fight`.'
            raise pack_error(Position("--fight"), Code.NO_ODDS, message, fix)

        def goes_on() -> bool:
            if menu is not usual:
                return menu_for(runtime, me) is menu
            return any(each in foes and each.holder for each in subjects(runtime, me))

        while not runtime.world.ending and goes_on() and actions <= MOST_ACTIONS and self.left >= 0:
            self._charge()
            turns.play_action(runtime)
            actions += 1
        return actions

    def _charge(self) -> None:
        fuel = self.runtime.fuel
        self.left -= costs.SCENE_ACTION + len(self.tracker.subjects) + max(fuel.map_overrun, 0) + fuel.refill()
