"""What stops the challenge's base, which chases its last waypoint for ever."""

import subprocess
import sys

import pytest
from geometry_msgs.msg import Pose2D as Waypoint
from nav_msgs.msg import Odometry
from std_msgs.msg import Bool

from xiao_hei_app.nodes import robot as robot_module
from xiao_hei_app.nodes.messages import to_pose
from xiao_hei_app.nodes.robot import RosRobot
from xiao_hei_app.options import HALTED_TOPIC, WAYPOINT_TOPIC, AppOptions
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import NavState


@pytest.fixture
def sent(process):
    waypoints = []
    process.node.create_subscription(Waypoint, WAYPOINT_TOPIC, lambda each: waypoints.append((each.x, each.y)), 5)
    return waypoints


def test_the_guard_sends_it_its_own_pose_when_the_beat_stops(process, until, sent):
    node, odometry = process.node, Odometry()
    odometry.pose.pose = to_pose(1, 2, 0.5)
    poses, beats = node.create_publisher(Odometry, "state_estimation", 5), node.create_publisher(Bool, HALTED_TOPIC, 1)
    waypoints = node.create_publisher(Waypoint, WAYPOINT_TOPIC, 5)
    process.every(0.02, lambda: poses.publish(odometry))
    beating = process.every(0.1, lambda: beats.publish(Bool()) or waypoints.publish(Waypoint(x=4.0)))
    command = [sys.executable, "-m", "xiao_hei_app.nodes.guard", "--ros-args", "-p", "profile:=challenge"]
    with subprocess.Popen(command) as guard:
        try:
            until(lambda: waypoints.get_subscription_count() == 2 and beats.get_subscription_count())
            sent.clear()
            until(lambda: len(sent) > 5)
            beating.cancel()
            until(lambda: sent[-1] == (1, 2))
            guard.terminate()
            assert guard.wait(60) == 0
        finally:
            guard.kill()


def test_a_goal_that_no_tick_asks_after_is_ended(process, until, sent, settings, monkeypatch):
    monkeypatch.setattr(robot_module, "UNATTENDED_S", 0.0)
    robot = RosRobot(process, AppOptions(profile="challenge"), settings)
    robot.senses.pose, robot.fault = lambda: Pose2D(1, 2), lambda: None
    robot.navigate(Pose2D(4, 0))
    until(lambda: robot.check_path() or (1, 2) in sent)
    assert robot.navigation().state is NavState.CANCELED and "the tick has hung" in robot.navigation().reason
