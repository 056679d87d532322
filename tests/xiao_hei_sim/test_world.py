import json
import math

import numpy as np
import pytest
import shapely

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.scene.files import load_scene
from xiao_hei_sim import World
from xiao_hei_sim.record import save_record

TABLE, CUP, REFRIGERATOR = 1, 2, 3
WALL_X = 4.95  # the face of the wall ahead of the start


def test_a_wall_stops_the_base_and_leaning_on_it_is_one_contact(small_world):
    small_world.drive(0.5, 0, 20)
    assert small_world.true_pose.x == pytest.approx(WALL_X - small_world.body.radius, abs=0.03)
    assert small_world.contacts == 1
    small_world.drive(-0.5, 0, 1)
    small_world.drive(0.5, 0, 2)
    assert small_world.contacts == 2


def test_a_table_top_stops_a_base_that_would_fit_between_its_legs(small_world):
    small_world.teleport(Pose2D(3.5, 2.5, -math.pi / 2))
    small_world.drive(0.5, 0, 4)
    edge = small_world.home.piece(TABLE).box.footprint.bounds[3]
    assert small_world.true_pose.y == pytest.approx(edge + small_world.body.radius, abs=0.04)
    assert small_world.contacts == 1


def test_nothing_is_tunnelled_through_at_any_speed(small_world):
    rng = np.random.default_rng(0)
    floor = small_world.home.floor().buffer(-small_world.body.radius + 0.01)
    for _ in range(40):
        small_world.drive(rng.uniform(-8, 8), rng.uniform(-3, 3), 0.4)
    assert small_world.contacts > 0
    assert all(shapely.contains_xy(floor, pose.x, pose.y) for pose in small_world.path)


def test_a_doorway_lets_the_base_through(small_world):
    small_world.teleport(Pose2D(4, 3))
    small_world.drive(0.5, 0, 5)
    assert (small_world.true_pose.x, small_world.contacts) == (pytest.approx(6.5), 0)


def test_odometry_drifts_and_localisation_corrects_it(small_world):
    small_world.teleport(Pose2D(1.5, 2))
    small_world.drive(0.5, 1.0, 20 * math.pi)  # ten circles, ending where they began
    assert small_world.contacts == 0
    assert small_world.odometry.distance_to((0, 0)) > 0.02
    assert 0 < small_world.pose.distance_to(small_world.true_pose) < 0.04
    corrected = small_world.map_from_odom @ small_world.odometry.matrix()
    assert np.allclose(corrected, small_world.pose.matrix())


def test_one_seed_gives_one_result_whatever_else_is_read(small_world):
    twin, other = World(small_world.home, seed=0), World(small_world.home, seed=1)
    twin.capture(), twin.scan()
    for world in (small_world, twin, other):
        world.drive(0.3, -0.2, 2)
    first, second, third = (world.capture() for world in (small_world, twin, other))
    assert np.array_equal(first.image, second.image) and not np.array_equal(first.image, third.image)
    assert np.array_equal(first.depth.metres, second.depth.metres, equal_nan=True)
    assert np.array_equal(small_world.scan().ends, twin.scan().ends)
    assert small_world.odometry == twin.odometry != other.odometry


def test_what_stands_on_an_object_moves_and_goes_with_it(small_world):
    small_world.move(TABLE, (3.0, 3.0, 0.0))
    assert small_world.home.piece(CUP).base[:2] == pytest.approx((3.0, 3.0))
    small_world.remove(TABLE)
    assert {TABLE, CUP}.isdisjoint(small_world.truth().by_id)
    small_world.teleport(Pose2D(3.0, 3.0))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda world: world.drive(math.nan, 0, 1), "finite"),
        (lambda world: world.drive(1, 0, -1), "dt of 0 or more"),
        (lambda world: world.teleport(Pose2D(-3, 0)), "does not fit"),
        (lambda world: world.remove(99), "no object 99"),
        (lambda world: world.move(TABLE, (2, 2, 1), on=CUP), "moves with it"),
        (lambda world: world.move(TABLE, (1, 2, 0)), "inside the robot"),
    ],
)
def test_an_impossible_request_changes_nothing(small_world, act, message):
    before = small_world.home, small_world.true_pose, small_world.time
    with pytest.raises(InputError, match=message):
        act(small_world)
    assert (small_world.home, small_world.true_pose, small_world.time) == before


def test_the_record_holds_the_truth_the_path_and_the_contacts(small_world, tmp_path):
    small_world.drive(0.5, 0, 10)
    save_record(small_world, tmp_path)
    record = json.loads((tmp_path / "simulation.json").read_text())
    assert (record["version"], record["contacts"], record["seconds"]) == (1, 1, 10)
    assert record["path"][0] == [1, 2, 0] and record["path"][-1][0] > 4.7
    assert load_scene(tmp_path / "truth.json").by_id[REFRIGERATOR].label == "refrigerator"
