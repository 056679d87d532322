"""The bridge node: the household tools between a robot's topics and an MCP client."""

import logging
import time
from contextlib import closing

from rclpy.duration import Duration
from std_msgs.msg import String

from household_mcp_bridge.household import Household
from household_mcp_bridge.options import BridgeOptions
from household_mcp_bridge.serving.dispatcher import Dispatcher
from household_mcp_bridge.serving.transports import over_http
from household_mcp_bridge.session import Rig
from xiao_hei_app.nodes.arm import RosArm
from xiao_hei_app.nodes.base_map import DELIVERY_S, Maps
from xiao_hei_app.nodes.host import Host, open_host
from xiao_hei_app.nodes.messages import LATCHED
from xiao_hei_app.nodes.outputs import Outputs
from xiao_hei_app.nodes.process import Process, run_node
from xiao_hei_app.nodes.watch import Status
from xiao_hei_app.options import AppOptions
from xiao_hei_app.wire import DONE, Done
from xiao_hei_core.agent import Agent
from xiao_hei_core.world.base_map import BaseMap
from xiao_hei_core.world.destinations import load_destinations

TICK_S = 0.1
HANDOVER_S = 1.0  # with once:=true, for the last reply to leave and the simulator to grade the run


class Bridge:
    def __init__(self, process: Process, host: Host, dispatcher: Dispatcher, options: BridgeOptions) -> None:
        self._process, self._host, self._robot, self._dispatcher = process, host, host.robot, dispatcher
        node = process.node
        self._arm = RosArm(node, host.robot.now, lambda: host.robot.senses.placement.offset)
        self._maps = Maps(process, options.map_topic, options.base_map, options.rooms)
        self._done = node.create_publisher(String, DONE, LATCHED)
        self._agent: Agent | None = None
        host.watch.status, host.watch.on_stop = self._status, self._on_stop

    def rig(self) -> Rig:
        return Rig(
            self._robot,
            self._host.detector,
            self._wait,
            self._arm,
            self._base_map,
            held=lambda: self._host.watch.held,
        )

    def run(self, household: Household, once: bool) -> None:
        self._agent = household.agent
        while self._process.running() and not self._dispatcher.closed.is_set():
            self._dispatcher.serve_next(household, TICK_S)
            household.idle()
            if once and household.result is not None:
                self._done.wait_for_all_acked(Duration(seconds=HANDOVER_S))
                self._process.spin(time.monotonic() + HANDOVER_S)
                return
            self._host.share(self._agent)

    def announce_done(self, done: Done) -> None:
        self._done.publish(String(data=done.model_dump_json()))

    def _wait(self) -> None:
        until = time.monotonic() + TICK_S
        if self._agent is not None:
            self._host.share(self._agent)
        self._process.spin(until)
        if not self._process.running():
            self._dispatcher.close()

    def _base_map(self) -> BaseMap | None:
        """Asked once the camera is up, by when an arm that exists has been discovered too."""
        arm = self._arm
        self._process.spin(
            time.monotonic() + DELIVERY_S, lambda: bool(arm.actions()) or not arm.states.get_publisher_count()
        )
        return self._maps.base_map(self._robot.senses.placement)

    def _status(self) -> Status:
        return None, {"phase": "serving MCP", "arm": ", ".join(sorted(self._arm.actions())) or "none"}

    def _on_stop(self) -> None:
        self._dispatcher.cancel()
        self._arm.stop()


def main() -> None:
    run_node("household_mcp_bridge", _work, AppOptions, BridgeOptions)


def _work(process: Process) -> None:
    for name in ("household_mcp_bridge", __name__):
        logging.getLogger(name).setLevel(logging.getLogger("xiao_hei_core").level)
    settings, app, options = process.settings(), process.options(AppOptions), process.options(BridgeOptions)
    dispatcher, policy = Dispatcher(options.check(app, settings)), load_destinations(options.destinations)
    with (
        over_http(dispatcher, options.mcp_host, options.mcp_port, settings.mcp_token),
        open_host(process, app, settings, Outputs(process.node)) as host,
    ):
        with process.lock:
            bridge = Bridge(process, host, dispatcher, options)
        out = host.checkpoint.folder
        with closing(Household(bridge.rig(), dispatcher.goal, host.settings, policy, out, bridge.announce_done)) as run:
            try:
                bridge.run(run, app.once)
            finally:
                host.halt()


if __name__ == "__main__":
    main()
