import math

import numpy as np
import pytest

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Pose2D, invert, transform_points, wrap_angle
from xiao_hei_core.sensing.camera import Panorama, Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame
from xiao_hei_core.sensing.views import View, cut_view


@pytest.mark.parametrize("camera", [Pinhole(64, 48, 50, 55, 30, 25), Panorama(96, 32)])
def test_each_ray_projects_to_its_own_pixel(camera):
    pixels = np.stack(np.meshgrid(np.arange(camera.width), np.arange(camera.height)), axis=-1)
    np.testing.assert_allclose(camera.project(2.5 * camera.rays()), pixels, atol=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_a_transform_is_undone_by_its_inverse(seed):
    rng = np.random.default_rng(seed)
    pose, points = Pose2D(*rng.uniform(-9, 9, 3)).matrix(rng.normal()) @ BODY_FROM_OPTICAL, rng.normal(size=(20, 3))
    np.testing.assert_allclose(transform_points(invert(pose), transform_points(pose, points)), points, atol=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_a_view_cut_from_a_panorama_centres_what_lies_that_way(seed):
    heading, bearing = np.random.default_rng(seed).uniform(-math.pi, math.pi, 2)
    image = np.zeros((640, 1920, 3), np.uint8)
    column = round((0.5 - wrap_angle(bearing - heading) / math.tau) * 1920)
    image[310:330, np.arange(column - 10, column + 10) % 1920] = 255
    view = cut_view(Frame(0, image, Panorama(), Pose2D(1, 2, heading).matrix(0.85) @ BODY_FROM_OPTICAL), bearing)
    np.testing.assert_allclose(np.argwhere(view.image[..., 0] > 127).mean(axis=0), (239.5, 319.5), atol=2)


def test_depth_from_another_place_and_size_lands_on_the_same_wall():
    colour, depth = Pinhole.from_fov(640, 480, 1.0), Pinhole.from_fov(400, 300, 1.3)
    poses = [Pose2D(x, y).matrix(1) @ BODY_FROM_OPTICAL for x, y in ((0, 0), (0.2, 0.05))]
    wall = DepthImage(np.full((300, 400), 2.8, np.float32), depth, poses[1])
    points = View.of(Frame(0, np.zeros((480, 640, 3), np.uint8), colour, poses[0], wall)).points
    np.testing.assert_allclose(points[..., 0], 3, atol=1e-3)
