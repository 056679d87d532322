"""`launch robot`, with a simulator node that is started apart standing in for the robot."""

import math
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from action_msgs.msg import GoalStatus
from std_msgs.msg import String

SEARCH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
LASER = """
import rclpy, sensor_msgs.msg
rclpy.init()
node = rclpy.create_node("driver")
node.create_publisher(sensor_msgs.msg.LaserScan, "laser", 1)
rclpy.spin(node)
"""
FINDER = """
import time
from xiao_hei_app.nodes.inputs import Inputs
from xiao_hei_app.nodes.process import open_process
with open_process("finder") as process:
    while "/laser" not in Inputs(process.node, print).published():
        time.sleep(0.1)
"""


def test_it_names_what_is_missing_finds_the_robot_and_stops_it_on_ctrl_c(launch, room, labels_url):
    simulator = [sys.executable, "-m", "xiao_hei_sim.nodes.simulator", "--ros-args", "-r", "__ns:=/bot"]
    with launch("robot", namespace="bot", explore=True, perception_base_url=labels_url) as stack:
        missing = stack.health("no camera")
        assert "no NavigateToPose server at /bot/navigate_to_pose" in missing.message
        stack.until(lambda: "waiting: no camera" in stack.log)
        with subprocess.Popen([*simulator, "-p", f"home:={room}"]) as robot:
            try:
                stack.health("exploring")
                stack.first("/bot/xiao_hei/scene_graph", "std_msgs/String", lambda scene: "sofa" in scene.data, True)
                stack.await_motion(topic="/bot/odom")
                stack.ctrl_c()
                assert stack.wait() == 0
                stack.outlived_by(robot)
                stack.await_motion(False, "/bot/odom")
                goals = stack.first("/bot/navigate_to_pose/_action/status", "action_msgs/GoalStatusArray", latched=True)
            finally:
                robot.kill()
        # A goal that the app had left running would have been aborted by the simulator.
        newest = max(goals.status_list, key=lambda goal: (goal.goal_info.stamp.sec, goal.goal_info.stamp.nanosec))
        assert newest.status in (GoalStatus.STATUS_CANCELED, GoalStatus.STATUS_SUCCEEDED)
        assert (stack.out / "report.html").exists()


def test_a_node_that_refuses_its_input_ends_the_launch_with_one_line(launch, labels_url):
    with launch("robot", perception_base_url=f"{labels_url}/elsewhere") as stack:
        assert stack.wait() == 2
        assert len(stack.log.splitlines()) == 1
        assert f"{labels_url}/elsewhere" in stack.log
        assert not stack.stdout


def test_it_maps_but_stands_still_until_it_is_asked_and_then_waits_for_people(launch, puppet):
    with (
        puppet("bot") as robot,
        launch("robot", namespace="bot", perception_base_url=robot.url, initial_pose="1, 2, 0.5") as stack,
    ):
        told = stack.first("/bot/initialpose", "geometry_msgs/PoseWithCovarianceStamped")
        assert (told.header.frame_id, told.pose.pose.position.y) == ("map", 2)
        assert told.pose.pose.orientation.z == pytest.approx(math.sin(0.25))
        stack.first("/bot/xiao_hei/scene_graph", "std_msgs/String", lambda scene: "sofa" in scene.data, True)
        stack.health("idle")
        assert not robot.goals and "standing still until" in stack.log

        stack.listen("/bot/speed_limit", "nav2_msgs/SpeedLimit")
        asker = stack.node.create_publisher(String, "/bot/challenge_question", 1)
        stack.until(lambda: asker.publish(String(data="Find the sofa.")) or robot.driving())
        stack.until(robot.setting_off)
        robot.surround(0.7)
        stack.health("someone is in the way")
        stack.until(lambda: not robot.driving() and stack.heard["/bot/speed_limit"])
        assert stack.heard["/bot/speed_limit"][0].speed_limit == 0.15
        robot.surround(None)
        stack.until(lambda: robot.driving() and stack.heard["/bot/speed_limit"][-1].speed_limit == 0)


def test_topics_are_found_through_a_discovery_server():
    """In processes of their own, since Fast DDS reads these variables once."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    # A TurtleBot 4's set-up leaves the second so outside a terminal.
    environment = os.environ | {"ROS_DISCOVERY_SERVER": f"127.0.0.1:{port}", "ROS_SUPER_CLIENT": "FALSE"}
    server = [shutil.which("fast-discovery-server", path=SEARCH), "-i", "0", "-l", "127.0.0.1", "-p", port]
    with (
        subprocess.Popen(server, stdout=subprocess.DEVNULL) as discovery,
        subprocess.Popen([sys.executable, "-c", LASER], env=environment) as laser,
    ):
        try:
            assert subprocess.run([sys.executable, "-c", FINDER], env=environment, timeout=60).returncode == 0
        finally:
            laser.kill()
            discovery.kill()
