"""The `NavigateToPose` client against a server that ends each goal as the test says."""

import pytest
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future

from xiao_hei_app.nodes.nav2 import Nav2Base
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import NavState


class Server:
    def __init__(self, node):
        self.goals, self._node, self._results = [], node, {}
        ActionServer(
            node,
            NavigateToPose,
            "navigate_to_pose",
            self._result,
            goal_callback=lambda goal: GoalResponse.ACCEPT if goal.pose.pose.position.x >= 0 else GoalResponse.REJECT,
            handle_accepted_callback=self._begin,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def end(self, index, how, **result):
        getattr(self.goals[index], how)()
        self._results[id(self.goals[index])].set_result(NavigateToPose.Result(**result))

    def _begin(self, handle):
        self.goals.append(handle)
        self._results[id(handle)] = Future(executor=self._node.executor)
        handle.execute()

    async def _result(self, handle):
        return await self._results[id(handle)]


@pytest.fixture
def server(process):
    yield Server(process.node)
    process.catch_up(1.0)


@pytest.fixture
def base(process, server, until):
    """With a goal under way."""
    base = Nav2Base(process.node, "navigate_to_pose")
    until(lambda: base.fault() is None)
    base.navigate(Pose2D(1, 2), "map")
    until(lambda: server.goals)
    return base


@pytest.fixture
def outcome(base, until):
    def outcome():
        until(lambda: base.navigation().state is not NavState.ACTIVE)
        return base.navigation().state, base.navigation().reason

    return outcome


def test_a_goal_that_is_reached(server, outcome):
    goal = server.goals[0].request.pose
    assert (goal.header.frame_id, goal.pose.position.x, goal.pose.position.y) == ("map", 1, 2)
    server.end(0, "succeed")
    assert outcome() == (NavState.SUCCEEDED, "")


def test_an_aborted_goal_has_failed(server, outcome):
    server.end(0, "abort", error_code=208)
    assert outcome() == (NavState.FAILED, "the goal was aborted with error 208")


def test_a_rejected_goal_has_failed_and_the_one_before_it_is_cancelled(server, base, outcome, until):
    base.navigate(Pose2D(-1, 0), "map")
    assert outcome() == (NavState.FAILED, "the goal was rejected")
    until(lambda: server.goals[0].is_cancel_requested)


def test_the_end_of_a_replaced_goal_says_nothing_of_the_new_one(server, base, outcome, until):
    base.navigate(Pose2D(3, 4), "map")
    until(lambda: len(server.goals) == 2)
    server.end(0, "abort")
    server.end(1, "succeed")
    assert outcome() == (NavState.SUCCEEDED, "")


def test_a_goal_that_someone_else_pre_empts_has_not_failed(process, server, outcome, until):
    other = ActionClient(process.node, NavigateToPose, "navigate_to_pose")
    until(other.send_goal_async(NavigateToPose.Goal()).done)
    process.catch_up(1.0)
    server.end(0, "abort")
    assert outcome() == (NavState.CANCELED, "another goal took its place")


def test_stop_also_cancels_a_goal_that_has_not_been_answered_yet(server, base, until):
    base.navigate(Pose2D(3, 4), "map")
    base.stop()
    until(lambda: [goal.is_cancel_requested for goal in server.goals] == [True, True])
    assert not base.at_rest()
    server.end(0, "canceled")
    server.end(1, "canceled")
    until(base.at_rest)
    assert base.navigation().state is NavState.CANCELED


def test_a_missing_server_is_named_with_those_that_exist(process, server):
    base = Nav2Base(process.node, "go")
    base.navigate(Pose2D(1, 2), "map")
    assert base.navigation().state is NavState.CANCELED
    assert base.fault() == "no NavigateToPose server at /go; is Nav2 running? Action servers: /navigate_to_pose"
