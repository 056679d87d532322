"""Sensor subscriptions, with QoS matched to whoever publishes."""

import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from xiao_hei_app.sensors.kinds import FFMPEG, FOXGLOVE, INFO, POSES, TF
from xiao_hei_app.sensors.survey import is_static

_BULKY_DEPTH, _SMALL_DEPTH = 5, 200  # messages queued: a second's worth of the fastest odometry
FLOWING_S = 1.0  # a topic heard this lately has a QoS that works, and asking the graph costs time
_SMALL = (TF, *POSES, FFMPEG, FOXGLOVE)  # a lost video packet spoils the pictures until the next key frame


def message_class(kind: str) -> Any:
    package, _, name = kind.split("/")
    return getattr(import_module(f"{package}.msg"), name)


def uninstalled(topic: str, kind: str) -> str | None:
    """Why ROS cannot carry the topic here, if it cannot."""
    package = kind.partition("/")[0]
    return None if find_spec(package) else f"{topic} needs the ROS package {package}; install and source it"


class Inputs:
    """Hands `receive(topic, type, data)` each message still serialized, to be decoded or recorded as it is."""

    def __init__(self, node: Node, receive: Callable[[str, str, bytes], None]) -> None:
        self._node, self._receive = node, receive
        self._subscriptions: dict[str, tuple[QoSProfile, Any]] = {}
        self.types: dict[str, str] = {}  # of the topics subscribed to
        self.heard_at: dict[str, float] = {}  # by `time.monotonic`

    def published(self) -> dict[str, str]:
        """The type of each topic that something publishes."""
        graph = self._node.get_topic_names_and_types()
        return {topic: kinds[0] for topic, kinds in graph if self._node.count_publishers(topic)}

    def listen(self, types: dict[str, str]) -> None:
        """Subscribe to these topics and no others. Call it again now and then: publishers come and go."""
        self.types = types
        for topic in set(self._subscriptions) - set(types):
            self._node.destroy_subscription(self._subscriptions.pop(topic)[1])
        for topic, kind in types.items():
            if topic in self._subscriptions and time.monotonic() - self.heard_at.get(topic, 0) < FLOWING_S:
                continue
            qos, (old_qos, old) = self._matching(topic, kind), self._subscriptions.get(topic, (None, None))
            if old is None or (qos != old_qos and self._node.count_publishers(topic)):
                callback = partial(self._on_message, topic, kind)
                new = self._node.create_subscription(message_class(kind), topic, callback, qos, raw=True)
                self._subscriptions[topic] = qos, new
                if old is not None:
                    self._node.destroy_subscription(old)

    def silence(self, topic: str, kind: str) -> str:
        """Why nothing may be coming on `topic`, with what does exist."""
        published = self.published()
        since = f"for {time.monotonic() - self.heard_at[topic]:.1f} s" if topic in self.heard_at else "yet"
        if published.get(topic) == kind:
            return f"nothing has come on {topic} {since}, though it has a publisher"
        alike = ", ".join(sorted(name for name in published if published[name] == kind)) or "none"
        return f"nothing publishes {topic} as {kind}; topics of that type: {alike}"

    def _matching(self, topic: str, kind: str) -> QoSProfile:
        """Sensor-data QoS, but reliable where every publisher is: best effort loses most messages of a megabyte."""
        offers = [info.qos_profile for info in self._node.get_publishers_info_by_topic(topic)]
        static = kind == TF and is_static(topic)
        reliable = static or bool(offers and all(one.reliability == ReliabilityPolicy.RELIABLE for one in offers))
        latched = static or (
            kind == INFO and reliable and all(one.durability == DurabilityPolicy.TRANSIENT_LOCAL for one in offers)
        )
        return QoSProfile(
            depth=_SMALL_DEPTH if kind in _SMALL else _BULKY_DEPTH,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )

    def _on_message(self, topic: str, kind: str, data: bytes) -> None:
        self.heard_at[topic] = time.monotonic()
        self._receive(topic, kind, data)
