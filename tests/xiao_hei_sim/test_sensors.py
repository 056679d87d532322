import math

import numpy as np
import pytest

from xiao_hei_core.geometry import Pose2D, invert, transform_points
from xiao_hei_core.sensing.views import View
from xiao_hei_sim import World, sensors
from xiao_hei_sim.labels import SimLabels

TABLE, CUP = 1, 2


def pixel_of(frame, point):
    column, row = frame.camera.project(transform_points(invert(frame.pose), np.array(point))).round().astype(int)
    return row, column


def test_colour_depth_and_pose_agree_on_where_the_red_cup_is(small_world):
    small_world.teleport(Pose2D(2.2, 1))
    frame, cup = small_world.capture(), small_world.home.piece(CUP).box
    row, column = pixel_of(frame, cup.position)
    red, green, blue = frame.image[row, column].astype(int)
    assert red > 2 * max(green, blue)
    point = transform_points(frame.pose, frame.camera.rays()[row, column] * frame.depth.metres[row, column])
    assert math.dist(point, cup.position) < 0.08


def test_the_floor_is_at_zero(small_world):
    heights = View.of(small_world.capture()).points[-20:, :100, 2]
    assert abs(np.nanmedian(heights)) < 0.01


def test_depth_is_noisier_further_off_and_has_holes_and_limits():
    flat = np.ones((100, 100), np.float32)
    near, far, beyond = (sensors.measure_depth(flat * at, np.random.default_rng(0)) for at in (1, 4, 9))
    assert 0.001 < np.nanstd(near) < 0.003 and 0.02 < np.nanstd(far) < 0.03
    assert 0 < np.isnan(near).mean() < 0.02 and np.isnan(beyond).all()


def test_the_laser_finds_the_walls_to_within_its_noise(small_world):
    scan = small_world.scan()
    behind = scan.ends[np.abs(sensors.LASER_ANGLES) > 2.6]
    assert scan.hit.all()
    assert behind[:, 0].mean() == pytest.approx(0.05, abs=0.03)
    assert 0.003 < behind[:, 0].std() < 0.02


def test_the_panorama_looks_ahead_at_its_centre_and_right_to_its_right(small_world):
    world = World(small_world.home, "panorama")
    world.teleport(Pose2D(3.5, 2.1, 0))  # the cup is square to the right
    frame = world.capture()
    row, column = pixel_of(frame, world.home.piece(CUP).box.position)
    assert frame.image.shape == (640, 1920, 3) and frame.depth is None
    assert column == pytest.approx(1440, abs=12)
    assert frame.image[row, column, 0] > 2 * int(frame.image[row, column, 1])


def test_the_lidar_and_the_terrain_show_the_table_and_not_the_next_room(small_world):
    world = World(small_world.home, "panorama")
    sweep, terrain, table = world.lidar(), world.terrain(5.0), world.home.piece(TABLE).box
    assert len(sweep) == pytest.approx(10_000, abs=10) and table.contains(sweep, 0.03).sum() > 10
    assert not ((sweep[:, 0] > 5.2) & (sweep[:, 1] < 2)).any()
    raised = np.c_[terrain.points, terrain.heights][terrain.heights > 0.12]
    assert table.contains(raised, 0.03).any()
    assert (terrain.heights[np.linalg.norm(terrain.points - world.pose.xy, axis=1) < 0.8] < 0.03).all()


def test_sim_labels_name_only_what_is_in_view_and_asked_for(small_world):
    small_world.teleport(Pose2D(2.0, 1))
    frame = small_world.capture()
    found = {each.label: each.box for each in SimLabels(small_world).detect(frame, ["cup", "painting", "refrigerator"])}
    row, column = pixel_of(frame, small_world.home.piece(CUP).box.position)
    left, top, right, bottom = found["cup"]
    assert set(found) == {"cup", "painting"}
    assert left < column < right < left + 50 and top < row < bottom < top + 50
