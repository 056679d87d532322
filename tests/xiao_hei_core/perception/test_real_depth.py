"""What real rooms do to depth and names, on pictures of plain boxes that are cast here."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Pose2D, invert, transform_points
from xiao_hei_core.language import solve
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.background import floor_plane
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.scene.box import Box
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import DepthImage, Frame
from xiao_hei_core.sensing.views import View

CAMERA = Pinhole.from_fov(320, 240, 1.6)


def block(x, y, z):
    """From its ranges."""
    return Box(tuple(np.mean([x, y, z], axis=1)), tuple(np.ptp([x, y, z], axis=1)), 0)


def wall(y=None, z=None):
    """At x = 2.5, with an opening if its ranges are given."""
    x = 2.5, 2.6
    if y is None:
        return [block(x, (-9, 9), (0, 3))]
    return [block(x, *ranges) for ranges in (((-9, y[0]), (0, 3)), ((y[1], 9), (0, 3)), (y, (0, z[0])), (y, (z[1], 3)))]


ROOM = [block((-9, 9), (-9, 9), (-1, 0)), block((5.2, 6), (-9, 9), (0, 3))]


def mapped(solids, things, floor_error=0.0, dark=None):
    """`things` are boxes with their scores, and perhaps a second opinion. `dark` gives no depth."""
    mapper = Mapper()
    for step, y in enumerate(np.linspace(-0.3, 0.3, 6)):
        pose = Pose2D(0, y).matrix(1.2) @ BODY_FROM_OPTICAL
        rays = CAMERA.rays() @ pose[:3, :3].T + 1e-9
        hits = np.array([cast(each, pose[:3, 3], rays) for each in solids])
        depth = np.where(hits.argmin(axis=0) == (solids.index(dark) if dark else -1), np.nan, hits.min(axis=0))
        outlines = (CAMERA.project(transform_points(invert(pose), box.corners())) for box, *_ in things)
        found = [Detection((*at.min(0), *at.max(0)), *thing[1:]) for at, thing in zip(outlines, things, strict=True)]
        pose[2, 3] += floor_error
        metres = np.where(np.isinf(depth), np.nan, depth).astype(np.float32)
        frame = Frame(step, np.zeros((240, 320, 3), np.uint8), CAMERA, pose, DepthImage(metres, CAMERA, pose))
        mapper.add(View.of(frame), found)
    return mapper.scene(OccupancyGrid(), "cast")


def cast(box, eye, rays):
    ends = [(np.array(box.position) + side * np.array(box.size) / 2 - eye) / rays for side in (-1, 1)]
    enters, leaves = np.minimum(*ends).max(axis=-1), np.maximum(*ends).min(axis=-1)
    return np.where((enters < leaves) & (enters > 0), enters, np.inf)


def labels(scene):
    return sorted(thing.label for thing in scene.objects)


@pytest.mark.parametrize("label", ["mirror", "window"])
def test_glass_is_mapped_in_its_wall_and_nothing_beyond_it_is(label):
    pane, plant = block((2.5, 2.54), (-0.6, 0.6), (0.7, 1.8)), block((4, 4.4), (-0.2, 0.2), (0.8, 1.5))
    solids = [*ROOM, *wall((-0.6, 0.6), (0.7, 1.8)), plant]
    assert labels(mapped(solids, [(plant, {"potted plant": 0.8})])) == ["potted plant"]
    (glass,) = mapped(solids, [(pane, {label: 0.8}), (plant, {"potted plant": 0.8})]).objects
    assert glass.label == label and glass.position == pytest.approx(pane.position, abs=0.1)


@pytest.mark.parametrize("bottom", [0.0, 0.6])
def test_a_doorway_that_is_called_a_mirror_hides_nothing(bottom):
    doorway, toilet = block((2.5, 2.54), (-0.5, 0.5), (bottom, 2)), block((3.8, 4.5), (-0.2, 0.2), (0, 0.8))
    solids = [*ROOM, *wall((-0.5, 0.5), (0, 2)), toilet]
    assert labels(mapped(solids, [(doorway, {"mirror": 0.8}), (toilet, {"toilet": 0.8})])) == ["toilet"]


def test_a_screen_that_gives_no_depth_is_found():
    screen = block((2.45, 2.5), (-0.5, 0.5), (1.0, 1.6))
    (tv,) = mapped([*ROOM, *wall(), screen], [(screen, {"tv": 0.8})], dark=screen).objects
    assert tv.position == pytest.approx(screen.position, abs=0.1)


def test_a_floor_that_is_a_little_off_is_no_part_of_what_stands_on_it():
    can = block((2.0, 2.3), (0.5, 0.8), (0, 0.5))
    (found,) = mapped([*ROOM, can], [(can, {"trash can": 0.8})], floor_error=0.07).objects
    assert found.box.iou(can) > 0.6


@pytest.mark.parametrize("seed", range(5))
def test_a_views_floor_is_found_among_the_feet_of_furniture(seed):
    rng = np.random.default_rng(seed)
    floor = Rotation.from_rotvec(rng.normal(0, 0.008, 3)).apply(np.c_[rng.uniform(-1.5, 1.5, (400, 2)), np.zeros(400)])
    floor += (20, -7, rng.uniform(-0.06, 0.06))
    feet = np.c_[floor[:150, :2], rng.uniform(0, 0.3, 150)]
    assert np.c_[floor[:, :2], np.ones(400)] @ floor_plane(np.r_[floor, feet]) == pytest.approx(floor[:, 2], abs=0.01)
    assert not floor_plane(feet).any()


def test_a_dresser_beside_a_stove_is_a_kitchen_cabinet():
    unit, stove = block((1.9, 2.5), (-1.2, -0.4), (0, 0.9)), block((1.9, 2.5), (0.2, 0.8), (0, 0.9))
    solids, called = [*ROOM, *wall(), unit, stove], (unit, {"dresser": 0.7, "cabinet": 0.1})
    assert labels(mapped(solids, [called])) == ["dresser"]
    assert labels(mapped(solids, [called, (stove, {"stove": 0.9})])) == ["kitchen cabinet", "stove"]


def test_a_second_opinion_settles_a_name_and_without_one_the_doubt_is_said():
    thing, scores = block((1.9, 2.35), (-0.24, 0.24), (0, 0.65)), {"toilet": 0.5, "trash can": 0.3}
    doubtful = mapped([*ROOM, thing], [(thing, scores)])
    (found,) = doubtful.objects
    assert (found.label, found.rival_labels) == ("toilet", ["trash can"]) and found.confidence < 0.9
    assert "unsure: toilet or trash can" in solve("Find the toilet.", doubtful).rationale
    (found,) = mapped([*ROOM, thing], [(thing, scores, {"trash can": 0.95, "toilet": 0.02})]).objects
    assert (found.label, found.rival_labels) == ("trash can", [])
