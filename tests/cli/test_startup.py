"""Starting the program: help, a mistyped command, an early Ctrl-C, and the libraries that it needs."""

import ast
import os
import re
import signal
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import dungeonrules
from dungeonrules.analysis.simulation.processes import Errands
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


@pytest.mark.parametrize("module", ["dungeonrules.cli", "click", "dungeonrules.cli.show", "jsonschema"])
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


WORKERS = """
import os, signal, time
from dungeonrules.analysis.simulation.processes import errands_for

if __name__ == "__main__":
    with errands_for(2) as errands:
        for _ in range(20):  # one at a time, so that the second worker starts only after these
            errands.send(os.getpid)()
        for reply in [errands.send(time.sleep, 0.01) for _ in range(50)]:
            reply()
    print("done")
else:  # a worker imports this file as it starts
    os.kill(os.getpid(), signal.SIGINT)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to one process")
def test_ctrl_c_does_not_reach_a_worker_that_is_starting(write):
    done = subprocess.run([sys.executable, write(WORKERS, "workers.py")], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("done\n", "")


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to one process")
def test_ctrl_c_waits_until_a_worker_has_been_started_and_is_not_lost(tmp_path):
    submitted = []

    class Pool:
        def submit(self, *errand):
            signal.raise_signal(signal.SIGINT)
            submitted.append(errand)

    with pytest.raises(KeyboardInterrupt):
        Errands(Pool(), tmp_path).send(print)
    assert submitted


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
