"""Noticing that a sidecar has died or hung, also while nothing is being detected."""

import threading
import time

from perception_sidecar.client import SidecarClient
from xiao_hei_core.errors import DetectorUnavailable, InputError

EVERY_S = 0.2


class Heartbeat:
    def __init__(self, sidecar: SidecarClient) -> None:
        self._sidecar, self._closed = sidecar, threading.Event()
        self._heard_at = time.monotonic()
        self._failure: str | None = None
        threading.Thread(target=self._run, name="heartbeat", daemon=True).start()

    def fault(self, stale_after_s: float) -> str | None:
        silent_s = time.monotonic() - self._heard_at
        if self._failure is None and silent_s > max(stale_after_s, 2 * EVERY_S):
            return f"the sidecar at {self._sidecar.url} has not answered for {silent_s:.1f} s"
        return self._failure

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        while not self._closed.wait(EVERY_S):
            try:
                self._sidecar.ping()
                self._heard_at, self._failure = time.monotonic(), None
            except (DetectorUnavailable, InputError) as error:
                self._failure = str(error)
