"""Whatever serves the arm's two topics, as an `Arm`."""

import logging
import math
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace

from pydantic import ValidationError
from rclpy.node import Node
from std_msgs.msg import String

from xiao_hei_app.wire import ARM_COMMAND, ARM_STATE, ArmState, Order
from xiao_hei_core.ports import ArmAction, ArmCommand, ArmResult
from xiao_hei_core.scene.box import Vector
from xiao_hei_core.user_files import first_fault

SILENT_S = 5.0  # on the robot's clock: an arm that has said nothing for this long is gone
RESEND_S = 0.5

logger = logging.getLogger(__name__)


class RosArm:
    def __init__(self, node: Node, clock: Callable[[], float], offset: Callable[[], Sequence[float]]) -> None:
        """`offset` gives what is added to a position in the working frame to have it in the robot's."""
        self._clock, self._offset = clock, offset
        self._orders = node.create_publisher(String, ARM_COMMAND, 10)
        self.states = node.create_subscription(String, ARM_STATE, self._on_state, 1)
        self._state = ArmState(actions=frozenset(), holding=False)
        self._order: Order | None = None
        self._heard_at = self._sent_at = -math.inf
        self._complained = False

    def actions(self) -> frozenset[ArmAction]:
        alive = self._clock() - self._heard_at < SILENT_S and self.states.get_publisher_count()
        return self._state.actions if alive else frozenset()

    def holding(self) -> bool:
        return self._state.holding

    def start(self, command: ArmCommand) -> None:
        target = command.target and replace(command.target, position=self._shifted(command.target.position, 1))
        self._send(Order(id=uuid.uuid4().hex, action=command.action, target=target, pan=command.pan, tilt=command.tilt))

    def result(self) -> ArmResult | None:
        if self._order is not None and self._state.id != self._order.id:
            if time.monotonic() - self._sent_at > RESEND_S:
                self._send(self._order)
            return None
        position = self._state.position and self._shifted(self._state.position, -1)
        return None if self._state.running else ArmResult(self._state.failure, position)

    def stop(self) -> None:
        if self._order is not None and (self._state.id != self._order.id or self._state.running):
            self._send(Order(id=uuid.uuid4().hex, action="stop"))

    def _shifted(self, position: Vector, sign: int) -> Vector:
        x, y, z = (at + sign * by for at, by in zip(position, self._offset(), strict=True))
        return x, y, z

    def _send(self, order: Order) -> None:
        self._order, self._sent_at = order, time.monotonic()
        self._orders.publish(String(data=order.model_dump_json()))

    def _on_state(self, message: String) -> None:
        try:
            self._state, self._heard_at = ArmState.model_validate_json(message.data), self._clock()
        except ValidationError as error:
            if not self._complained:
                logger.warning("%s is not understood (%s); see docs/reference/mcp.md", ARM_STATE, first_fault(error))
            self._complained = True
