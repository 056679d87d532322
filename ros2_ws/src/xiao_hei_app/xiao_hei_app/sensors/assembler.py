"""What every assembler does: thin a stream, and hold each message until what it depends on has come."""

import logging
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable

from xiao_hei_app.sensors.headers import Message, stamp_of
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D, rigid
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.sensing.transforms import JUMP_S, MissingTransform, TransformBuffer

Reading = Frame | Scan | Terrain
LEAST_YIELD = 0.25  # of a recording's images
_EARLY_SHARE = 0.9  # of the source's interval: the message nearest its turn is kept, never the one before it
_INTERVAL_WEIGHT = 0.2  # of the newest gap, in the running estimate of that interval

logger = logging.getLogger(__name__)


class NotYet(LookupError):
    """Something that a message depends on has not come."""


def check_yield(source: object, built: int, skipped: int, reason: str) -> None:
    """Refuse a recording that has lost so many of its images that its scene would mislead."""
    if not built:
        raise InputError(f"{source} gives no frame: {reason}")
    if built < LEAST_YIELD * (built + skipped):
        raise InputError(f"{source} gives only {built} of {built + skipped} frames: {reason}")


class Thinner:
    """Picks stamps at `hz`. A source no faster than that loses none to jitter."""

    def __init__(self, hz: float) -> None:
        self._period = 1 / hz
        self._interval: float | None = None
        self._last = self._due = -math.inf

    def keeps(self, stamp: float) -> bool:
        if stamp < self._last - JUMP_S:
            self._last = self._due = -math.inf
        if stamp <= self._last:
            return False
        gap, self._last = min(stamp - self._last, self._period), stamp
        if self._due > -math.inf:
            self._interval = (
                gap if self._interval is None else self._interval + _INTERVAL_WEIGHT * (gap - self._interval)
            )
        if stamp < self._due - _EARLY_SHARE * (self._interval or 0.0):
            return False
        self._due = max(self._due, stamp) + self._period
        return True


class Stream:
    """One topic's kept messages, on their way to becoming readings.

    `build(message, last_chance)` raises `NotYet` or `MissingTransform` to be tried again, until the topic has run
    `patience_s` past the message.
    """

    def __init__(self, build: Callable[[Message, bool], Reading], hz: float, patience_s: float) -> None:
        self._build, self._thinner, self._patience_s = build, Thinner(hz), patience_s
        self._waiting: deque[Message] = deque()
        self.newest = -math.inf
        self._first: float | None = None
        self.built = self.dropped = 0
        self.problem: str | None = None  # why the latest message is waiting or was dropped
        self.drop_reason: str | None = None

    def add(self, message: Message) -> None:
        stamp = stamp_of(message)
        self._first = stamp if self._first is None else self._first
        if stamp == self.newest == self._first:
            self.drop(
                f"their stamps are all {stamp:.2f} s, so no pose can be found for them; have the driver stamp them"
            )
        if stamp < self.newest - JUMP_S:
            self._waiting.clear()
            self.newest = stamp
        self.newest = max(self.newest, stamp)
        if self._thinner.keeps(stamp):
            self._waiting.append(message)

    def drop(self, reason: str) -> None:
        self.dropped, self.problem, self.drop_reason = self.dropped + 1, reason, reason

    def take(self, final: bool = False) -> list[Reading]:
        readings = []
        while self._waiting:
            last_chance = final or self.newest - stamp_of(self._waiting[0]) >= self._patience_s
            try:
                readings.append(self._build(self._waiting[0], last_chance))
                self.built, self.problem = self.built + 1, None
            except (NotYet, MissingTransform, InputError) as error:
                self.problem = str(error)
                if not (last_chance or isinstance(error, InputError)):
                    break
                self.drop(self.problem)
            self._waiting.popleft()
        return readings


class Assembler(ABC):
    """Turns messages, in the order in which they came, into readings. Live topics and bags share it."""

    images: Stream
    camera_topic: str

    def __init__(self, map_frame: str, required: tuple[str, ...]) -> None:
        self.map_frame = map_frame
        self.required = required  # the topics without which the robot must not move
        self.transforms = TransformBuffer()
        self.working_from_map = rigid()  # for the base's pose
        self.handlers: dict[str, Callable[[Message], None]] = {}  # by topic
        self.streams: dict[str, Stream] = {}  # by topic

    def receive(self, topic: str, message: Message, logged: float) -> None:
        """`logged` is when it came, in seconds on any one clock."""
        self.handlers[topic](message)

    def take(self, final: bool = False) -> list[Reading]:
        """The readings that have become whole. `final` says that no more messages will come."""
        return [reading for stream in self.streams.values() for reading in stream.take(final)]

    def required_edges(self) -> list[tuple[str, str]]:
        """The transforms, as parent and child, that must keep coming if the robot is to move."""
        return []

    @abstractmethod
    def base_pose(self, frame: str | None = None) -> Pose2D:
        """The newest pose of the base, whose frame is found by name unless given. May raise `MissingTransform`."""

    def _floor_pose(self, frame: str, ahead_axis: int = 0) -> Pose2D:
        pose = self.working_from_map @ self.transforms.lookup(self.map_frame, frame)
        return Pose2D(float(pose[0, 3]), float(pose[1, 3]), math.atan2(pose[1, ahead_axis], pose[0, ahead_axis]))

    def _add_image(self, message: Message) -> None:
        before, now = self.images.newest, stamp_of(message)
        if now < before - JUMP_S:
            logger.warning("time jumped back from %.1f to %.1f s; the sensor buffers start afresh", before, now)
            self._forget_after((before + now) / 2)
        self.images.add(message)

    def _forget_after(self, stamp: float) -> None:
        """Topics do not all jump at once: drop what the slower ones still hold from before."""
        self.transforms.forget_after(stamp)
