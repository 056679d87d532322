import math

import numpy as np
import pytest

from xiao_hei_core.geometry import rotation_2d
from xiao_hei_core.perception.fitting import completed, fit_box
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.vocabulary import kind_of


def any_box(rng):
    return Box(tuple(rng.uniform(-0.4, 0.4, 3)), tuple(rng.uniform(0.4, 1.6, 3)), rng.uniform(-math.pi, math.pi))


def on_faces(box, rng, axes):
    """Points on the low face of each of the box's `axes`."""
    local = rng.uniform(-0.5, 0.5, (600, 3))
    local[np.arange(600), rng.choice(axes, 600)] = -0.5
    local *= box.size
    local[:, :2] = local[:, :2] @ rotation_2d(box.yaw).T
    return local + box.position


@pytest.mark.parametrize("seed", range(12))
def test_iou_agrees_with_counting_points(seed):
    rng = np.random.default_rng(seed)
    first, second, points = any_box(rng), any_box(rng), rng.uniform(-1.6, 1.6, (120_000, 3))
    inside = first.contains(points), second.contains(points)
    assert first.iou(second) == pytest.approx((inside[0] & inside[1]).sum() / (inside[0] | inside[1]).sum(), abs=0.03)
    assert first.iou(second) == pytest.approx(second.iou(first))
    assert first.iou(first) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(20))
def test_two_faces_at_any_angle_give_the_whole_box(seed):
    rng = np.random.default_rng(seed)
    box = any_box(rng)
    points = on_faces(box, rng, [0, 1]) + rng.normal(0, 0.005, (600, 3))
    assert fit_box(points, np.ones(600)).iou(box) > 0.8


def test_a_round_thing_is_boxed_square_to_the_wall():
    turn = np.linspace(0, math.tau, 200)
    points = np.c_[np.cos(turn), np.sin(turn), turn % 0.5]
    assert fit_box(points, np.ones(200), np.exp(4j * 0.4)).yaw % (math.pi / 2) == pytest.approx(0.4)


def test_a_refrigerator_seen_from_the_front_reaches_the_floor_and_away_from_the_camera():
    true = Box((3.35, 0, 0.9), (0.7, 0.8, 1.8))
    front = on_faces(true, np.random.default_rng(0), [0])
    front = front[front[:, 2] > 0.4]
    box = completed(fit_box(front, np.ones(len(front))), front, kind_of("refrigerator"), np.array([1.0, 0.0]), None)
    assert box.bottom == pytest.approx(0)
    assert box.iou(true) > 0.7


def test_noise_does_not_thicken_a_picture():
    rng, true = np.random.default_rng(0), Box((2.02, 0, 1.5), (0.04, 0.8, 0.6))
    face = on_faces(true, rng, [0]) + rng.normal(0, 0.03, (600, 1)) * [1, 0, 0]
    assert completed(fit_box(face, np.ones(600)), face, kind_of("picture"), np.array([1.0, 0.0]), None).iou(true) > 0.5
