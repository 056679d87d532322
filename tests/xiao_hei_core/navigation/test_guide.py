"""Bases that know nothing of the zones, or have no planner at all, behind the guide."""

import copy

import numpy as np
import pytest
import shapely

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.guide import Guide
from xiao_hei_core.navigation.keep_out import KeepOut, personal_space
from xiao_hei_core.navigation.navigator import Navigator
from xiao_hei_core.navigation.supervisor import Supervisor, Waypoint
from xiao_hei_sim import open_world
from xiao_hei_sim.localisation import moved
from xiao_hei_sim.robot import SimRobot

RADIUS = 0.2
RUG = [(3, 1.5), (5, 1.5), (5, 4.5), (3, 4.5)]


class Base:
    def __init__(self, grid, pose, aim=lambda goal: goal):
        self.navigator, self.path, self._aim = Navigator(RADIUS), [pose], aim
        self.navigator.grid, self.stop = copy.deepcopy(grid), self.navigator.cancel

    def now(self):
        return len(self.path) / 10

    def pose(self):
        return self.path[-1]

    def navigate(self, goal):
        self.navigator.set_goal(self._aim(goal))

    def navigation(self):
        return self.navigator.status


def drive(grid, zones, start, goal, **options):
    """The failure, and the gap to the zones all along the way."""
    base = Base(grid, start, **options)
    grid.keep_out = KeepOut(zones)
    supervisor = Supervisor(Guide(base, grid.keep_out, RADIUS, lambda: [grid]))
    supervisor.start(Waypoint(goal, "a test"), start)
    while (outcome := supervisor.check(base.pose())) is None:
        for _ in range(5):  # a tick's worth
            speed, turn = base.navigator.command(base.pose(), base.now())
            base.path.append(moved(base.pose(), speed / 10, turn / 10))
    assert outcome.failure or base.pose().distance_to(goal) < 0.2
    return outcome.failure, grid.keep_out.gap(np.array(base.path)[:, :2])


@pytest.mark.parametrize("seed", range(6))
def test_it_is_led_round_a_zone_in_its_way(floor_plan, seed):
    rng = np.random.default_rng(seed)
    angles = (np.arange(5) + rng.uniform(0, 0.8, 5)) * 2 * np.pi / 5
    zone = (4, 3) + rng.uniform(0.6, 1.9, (5, 1)) * np.c_[np.cos(angles), np.sin(angles)]
    start, goal = Pose2D(1, rng.uniform(2, 4), rng.uniform(-3, 3)), Pose2D(7, rng.uniform(2, 4))
    failure, gaps = drive(floor_plan(), [zone.tolist()], start, goal)
    assert failure is None and gaps.min() >= RADIUS


def test_it_takes_the_far_door_when_the_near_one_is_barred(floor_plan):
    wall = floor_plan((3.9, 0, 4.1, 0.6), (3.9, 1.6, 4.1, 4.4), (3.9, 5.4, 4.1, 6))
    failure, gaps = drive(wall, [[(3.8, 0.6), (4.2, 0.6), (4.2, 1.6), (3.8, 1.6)]], Pose2D(3, 1.1), Pose2D(5, 1.1))
    assert failure is None and gaps.min() >= RADIUS


@pytest.mark.parametrize(
    ("zone", "said"), [(RUG, "the goal is in a keep-out zone"), ([(2, -1), (2.02, -1), (2.02, 7)], "no known way")]
)
def test_a_goal_in_or_behind_a_zone_is_refused_without_moving(floor_plan, zone, said):
    failure, gaps = drive(floor_plan(), [zone], Pose2D(1, 3), Pose2D(4, 3))
    assert said in failure and len(gaps) == 1


def test_a_base_that_finds_itself_in_a_zone_leaves_it_and_stays_out(floor_plan):
    failure, gaps = drive(floor_plan(), [RUG], Pose2D(3.4, 3), Pose2D(7, 3))
    assert failure is None and gaps.min() > -0.45 and gaps[np.argmax(gaps > RADIUS) :].min() >= RADIUS


def test_a_base_that_goes_its_own_way_is_stopped_at_the_edge(floor_plan):
    failure, gaps = drive(floor_plan(), [RUG], Pose2D(1, 3), Pose2D(7, 3), aim=lambda _: Pose2D(7, 3))
    assert failure == "the base was heading into a keep-out zone" and gaps.min() > 0


ROUND_THE_WALL = """
format: xiao_hei.home
version: 1
rooms: [{name: hall, bounds: [0, 0, 3, 6]}, {name: study, bounds: [3, 0, 6, 6]}]
doorways: [{at: [3, 5]}]
start: {at: [1.5, 1]}
"""


@pytest.mark.parametrize("led", [True, False])
def test_the_challenges_base_gets_behind_a_wall_only_if_it_is_led(floor_plan, tmp_path, settings, led):
    (tmp_path / "home.yaml").write_text(ROUND_THE_WALL)
    world = open_world(str(tmp_path / "home.yaml"), 0, "panorama", settings)
    robot, goal, hops = SimRobot(world, range_s=1.0), Pose2D(4.5, 1), []
    grid = floor_plan((2.95, 0, 3.05, 4.5), (2.95, 5.5, 3.05, 6), (5.95, 0, 8, 6))
    send, robot.navigate = robot.navigate, lambda hop: (hops.append(robot.pose().distance_to(hop)), send(hop))
    supervisor = Supervisor(Guide(robot, None, RADIUS, lambda: [grid]) if led else robot)
    supervisor.start(Waypoint(goal, "a test"), robot.pose())
    while (outcome := supervisor.check(robot.pose())) is None:
        robot.advance(0.5)
    assert (outcome.failure is None, world.true_pose.distance_to(goal) < 0.3) == (led, led)
    assert max(hops) < 3.5 and world.contacts == 0


def test_a_base_that_plans_for_itself_is_sent_the_goal_as_it_is():
    goals, goal = [], Pose2D(30, 0)
    base = Base(OccupancyGrid(), Pose2D(0, 0), aim=lambda each: goals.append(each) or each)
    Guide(base, None, RADIUS, list).navigate(goal)
    assert goals == [goal]


@pytest.mark.parametrize("noticed_s", [0, 2])
def test_it_keeps_half_a_metre_from_someone_in_its_way(floor_plan, noticed_s):
    grid, person, goal = floor_plan(), shapely.box(3.8, 2.8, 4.2, 3.2), Pose2D(7, 3)
    base = Base(grid, Pose2D(1, 3))
    supervisor = Supervisor(Guide(base, None, RADIUS, lambda: [grid], lambda: grid.personal_space))
    supervisor.start(Waypoint(goal, "a test"), base.pose())
    while (outcome := supervisor.check(base.pose())) is None:
        if base.now() > noticed_s and grid.personal_space is None:
            grid.personal_space = personal_space([person])
        for _ in range(5):
            speed, turn = base.navigator.command(base.pose(), base.now())
            base.path.append(moved(base.pose(), speed / 10, turn / 10))
    assert outcome.failure is None and base.pose().distance_to(goal) < 0.2
    assert person.distance(shapely.LineString(np.array(base.path)[:, :2])) > 0.5 + RADIUS
