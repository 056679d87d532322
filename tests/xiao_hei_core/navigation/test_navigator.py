import pytest

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.navigator import Navigator
from xiao_hei_core.ports import NavState
from xiao_hei_sim.localisation import moved

NOOK, ROOM = Pose2D(0.45, 0.475), Pose2D(3, 3)


@pytest.mark.parametrize(("start", "goal", "ends"), [(NOOK, ROOM, NavState.SUCCEEDED), (ROOM, NOOK, NavState.FAILED)])
def test_a_gap_too_tight_to_plan_through_is_left_but_never_entered(floor_plan, start, goal, ends):
    navigator, pose = Navigator(), start
    navigator.grid = floor_plan((0, 0.9, 1.5, 1), (0.9, 0, 1.5, 0.25), (0.9, 0.7, 1.5, 1))
    navigator.set_goal(goal)
    for step in range(600):
        speed, turn = navigator.command(pose, step / 10)
        pose = moved(pose, speed / 10, turn / 10)
    assert navigator.status.state is ends
