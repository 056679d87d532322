"""How fast frames are fused and detected, on the wall clock and on the robot's."""

import time
from collections import deque
from itertools import islice
from typing import Any

import numpy as np

KEPT = 10_000  # percentiles are of the latest frames, so that memory stays flat
LATELY = 5  # pictures


class Timing:
    def __init__(self) -> None:
        self.frames_fused = 0  # whose depth went into the world
        self.frames_detected = 0  # those that the detector read too
        self._first = self._last = self._first_stamp = self._last_stamp = 0.0
        self._seconds: deque[tuple[float, float]] = deque(maxlen=KEPT)

    @property
    def detect_s(self) -> float:
        """What a picture has taken lately."""
        return float(np.mean([each[0] for each in islice(reversed(self._seconds), LATELY)] or [0]))

    def add_fused(self, stamp: float) -> None:
        self._last, self._last_stamp = time.monotonic(), stamp
        if not self.frames_fused:
            self._first, self._first_stamp = self._last, stamp
        self.frames_fused += 1

    def add_detected(self, detect_s: float, lift_fuse_s: float) -> None:
        self.frames_detected += 1
        self._seconds.append((detect_s, lift_fuse_s))

    def to_json(self) -> dict[str, Any]:
        p50, p95 = (1000 * np.percentile(self._seconds or [(0, 0)], [50, 95], axis=0)).round(1).tolist()
        return {
            "seconds": round(self._last - self._first, 3),
            "robot_seconds": round(self._last_stamp - self._first_stamp, 3),
            "frames_fused": self.frames_fused,
            "frames_detected": self.frames_detected,
            "detect_ms": {"p50": p50[0], "p95": p95[0]},
            "lift_fuse_ms": {"p50": p50[1], "p95": p95[1]},
        }
