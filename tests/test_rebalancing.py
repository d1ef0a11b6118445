"""The worked example in docs/rebalancing.md is followed, and must print what the page shows.
Its `console` blocks take minutes, and are not run."""

import re
import shlex
from pathlib import Path

from support.paths import DOCS

PAGE = DOCS / "rebalancing.md"


def edit(diff):
    name, old, *new = (line[1:] for line in diff.splitlines())
    path = Path(name.strip())
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, "\n".join(new)), encoding="utf-8")


def test_the_worked_example(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    compared = 0
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M):
        if language == "diff":
            edit(block)
        elif language == "sh":
            results = [run(*shlex.split(command)[1:]) for command in block.splitlines()]
            assert not any(result.exit_code for result in results), results[-1].output
        elif language == "text":
            assert results[-1].stdout == block
            compared += 1
    assert compared == 2
