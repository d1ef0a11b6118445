"""The files of one game in progress: its save and its journal."""

import itertools
import os
from contextlib import nullcontext
from pathlib import Path

from dungeonrules import files
from dungeonrules.session.saving import journal, saves


class Taken(Exception):
    """Something else has been written to the save since we last saw it."""


class Slot:
    def __init__(self, path: Path, holds: bytes = b"") -> None:
        self.path = Path(os.path.realpath(path))
        self._holds = holds  # what we last saw in the save

    def write(self, save: saves.Save, story: journal.Journal) -> None:
        """The journal goes first: the save then says how much of it counts. Raises `Taken` or `OSError`."""
        in_data_folder = saves.is_in_folder(self.path)
        if in_data_folder:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        unshared = in_data_folder and not self._holds  # its name is new and random, so nobody else knows it yet
        with nullcontext() if unshared else saves.locked(self.path):
            if self.is_taken():
                raise Taken
            self._holds = self._write_both(save, story)

    def _write_both(self, save: saves.Save, story: journal.Journal) -> bytes:
        beside = journal.beside(self.path)
        if is_new := not os.path.isfile(beside):
            story.start_afresh()
        try:
            story.append(beside, save["id"])
            data = saves.encode(save | {"journal": story.size})
            files.replace(self.path, data)
        except OSError:
            if is_new:  # no save counts any of it
                beside.unlink(missing_ok=True)
            raise
        return data

    def is_taken(self) -> bool:
        """Whether something else has been written there, such as by the same game in another window."""
        if not files.status(self.path):
            return False
        return not self.path.is_file() or files.retrying(self.path.read_bytes) != self._holds

    def keep_copy(self) -> Path:
        names = (self.path.with_name(f"{self.path.name}.old{number}") for number in itertools.count(1))
        with saves.locked(self.path):
            copy = next(name for name in names if not os.path.lexists(name))
            if journal.beside(self.path).is_file():
                files.replace(journal.beside(copy), journal.beside(self.path).read_bytes())
            files.replace(copy, self._holds)
        return copy
