"""How fast frames are fused, on the wall clock and on the robot's."""

import time
from collections import deque
from typing import Any

import numpy as np

KEPT = 10_000  # percentiles are of the latest frames, so that memory stays flat


class Timing:
    def __init__(self) -> None:
        self.frames_fused = 0
        self._first = self._last = self._first_stamp = self._last_stamp = 0.0
        self._seconds: deque[tuple[float, float]] = deque(maxlen=KEPT)

    def add(self, detect_s: float, lift_fuse_s: float, stamp: float) -> None:
        self._last, self._last_stamp = time.monotonic(), stamp
        if not self.frames_fused:
            self._first, self._first_stamp = self._last, stamp
        self.frames_fused += 1
        self._seconds.append((detect_s, lift_fuse_s))

    def to_json(self) -> dict[str, Any]:
        p50, p95 = (1000 * np.percentile(self._seconds or [(0, 0)], [50, 95], axis=0)).round(1).tolist()
        return {
            "seconds": round(self._last - self._first, 3),
            "robot_seconds": round(self._last_stamp - self._first_stamp, 3),
            "frames_fused": self.frames_fused,
            "detect_ms": {"p50": p50[0], "p95": p95[0]},
            "lift_fuse_ms": {"p50": p50[1], "p95": p95[1]},
        }
