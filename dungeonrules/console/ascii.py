"""Stand-ins for the characters that a terminal cannot show, one for one so that columns still line up."""

import codecs
import io
import sys
import unicodedata

_LOOKALIKES = dict(zip("−–—×÷…·•›‹↑↓←→█▓▒░▲▼◀▶≈∩╱╲≤≥±‘’“”", "---x/..*><^v<>##:.^v<>~n/\\<>~''\"\"", strict=True))
_LINES = {"─": "-", "━": "-", "═": "=", "┄": "-", "╌": "-", "│": "|", "┃": "|", "║": "|", "┆": ":", "╎": ":"}


def _stand_in(character: str) -> str:
    if unicodedata.name(character, "").startswith("BOX DRAWINGS"):
        return _LINES.get(character) or _LOOKALIKES.get(character, "+")
    unaccented = unicodedata.normalize("NFKD", character)[0]
    width = 2 if unicodedata.east_asian_width(character) == "W" else 1
    return _LOOKALIKES.get(character, unaccented if unaccented.isascii() else "?" * width)


def _replace(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_stand_in, error.object[error.start : error.end])), error.end


def use_stand_ins() -> None:
    codecs.register_error("dungeonrules", _replace)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="dungeonrules")
