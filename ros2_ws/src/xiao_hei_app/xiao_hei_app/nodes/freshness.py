"""Which of the topics and transforms that a robot moves by has gone stale."""

import time
from collections import defaultdict

from rclpy.node import Node

from xiao_hei_app.nodes.inputs import Inputs
from xiao_hei_app.sensors.assembler import Assembler
from xiao_hei_app.sensors.headers import Message, stamp_of
from xiao_hei_app.sensors.kinds import TF
from xiao_hei_app.sensors.pulse import Pulse

FRAME_SLACK_S = 1.0  # frames come in bursts where they wait for a SLAM system's transforms


class Freshness:
    """Ages are on the ROS clock, so that a slow simulation is not a faulty one. That clock has a pulse of its own."""

    def __init__(self, node: Node, inputs: Inputs, stale_after_s: float) -> None:
        self._clock, self._inputs, self._least_s = node.get_clock(), inputs, stale_after_s
        self._topics, self._edges = defaultdict[str, Pulse](Pulse), defaultdict[str, Pulse](Pulse)
        self._on_wall, self._ticking = defaultdict[str, Pulse](Pulse), Pulse()

    def now(self) -> float:
        return float(self._clock.now().nanoseconds / 1e9)

    def note(self, topic: str, kind: str, message: Message) -> None:
        now, wall = self.now(), time.monotonic()
        self._ticking.beat(now, wall)
        if kind == TF:
            for edge in message.transforms:
                self._edges[edge.child_frame_id.lstrip("/")].beat(stamp_of(edge) or wall, now)
        else:
            stamp = stamp_of(message) or wall  # what has no stamp is dated by its coming
            self._topics[topic].beat(stamp, now)
            self._on_wall[topic].beat(stamp, wall)

    def fault(self, assembler: Assembler) -> str | None:
        now, wall = self.now(), time.monotonic()
        self._ticking.beat(now, wall)
        stale = [self._why(topic, now) for topic in assembler.required if self._topics[topic].stale(now, self._least_s)]
        stale += [
            f"the transform from {parent} to {child} is stale: nothing new for {self._edges[child].age(now):.1f} s"
            for parent, child in assembler.required_edges()
            if self._edges[child].stale(now, self._least_s)
        ]
        # A simulator's clock waits while it renders, but never for longer than its camera's period.
        if now and self._ticking.age(wall) > self._on_wall[assembler.camera_topic].allowance(self._least_s):
            stale.append(f"the camera and the pose are stale: /clock has stood for {self._ticking.age(wall):.1f} s")
        return "; ".join(stale) or None

    def frames_lag(self, assembler: Assembler, framed_at: float, period_s: float) -> bool:
        """Whether images keep coming, but none has been made into a frame for too long."""
        allowance = self._topics[assembler.camera_topic].allowance(self._least_s)
        return abs(self.now() - framed_at) > allowance + period_s + FRAME_SLACK_S

    def _why(self, topic: str, now: float) -> str:
        advanced_at = self._on_wall[topic].at
        if advanced_at is not None and self._inputs.heard_at.get(topic, 0.0) > advanced_at:
            return f"{topic} is stale: its stamps have not advanced for {self._topics[topic].age(now):.1f} s"
        silence = self._inputs.silence(topic, self._inputs.types[topic])
        return silence if advanced_at is None else f"{topic} is stale: {silence}"
