"""A few words at an option's side, on what it risks."""

from collections.abc import Sequence

from rich.text import Text

from dungeonrules.console.lines import words
from dungeonrules.session.stakes_task import Remark


def remark_text(remarks: Sequence[Remark], width: int) -> Text:
    """As many as fit; a danger is the last to go."""
    kept = list(remarks)
    while kept and sum(words(each.text).cell_len + 3 for each in kept) - 3 > width:
        kept.remove(next((each for each in reversed(kept) if not each.is_danger), kept[-1]))
    return Text(" · ", "dim").join(
        words(each.text, "not dim bold bright_red" if each.is_danger else "not dim yellow") for each in kept
    )
