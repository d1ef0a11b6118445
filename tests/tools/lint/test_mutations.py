"""Lint finds breaking changes to the bundled games, at the right line. Run with `-s` for the figures."""

import os
import random
import shutil
from collections import Counter, defaultdict

from support.pack_mutations import mutations

from dungeonrules import bundled
from dungeonrules.tools.lint import lint

EACH = 60 if os.environ.get("DUNGEONRULES_THOROUGH") else 4  # of each kind, in each game


def is_reported(mutation, problems):
    """At the line itself; or, for a definition that is used once, at that use with the line named."""
    name = os.path.basename(mutation.file)
    for problem in problems:
        same_file = problem.at.file == mutation.file
        named = [f"from {'line ' if same_file else f'{name}:'}{line}?" for line in mutation.lines]
        if (same_file and problem.at.line in mutation.lines) or problem.fix.endswith(tuple(named)):
            return True
    return False


def test_lint_reports_98_in_100_breaking_changes_at_the_right_line(tmp_path):
    tried, missed = Counter(), []
    for game in bundled.games():
        chance = random.Random(game)
        pack = shutil.copytree(
            bundled.folder("tables") / game, tmp_path / game, ignore=shutil.ignore_patterns("variants")
        )
        texts = {str(path): path.read_text(encoding="utf-8") for path in sorted(pack.glob("*.yaml"))}
        before, by_kind = set(lint(pack)), defaultdict(list)
        for mutation in mutations(texts, chance):
            by_kind[mutation.kind].append(mutation)
        for mutation in (each for some in by_kind.values() for each in chance.sample(some, min(EACH, len(some)))):
            path, text = pack / mutation.file, texts[mutation.file]
            path.write_text(mutation.applied(text), encoding="utf-8")
            problems = set(lint(pack)) - before
            path.write_text(text, encoding="utf-8")
            tried[mutation.kind] += 1
            if not is_reported(mutation, problems):
                change = f"{text[mutation.start : mutation.end]!r} -> {mutation.replacement!r}"
                missed.append(
                    f"{game}/{path.name}:{min(mutation.lines)} {change}: {[str(each) for each in problems][:2]}"
                )
    print(*missed, f"{tried.total() - len(missed)} of {tried.total()} reported: {dict(tried)}", sep="\n")
    assert len(tried) == 5
    assert len(missed) <= 0.02 * tried.total(), missed
