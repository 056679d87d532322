"""The base as Nav2's controller meets it: velocities on `cmd_vel`."""

import math
from collections.abc import Callable

import numpy as np
from geometry_msgs.msg import Twist
from rclpy.node import Node

TIMEOUT_S = 0.5  # of simulated time without a command, after which the base halts
LIMITS = np.array([0.5, 1.0])  # m/s and rad/s


class VelocityInput:
    def __init__(self, node: Node, clock: Callable[[], float]) -> None:
        self._clock, self._velocity, self._heard_at = clock, (0.0, 0.0), -math.inf
        node.create_subscription(Twist, "cmd_vel", self._on_twist, 1)

    def command(self) -> tuple[float, float]:
        return self._velocity if self._clock() - self._heard_at < TIMEOUT_S else (0.0, 0.0)

    def _on_twist(self, twist: Twist) -> None:
        asked = np.array([twist.linear.x, twist.angular.z])
        v, w = asked.clip(-LIMITS, LIMITS).tolist() if np.isfinite(asked).all() else (0.0, 0.0)
        self._velocity, self._heard_at = (v, w), self._clock()
