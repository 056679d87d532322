"""A base that drives straight at its goal and sees nothing, in a hall that its laser and depth camera do see."""

import math

import numpy as np
import pytest

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Pose2D
from xiao_hei_core.navigation.collision_monitor import SLOW_M_S, WAIT_S, CollisionMonitor
from xiao_hei_core.navigation.follower import pursue
from xiao_hei_core.navigation.grid import OCCUPIED, OccupancyGrid
from xiao_hei_core.navigation.guide import Guide
from xiao_hei_core.navigation.mask import draw_mask
from xiao_hei_core.navigation.supervisor import Supervisor, Waypoint
from xiao_hei_core.ports import Navigation, NavState
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame, Scan
from xiao_hei_core.sensing.views import View
from xiao_hei_sim.bodies import aimed
from xiao_hei_sim.localisation import moved
from xiao_hei_sim.sensors import measure_depth

RADIUS, SPEED, BRAKING = 0.2, 0.5, 1.0
CAMERA, START, GOAL = Pinhole.from_fov(160, 120, math.radians(70)), Pose2D(0, 0), Pose2D(5, 0)
TALL, TURTLE = (1.25, -10), (0.24, 0)  # a camera's height and pitch
# Boxes, by their lowest and highest corners.
WALLS = [((-2, -3, -2), (8, -2, 3)), ((-2, 2, -2), (8, 3, 3)), ((-3, -3, -2), (-2, 3, 3)), ((7, -3, -2), (8, 3, 3))]
FLOOR = [((-2, -2, -1), (7, 2, 0))]
SHOE, TABLE_TOP = ((2.9, -0.1, 0), (3.1, 0.1, 0.1)), ((2.8, -0.4, 0.7), (3.6, 0.4, 0.75))
PERSON, FEET = ((2.9, -0.2, 0), (3.15, 0.2, 1.7)), ((2.76, -0.15, 0), (2.9, 0.15, 0.1))


def stairs(edge, steps):
    treads = [((edge + 0.28 * n, -2, -2), (7, 2, -0.17 * (n + 1))) for n in range(steps)]
    treads = [(low, (low[0] + 0.28, *high[1:])) for low, high in treads[:-1]] + treads[-1:]
    return [((-2, -2, -2), (edge, 2, 0)), *treads]


def cast(boxes, origin, rays):
    nearest = np.full(rays.shape[:-1], np.inf, np.float32)
    with np.errstate(divide="ignore", invalid="ignore"):
        steps = 1 / np.ascontiguousarray(rays.reshape(-1, 3).T, np.float32)
        for low, high in (np.array(boxes) - origin).astype(np.float32)[..., None]:
            first, second = low * steps, high * steps
            enter, leave = np.minimum(first, second).max(axis=0), np.maximum(first, second).min(axis=0)
            nearest = np.minimum(nearest, np.where((enter < leave) & (enter > 0), enter, np.inf).reshape(nearest.shape))
    return nearest


class Robot:
    """A cancellation takes a step to reach it, and then it brakes."""

    planner_range_m = math.inf

    def __init__(self, boxes, mount=TALL, laser=True):
        self.boxes, self.monitor, self.grid = [*WALLS, *boxes], CollisionMonitor(RADIUS), OccupancyGrid()
        self.path, self.speeds, self.status, self._goal = [START], [0.0], Navigation(), None
        self._mount = aimed(Pose2D(0, 0).matrix(mount[0]) @ BODY_FROM_OPTICAL, 0, math.radians(mount[1]))
        self._laser, self._rng = laser, np.random.default_rng(0)
        self._sense()

    def now(self):
        return (len(self.path) - 1) / 10

    def pose(self):
        return self.path[-1]

    def navigate(self, goal):
        verdict = self.monitor.review(self.pose(), self.now(), goal)
        self._goal, self.status = goal, verdict or Navigation(NavState.ACTIVE)

    def navigation(self):
        return self.status

    def stop(self):
        self.status = Navigation(NavState.CANCELED)

    def step(self):
        pose, active = self.pose(), self.status.state is NavState.ACTIVE
        fastest = self.monitor.speed_limit or SPEED
        wanted, turn = pursue(self._goal.xy[None], pose, fastest, 0.9, 0) if active else (0, 0)
        self.status = self.monitor.review(pose, self.now(), self._goal if active else None) or self.status
        self.speeds.append(self.speeds[-1] + np.clip(wanted - self.speeds[-1], -BRAKING / 10, BRAKING / 10))
        self.path.append(moved(pose, self.speeds[-1] / 10, turn / 10))
        if active and self.pose().distance_to(self._goal) < 0.1:
            self.status = Navigation(NavState.SUCCEEDED)
        self._sense()

    def drive(self, goal=GOAL, each_tick=lambda: None):
        supervisor = Supervisor(Guide(self, None, RADIUS, lambda: [self.grid]))
        supervisor.start(Waypoint(goal, "a test"), self.pose())
        while self.monitor.hold or (outcome := supervisor.check(self.pose())) is None:
            if self.monitor.hold:
                supervisor.pause()
            each_tick()
            for _ in range(5):
                self.step()
        for _ in range(10):
            self.step()
        return outcome.failure

    def gap_to(self, box):
        xy = np.array(self.path)[:, :2]
        return np.linalg.norm(xy - xy.clip(box[0][:2], box[1][:2]), axis=1).min() - RADIUS

    def _sense(self):
        pose, step = self.pose(), len(self.path) - 1
        if self._laser and step % 2 == 0:
            turn = np.linspace(0, math.tau, 360, endpoint=False)
            beams = np.c_[np.cos(turn), np.sin(turn), 0 * turn]
            ends = pose.xy + beams[:, :2] * cast(self.boxes, (pose.x, pose.y, 0.2), beams)[:, None]
            self.monitor.hazards.add(scan := Scan(self.now(), pose.xy, ends, np.ones(360, bool)))
            self.grid.add_ranges(scan)
        if step % 5 == 0:
            eye = pose.matrix() @ self._mount
            depth = cast(self.boxes, eye[:3, 3], CAMERA.rays() @ eye[:3, :3].T)
            frame = Frame(self.now(), None, CAMERA, eye, DepthImage(measure_depth(depth, self._rng), CAMERA, eye))
            self.monitor.hazards.add(frame)
            self.grid.add_view(View.of_depth(frame))


