"""Readings go in as a robot or a recording has them, and come out corrected, upright, and in the working frame.

Live, each frame is settled by what has come so far, and `Frame.settled` changes when later ones know better.
A replay reads ahead, so that this is seldom needed.
"""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array, invert
from xiao_hei_core.sensing.blank_frames import BlankFrames
from xiao_hei_core.sensing.calibration import with_same_axes
from xiao_hei_core.sensing.consistency import Consistency
from xiao_hei_core.sensing.continuity import Continuity
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.sensing.jumps import Step
from xiao_hei_core.sensing.levelling import Levelling
from xiao_hei_core.sensing.placement import Settled
from xiao_hei_core.sensing.surfaces import Surface
from xiao_hei_core.sensing.up import quarters_for, turned

Reading = Frame | Scan | Terrain
AHEAD_FRAMES, AHEAD_BYTES = 150, 400_000_000
BLIND_FRAMES = 20  # after which a live camera that shows nothing is named
MAX_WAITING_RANGES = 100  # for the first frame

logger = logging.getLogger(__name__)


class Settler:
    def __init__(self, scale_given: bool = False) -> None:
        """`scale_given` says that the user has set the depth unit, which is then checked but never changed."""
        self.skipped = Counter[str]()  # frames, by cause
        self.frames = 0  # that have come out
        self.blank_frames = BlankFrames()
        self.settled = Settled()  # of the latest of those
        self._consistency, self._continuity, self._levelling = Consistency(scale_given), Continuity(), Levelling()
        self._waiting: deque[tuple[Reading, Surface | None]] = deque()
        self._ranges: deque[tuple[Scan | Terrain, Array]] = deque(maxlen=MAX_WAITING_RANGES)
        self._jumps = np.eye(4)  # the fixed frame as it is now, from as it was at first
        self._undo: Array | None = None
        self._quarters = self._revision = 0
        self._said: set[str] = set()
        self._events: list[str] = []  # since `say`

    @property
    def fault(self) -> str | None:
        """Why the frames cannot be trusted; none come out meanwhile."""
        consistency = self._consistency
        return consistency.fault or (None if consistency.scale_known else self._levelling.implausible())

    def add(self, reading: Reading) -> None:
        if not isinstance(reading, Frame):
            self._waiting.append((reading, None))
        elif np.isfinite(reading.pose).all() and (reading.depth is None or np.isfinite(reading.depth.pose).all()):
            self.blank_frames.add(reading := with_same_axes(reading))
            self._waiting.append((reading, surface := Surface.of(reading)))
            self._consistency.add(reading, surface)
        else:
            self.skipped["their pose is not a number"] += 1

    def take(self, thorough: bool = False, final: bool = False) -> list[Reading]:
        """What has been settled. `thorough` weighs all the evidence now; `final` says that no more will come."""
        self._consistency.check(thorough)
        if self._consistency.revision != self._revision:
            self._revision, self._continuity, self._levelling = self._consistency.revision, Continuity(), Levelling()
            self.skipped["they came before the camera's axes, unit and clock were known"] += self.frames
            self.frames = 0
        trusted = [(self._levelled(each), self._jumps, self._undo) for each in self._trusted(final)]
        self._levelling.check(thorough)
        if fault := self.fault:
            self._events.clear()
            self.skipped[fault] += sum(isinstance(each, Frame) for each, _, _ in trusted)
            return []
        readings: list[Reading] = []
        for reading, jumps, undo in trusted:
            if isinstance(reading, Frame):
                self._settle(undo)
                frame = self._placed(reading, jumps)
                assert isinstance(frame, Frame)
                self._quarters, self.frames = quarters_for(frame.pose, self._quarters), self.frames + 1
                readings.append(replace(turned(frame, self._quarters), source=None))
            else:
                self._ranges.append((reading, jumps))
            while self.frames and self._ranges:
                readings.append(self._placed(*self._ranges.popleft()))
        return readings

    def settle(self, readings: Sequence[Reading]) -> list[Reading]:
        """`add`, `take` and `say`, for readings as they come."""
        for reading in readings:
            self.add(reading)
        taken = self.take() if readings else []
        if taken:
            self.say()
        return taken

    def say(self) -> None:
        """Log what has been corrected or assumed, each thing once."""
        rolled = f"the camera is rolled {90 * self._quarters} degrees; its pictures are turned upright"
        notices = [*self._consistency.calibration.notices(), *self._levelling.notices(), *[rolled][: self._quarters]]
        if self.blank_frames.frames >= BLIND_FRAMES and (blind := self.blank_frames.cause):
            notices.append(blind)
        while self._events:
            logger.warning("%s", self._events.pop(0))
        for notice in notices:
            if notice not in self._said:
                self._said.add(notice)
                logger.warning("%s", notice)

    def _trusted(self, final: bool) -> Iterator[Step | Scan | Terrain]:
        calibration, trajectory = self._consistency.calibration, self._consistency.trajectory
        while self._waiting:
            reading, surface = self._waiting[0]
            early = calibration.lag_s < 0 and trajectory.ends_before(reading.stamp - calibration.lag_s)
            if surface and early and not final:
                break
            self._waiting.popleft()
            if not isinstance(reading, Frame):
                yield from [reading] * self._continuity.admits(reading)
            elif np.isfinite((frame := calibration.correct(reading, trajectory)).pose).all():
                odometry = reading.source.odometry if reading.source and calibration.keeps_poses else None
                yield from self._continuity.add(
                    Step(frame, surface if surface and frame is reading else Surface.of(frame), odometry)
                )
            else:
                self.skipped["no pose is known for the time at which they were taken"] += 1
        if final:
            yield from self._continuity.finish()
        self.skipped["their pose is an outlier"] += self._continuity.take_outliers()

    def _levelled(self, step: Step | Scan | Terrain) -> Reading:
        if not isinstance(step, Step):
            return step
        when = f"at {step.frame.stamp:.1f} s"
        if step.broken:
            self._events.append(f"the pose breaks {when} by more than depth can measure; objects may be doubled")
        if step.jump is not None:
            self._events.append(f"the fixed frame jumped {when}; the map moves with it")
            self._undo, self._jumps = invert(step.jump @ self._jumps) @ self._jumps, step.jump @ self._jumps
            self._levelling.move(step.jump)
        self._levelling.add(step.surface, step.frame.source.fixed_frame if step.frame.source else "map")
        return step.frame

    def _settle(self, undo: Array | None) -> None:
        was, placement = self.settled, self._levelling.placement
        if not self.frames or placement is not was.placement or self._jumps is not was.jumps or undo is not was.undo:
            # Pictures that were turned by a wrong idea of up showed the detector nothing that it knows.
            upset = placement.matrix[2, :3] @ self._jumps[:3, :3] @ was.matrix[2, :3] < 0.5
            epoch = was.epoch + bool(upset or not self.frames)
            self.settled = Settled(placement, self._jumps, undo, was.number + 1, epoch)

    def _placed(self, reading: Reading, jumps: Array) -> Reading:
        settled = self.settled
        if jumps is not settled.jumps:
            reading = reading.moved(settled.matrix @ invert(jumps))
        elif not settled.placement.plain:
            reading = reading.moved(settled.placement.matrix)
        return replace(reading, settled=settled)


