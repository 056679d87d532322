"""Poses that do not follow from the last: an outlier is skipped, and a localiser's jump is measured."""

import math
from collections import deque

import numpy as np

from xiao_hei_core.geometry import Array, invert
from xiao_hei_core.sensing.agreement import agreement, relative
from xiao_hei_core.sensing.consistency import BROKEN_MISMATCH
from xiao_hei_core.sensing.frame import Scan, Terrain
from xiao_hei_core.sensing.jumps import ALIGNED_MISMATCH, JUMP_M, Step, displacement, measured_jump
from xiao_hei_core.sensing.surfaces import Surface

AT_REST_M = 0.05  # a jump that is spread over several frames has ended
LEAP_M, LEAP_M_PER_S, LEAP_STEPS = 1.0, 2.0, 4.0  # a step is a leap beyond all of these; the last in typical steps
LASER_FROM_CAMERA_M = 2.0
CONTRADICTED = 0.15  # of what two frames share; neighbours in real scans have 0.02
USUAL_MISMATCHES = 4.0  # or this many times the recording's own usual mismatch
USUAL_MET = 0.7  # a frame that meets less than this share of what is usual is looked into for a jump
DETOUR_M = 0.8  # there and back, from the way between the frames before and after
SUSPECT_FRAMES, LEAPT_FRAMES = 2, 6  # held back to see whether the pose returns


class Continuity:
    def __init__(self) -> None:
        self._outliers = 0
        self._last: Step | None = None
        self._held: list[Step] = []
        self._steps: deque[float] = deque([0.0], maxlen=9)
        self._mismatches: deque[float] = deque([0.0], maxlen=9)
        self._met: deque[float] = deque([1.0], maxlen=9)

    def take_outliers(self) -> int:
        """How many frames were skipped since the last call."""
        outliers, self._outliers = self._outliers, 0
        return outliers

    def admits(self, ranges: Scan | Terrain) -> bool:
        """Whether a reading that has come since the last frame can be trusted as that was."""
        if self._held or not isinstance(ranges, Scan) or ranges.z is None:
            return not self._held
        return not self._leaps(np.r_[ranges.origin, ranges.z[-1]], ranges.stamp, LASER_FROM_CAMERA_M)

    def add(self, step: Step) -> list[Step]:
        """The frames that can now be trusted."""
        last = self._last
        if last is None or step.frame.stamp < last.frame.stamp:
            return self._accept(step)
        if _localiser_moved(last, step) > JUMP_M:
            if not self._held or _localiser_moved(self._held[-1], step) > AT_REST_M:
                self._outliers, self._held = self._outliers + len(self._held), [step]
                return []
            first, self._held = self._held[-1], []
            return self._accept(first, _localiser_jump(last, first)) + self.add(step)
        fit = agreement(last.surface, step.surface, relative(last.surface.pose, step.surface.pose))
        leapt, mismatch = self._leaps(step.frame.pose[:3, 3], step.frame.stamp), float(fit.mismatch)
        if not self._held:
            self._steps.append(math.dist(last.surface.eye, step.surface.eye))
            self._mismatches.extend([mismatch] * math.isfinite(mismatch))
            self._met.append(float(fit.met))
        contradicted = mismatch > max(CONTRADICTED, USUAL_MISMATCHES * float(np.median(self._mismatches)))
        suspect = fit.met < USUAL_MET * np.median(self._met) and _way(last, step) > JUMP_M
        hold_back = (
            leapt
            or (contradicted and _way(last, step) > JUMP_M)
            or self._follows_held(step, float(fit.met))
            or (suspect and measured_jump(last, step) is not None)
        )
        if not hold_back:
            return self._on_the_way(step) + self._accept(step)
        self._held.append(step)
        return self._flush() if len(self._held) > (LEAPT_FRAMES if leapt else SUSPECT_FRAMES) else []

    def _follows_held(self, step: Step, met_last: float) -> bool:
        """Whether a frame fits those held back far better than the last good one, of which it meets so much."""
        if not self._held:
            return False
        held = self._held[-1].surface
        fit = agreement(held, step.surface, relative(held.pose, step.surface.pose))
        return bool(fit.mismatch < CONTRADICTED and USUAL_MET * fit.met > met_last)

    def _flush(self) -> list[Step]:
        """The pose has not returned: the frames held back have jumped, or truly moved so."""
        if not self._held or self._last is None:
            return []
        last, (first, *rest) = self._last, self._held
        if _localiser_moved(last, first) > JUMP_M:
            jump, broken = _localiser_jump(last, first), False
        else:
            jump, leapt = measured_jump(last, first), self._leaps(first.frame.pose[:3, 3], first.frame.stamp)
            broken = jump is None and (leapt or _mismatch(last.surface, first.surface) > BROKEN_MISMATCH)
        return self._accept(first, jump, broken) + [each for step in rest for each in self.add(step)]

    def finish(self) -> list[Step]:
        """No more frames will come. A last one alone that has leapt is taken for an outlier."""
        steps = []
        while len(self._held) > 1:
            steps += self._flush()
        return steps + (self._on_the_way(self._last) if self._last else [])

    def _leaps(self, position: Array, stamp: float, slack_m: float = 0.0) -> bool:
        """Whether a place is further from the last good frame than the camera can have come."""
        if self._last is None:
            return False
        reach = LEAP_M + LEAP_M_PER_S * abs(stamp - self._last.frame.stamp) + LEAP_STEPS * np.median(self._steps)
        return not math.dist(position, self._last.frame.pose[:3, 3]) <= reach + slack_m

    def _on_the_way(self, step: Step) -> list[Step]:
        """Of the frames held back, those whose pose was right after all: someone walked through the view."""
        held, self._held, last = self._held, [], self._last or step
        kept = [each for each in held if _way(last, each) + _way(each, step) - _way(last, step) < DETOUR_M]
        self._outliers += len(held) - len(kept)
        return kept

    def _accept(self, step: Step, jump: Array | None = None, broken: bool = False) -> list[Step]:
        self._last, self._held = step, []
        return [Step(step.frame, step.surface, step.odometry, jump, broken)]


def _localiser_moved(before: Step, after: Step) -> float:
    if before.odometry is None or after.odometry is None:
        return 0.0
    return displacement(before.odometry @ invert(after.odometry), after.frame.pose)


def _localiser_jump(last: Step, step: Step) -> Array | None:
    """None if it was the odometry that jumped, and the localiser made up for it."""
    assert step.odometry is not None and last.odometry is not None
    jump = step.odometry @ invert(last.odometry)
    as_given, unjumped = _mismatch(last.surface, step.surface), _mismatch(last.surface.moved(jump), step.surface)
    return None if as_given < ALIGNED_MISMATCH and unjumped > CONTRADICTED else jump


def _way(one: Step, other: Step) -> float:
    return displacement(other.frame.pose @ invert(one.frame.pose), one.frame.pose)


def _mismatch(one: Surface, other: Surface) -> float:
    return float(agreement(one, other, relative(one.pose, other.pose)).mismatch)
