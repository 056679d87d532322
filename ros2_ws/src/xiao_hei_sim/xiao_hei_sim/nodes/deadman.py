"""Noticing that the node which commands the base has been killed or has hung, sooner than discovery would."""

import time

from rclpy.node import Node
from std_msgs.msg import Bool

from xiao_hei_app.options import HALTED_TOPIC, SILENCE_HALTS_S


class Deadman:
    def __init__(self, node: Node) -> None:
        self._heard_at: float | None = None
        node.create_subscription(Bool, HALTED_TOPIC, self._on_beat, 1)

    def released(self) -> bool:
        """True once for each silence, so that other clients, which have no beat, may drive. Ask at every step."""
        if self._heard_at is None or time.monotonic() - self._heard_at <= SILENCE_HALTS_S:
            return False
        self._heard_at = None
        return True

    def _on_beat(self, _: Bool) -> None:
        self._heard_at = time.monotonic()
