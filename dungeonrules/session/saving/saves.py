"""Save files: where they are, and how one is read and replaced. `docs/saves.md` gives the format."""

import errno
import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from dungeonrules import limits
from dungeonrules.files import DAMAGE, sealed, unseal
from dungeonrules.problems import Code, PackError, Position, pack_error

FORMAT = 1
_PATIENCE = 10  # seconds to wait for a lock
Save = dict[str, Any]

_FIELDS = {
    **dict.fromkeys(("id", "title", "name", "pack", "digest", "outcome"), str),
    **dict.fromkeys(("variants", "settings", "marks", "things", "generator", "answers"), list),
    **dict.fromkeys(("turn", "journal", "seed", "players"), int),
    "own_dice": bool,
}


def data_folder() -> Path:
    return Path(os.environ.get("DUNGEONRULES_DATA") or platformdirs.user_data_dir("dungeonrules", appauthor=False))


def folder() -> Path:
    return data_folder() / "saves"


def is_in_folder(path: Path) -> bool:
    """Whether a save is one of those in the data folder."""
    return os.path.realpath(path.parent) == os.path.realpath(folder())


def new_path(pack: str) -> Path:
    return folder() / f"{pack[:40]}-{time.strftime('%Y%m%d')}-{secrets.token_hex(3)}.json"


def find(name: str) -> Path:
    """A file, or the name that `list` gives one of those in the data folder."""
    return next((path for path in (Path(name), folder() / f"{name}.json") if os.path.isfile(path)), Path(name))


def newest_first() -> Iterator[tuple[Path, Save | None]]:
    """The saves in the data folder, with None for each that cannot be read."""
    paths = [path for path in folder().glob("*.json") if os.path.isfile(path)]
    for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True):
        try:
            yield path, decode(read(path), path)
        except PackError:
            yield path, None


def problem(path: Path, message: str, fix: str) -> PackError:
    return pack_error(Position(str(path)), Code.BAD_SAVE, message, fix)


def damaged(path: Path) -> PackError:
    message = "This file is damaged, or is not a saved game."
    return problem(path, message, "It has been left as it was. Put back a copy if you have one, or start a new game.")


def read(path: Path) -> bytes:
    if os.path.isdir(path):
        raise problem(path, "This is a folder, where a file should be.", "Name a file, or move the folder away.")
    if not os.path.isfile(path):
        raise problem(path, "There is no such save.", "`dungeonrules list` shows your saves.")
    try:
        with path.open("rb") as file:
            return file.read(limits.SAVE_BYTES)
    except OSError as error:
        raise problem(path, f"This file cannot be read: {error.strerror}.", "Check that you may open it.") from None


def encode(save: Save) -> bytes:
    """Raises `OSError`, as a full disk would, rather than make a save that `read` would refuse."""
    data = sealed({"format": FORMAT, **save})
    if len(data) > limits.SAVE_BYTES:
        raise OSError(errno.EFBIG, f"the game has grown past the limit of {limits.SAVE_BYTES:,} bytes for a save")
    return data


def decode(data: bytes, path: Path) -> Save:
    try:
        save: Save = json.loads(data)
        if save["format"] > FORMAT:
            message = f"This save is from a newer dungeonrules: it is in format {save['format']}, and I read {FORMAT}."
            raise problem(path, message, "Upgrade dungeonrules. The file has been left as it was.")
        unseal(save)
        words = (*save["variants"], *save["settings"], *save["marks"])
        typed = all(type(save[key]) is kind for key, kind in _FIELDS.items()) and all(type(w) is str for w in words)
    except DAMAGE:
        raise damaged(path) from None
    if not typed:
        raise damaged(path)
    return save


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """One process at a time may check a file and then change it. The system frees the lock of one that dies."""
    import filelock  # only when needed: a new game's first question would wait for it

    path.parent.stat()  # raises if the folder is missing, where filelock would make it
    try:
        with filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=_PATIENCE):
            yield
    except filelock.Timeout:
        raise OSError(errno.EBUSY, "another program is holding the file") from None