def settled(readings: Iterable[Reading], scale_given: bool = False) -> Iterator[Reading]:
    """A recording, settled. One that does not add up to a room raises `InputError`."""
    settler, stream, frames, size = Settler(scale_given), iter(readings), 0, 0
    for reading in stream:
        settler.add(reading)
        if isinstance(reading, Frame):
            frames += 1
            size += reading.image.nbytes + np.asarray(reading.depth.metres if reading.depth else reading.points).nbytes
            if frames >= AHEAD_FRAMES or size >= AHEAD_BYTES:
                break
    else:
        _check_sight(settler)
    ahead = deque(settler.take(thorough=True))
    if settler.fault:
        raise InputError(settler.fault)
    settler.say()
    while ahead:
        yield ahead.popleft()
    for reading in stream:
        yield from settler.settle([reading])
    yield from settler.take(final=True)
    _check_sight(settler)
    settler.say()
    skipped = +settler.skipped
    if skipped.total() > settler.frames:
        raise InputError(f"only {settler.frames} frames of the recording are of use: {skipped.most_common(1)[0][0]}")
    for cause, count in skipped.items():
        logger.warning("%d frames were skipped: %s", count, cause)


def _check_sight(settler: Settler) -> None:
    if cause := settler.blank_frames.cause:
        raise InputError(cause)
