"""The tutorial and the pages on importing and rebalancing, followed as a reader would, print what they show.

The `console` blocks of docs/rebalancing.md take minutes, and are not run.
"""

import re
import shlex
from pathlib import Path

import pytest
from support.paths import DOCS


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.S | re.M)


@pytest.fixture
def type_in(run, tmp_path, monkeypatch):
    """Runs a block's commands. Each must print what the page shows, where `...` is anything and `> ` an answer."""
    monkeypatch.chdir(tmp_path)

    def type_in(block):
        for command, shown in re.findall(r"^\$ dungeonrules (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            answers = "".join(re.findall(r"^> (.*\n)", shown, re.M))
            result = run(*shlex.split(command), input=answers, env={"COLUMNS": "80"})
            pattern = "".join("(?:.*\n)*" if line == "...\n" else re.escape(line) for line in shown.splitlines(True))
            assert re.fullmatch(pattern, result.output), f"{command}\n{result.output}"
            assert result.exit_code == (": error: " in shown)

    return type_in


def test_the_tutorial(type_in, write, run):
    for language, block in blocks("tutorial.md"):
        if language == "yaml":
            write(block, block.splitlines()[0].removeprefix("# "))
        else:
            type_in(block)
    assert run("lint", "--strict", "geese").exit_code == 0


def test_importing(type_in, write):
    (_, pasted), (_, commands), (_, yaml) = blocks("importing.md")
    write(pasted, "weather.txt")
    type_in(commands)
    assert Path("weather.yaml").read_text("utf-8") == yaml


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
