"""Rates on simulated time."""

_EPSILON_S = 1e-6


class Every:
    def __init__(self, hz: float) -> None:
        self._period, self._due = 1 / hz, 0.0

    def due(self, now: float) -> bool:
        """True once a period. Turns that were missed are not made up for."""
        if now < self._due - _EPSILON_S:
            return False
        self._due = self._due + self._period if now < self._due + self._period else now + self._period
        return True
