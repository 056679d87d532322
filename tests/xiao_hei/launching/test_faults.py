"""Each fault, injected into `launch robot` in both modes, in the order of these tests. -s shows the delays."""

import json
import re
import sys
import threading
import time
from contextlib import contextmanager

import httpx
import numpy as np
import pytest

NODES = {"agent": "xiao_hei_app.nodes.app", "mcp": "household_mcp_bridge.nodes.bridge"}
QUESTION = "How many chairs are there?"
MCP = pytest.param("mcp", marks=pytest.mark.skipif(sys.version_info < (3, 11), reason="the SDK needs Python 3.11"))


class Trial:
    def __init__(self, mode, robot, stack):
        self.mode, self.robot, self.stack = mode, robot, stack
        self.replies, self._caller, self._http = [], None, httpx.Client(trust_env=False, timeout=60)
        stack.listen("/diagnostics", "diagnostic_msgs/DiagnosticArray")

    def call(self, tool, **arguments):
        from xiao_hei_core.remote.client import connect

        with connect(re.findall(r"serving MCP at (\S+)", self.stack.log)[-1]) as client:
            return client.call(tool, arguments)

    def await_drive(self):
        """The agent drives of its own accord. The bridge is called again only once its last call has ended."""

        def driving():
            if self.mode == "mcp" and not (self._caller and self._caller.is_alive()):
                self._caller = threading.Thread(target=self._turn, daemon=True)
                self._caller.start()
            return self.robot.driving()

        self.stack.until(driving)

    def said(self, words):
        return any(words in each.status[0].message for each in self.stack.heard["/diagnostics"])

    def halts(self, inject, reason):
        self.await_drive()
        self.stack.heard["/diagnostics"].clear()
        began = time.monotonic()
        inject()
        self.stack.until(lambda: not self.robot.driving() and self.said(reason))
        print(f"\n{self.mode}: cancelled {self.robot.cancelled_at - began:.2f} s after the fault: {reason}")

    def guard_stops(self, inject, name):
        self.await_drive()
        began = time.monotonic()
        inject()
        self.stack.until(lambda: not self.robot.driving())
        print(f"\n{self.mode}: cancelled {self.robot.cancelled_at - began:.2f} s after the fault: {name}")

    def stays_still(self, reason):
        """Until the next report on /diagnostics, a second later."""
        goals = len(self.robot.goals)
        self.stack.heard["/diagnostics"].clear()
        self.stack.until(lambda: self.said(reason))
        assert len(self.robot.goals) == goals and not self.robot.driving()

    def console(self, path, **order):
        url = re.findall(r"the console is at (\S+)", self.stack.log)[-1]
        self._http.post(f"{url}api/{path}", json=order).raise_for_status()

    def node(self):
        return self.stack.member(NODES[self.mode])

    def _turn(self):
        try:
            self.replies.append(self.call("navigate_to_relative_pose", forward_m=0.8))
        except Exception as error:  # the node that was serving has been killed
            self.replies.append({"error_reason": repr(error)})


@pytest.fixture(scope="module", params=["agent", MCP])
def trial(request, launch, puppet):
    given = {"question": QUESTION} if request.param == "agent" else {"mode": "mcp", "mcp_port": 0}
    given |= {"color_topic": "eye/color/image", "depth_topic": "eye/depth/image", "map_frame": "map"}
    given |= {"console": "true", "console_port": 0}
    given["keep_out_zones"] = "[[0.1, 0.1], [0.5, 0.1], [0.5, 0.5], [0.1, 0.5]]"
    with (
        puppet("bot") as robot,
        launch("robot", namespace="bot", perception_base_url=robot.url, **given) as stack,
    ):
        trial = Trial(request.param, robot, stack)
        stack.until(lambda: trial.said("exploring") or trial.said("serving MCP"))
        if request.param == "mcp":
            assert trial.call("observe")["ok"]
        yield trial


