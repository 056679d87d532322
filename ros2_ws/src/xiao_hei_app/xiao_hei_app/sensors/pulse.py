"""Telling a stream that has stopped from one that is merely slow."""

from collections import deque
from statistics import median

LATE_SHARE = 1.5  # of its usual interval: a slow sensor is overdue once its next reading is half a period late
INTERVALS_KEPT = 15  # their median is the usual one, which an outage or two does not move


class Pulse:
    """When a stream last brought something new. A driver that repeats its last stamp is as good as silent."""

    def __init__(self) -> None:
        self.at: float | None = None
        self._stamp: float | None = None
        self._intervals: deque[float] = deque(maxlen=INTERVALS_KEPT)

    def beat(self, stamp: float, now: float) -> None:
        if stamp != self._stamp:
            if self.at is not None and now >= self.at:
                self._intervals.append(now - self.at)
            self.at, self._stamp = now, stamp

    def age(self, now: float) -> float:
        return float("inf") if self.at is None else abs(now - self.at)  # a simulated clock may start again

    def allowance(self, least_s: float) -> float:
        return max(least_s, LATE_SHARE * median(self._intervals or [0.0]))

    def stale(self, now: float, least_s: float) -> bool:
        return self.age(now) > self.allowance(least_s)
