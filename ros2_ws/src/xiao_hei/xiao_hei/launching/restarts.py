"""Which endings of a node are crashes to recover from."""

import signal
import time
from collections import deque

MOST, WITHIN_S = 5, 300.0  # a node that crashes more often will not be mended by another try
_MEANT = (0, 2, -signal.SIGINT, -signal.SIGTERM, -signal.SIGHUP)  # done, bad input, or asked to end while loading


class Restarts:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=MOST)

    def due(self, status: int) -> bool:
        """Whether a node that ended with `status` is to be started again, which then counts against it."""
        now = time.monotonic()
        if status in _MEANT or (len(self._times) == MOST and now - self._times[0] < WITHIN_S):
            return False
        self._times.append(now)
        return True
