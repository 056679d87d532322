"""Putting a sensor's stamps on the clock of the poses, by when each was logged or came.

A small offset looks the same as a slow link, so it is left for the frames' own consistency to find.
"""

import logging
import math
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median

from xiao_hei_app.sensors.headers import Message, restamped, stamp_of

JITTER_S = 1.0  # what a link's delay may vary by, and the oldest pose that still tells the time
TOGETHER_S = 0.5  # two offsets, or two beginnings, that are this near are one
CONFIRM_S = 2.0  # a new offset must last this long: when time jumps, topics do not all jump at once
SAMPLES_KEPT = 31

logger = logging.getLogger(__name__)


@dataclass
class _Edge:
    began: float
    logged: float = 0.0
    stamp: float = math.nan
    value: object = None
    changes: int = -1
    count: int = 0


@dataclass
class _Sensor:
    began: float | None = None
    stamp: float | None = None
    offset: float = 0.0  # to add to its stamps
    samples: deque[float] = field(default_factory=lambda: deque(maxlen=SAMPLES_KEPT))
    held: list[tuple[float, float, Message]] = field(default_factory=list)  # log time, offset, message


class Clocks:
    def __init__(self, carriers: Callable[[], list[str]], patience_s: float, recorded: bool) -> None:
        """`carriers` gives the camera's frame and its ancestors. Stamps within `patience_s` of the poses' stand."""
        self._carriers, self._patience_s, self._recorded = carriers, patience_s, recorded
        self._edges: dict[str, _Edge] = {}
        self._sensors = defaultdict[str, _Sensor](_Sensor)
        self._said: set[str] = set()

    def pose_stamp(self, child: str, stamp: float, value: object, logged: float) -> float:
        """Note a transform, and give its stamp: its own, unless it has none and moves."""
        edge = self._edges.get(child) or self._edges.setdefault(child, _Edge(logged))
        unstamped = stamp == edge.stamp == 0
        edge.changes, edge.count = edge.changes + (value != edge.value), edge.count + 1
        edge.logged, edge.stamp, edge.value = logged, stamp, value
        if (
            unstamped
            and child in self._carriers()
            and (leader := self._leader())
            and (edge.changes or not leader.stamp)
        ):
            self._say(f"the poses of {child} have no stamps; the times at which they came are used")
            return _time_by(leader, logged)
        return stamp

    def align(self, topic: str, message: Message, logged: float) -> list[Message]:
        """The topic's messages that are ready, in their order, stamped by the clock of the poses."""
        sensor, stamp, leader = self._sensors[topic], stamp_of(message), self._leader()
        repeated, sensor.stamp = stamp == sensor.stamp, stamp
        sensor.began = logged if sensor.began is None else sensor.began
        if leader and not stamp and (repeated or abs(_time_by(leader, logged)) > JITTER_S):
            self._say(f"{topic} has no stamps; the times at which its messages came are used")
            return [restamped(message, _time_by(leader, logged))]
        # A driver that repeats its last picture must not have it dated anew.
        if leader and stamp and not repeated and logged - leader.logged <= JITTER_S:
            offset = _time_by(leader, logged) - stamp
            if abs(offset - sensor.offset) > JITTER_S if sensor.offset else not self._stands(offset, sensor, leader):
                sensor.held.append((logged, offset, message))
                return self._adopt(topic, leader) if logged - sensor.held[0][0] >= CONFIRM_S else []
            sensor.samples.append(offset)
            sensor.offset = sensor.offset and median(sensor.samples)
        elif sensor.held and repeated:
            return []
        return self._release(sensor, message)

    def finish(self, topic: str) -> list[Message]:
        """What is still held when no more will come."""
        leader = self._leader()
        return self._adopt(topic, leader) if leader and self._sensors[topic].held else []

    def _leader(self) -> _Edge | None:
        """The edge that moves most tells the time: a localiser's, which moves least, is dated ahead on purpose."""
        edges = (self._edges[frame] for frame in self._carriers() if frame in self._edges)
        telling = (edge for edge in edges if edge.stamp or edge.count > 1)
        return max(telling, key=lambda edge: (edge.stamp != 0, edge.changes, edge.count), default=None)

    def _stands(self, offset: float, sensor: _Sensor, leader: _Edge) -> bool:
        # Logged from the same moment as the poses, yet stamped long before the first: its clock is slow, not its link.
        opening = self._recorded and not sensor.samples and abs((sensor.began or 0.0) - leader.began) <= TOGETHER_S
        return -self._patience_s <= offset <= (JITTER_S if opening else self._patience_s)

    def _adopt(self, topic: str, leader: _Edge) -> list[Message]:
        sensor = self._sensors[topic]
        offsets = [offset for _, offset, _ in sensor.held]
        sensor.offset = 0.0 if self._stands(median(offsets), sensor, leader) else median(offsets)
        sensor.samples = deque(offsets, SAMPLES_KEPT)
        if sensor.offset:
            way = "behind" if sensor.offset > 0 else "ahead of"
            logger.warning("stamps on %s are %.2f s %s the poses; that is taken off", topic, abs(sensor.offset), way)
        return self._release(sensor)

    def _release(self, sensor: _Sensor, *newer: Message) -> list[Message]:
        messages, sensor.held = [*(message for _, _, message in sensor.held), *newer], []
        if not sensor.offset:
            return messages
        # Sensors on one clock take one offset, so that a colour image keeps its depth image.
        offsets = (each.offset for each in self._sensors.values() if each.offset)
        shared = next(offset for offset in offsets if abs(offset - sensor.offset) <= TOGETHER_S)
        return [restamped(message, stamp_of(message) + shared) for message in messages]

    def _say(self, notice: str) -> None:
        if notice not in self._said:
            self._said.add(notice)
            logger.warning(notice)


def _time_by(edge: _Edge, logged: float) -> float:
    return edge.stamp + (logged - edge.logged) if edge.stamp else logged
