"""Rates on simulated time."""

import math

_EPSILON_S = 1e-6


class Every:
    def __init__(self, hz: float) -> None:
        self._period, self._due = 1 / hz, 0.0

    def due(self, now: float) -> bool:
        """True once a period, counted from time 0 as Gazebo's sensors do. Missed turns are not made up for."""
        if now < self._due - _EPSILON_S:
            return False
        self._due = (math.floor((now + _EPSILON_S) / self._period) + 1) * self._period
        return True
