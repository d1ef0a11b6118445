"""What every command shares: help, mistyped commands, an early Ctrl-C, broken streams and declared libraries."""

import ast
import json
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import dungeonrules
from dungeonrules.cli import COMMANDS

PACKAGE = Path(dungeonrules.__file__).parent
START = "from dungeonrules.__main__ import main; main()"
INTERRUPT_AT_IMPORT = """
import signal, sys

class Interrupter:
    def find_spec(self, name, path, target=None):
        if name == {module!r}:
            sys.meta_path.remove(self)
            signal.raise_signal(signal.SIGINT)

sys.meta_path.insert(0, Interrupter())
"""


@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_is_the_same_as_the_flag(run, words):
    result = run("help", *words)
    assert (result.exit_code, result.output) == (0, run(*words, "--help").output)
    assert result.output.startswith(" ".join(["Usage: cli", *words]))


@pytest.mark.parametrize("words", [["simulat"], ["simulat", "cave"], ["help", "simulat"]])
def test_a_mistyped_command_gets_a_suggestion(run, words):
    result = run(*words)
    assert result.exit_code == 2
    assert "No such command 'simulat'. Did you mean 'simulate'?" in result.stderr


def test_a_word_like_no_command_gets_no_suggestion(run):
    assert run("xyzzy").stderr.endswith("No such command 'xyzzy'.\n")


@pytest.mark.parametrize("module", ["dungeonrules.cli", "click", "dungeonrules.cli.show", "yaml"])
def test_ctrl_c_during_an_import_gives_no_traceback(module):
    program = INTERRUPT_AT_IMPORT.format(module=module) + START
    done = subprocess.run([sys.executable, "-c", program, "show", "cave"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "\nAborted!\n")


def test_nothing_is_imported_before_ctrl_c_is_handled():
    program = (
        "import gc, sys; before = set(sys.modules); import dungeonrules.__main__; print(*set(sys.modules) - before)"
    )
    imported = subprocess.check_output([sys.executable, "-S", "-c", program], cwd=PACKAGE.parent, text=True)
    assert set(imported.split()) == {"dungeonrules", "dungeonrules.__main__"}


def test_the_python_interface_imports_only_the_interpreter():
    program = "import sys, dungeonrules; dungeonrules.Game(dungeonrules.load('valhalla'), seed=1); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], cwd=PACKAGE.parent, text=True).split()
    parts = {name.split(".")[1] for name in imported if name.startswith("dungeonrules.")}
    assert "interpreter" in parts
    assert not parts & {"tools", "session", "console", "cli"}


def test_every_library_that_is_imported_is_declared():
    def plain(name):
        return re.sub(r"[-_.]+", "-", name).lower()

    modules = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module.partition(".")[0])
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {plain(re.match(r"[\w.-]+", requirement)[0]) for requirement in project["dependencies"]}
    providers = packages_distributions()
    for module in modules - sys.stdlib_module_names - {"dungeonrules"}:
        assert declared & set(map(plain, providers.get(module, [module]))), module


def shell(command):
    return subprocess.run(f"{sys.executable} -m dungeonrules {command}", shell=True, capture_output=True, text=True)


@pytest.mark.parametrize("command", ["play gauntlet --json <&-", "list >&-"])
def test_a_closed_stream_is_an_empty_one(command):
    done = shell(command)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_one_line():
    done = shell("roll d6 >/dev/full")
    assert done.returncode == 1
    cause, fix = "No space left on device.", "Free some space on that disk."
    assert done.stderr == f"dungeonrules: the output cannot be used: {cause} {fix}\n"


def test_text_that_is_cut_short_is_reported_by_other_commands_too(write, run):
    result = run("roll", "t", "--json", "--pack", write("tables:\n  t:\n    rows:\n      - Room #3\n"))
    assert json.loads(result.stdout) == {"value": "Room"}
    assert "cut-at-hash" in result.stderr