def test_in_an_empty_hall_it_is_neither_slowed_nor_stopped():
    robot = Robot(FLOOR)
    assert robot.drive(Pose2D(6.45, 1.45)) is None
    assert min(robot.speeds[20:120]) > 0.45 and not len(robot.monitor.hazards.drops)


@pytest.mark.parametrize("thing", [SHOE, TABLE_TOP])
def test_it_is_stopped_before_what_the_laser_misses(thing):
    robot = Robot([*FLOOR, thing])
    assert "only the camera sees" in robot.drive()
    assert robot.gap_to(thing) > 0


@pytest.mark.parametrize("thing", [SHOE, TABLE_TOP])
def test_and_a_base_that_is_led_gets_round_it(thing):
    robot = Robot([*FLOOR, thing])
    robot.planner_range_m = 0
    assert robot.drive() is None and robot.pose().distance_to(GOAL) < 0.2
    assert robot.gap_to(thing) > 0.05


@pytest.mark.parametrize(
    ("mount", "edge", "steps"), [(TALL, 3, 1), (TALL, 3, 8), (TURTLE, 3, 8), (TURTLE, 2, 1), (TALL, 0.8, 8)]
)
@pytest.mark.parametrize("led", [False, True])
def test_it_stays_above_a_drop(mount, edge, steps, led):
    robot = Robot(stairs(edge, steps), mount)
    robot.planner_range_m = 0 if led else math.inf
    assert robot.drive(Pose2D(6.5, 0)) is not None
    assert max(pose.x for pose in robot.path) < edge - RADIUS


@pytest.mark.parametrize("laser", [True, False])
def test_it_slows_and_stops_for_someone_who_steps_in_its_way_and_goes_on_when_they_leave(laser):
    robot, waited = Robot(FLOOR, laser=laser), []

    def walk():
        waited.extend([robot.pose()] * bool(robot.monitor.hold))
        robot.boxes = [*WALLS, *FLOOR, *[PERSON, FEET] * bool(robot.pose().x > 0.9 and len(waited) < 6)]

    assert robot.drive(each_tick=walk) is None
    assert len(waited) >= 6 and waited[5] == waited[3]
    assert 0.4 < PERSON[0][0] - waited[5].x - RADIUS < 1
    assert robot.speeds[robot.path.index(waited[5]) - 4] == pytest.approx(SLOW_M_S, abs=0.01)


def test_someone_whom_the_detector_has_named_is_waited_for_and_never_driven_into():
    robot = Robot([*FLOOR, PERSON])
    robot.monitor.hazards.note_objects(
        [SceneObject(object_id=1, label="person", position=(3, 0, 1), size=(0.3, 0.4, 2))]
    )
    assert robot.drive() == "someone is in the way"
    assert robot.gap_to(PERSON) > 0.4 and robot.speeds.count(0) > 9 * WAIT_S


def test_the_mask_holds_things_people_and_zones_but_leaves_the_base_a_way_out():
    zones = [((4, 4), (4.01, 4), (4.01, 9)), ((-1, -1), (1, -1), (1, 1), (-1, 1)), ((900, 0), (901, 0), (901, 1))]
    cells, corner = draw_mask(np.array([[2, 0.0], [0.1, 0]]), np.array([[-3, 0.0]]), zones, np.zeros(2), RADIUS)
    grid = OccupancyGrid.from_cells(cells, corner, 0.05)
    places = {(2.01, 0.01): True, (-3.2, 0): True, (4.01, 6): True, (0.11, 0.01): False, (0.8, 0.8): False}
    assert (grid.sample(cells, np.array(list(places))) == OCCUPIED).tolist() == list(places.values())
    assert max(cells.shape) * 0.05 <= 28
