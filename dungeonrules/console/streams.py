"""Standard input and output, made to behave alike on every system."""

import os
import sys
import unicodedata

from dungeonrules.console.ascii import use_stand_ins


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
