"""The story so far: every event of a game, in a file that only grows. `docs/saves.md` gives the format."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from dungeonrules import files
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.problems import Position
from dungeonrules.session.saving import saves

TURN = "turn"  # the kind of the event that opens each action; its data are the turn's number and the player's name
WRITTEN = ("note", "join", "part")  # the kinds of event that come from a player, and not from the game
_TYPES = {"kind": str, "text": str, "seat": int, "detail": str, "minor": bool}


def beside(save: Path) -> Path:
    return save.with_name(f"{save.name}.journal")


class Journal:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.size = 0  # the bytes of its file that the save vouches for
        self._written = 0  # how many of `events` are in those bytes

    def last(self, kind: str) -> int:
        """Where the last event of a kind is; 0 if there is none."""
        return next((at for at in reversed(range(len(self.events))) if self.events[at].kind == kind), 0)

    def cut(self, length: int) -> None:
        """Take back all but the first events. What a player has written stays."""
        self.events[length:] = [event for event in self.events[length:] if event.kind in WRITTEN]
        self._written = min(self._written, length)

    def start_afresh(self) -> None:
        """The next `append` is to a new file."""
        self.size = self._written = 0

    def append(self, path: Path, game: str) -> None:
        lines: list[dict[str, Any]] = [] if self.size else [{"format": saves.FORMAT, "id": game}]
        lines.append({"keep": self._written, "events": [_plain(event) for event in self.events[self._written :]]})
        data = b"".join(map(files.sealed, lines))
        files.append(path, data, keep=self.size)  # drops only what a crash left half done
        self.size, self._written = self.size + len(data), len(self.events)

    @classmethod
    def read(cls, path: Path, game: str, size: int) -> Journal:
        """As much as is sound: less than `size` bytes, if the file is damaged or missing."""
        journal = cls()
        with suppress(OSError, *files.DAMAGE):
            for line in _lines(path, size):
                files.unseal(record := json.loads(line))
                if journal.size:
                    journal.events[record["keep"] :] = [_event(plain) for plain in record["events"]]
                elif record["id"] != game:
                    break
                journal.size += len(line)
        journal._written = len(journal.events)
        return journal


def _lines(path: Path, size: int) -> Iterator[bytes]:
    if os.path.isfile(path):
        with path.open("rb") as file:
            while size > 0 and (line := file.readline(size)).endswith(b"\n"):
                size -= len(line)
                yield line


def _plain(event: Event) -> dict[str, Any]:
    at = event.at and [os.path.basename(event.at.file), event.at.line]
    extras = {"detail": event.detail, "minor": event.minor, "place": at, "data": event.data}
    return {"kind": event.kind, "text": event.text, "seat": event.seat} | {k: v for k, v in extras.items() if v}


def _event(plain: dict[str, Any]) -> Event:
    at = Position(str(plain["place"][0]), int(plain["place"][1])) if "place" in plain else None
    fields = {key: value for key, value in plain.items() if key != "place"}
    fields |= {"at": at, "data": _tuples(plain.get("data", []))}
    event = Event(**fields)
    if any(type(getattr(event, name)) is not kind for name, kind in _TYPES.items()):
        raise TypeError(plain)
    return event


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
