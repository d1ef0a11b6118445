"""Quote the commands that messages suggest, so that they can be pasted into this system's shell."""

import re
import shlex
import sys
from collections.abc import Sequence


def for_shell(*words: str) -> str:
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, words))


def _for_windows(word: str) -> str:
    """Quote a word for both cmd and PowerShell. `subprocess.list2cmdline` would leave `&`, `(` and `>` bare."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    # Backslashes are doubled only before a quotation mark, the closing one included.
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '\\"')
    return f'"{escaped}"'


def pack_arguments(pack: str, variants: Sequence[str], settings: Sequence[str]) -> list[str]:
    """Return the words of a command line that load this version of a pack."""
    words = [pack]
    for variant in variants:
        words += ["--variant", variant]
    for setting in settings:
        words += ["--set", setting]
    return words