@contextmanager
def frozen(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def objects(trial):
    scene = trial.stack.first("/bot/xiao_hei/scene_graph", "std_msgs/String", lambda each: "sofa" in each.data, True)
    return {(thing["object_id"], thing["label"]) for thing in json.loads(scene.data)["objects"]}


@pytest.mark.parametrize(
    ("part", "reason"),
    [
        ("colour", "/bot/eye/color/image is stale"),
        ("stamps", "its stamps have not advanced"),
        ("odometry", "the transform from odom to base_link is stale"),
        ("localiser", "the transform from map to odom is stale"),
    ],
)
def test_a_stale_sensor_halts_the_base_until_it_is_back(trial, part, reason):
    trial.halts(lambda: trial.robot.broken.add(part), reason)
    trial.robot.broken.clear()
    trial.stack.until(trial.robot.driving)  # with no new call, in the bridge's case


@pytest.mark.parametrize(("hanging", "reason"), [(False, "cannot be reached"), (True, "the sidecar at")])
def test_a_dead_sidecar_halts_the_base_until_it_is_back(trial, hanging, reason):
    trial.halts(lambda: trial.robot.end_sidecar(hanging), reason)
    trial.robot.start_sidecar()
    trial.stack.until(trial.robot.driving)


def test_the_guard_cancels_a_hung_nodes_goal(trial):
    node = trial.node()
    try:
        trial.guard_stops(node.suspend, "a hang")
    finally:
        node.resume()
    trial.await_drive()


def test_nav2_is_told_of_the_zones_and_of_what_only_depth_shows(trial):
    mask = trial.stack.first("/bot/xiao_hei/obstacles", "nav_msgs/OccupancyGrid", latched=True)
    info, cells = mask.info, np.reshape(mask.data, (mask.info.height, -1))
    x, y = (np.argwhere(cells)[:, ::-1] * info.resolution + (info.origin.position.x, info.origin.position.y)).T
    assert mask.header.frame_id == "map"
    assert ((x < 0.6) & (y < 0.6)).sum() >= 80
    assert (np.hypot(x - 3.3, y - 3.4) < 0.4).any()  # a chair's seat, which is above the laser
    assert not (np.hypot(x - 2, y - 2) < 0.8).any()


def test_the_console_stops_the_base_and_its_zones_reach_nav2(trial):
    def is_drawn(mask):
        origin, cells = mask.info.origin.position, np.reshape(mask.data, (mask.info.height, -1))
        x, y = (np.argwhere(cells)[:, ::-1] * mask.info.resolution + (origin.x, origin.y)).T
        return ((x < 0.6) & (y > 3.4)).sum() >= 60

    trial.halts(lambda: trial.console("stop"), "stopped on request")
    trial.console("command", do="draw_zone", corners=[[0.1, 3.5], [0.5, 3.5], [0.5, 3.9], [0.1, 3.9]])
    trial.stack.first("/bot/xiao_hei/obstacles", "nav_msgs/OccupancyGrid", is_drawn, latched=True)
    trial.stays_still("stopped on request")
    trial.console("resume")
    trial.await_drive()


def test_the_guard_cancels_a_killed_nodes_goal_and_the_successor_takes_up_its_scene_and_question(trial):
    before, stack = objects(trial), trial.stack
    with frozen(stack.process):  # which holds the restart off
        trial.guard_stops(trial.node().kill, "kill -9")
        trial.robot.broken.add("colour")  # so that whatever the successor knows, it cannot have seen
    stack.until(lambda: "taking up the run" in stack.log)
    assert "crashed with status -9; starting it again" in stack.log
    stack.until(lambda: stack.log.count("ready, with the detector") == 2)
    assert objects(trial) == before and "zones in force: 2" in stack.log
    assert (stack.out / "trace_1.jsonl").exists()
    trial.robot.broken.clear()
    trial.await_drive()
    assert stack.log.count(f"question: {QUESTION}") == (trial.mode == "agent")
    assert trial.mode == "mcp" or QUESTION in (stack.out / "trace.jsonl").read_text()


def test_a_stop_holds_until_resume_even_across_a_crash(trial):
    stack = trial.stack
    trial.halts(lambda: stack.trigger("/bot/xiao_hei/stop"), "stopped on request")
    assert stack.first("/bot/xiao_hei/halted", "std_msgs/Bool").data
    if trial.mode == "agent":
        goals, _ = len(trial.robot.goals), trial.node().kill()
        stack.until(lambda: stack.log.count("reading /bot/eye") == 3)
        stack.first(
            "/diagnostics",
            "diagnostic_msgs/DiagnosticArray",
            lambda each: each.status[0].message == "stopped on request",
        )
        assert len(trial.robot.goals) == goals
    trial.stays_still("stopped on request")
    stack.trigger("/bot/xiao_hei/resume")
    trial.await_drive()


def test_sigterm_cancels_the_goal_and_ends_the_launch(trial):
    trial.halts(trial.node().terminate, "shutting down on SIGTERM")
    assert trial.stack.wait() == 0 and not trial.stack.survivors()
    assert (trial.stack.out / "report.html").exists() and not (trial.stack.out / "running.json").exists()
