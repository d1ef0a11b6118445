"""Imported tables as YAML."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from dungeonrules.importing.drafts import Draft
from dungeonrules.language.things import title
from dungeonrules.loading.yaml_mistakes import in_quotes
from dungeonrules.problems import printable

# Other YAML readers, editors among them, would not take these for text.
_NOT_TEXT = re.compile(r"(?i)yes|no|on|off|true|false|null|[\d\W_]*|0[xo]\w+|[\d.]+e\d+")
_WHOLE_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]*)")


def yaml_lines(drafts: Sequence[Draft], comments: dict[int, str]) -> Iterator[tuple[str, int]]:
    """Each line, with the line of the input that it came from. `comments` go where they stood in the input."""
    yield "tables:", 1
    waiting = sorted(comments, reverse=True)
    for draft in drafts:
        if draft is not drafts[0]:
            yield "", draft.line
        while waiting and waiting[-1] < max(row.line for row in draft.rows):
            yield from _comment(comments[waiting[-1]], waiting.pop())
        yield f"  {_scalar(draft.name)}:", draft.line
        if title(draft.name).lower() != draft.title.lower().replace(":", "").replace("_", " "):
            yield f"    name: {_scalar(draft.title)}", draft.line
        if draft.roll:
            yield f"    roll: {draft.roll}", draft.line
        yield "    rows:", draft.line
        for row in draft.rows:
            label = row.label if re.fullmatch(r"-?\d[-–\w +]*", row.label) else in_quotes(row.label)
            text = _scalar(re.sub(r"\$(?=[$(]|[^\W\d])", "$$", row.text))
            yield printable(f"      {label}: {text}{'  # ' * bool(row.note)}{row.note}"), row.line
    if waiting:
        yield "", waiting[-1]
    for number in reversed(waiting):
        yield from _comment(comments[number], number)


def _comment(text: str, number: int) -> Iterator[tuple[str, int]]:
    """The `>` keeps a line from being an order to an editor, as `# yaml-language-server:` is."""
    for part in textwrap.wrap(printable(text), 110, break_on_hyphens=False):
        yield f"  # > {part}", number


def _scalar(text: str) -> str:
    text = printable(text)
    plain = text[:1].isalnum() and not re.search(r":(\s|$)|\s#", text) and not _NOT_TEXT.fullmatch(text)
    return text if plain or _WHOLE_NUMBER.fullmatch(text) else in_quotes(text)
