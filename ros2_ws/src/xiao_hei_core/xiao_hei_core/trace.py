"""What happened, an event a line."""

import json
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xiao_hei_core.files import CannotWrite, append_whole, write_atomically

TRACE_VERSION = 1
REMEMBERED = 2000  # events kept in memory for the report; the file has them all


class Trace:
    def __init__(self, path: Path | None, clock: Callable[[], float]) -> None:
        self._events: deque[dict[str, Any]] = deque(maxlen=REMEMBERED)
        self._path, self._clock, self._lock = path, clock, threading.Lock()
        self._unwritten = b""
        self._fault: CannotWrite | None = None
        if path is not None:
            write_atomically(path, b"")
        self.add("start", format="xiao_hei.trace", version=TRACE_VERSION)

    @property
    def folder(self) -> Path | None:
        """Where files that events refer to belong."""
        return None if self._path is None else self._path.parent

    def add(self, event: str, **details: Any) -> None:
        """May be called from any thread, so a failure to write is left for `check` to raise."""
        entry = {"t": round(self._clock(), 2), "event": event, **details}
        with self._lock:
            self._events.append(entry)
            if self._path is not None:
                self._unwritten += json.dumps(entry).encode() + b"\n"
        if self._fault is None:
            try:
                self.flush()
            except CannotWrite as fault:
                self._fault = fault

    def check(self) -> None:
        if self._fault is not None:
            raise self._fault

    def flush(self) -> None:
        with self._lock:
            if self._path is not None and self._unwritten:
                lines, self._unwritten = self._unwritten, b""  # first, or an interruption could write them twice
                try:
                    append_whole(self._path, lines)
                except CannotWrite:
                    self._unwritten = lines
                    raise

    def recent(self) -> list[dict[str, Any]]:
        with self._lock:
            return list(self._events)
