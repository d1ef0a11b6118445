"""Where saves, journals and scores are kept: the interface, and the store that uses the file system."""

import errno
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from dungeonrules import files

FORMAT = 1  # of saves, journals and scores
_LOCK_TIMEOUT = 10  # seconds


class Store(Protocol):
    """Named strings of bytes. Any method may raise `OSError`, whose `strerror` is shown to the player."""

    def folder(self) -> str:
        """Return where the saves are, as the player is told."""

    def save_name(self, stem: str) -> str:
        """Return the name of the save that `dungeonrules list` would show as `stem`."""

    def scores_name(self) -> str: ...

    def stem(self, name: str) -> str:
        """Return the shortest name by which `dungeonrules resume` finds a save."""

    def resolve(self, name: str) -> str:
        """Return the one full name of something that may have several, as a file may through links."""

    def saves(self) -> dict[str, float]:
        """Return the name of each save in the folder, with the time when it was last written."""

    def exists(self, name: str) -> bool: ...

    def read(self, name: str, limit: int) -> bytes:
        """Return up to `limit` bytes. Raises `FileNotFoundError` or `IsADirectoryError` if there are none to read."""

    def replace(self, name: str, data: bytes) -> None:
        """Write durably, and whole or not at all."""

    def append(self, name: str, data: bytes, keep: int | None = None) -> None:
        """Add to the end, or to the first `keep` bytes. A failure leaves no part of `data` there."""

    def delete(self, name: str) -> None: ...

    def lock(self, name: str, is_new: bool = False) -> AbstractContextManager[None]:
        """Keep other programs from changing something while it is checked and written.

        `is_new` says that nothing has been saved under the name yet.
        """


def data_folder() -> Path:
    if chosen := os.environ.get("DUNGEONRULES_DATA"):
        return Path(chosen)
    import platformdirs  # a game with no save never needs it

    return Path(platformdirs.user_data_dir("dungeonrules", appauthor=False))


class FileStore(Store):
    """Names are paths. A save may be anywhere, but only those in the data folder are listed."""

    def folder(self) -> str:
        return str(data_folder() / "saves")

    def save_name(self, stem: str) -> str:
        return os.path.join(self.folder(), f"{stem}.json")

    def scores_name(self) -> str:
        return str(data_folder() / "scores.jsonl")

    def stem(self, name: str) -> str:
        return Path(name).stem if self._is_in_folder(name) else name

    def find(self, typed: str) -> str:
        """Return the save that a player means by a path or a stem."""
        listed = self.save_name(typed)
        return listed if os.path.isfile(listed) and not os.path.isfile(typed) else str(Path(typed))

    def resolve(self, name: str) -> str:
        return os.path.realpath(name)

    def saves(self) -> dict[str, float]:
        paths = Path(self.folder()).glob("*.json")
        return {str(path): path.stat().st_mtime for path in paths if os.path.isfile(path)}

    def exists(self, name: str) -> bool:
        return files.status(Path(name)) is not None or os.path.islink(name)

    def read(self, name: str, limit: int) -> bytes:
        if os.path.isdir(name):
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), name)
        if not os.path.isfile(name):  # a pipe or a device could keep us waiting for ever
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
        with files.retrying(lambda: Path(name).open("rb")) as file:
            return file.read(min(limit, os.fstat(file.fileno()).st_size))

    def replace(self, name: str, data: bytes) -> None:
        files.replace(Path(name), data)

    def append(self, name: str, data: bytes, keep: int | None = None) -> None:
        files.append(Path(name), data, keep)

    def delete(self, name: str) -> None:
        Path(name).unlink(missing_ok=True)

    @contextmanager
    def lock(self, name: str, is_new: bool = False) -> Iterator[None]:
        """Use a lock file, which the system frees if its process dies. Make the data folder if it is needed."""
        path, is_in_folder = Path(name), self._is_in_folder(name)
        if is_in_folder or name == self.scores_name():
            path.parent.mkdir(parents=True, exist_ok=True)
        if is_in_folder and is_new:  # its name is random, so no other program knows it yet
            yield
            return
        import filelock  # slow to import, and a new game's first question would wait for it

        path.parent.stat()  # raises if the folder is missing, where filelock would make it
        try:
            with filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_TIMEOUT):
                yield
        except filelock.Timeout:
            raise OSError(errno.EBUSY, "another program is holding the file") from None

    def _is_in_folder(self, name: str) -> bool:
        return os.path.realpath(Path(name).parent) == os.path.realpath(self.folder())
