"""The `NavigateToPose` client against one misbehaving server in another process, in the order of these tests."""

import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from action_msgs.msg import GoalStatus
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle
from rclpy.task import Future

from xiao_hei_app.nodes import nav2
from xiao_hei_app.nodes.guard import GoalBrake
from xiao_hei_app.nodes.nav2 import Nav2Base
from xiao_hei_app.nodes.process import open_process
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import NavState

PATIENCE_S = 60
NAMESPACE = ["--ros-args", "-r", "__ns:=/fickle"]


class Client:
    def __init__(self, process):
        self.process, self.base = process, Nav2Base(process.node, "navigate_to_pose")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline
            self.base.navigation()
            self.process.spin(time.monotonic() + 0.02)

    def start(self, fate):
        self.base.navigate(Pose2D(1, 2), fate)

    def under_way(self, fate):
        self.start(fate)
        self.until(lambda: self.running() and self.base._wanted.handle)

    def running(self):
        return any(
            goal.status in (GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING) for goal in self.base._statuses
        )

    def outcome(self, fate=None):
        if fate is not None:
            self.start(fate)
        self.until(lambda: self.base.navigation().state is not NavState.ACTIVE)
        return self.base.navigation().state, self.base.navigation().reason


def start_server():
    return subprocess.Popen([sys.executable, Path(__file__).with_name("misbehaving_nav2.py"), *NAMESPACE])


@pytest.fixture(scope="module")
def connected():
    servers = [start_server()]
    try:
        with open_process("under_test", NAMESPACE) as process:
            client = Client(process)
            client.restart_server = lambda: servers.append(start_server())
            yield client
            for action in list(process.node.waitables):  # they would outlive the node
                if isinstance(action, ActionClient):
                    action.destroy()
    finally:
        for server in servers:
            server.kill()
            server.wait(PATIENCE_S)


@pytest.fixture
def client(connected, monkeypatch):
    monkeypatch.setattr(nav2, "RETRY_S", 0.2)
    connected.base.stop()
    connected.until(lambda: connected.base.fault() is None and connected.base.at_rest())
    return connected


@pytest.mark.parametrize(
    ("fate", "outcome"),
    [
        ("succeed", (NavState.SUCCEEDED, "")),
        ("abort 208", (NavState.FAILED, "no path leads there")),
        ("abort 999", (NavState.FAILED, "the goal was aborted with error 999")),
        ("abort", (NavState.FAILED, "the goal was aborted")),
        ("reject", (NavState.FAILED, "the goal was rejected")),
        ("reject once", (NavState.SUCCEEDED, "")),
        ("lack a transform once", (NavState.SUCCEEDED, "")),
    ],
)
def test_how_a_goal_ends(client, fate, outcome):
    assert client.outcome(fate) == outcome


def test_a_result_without_error_fields(client, monkeypatch):
    """As older releases have it. Two layouts of one type cannot be loaded at once, so the fields are cut on arrival."""
    ask = ClientGoalHandle.get_result_async

    def without_fields(handle):
        cut = Future()
        ask(handle).add_done_callback(
            lambda reply: cut.set_result(SimpleNamespace(status=reply.result().status, result=SimpleNamespace()))
        )
        return cut

    monkeypatch.setattr(ClientGoalHandle, "get_result_async", without_fields)
    assert client.outcome("abort 208") == (NavState.FAILED, "the goal was aborted")
    assert client.outcome("succeed") == (NavState.SUCCEEDED, "")


def test_a_rejected_goal_does_not_leave_the_one_before_it_driving(client):
    client.under_way("drive")
    assert client.outcome("reject")[0] is NavState.FAILED
    client.until(lambda: not client.running())


def test_the_abort_of_a_goal_that_we_replaced_says_nothing_of_the_new_one(client):
    client.under_way("drive")
    assert client.outcome("succeed") == (NavState.SUCCEEDED, "")


