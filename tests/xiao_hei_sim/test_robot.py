import math

import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import NavState
from xiao_hei_sim import World
from xiao_hei_sim.robot import SimRobot


def drive(robot, goal):
    robot.navigate(goal)
    while robot.navigation().state is NavState.ACTIVE and robot.now() < 120:
        robot.advance(0.5)
    return robot.navigation()


def test_the_base_drives_through_the_doorway_to_a_pose(small_world):
    robot, goal = SimRobot(small_world), Pose2D(6.2, 3.0, -math.pi / 2)
    assert drive(robot, goal).state is NavState.SUCCEEDED
    assert small_world.true_pose == pytest.approx(goal, abs=0.15)
    assert small_world.contacts == 0


def test_a_goal_outside_the_home_fails_with_a_reason(small_world):
    outcome = drive(SimRobot(small_world), Pose2D(-3, 2))
    assert outcome.state is NavState.FAILED and "no free path" in outcome.reason


@pytest.mark.parametrize("name", ["rgbd", "panorama"])
def test_stop_halts_the_base(small_world, name):
    robot = SimRobot(World(small_world.home, name))
    robot.navigate(Pose2D(4, 3))
    robot.advance(2)
    robot.stop()
    halted = robot.world.true_pose
    robot.advance(2)
    assert robot.world.true_pose == halted and halted.distance_to((1, 2)) > 0.3
    assert robot.navigation().state is NavState.CANCELED


def test_the_challenge_base_stops_well_short_of_a_waypoint_at_a_wall(small_world):
    robot = SimRobot(World(small_world.home, "panorama"))
    drive(robot, Pose2D(2.0, 3.8))
    assert 3.95 - robot.world.true_pose.y == pytest.approx(0.8, abs=0.2)


def test_readings_come_once_and_frames_follow_the_clock(small_world):
    robot = SimRobot(small_world)
    first = robot.frame()
    assert robot.frame() is first
    robot.advance(1.0)
    assert (len(robot.ranges()), robot.ranges(), robot.frame().stamp) == (6, [], 1.0)
    with pytest.raises(InputError, match="finite"):
        robot.navigate(Pose2D(math.inf, 0))
