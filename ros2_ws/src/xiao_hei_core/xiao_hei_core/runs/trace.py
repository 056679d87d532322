"""What happened, an event a line."""

import json
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

TRACE_VERSION = 1
REMEMBERED = 2000  # events kept in memory for the report; the file has them all


class Trace:
    def __init__(self, path: Path | None, clock: Callable[[], float]) -> None:
        self._events: deque[dict[str, Any]] = deque(maxlen=REMEMBERED)
        self._path, self._clock, self._lock = path, clock, threading.Lock()
        if path is not None:
            path.write_bytes(b"")
        self.add("start", format="xiao_hei.trace", version=TRACE_VERSION)

    @property
    def folder(self) -> Path | None:
        """Where files that events refer to belong."""
        return None if self._path is None else self._path.parent

    def add(self, event: str, **details: Any) -> None:
        """May be called from any thread."""
        entry = {"t": round(self._clock(), 2), "event": event, **details}
        with self._lock:
            self._events.append(entry)
            if self._path is not None:
                with self._path.open("a", encoding="utf-8") as file:
                    file.write(json.dumps(entry) + "\n")

    def recent(self) -> list[dict[str, Any]]:
        with self._lock:
            return list(self._events)
