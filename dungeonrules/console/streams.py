"""Standard input and output, made to behave alike on every system."""

import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

_LOOKALIKES = {
    **dict.fromkeys("−–—‐‒─━┄╌╴╶↔", "-"),
    **dict.fromkeys("│┃║╵╷↕▏▎▍", "|"),
    **dict.fromkeys("█▓▉▊▋▌", "#"),
    **dict.fromkeys("▒┆╎", ":"),
    **dict.fromkeys("…·░", "."),
    **dict.fromkeys("›»→▶", ">"),
    **dict.fromkeys("‹«←◀", "<"),
    **dict.fromkeys("↑▲", "^"),
    **dict.fromkeys("↓▼✓", "v"),
    **dict.fromkeys("‘’′", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("÷╱⁄↗↙", "/"),
    **dict.fromkeys("↖↘", "\\"),
    **dict(zip("×•≈∩╲═♣", "x*~n\\=T", strict=True)),
}
_SPELT_OUT = {"→": "->", "←": "<-", "≤": "<=", "≥": ">=", "≠": "!=", "±": "+/-", "…": "..."}


def _lookalike(character: str) -> str:
    """Return an ASCII character that looks like this one, or nothing."""
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    if unicodedata.name(character, "").startswith("BOX DRAWINGS"):
        return "+"
    unaccented = unicodedata.normalize("NFKD", character)[0]
    return unaccented if character.isalpha() and unaccented.isascii() else ""


def _text_stand_in(character: str) -> str:
    """Return a stand-in that keeps the meaning: `≤` is not `<`, and a letter with no lookalike is given by number."""
    return _SPELT_OUT.get(character) or _lookalike(character) or character.encode("unicode_escape").decode()


def _drawing_stand_in(character: str) -> str:
    """Return a stand-in that keeps the width, so that columns still line up."""
    return (_lookalike(character) or "?").ljust(2 if unicodedata.east_asian_width(character) in "WF" else 1, "?")


def _replace(stand_in: Callable[[str], str], error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(stand_in, error.object[error.start : error.end])), error.end


codecs.register_error("dungeonrules-text", partial(_replace, _text_stand_in))
codecs.register_error("dungeonrules-drawing", partial(_replace, _drawing_stand_in))


def use_stand_ins(style: str = "text") -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=f"dungeonrules-{style}")


@contextmanager
def keeping_columns() -> Iterator[None]:
    use_stand_ins("drawing")
    try:
        yield
    finally:
        use_stand_ins()


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    use_stand_ins()
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()  # the classic console obeys escape codes only when asked to


def read_line() -> str | None:
    """Return a line, or None at the end of input. Programs write UTF-8, but `echo` on Windows writes a code page."""
    if not (data := sys.stdin.buffer.readline()):
        return None
    try:
        line = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        line = data.decode(sys.stdin.encoding, "replace")
    return unicodedata.normalize("NFC", line).strip()  # as a pack's text is
