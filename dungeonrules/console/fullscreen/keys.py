"""Key presses, read by prompt_toolkit on every system, under the names that the screens use."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

PAUSE = 0.15  # seconds of silence, after which Esc is a key of its own and not the start of an arrow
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


class KeyReader:
    """Collects key presses from a source for a whole game. Make one with `reading_keys`.

    On Windows, prompt_toolkit may report a key after we have stopped waiting for it. So there is one event loop and
    one list of presses, and a late key is in that list at the next `read`.
    """

    def __init__(self, source: Input, loop: asyncio.AbstractEventLoop) -> None:
        self._source = source
        self._loop = loop
        self._presses: list[KeyPress] = []
        self._quiet_since = 0.0

    def read(self, work: Callable[[], bool] | None = None) -> list[str]:
        """Return the keys that have come: none, after a `PAUSE` of silence or when `work` has just been finished.

        While no key comes, `work` is called again and again for as long as it says that there is more to do.
        """
        self._wait(work)
        presses, self._presses = self._presses, []
        names = [_NAMES.get(key, key) for key in _joined(_spellings(presses))]
        return [*names, INTERRUPT] if self._source.closed else names

    def collect(self) -> None:
        """Take what the source has ready, which may be only a part of a key."""
        self._presses += self._source.read_keys()
        self._quiet_since = time.monotonic()
        self._loop.stop()

    def _wait(self, work: Callable[[], bool] | None) -> None:
        self._quiet_since = time.monotonic()
        while not self._source.closed:
            timer = self._loop.call_later(0 if work else PAUSE, self._loop.stop)
            self._loop.run_forever()  # until the timer or `collect` stops it
            timer.cancel()
            if self._presses:
                return
            if time.monotonic() >= self._quiet_since + PAUSE:
                self._presses += self._source.flush_keys()
                return
            if work and not work():
                return


@contextmanager
def reading_keys(source: Input) -> Iterator[KeyReader]:
    """Give a reader that is attached to the source until the block ends."""
    # Not `asyncio.Runner`, which runs the loop once more as it closes, when a late key could no longer be handled.
    with closing(asyncio.SelectorEventLoop()) as loop, ExitStack() as attached:
        reader = KeyReader(source, loop)

        async def attach() -> None:  # prompt_toolkit attaches only to a running loop
            attached.enter_context(source.attach(reader.collect))

        loop.run_until_complete(attach())
        yield reader


def _spellings(presses: list[KeyPress]) -> Iterator[str]:
    for press in presses:
        if press.key == Keys.BracketedPaste:  # on Windows, also any quick typing that has an Enter in it
            yield from press.data
        elif press.key == Keys.Escape and len(press.data) > 1:  # Alt with a key, which then follows with no data
            yield press.data
        elif press.data and press.key not in _NOT_KEYS:
            yield press.key.value if isinstance(press.key, Keys) else press.key


def _joined(spellings: Iterable[str]) -> list[str]:
    """Make one key of a sequence that prompt_toolkit does not know, and of an emoji's two halves on Windows."""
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