def test_a_goal_waits_until_the_last_is_cancelled_since_nav2_would_abort_it(client, monkeypatch):
    monkeypatch.setattr(nav2, "CANCEL_WAIT_S", PATIENCE_S)
    client.under_way("drive")
    client.base.stop()
    assert client.outcome("succeed") == (NavState.SUCCEEDED, "")


def test_a_goal_that_someone_else_pre_empts_or_cancels_has_not_failed(client, monkeypatch):
    monkeypatch.setattr(nav2, "VERDICT_S", PATIENCE_S)
    other = Nav2Base(client.process.node, "navigate_to_pose")
    client.until(lambda: other.fault() is None)
    client.under_way("drive")
    other.navigate(Pose2D(0, 0), "drive")
    assert client.outcome() == (NavState.CANCELED, "another goal took its place")
    client.under_way("drive")
    other.cancel_inherited()
    other.navigation()
    assert client.outcome() == (NavState.CANCELED, "the goal was cancelled")


@pytest.mark.parametrize("fate", ["drive", "refuse one cancel"])
def test_stop_ends_a_goal_that_has_not_been_answered_yet(client, fate):
    before = len(client.base._statuses)
    client.start(fate)
    client.base.stop()
    assert not client.base.at_rest()
    client.until(lambda: client.base.at_rest() and len(client.base._statuses) > before and not client.running())
    assert client.base.navigation().state is NavState.CANCELED


def test_a_goal_that_drove_on_while_the_link_was_down_is_cancelled_when_it_is_back(client, monkeypatch):
    client.under_way("drive")
    with monkeypatch.context() as link:
        link.setattr(ActionClient, "server_is_ready", lambda _: False)
        assert client.outcome() == (NavState.CANCELED, "there is no action server")
    client.until(lambda: not client.running())


def test_a_server_that_will_not_cancel_is_named(client, monkeypatch):
    client.under_way("never cancel")
    monkeypatch.setattr(nav2, "REPLY_S", 0.6)
    client.base.stop()
    client.until(lambda: "does not cancel" in (client.base.fault() or ""))


def test_a_server_that_falls_silent_has_not_failed_the_goal(client, monkeypatch):
    monkeypatch.setattr(nav2, "REPLY_S", 1.0)
    state, reason = client.outcome("fall silent")
    assert state is NavState.CANCELED and "has said nothing of the goal" in reason


def test_the_guard_cancels_our_goal_but_not_an_owners(client):
    node = client.process.node
    brake = GoalBrake(node, "navigate_to_pose")
    client.under_way("drive")
    client.until(brake.driving)
    brake.apply()
    assert client.outcome() == (NavState.CANCELED, "the goal was cancelled")
    owners = client.base._client.send_goal_async(NavigateToPose.Goal())
    client.until(lambda: owners.done() and client.running() and not brake.driving())
    brake.apply()
    client.process.spin(time.monotonic() + 0.3)
    assert owners.result().status == GoalStatus.STATUS_EXECUTING
    owners.result().cancel_goal_async()
    client.until(lambda: not client.running())


def test_a_navigator_that_is_not_active_is_waited_for(client, monkeypatch):
    monkeypatch.setattr(nav2, "VERDICT_S", PATIENCE_S)
    state, reason = client.outcome("deactivate")
    assert state is NavState.CANCELED and "/fickle/bt_navigator is inactive" in reason
    client.until(lambda: client.base.fault() is None)


def test_a_missing_server_is_named_with_those_that_exist(client):
    base = Nav2Base(client.process.node, "go")
    base.navigate(Pose2D(1, 2), "map")
    assert base.navigation().state is NavState.CANCELED
    assert base.fault().startswith("no NavigateToPose server at /fickle/go;")
    assert "/fickle/navigate_to_pose" in base.fault()


def test_a_server_that_dies_has_not_failed_the_goal_and_its_successor_is_used(client):
    assert client.outcome("die")[0] is NavState.CANCELED
    client.until(lambda: "no NavigateToPose server" in (client.base.fault() or ""))
    client.restart_server()
    client.until(lambda: client.base.fault() is None)
    assert client.outcome("succeed") == (NavState.SUCCEEDED, "")
