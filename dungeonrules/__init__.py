"""Paper dungeon games as data. The names here are the whole public Python interface."""

# Nothing is imported here, not even `typing`: until `__main__.main` runs, Ctrl-C would end in a traceback.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from dungeonrules.interpreter.engine.game import Game
    from dungeonrules.interpreter.engine.tape import WrongAnswer
    from dungeonrules.interpreter.packs import load
    from dungeonrules.problems import PackError

__all__ = ["Game", "PackError", "WrongAnswer", "load"]
_MODULES = {
    "Game": "interpreter.engine.game",
    "WrongAnswer": "interpreter.engine.tape",
    "PackError": "problems",
    "load": "interpreter.packs",
}


def __getattr__(name: str) -> "Any":
    # Imported on first use, so that `dungeonrules --help` does not wait for the loader.
    from importlib import import_module

    if name not in _MODULES:
        raise AttributeError(f"module 'dungeonrules' has no attribute {name!r}")
    return getattr(import_module(f"dungeonrules.{_MODULES[name]}"), name)
