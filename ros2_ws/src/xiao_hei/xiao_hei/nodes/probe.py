"""Listens to a live robot as the app would, and notes what comes. It commands nothing."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock

from xiao_hei_app.nodes.process import Process
from xiao_hei_app.nodes.robot import open_base
from xiao_hei_app.nodes.senses import SETTLE_S, Senses
from xiao_hei_app.options import AppOptions
from xiao_hei_app.sensors.headers import Message, add_transforms, frame_of, stamp_of
from xiao_hei_app.sensors.kinds import TF
from xiao_hei_app.sensors.survey import is_static
from xiao_hei_core.sensing.transforms import TransformBuffer
from xiao_hei_core.settings import Settings

DISCOVERY_S = 2.5  # for the nodes of a network to become known
STEP_S = 0.25
_OF_ANY_NODE = ("/rosout", "/parameter_events")


@dataclass
class Arrivals:
    """Of one topic, or one transform."""

    frame: str = ""
    count: int = 0
    size: int = 0  # of the latest image, in bytes
    news: list[float] = field(default_factory=list)  # when each message with a new stamp came, on the robot's clock
    ages: list[float] = field(default_factory=list)  # and how old it then was
    stamp: float | None = None


class Probe:
    def __init__(self, process: Process, options: AppOptions, settings: Settings) -> None:
        self.node, self.senses = process.node, Senses(process.node, options, settings)
        self.base = open_base(process, options, self.senses)
        self.topics, self.edges = defaultdict[str, Arrivals](Arrivals), defaultdict[str, Arrivals](Arrivals)
        self.transforms = TransformBuffer()
        self.simulated: float | None = None  # the latest on /clock
        self._process, self.senses.tap = process, self._note
        self.node.create_subscription(Clock, "/clock", self._on_clock, qos_profile_sensor_data)

    def now(self) -> float:
        return time.time() if self.simulated is None else self.simulated

    def published(self) -> dict[str, str]:
        """By others."""
        ours = dict(self.node.get_publisher_names_and_types_by_node(self.node.get_name(), self.node.get_namespace()))
        topics = self.senses.inputs.published().items()
        return {topic: kind for topic, kind in topics if topic not in ours and topic not in _OF_ANY_NODE}

    def listen(self, seconds: float) -> None:
        """Until the topics are chosen or that has failed, and then for `seconds` more."""
        self._process.spin(time.monotonic() + DISCOVERY_S)
        if self.published():
            until = time.monotonic() + SETTLE_S + DISCOVERY_S
            while self.senses.assembler is None and time.monotonic() < until:
                self._step()
            for arrivals in (*self.topics.values(), *self.edges.values()):  # choosing holds up the reading
                arrivals.news, arrivals.ages = [], []
            until = time.monotonic() + seconds
            while time.monotonic() < until:
                self._step()

    def _step(self) -> None:
        self.senses.refresh()
        self.base.fault()  # which asks after Nav2's state
        self._process.spin(time.monotonic() + STEP_S)

    def _on_clock(self, message: Clock) -> None:
        self.simulated = message.clock.sec + message.clock.nanosec / 1e9

    def _note(self, topic: str, kind: str, message: Message) -> None:
        if kind != TF:
            self._add(self.topics[topic], message)
            self.topics[topic].size = len(getattr(message, "data", ()))
            return
        self.topics[topic].count += 1
        add_transforms(self.transforms, message, is_static(topic))
        if not is_static(topic):
            self.topics[topic].news.append(self.now())
            for edge in message.transforms:
                self._add(self.edges[edge.child_frame_id.lstrip("/")], edge)

    def _add(self, arrivals: Arrivals, message: Message) -> None:
        now, stamp = self.now(), stamp_of(message)
        arrivals.frame, arrivals.count = frame_of(message), arrivals.count + 1
        if not stamp:  # the app dates it by its coming
            arrivals.news.append(now)
        elif stamp != arrivals.stamp:
            arrivals.stamp = stamp
            arrivals.news.append(now)
            arrivals.ages.append(now - stamp)
