"""Readings as a recording has them go in, and come out mended, upright, and in the working frame.

Live topics and recordings share it. Live, each frame is settled by what has come so far, and `Frame.settled` changes
when later ones know better. A replay reads ahead.
"""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from xiao_hei_core.errors import InputError
from xiao_hei_core.sensing.calibration import Calibration, with_same_axes
from xiao_hei_core.sensing.consistency import SET_SCALE, Consistency
from xiao_hei_core.sensing.continuity import Continuity, Step
from xiao_hei_core.sensing.frame import Frame, Scan, Settled, Terrain
from xiao_hei_core.sensing.levelling import Levelling
from xiao_hei_core.sensing.surfaces import Surface
from xiao_hei_core.sensing.up import quarters_for, turned

Reading = Frame | Scan | Terrain
AHEAD_FRAMES, AHEAD_BYTES = 150, 400_000_000
MAX_WAITING_RANGES = 100  # for the first frame
LASER_FROM_CAMERA_M = 2.0
IMPLAUSIBLE_HEIGHT_M, IMPLAUSIBLE_RANGE_M = 3.0, 7.0  # of a camera over the floor, and of the median depth
FLAT_JUMP_M, FLAT_JUMP_COSINE = 0.05, 0.9998  # a jump of less height and tilt leaves the floor where it was

logger = logging.getLogger(__name__)


