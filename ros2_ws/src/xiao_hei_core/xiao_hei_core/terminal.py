"""Text on its way to a terminal, which would obey the control codes in a label or a question, not show them."""

import re
import sys
from typing import Any, TextIO, cast

_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"  # C0 but for the tab and the newline, DEL, and C1
    r"\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f\ufff9-\ufffb"  # these reorder, break or hide what follows
    r"\ud800-\udfff]"  # how Python passes on bytes that are not UTF-8
)
# How a download's progress bar begins a write, to draw itself again. Our lines begin with words of our own.
_BAR = re.compile(r"\r|(\x1b\[A)+\Z")


def printable(text: str) -> str:
    """With each control code spelt out as JSON spells it, so that JSON stays what it was."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def is_text(text: str) -> bool:
    """Without a NUL or half a character, which no path, file or ROS message can hold."""
    return not re.search(r"[\x00\ud800-\udfff]", text)


class _Guarded:
    def __init__(self, stream: TextIO, has_bars: bool) -> None:
        self.stream, self._has_bars = stream, has_bars

    def write(self, text: str) -> int:
        kept = found.end() if self._has_bars and (found := _BAR.match(text)) else 0
        self.stream.write(text[:kept] + printable(text[kept:]))
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def isatty(self) -> bool:
        """Libraries ask stdout before they write colours, which would be spelt out."""
        return self._has_bars and self.stream.isatty()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def guard_output() -> None:
    """From now on, all that Python prints or logs is `printable`. A program calls this before it sets up logging."""
    sys.stdout = cast(TextIO, _Guarded(unguarded(sys.stdout), has_bars=False))
    sys.stderr = cast(TextIO, _Guarded(unguarded(sys.stderr), has_bars=True))


def unguarded(stream: TextIO) -> TextIO:
    """For what draws with control codes of its own. It must make its text `printable` itself."""
    return stream.stream if isinstance(stream, _Guarded) else stream
