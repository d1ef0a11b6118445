"""Warn of a hook or a bonus that can never reach anyone: a helmet that the party holds does not guard its members."""

from collections import defaultdict
from collections.abc import Iterator

from dungeonrules.interpreter.checks.sites import Section, Site, sites
from dungeonrules.interpreter.language.verbs.things import Move
from dungeonrules.interpreter.model.expressions import Local
from dungeonrules.interpreter.model.pack import Blueprint, Pack
from dungeonrules.interpreter.model.steps import RuleCall, Spawn, Transfer
from dungeonrules.interpreter.model.things import Entry, Kind
from dungeonrules.interpreter.model.tree import ME, Expression, Rule
from dungeonrules.problems import Code, Position, Problem

Kinds = set[Kind]
_MAX_KINDS = 50  # past this, the check is not worth its time
_MAX_ROUNDS = 20


def check_hooks_and_bonuses(pack: Pack) -> Iterator[Problem]:
    entries = [entry for entry in pack.entries.values() if entry.hooks or entry.gives]
    if not pack.menus or not entries or len(pack.kinds) > _MAX_KINDS:
        return
    roles = _Roles(pack)
    for entry in entries:
        if not (holders := roles.holders(entry)):
            continue  # it never appears, or it is a place
        near = holders | roles.contents[entry.kind]
        for name, bonus in entry.gives.items():
            if not near & (wanted := roles.kinds_with_stat(name)):
                yield _out_of_reach(bonus.at, entry, holders, f"have `{name}`", wanted)
        for name, hooks in entry.hooks.items():
            at = (hooks.before + hooks.after)[0].at
            stat = name.partition(" ")[2]  # as in `losing health`
            if stat and not {entry.kind, *near} & (wanted := roles.kinds_with_stat(stat)):
                yield _out_of_reach(at, entry, holders, f"have `{stat}`", wanted)
            elif (rule := pack.rules.get(name)) and entry.kind not in roles.arguments[rule] and name != "appearing":
                wanted = roles.actors[rule]
                if wanted and not {entry.kind, *near} & wanted:
                    yield _out_of_reach(at, entry, holders, f"do `{name}`", wanted)


def _out_of_reach(at: Position, entry: Entry, holders: Kinds, what: str, wanted: Kinds) -> Problem:
    def named(kinds: Kinds) -> str:
        return " and ".join(sorted(kind.name for kind in kinds))

    message = f"This never reaches anyone: only the {named(holders)} hold `{entry.id}`, "
    message += f"and only the {named(wanted)} {what}."
    fix = f"Give it to one of the {named(wanted)}, as in `someone gains: {entry.id}`."
    if what.startswith("do "):
        fix += f" Or run the rule as its holder, as in `someone does: {what[4:-1]}`."
    return Problem(at, Code.OUT_OF_REACH, message, fix, "warning")


class _Roles:
    """Which kinds may do each rule, and hold each thing. Where that cannot be told, any may."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.all_kinds = set(pack.kinds.values())
        self.players = {pack.game.player.kind}
        monsters = (entry.kind for entry in pack.entries.values() if entry.plays)
        self.on_menus = {*self.players, *pack.member_kinds, *monsters}
        self.actors: dict[object, Kinds] = defaultdict(set)  # the kinds that `me` may be, in each callee
        self.arguments: dict[Rule, Kinds] = defaultdict(set)  # the kinds that are passed to each rule
        self.held_by: dict[Entry | Kind, Kinds] = defaultdict(set)
        self.contents: dict[Kind, Kinds] = defaultdict(set)  # the kinds that each kind may hold
        self.on_maps: Kinds = set()
        in_play = [site for site in sites(pack) if site.owner is not Section.EXAMPLES]
        self._follow_calls([site for site in in_play if site.part.callee()])
        for site in in_play:
            self._record(site)

    def kinds_with_stat(self, stat: str) -> Kinds:
        return {kind for kind in self.all_kinds if stat in kind.stats}

    def holders(self, entry: Entry) -> Kinds:
        """Return the kinds that may hold the entry; none for a kind that a map is made of, which is not checked."""
        return set() if entry.kind in self.on_maps else self.held_by[entry] | self.held_by[entry.kind]

    def _kinds_of_type(self, part: Expression) -> Kinds:
        type = part.type.item or part.type
        if type.name not in ("thing", "any"):
            return set()
        return {kind for kind in self.all_kinds if kind.name in type.kinds or not type.kinds}

    def _kinds(self, who: Expression | None, site: Site) -> Kinds:
        """Return the kinds that `who` may be at this site. `None` stands for `me`."""
        if who is not None and not (isinstance(who, Local) and who.variable is ME):
            return self._kinds_of_type(who)
        if site.owner is Section.START:
            return self.players
        if site.owner is Section.GAME:
            return self.on_menus
        return self.all_kinds if isinstance(site.owner, Entry | Kind | Blueprint) else self.actors[site.owner]

    def _follow_calls(self, calls: list[Site]) -> None:
        """Pass the kinds of `me` from callers to callees until nothing changes, or else let any kind do any rule."""
        for page in self.pack.pages.values():
            self.actors[page.opening] |= self.players
        for _ in range(_MAX_ROUNDS):
            before = sum(map(len, self.actors.values()))
            for site in calls:
                subject = site.part.subject if isinstance(site.part, RuleCall) else None
                self.actors[site.part.callee()] |= self._kinds(subject, site)
            if before == sum(map(len, self.actors.values())):
                return
        self.actors = defaultdict(lambda: self.all_kinds)

    def _record(self, site: Site) -> None:
        match site.part:
            case Expression() if isinstance(site.owner, Blueprint):
                self.on_maps |= self._kinds_of_type(site.part)
            case RuleCall(rule=rule, arguments=arguments):
                self.arguments[rule].update(*(self._kinds(argument, site) for argument in arguments))
            case Transfer(subject=where, what=what, gains=True) | Move(values=(what, where)):
                self._record_holding(what, self._kinds(where, site), site)
            case Spawn(what=what, where=place):
                self._record_holding(what, self._kinds(place, site) if place else self.all_kinds, site)

    def _record_holding(self, what: Expression, holders: Kinds, site: Site) -> None:
        kinds = self._kinds(what, site)
        for each in [what.constant] if isinstance(what.constant, Entry) else kinds:
            self.held_by[each] |= holders
        for holder in holders:
            self.contents[holder] |= kinds
