"""The bridge node: the household tools between a robot's topics and an MCP client."""

import logging
import time
from contextlib import closing

from rclpy.duration import Duration
from std_msgs.msg import String
from std_srvs.srv import Trigger

from household_mcp_bridge.base_map import SlamMap
from household_mcp_bridge.destinations import load_destinations
from household_mcp_bridge.household import Household, Visits
from household_mcp_bridge.motion import Rig
from household_mcp_bridge.nodes.arm import RosArm
from household_mcp_bridge.nodes.maps import DELIVERY_S, Maps
from household_mcp_bridge.options import BridgeOptions
from household_mcp_bridge.serving.dispatcher import IDLE_S, Dispatcher
from household_mcp_bridge.serving.transports import over_http
from household_mcp_bridge.wire import DONE, Done
from xiao_hei_app.nodes.app import CATCH_UP_S, HEALTH_S, reach_detector
from xiao_hei_app.nodes.messages import LATCHED, to_header
from xiao_hei_app.nodes.outputs import Outputs
from xiao_hei_app.nodes.process import Process, run_node
from xiao_hei_app.nodes.robot import RosRobot, open_robot
from xiao_hei_app.options import AppOptions, new_run_folder
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.scene.model import Scene

HANDOVER_S = 1.0  # with once:=true, for the last reply to leave and the simulator to grade the run

logger = logging.getLogger(__name__)


class Bridge:
    def __init__(self, process: Process, robot: RosRobot, dispatcher: Dispatcher, options: BridgeOptions) -> None:
        self._process, self._robot, self._dispatcher = process, robot, dispatcher
        node = process.node
        self._arm, self._maps, self._outputs = RosArm(node, robot.now), Maps(process, options), Outputs(node)
        self._done = node.create_publisher(String, DONE, LATCHED)
        self._held = False
        self._health_due = 0.0
        self._published: Scene | None = None
        dispatcher.wake = node.create_guard_condition(lambda: None).trigger
        node.create_service(Trigger, "xiao_hei/stop", self._on_stop)
        node.create_service(Trigger, "xiao_hei/resume", self._on_resume)

    def rig(self, detector: Detector) -> Rig:
        return Rig(
            self._robot,
            detector,
            self._wait,
            self._arm,
            self._base_map,
            frame_id=lambda: self._robot.senses.map_frame,
            held=lambda: self._held,
        )

    def run(self, household: Household, once: bool) -> None:
        while self._process.running() and not self._dispatcher.closed.is_set():
            self._process.spin(time.monotonic() + IDLE_S, self._dispatcher.waiting)
            self._dispatcher.serve_next(household, 0)
            if once and household.result is not None:
                self._done.wait_for_all_acked(Duration(seconds=HANDOVER_S))
                self._process.spin(time.monotonic() + HANDOVER_S)
                return
            self._report_health()
            if (scene := household.state.inventory.scene) is not self._published:
                self._published, header = scene, to_header(self._robot.now(), self._robot.senses.map_frame)
                self._outputs.world(with_relations(scene), household.state.perception.grid, header)

    def announce_done(self, intent: str, visits: Visits) -> None:
        self._done.publish(String(data=Done(task_intent=intent, waypoints=visits).model_dump_json()))

    def _wait(self, seconds: float) -> None:
        self._process.spin(time.monotonic() + seconds)
        self._report_health()
        if not self._process.running():
            self._dispatcher.close()

    def _base_map(self) -> SlamMap | None:
        """Asked once the camera is up, by when an arm that exists has been discovered too."""
        arm = self._arm
        self._process.spin(
            time.monotonic() + DELIVERY_S, lambda: bool(arm.actions()) or not arm.states.get_publisher_count()
        )
        return self._maps.base_map(self._robot.senses.map_frame)

    def _report_health(self) -> None:
        if time.monotonic() >= self._health_due:
            self._process.catch_up(CATCH_UP_S)  # or this node's own delay would be blamed on a sensor
            self._robot.senses.refresh()
            self._health_due = time.monotonic() + HEALTH_S
            problem = "stopped on request" if self._held else self._robot.fault()
            values = {"phase": "serving MCP", "arm": ", ".join(sorted(self._arm.actions())) or "none"}
            self._outputs.health(problem, values, to_header(self._robot.now(), self._robot.senses.map_frame))

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._held = True
        self._dispatcher.cancel()
        self._robot.stop()
        self._arm.stop()
        return Trigger.Response(success=True, message="stopped until resume")

    def _on_resume(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._held = False
        return Trigger.Response(success=True, message="resumed")


def main() -> None:
    run_node("household_mcp_bridge", _work)


def _work(process: Process) -> None:
    for name in ("household_mcp_bridge", __name__):
        logging.getLogger(name).setLevel(logging.getLogger("xiao_hei_core").level)
    settings, app, options = process.settings(), process.options(AppOptions), process.options(BridgeOptions)
    dispatcher, out = Dispatcher(options.check(app, settings)), app.out or new_run_folder()
    with (
        over_http(dispatcher, options.mcp_host, options.mcp_port, settings.mcp_token),
        reach_detector(settings) as detector,
        open_robot(process, app, settings, (app.bag or out / "bag") if app.record else None) as robot,
    ):
        bridge, policy = Bridge(process, robot, dispatcher, options), load_destinations(options.destinations)
        with closing(
            Household(bridge.rig(detector), dispatcher.goal, settings, policy, out, bridge.announce_done)
        ) as household:
            logger.info("ready, with the detector %s; the run folder is %s", detector.name, out)
            try:
                bridge.run(household, app.once)
            finally:
                dispatcher.wake = lambda: None
                robot.halt()


if __name__ == "__main__":
    main()