class Settler:
    def __init__(self, scale_given: bool = False) -> None:
        """`scale_given` says that the user has set the depth unit, which is then checked but never changed."""
        self.skipped = Counter[str]()  # frames, by cause
        self.frames = 0  # that have come out
        self._consistency, self._continuity, self._levelling = Consistency(scale_given), Continuity(), Levelling()
        self._waiting: deque[tuple[Reading, Surface | None]] = deque()
        self._settled = Settled(self._levelling.placement, np.eye(4), 0)
        self._corrections, self._quarters, self._revision = np.eye(4), 0, 0
        self._ranges: deque[Scan | Terrain] = deque(maxlen=MAX_WAITING_RANGES)
        self._range_m = 0.0
        self._said: set[str] = set()

    @property
    def settled(self) -> Settled:
        """Of the latest frame."""
        return self._settled

    @property
    def fault(self) -> str | None:
        """Why the frames cannot be trusted; none come out meanwhile."""
        levelling = self._levelling
        floor = levelling.floor
        if self._consistency.fault or self._consistency.scale_known or floor is None:
            return self._consistency.fault
        if floor.level is not None and not levelling.placement.matrix[2, 3]:
            return None  # the poses put the floor where depth does
        if levelling.camera_height > IMPLAUSIBLE_HEIGHT_M:
            return f"depth puts the floor {levelling.camera_height:.3g} m below the camera; {SET_SCALE}"
        if self._range_m > IMPLAUSIBLE_RANGE_M and floor.level is None:
            return f"depth is typically {self._range_m:.3g} m, which is implausible indoors; {SET_SCALE}"
        return None

    def add(self, reading: Reading) -> None:
        if not isinstance(reading, Frame):
            self._waiting.append((reading, None))
        elif np.isfinite(reading.pose).all() and (reading.depth is None or np.isfinite(reading.depth.pose).all()):
            reading = with_same_axes(reading)
            self._waiting.append((reading, surface := Surface.of(reading)))
            self._consistency.add(reading, surface)
        else:
            self.skipped["their pose is not a number"] += 1

    def take(self, thorough: bool = False, final: bool = False) -> list[Reading]:
        """What has been settled. `thorough` looks at all the evidence now; `final` says that no more will come."""
        self._consistency.check(thorough)
        if self._consistency.revision != self._revision:
            self._revision, self._continuity, self._levelling = self._consistency.revision, Continuity(), Levelling()
        trusted = list(self._trusted(final))
        self._levelling.check(thorough)
        if fault := self.fault:
            self.skipped[fault] += sum(isinstance(each, Step) for each in trusted)
            return []
        readings: list[Reading] = []
        for each in trusted:
            if isinstance(each, Step):
                readings.append(self._placed(each))
            else:
                self._ranges.append(each)
            while self.frames and self._ranges:
                ranges, placement = self._ranges.popleft(), self._settled.placement
                readings.append(ranges if placement.plain else ranges.moved(placement.matrix))
        return readings

    def _trusted(self, final: bool) -> Iterator[Step | Scan | Terrain]:
        calibration, trajectory, continuity = self._consistency.calibration, self._consistency.trajectory, self._continuity
        while self._waiting:
            reading, surface = self._waiting[0]
            if surface and not final and reading.stamp - min(calibration.lag_s, 0) > trajectory.stamps[-1] + 1e-6 and calibration.lag_s < 0:
                return
            self._waiting.popleft()
            if isinstance(reading, Frame) and surface:
                yield from self._steps(reading, surface, calibration)
            elif not isinstance(reading, Frame) and not continuity.holding and not self._wild(reading):
                yield reading
        if final:
            yield from self._levelled(continuity.finish())
        if continuity.wild:
            self.skipped["their pose is wild"] += continuity.wild
            continuity.wild = 0

    def _wild(self, ranges: Scan | Terrain) -> bool:
        if not isinstance(ranges, Scan) or ranges.z is None:
            return False
        return self._continuity.leaps(np.r_[ranges.origin, ranges.z[-1]], ranges.stamp, LASER_FROM_CAMERA_M)

    def _steps(self, given: Frame, surface: Surface, calibration: Calibration) -> Iterator[Step]:
        frame, source = calibration.mend(given, self._consistency.trajectory), given.source
        if not np.isfinite(frame.pose).all():
            self.skipped["no pose is known for the time at which they were taken"] += 1
            return
        surface = surface if frame is given else Surface.of(frame)
        odometry = source.odometry if source and not (calibration.lag_s or calibration.inverse) else None
        yield from self._levelled(self._continuity.add(Step(frame, surface, odometry)))

    def _levelled(self, steps: list[Step]) -> Iterator[Step]:
        for step in steps:
            source = step.frame.source
            if step.jump is not None and not self._leaves_floor(step):
                self._levelling.check(force=True)
                self._levelling.restart()
            self._levelling.add(step.surface, source.fixed_frame if source else "map")
            if not step.surface.empty:
                self._range_m += (step.surface.typical_range - self._range_m) * (0.2 if self._range_m else 1)
            yield step

    def _leaves_floor(self, step: Step) -> bool:
        assert step.jump is not None
        up, eye = self._levelling.placement.matrix[2, :3], step.frame.pose[:, 3]
        shift = (eye - np.linalg.solve(step.jump, eye))[:3]
        flat = abs(shift @ up) < FLAT_JUMP_M and up @ step.jump[:3, :3] @ up > FLAT_JUMP_COSINE
        return bool(flat and np.linalg.norm(shift) < 100)

    def _placed(self, step: Step) -> Frame:
        placement, settled = self._levelling.placement, self._settled
        if step.jump is not None or placement is not settled.placement or self._revision != settled.calibration:
            corrections = settled.corrections if step.jump is None else step.jump @ settled.corrections
            self._settled = Settled(placement, corrections, self._revision)
        frame = step.frame if placement.plain else step.frame.moved(placement.matrix)
        self._quarters, self.frames = quarters_for(frame.pose, self._quarters), self.frames + 1
        return replace(turned(frame, self._quarters), source=None, settled=self._settled)

    def notices(self) -> list[str]:
        """What was mended, and what had to be assumed."""
        floor = self._levelling.floor
        notices = [
            *self._consistency.calibration.notices(),
            self._settled.placement.notice(),
            f"the camera is rolled {90 * self._quarters} degrees; its pictures were turned" if self._quarters else None,
            "no floor was seen, so heights are a guess" if floor and not floor.level and not self._settled.placement.plain else None,
        ]
        return [each for each in notices if each]
