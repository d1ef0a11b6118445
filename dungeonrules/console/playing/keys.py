"""Key presses, read by prompt_toolkit on every system, under the names that the screens use."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

PAUSE = 0.15  # seconds of silence, after which Esc is a key of its own and not the start of an arrow
_GLANCE = 0.0002  # seconds: a sleep of 0 would wake before the keyboard had been read
INTERRUPT = "interrupt"
_NAMES: dict[str, str] = {
    Keys.ControlM: "enter",
    Keys.ControlJ: "enter",
    Keys.ControlH: "backspace",
    Keys.ControlI: "tab",
    Keys.BackTab: "backtab",
    Keys.ControlL: "redraw",
    Keys.ControlC: INTERRUPT,
    Keys.ControlD: INTERRUPT,
    "\r": "enter",
    "\n": "enter",
    "\x1bOM": "enter",  # on the number pad
}
_NOT_KEYS = (Keys.Ignore, Keys.CPRResponse, Keys.Vt100MouseEvent, Keys.WindowsMouseEvent)


def read_keys(source: Input, work: Callable[[], bool] | None = None) -> list[str]:
    """The keys that have come; none, after a `PAUSE` in which nothing did, or when `work` has just been finished.

    While no key comes, `work` is called again and again for as long as it says that there is more to do.
    """
    presses = asyncio.run(_presses(source, work))
    return [_NAMES.get(key, key) for key in _joined(_spellings(presses))] + [INTERRUPT] * source.closed


async def _presses(source: Input, work: Callable[[], bool] | None) -> list[KeyPress]:
    presses: list[KeyPress] = []
    heard = asyncio.Event()

    def read() -> None:
        presses.extend(source.read_keys())
        heard.set()

    with source.attach(read):
        while not presses and not source.closed:
            heard.clear()
            if work:
                if not await _until_heard(work, heard):
                    return presses
                if not heard.is_set():
                    return source.flush_keys()
                continue
            try:
                await asyncio.wait_for(heard.wait(), PAUSE)
            except TimeoutError:
                return presses or source.flush_keys()
    return presses


async def _until_heard(work: Callable[[], bool], heard: asyncio.Event) -> bool:
    """Works for a `PAUSE` at most, looking for keys before each slice. False if there is no more to do."""
    deadline = time.monotonic() + PAUSE
    while True:
        await asyncio.sleep(_GLANCE)
        if heard.is_set() or time.monotonic() > deadline:
            return True
        if not work():
            return False


def _spellings(presses: list[KeyPress]) -> Iterator[str]:
    for press in presses:
        if press.key == Keys.BracketedPaste:  # on Windows, also any quick typing that has an Enter in it
            yield from press.data
        elif press.key == Keys.Escape and len(press.data) > 1:  # Alt with a key, which then follows with no data
            yield press.data
        elif press.data and press.key not in _NOT_KEYS:
            yield press.key.value if isinstance(press.key, Keys) else press.key


def _joined(spellings: Iterable[str]) -> list[str]:
    """Makes one key of a sequence that prompt_toolkit does not know, and of an emoji's two halves on Windows."""
    keys: list[str] = []
    in_sequence = False
    for key in spellings:
        last = keys[-1] if keys else ""
        if last == "escape" and key in ("[", "O"):
            keys[-1], in_sequence = f"\x1b{key}", True
        elif in_sequence and len(key) == 1:
            keys[-1], in_sequence = last + key, key < "@"
        elif "\ud800" <= last <= "\udbff" and "\udc00" <= key <= "\udfff":
            keys[-1] = (last + key).encode("utf-16", "surrogatepass").decode("utf-16")
        else:
            keys.append(key)
            in_sequence = False
    return keys
