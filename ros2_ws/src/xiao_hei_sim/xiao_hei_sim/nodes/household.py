"""What the simulator serves to the household bridge: the arm, the base map, and the grading of a finished run."""

import logging
from pathlib import Path

from nav_msgs.msg import OccupancyGrid
from pydantic import ValidationError
from rclpy.node import Node
from std_msgs.msg import String

from xiao_hei_app.nodes.messages import LATCHED, to_grid, to_header
from xiao_hei_app.wire import ARM_COMMAND, ARM_STATE, DONE, ROOMS, ArmState, Done, Order
from xiao_hei_core.ports import ArmCommand
from xiao_hei_core.user_files import first_fault
from xiao_hei_core.world.base_map import NamedRoom, RoomsFile
from xiao_hei_sim.arm import SimArm
from xiao_hei_sim.base_map import floor_plan
from xiao_hei_sim.evaluation import save_evaluation
from xiao_hei_sim.nodes.options import WORLD_FILE
from xiao_hei_sim.nodes.schedule import Every
from xiao_hei_sim.state import save_world
from xiao_hei_sim.world import World

STATE_HZ = 2.0

logger = logging.getLogger(__name__)


class ArmServer:
    def __init__(self, node: Node, world: World) -> None:
        self._world, self._arm = world, SimArm(world)
        self._states = node.create_publisher(String, ARM_STATE, 1)
        self._heartbeat = Every(STATE_HZ)
        self._order_id: str | None = None
        self._said: ArmState | None = None
        node.create_subscription(String, ARM_COMMAND, self._on_order, 10)

    def act(self) -> ArmState:
        """Call it before each step of the simulation, and `report` after, once the sensors can show what was done."""
        result = self._arm.result()
        return ArmState(
            actions=self._arm.actions(),
            holding=self._arm.holding(),
            id=self._order_id,
            running=result is None,
            failure=result.failure if result else None,
            position=result.position if result else None,
        )

    def report(self, state: ArmState) -> None:
        if self._heartbeat.due(self._world.time) or state != self._said:
            self._said = state
            self._states.publish(String(data=state.model_dump_json()))

    def _on_order(self, message: String) -> None:
        try:
            order = Order.model_validate_json(message.data)
        except ValidationError as error:
            logger.warning("an order on %s is ignored (%s); see docs/reference/mcp.md", ARM_COMMAND, first_fault(error))
            return
        if order.id != self._order_id:
            self._order_id = order.id
            if order.action == "stop":
                self._arm.stop()
            else:
                if order.action != "aim":
                    self._world.refresh()
                self._arm.start(ArmCommand(order.action, order.target, order.pan, order.tilt))


def serve_household(node: Node, world: World, out: Path | None) -> None:
    plan = floor_plan(world.home)
    message = to_grid(to_header(0.0, "map"), plan.grid.cells(), plan.grid.origin, plan.grid.resolution)
    named = [NamedRoom(name=room.name, outline=list(room.outline)) for room in plan.rooms]
    rooms = RoomsFile(format="xiao_hei.rooms", version=1, rooms=named)
    node.create_publisher(String, ROOMS, LATCHED).publish(String(data=rooms.model_dump_json(exclude_none=True)))
    node.create_publisher(OccupancyGrid, "map", LATCHED).publish(message)

    def grade(notice: String) -> None:
        try:
            done = Done.model_validate_json(notice.data)
        except ValidationError as error:
            logger.warning("a notice on %s is ignored (%s)", DONE, first_fault(error))
            return
        if out is not None:
            world.refresh()
            save_world(world, out / WORLD_FILE)
            save_evaluation(world, done.task_intent, done.waypoints, out, goal=done.goal, answer=done.answer)

    node.create_subscription(String, DONE, grade, LATCHED)
