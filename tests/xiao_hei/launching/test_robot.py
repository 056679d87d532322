"""`launch robot`, with a simulator node that is started apart standing in for the robot."""

import subprocess
import sys

from action_msgs.msg import GoalStatus


def test_it_names_what_is_missing_finds_the_robot_and_stops_it_on_ctrl_c(launch, room, labels_url):
    simulator = [sys.executable, "-m", "xiao_hei_sim.nodes.simulator", "--ros-args", "-r", "__ns:=/bot"]
    with launch("robot", namespace="bot", perception_base_url=labels_url) as stack:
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
