"""Pages and choices that lead nowhere."""

from collections import defaultdict
from collections.abc import Iterator

from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.language.verbs.flow import DoField, TurnTo
from dungeonrules.interpreter.language.verbs.story import End
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.steps import Spawn
from dungeonrules.problems import Code, Problem


def check(pack: Pack) -> Iterator[Problem]:
    """Only in a book: one that opens at a page, and has no menu to fall back on. Elsewhere a page may just close."""
    if not pack.pages or any(menu.when is None for menu in pack.action_menus):
        return
    if not any(isinstance(site.part, TurnTo) and site.owner is Section.START for site in sites(pack)):
        return
    onward = _leading_on(pack)
    for page in pack.pages.values():
        if not page.actions and page.opening not in onward:
            fix = "Give it `choices`; or under `do`, a `turn_to:` or an ending such as `fail:`."
            yield Problem(page.at, Code.DEAD_END, f"The page `{page.name}` leads nowhere.", fix, "warning")
        for choice in page.actions.values():
            if choice.steps not in onward:
                fix = f"End it with a `turn_to:` or an ending. To stay on this page, write `turn_to: {page.name}`."
                yield Problem(choice.at, Code.DEAD_END, "This choice leads nowhere.", fix, "warning")


def _leading_on(pack: Pack) -> dict[object, object]:
    """All that may turn a page, end the game, or bring in something that a menu is waiting for."""
    ways = (TurnTo, End, DoField, Spawn) if pack.action_menus else (TurnTo, End, DoField)
    tables = set(pack.tables.values())
    leading: list[object] = []
    callers: dict[object, list[object]] = defaultdict(list)
    for site in sites(pack):
        body = site.owner if site.owner in tables else site.body
        if isinstance(site.part, ways):
            leading.append(body)
        elif callee := site.part.callee():
            callers[callee].append(body)
    return breadth_first(leading, callers.__getitem__)
