"""However a recording has its frames, the same ones come out, or it is refused by name."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import BODY_FROM_OPTICAL, invert, rigid
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Scan
from xiao_hei_core.sensing.settling import Settler, settled


def live(readings):
    settler = Settler()
    return [each for reading in readings for each in settler.settle([reading])]


both_ways = pytest.mark.parametrize("settle", [lambda frames: list(settled(frames)), live], ids=["replay", "live"])


def check(found, true, last=10):
    """The last frames are the true ones, but for a turn about z and a shift along the floor that all share."""
    by_stamp = {frame.stamp: frame for frame in true}
    motion = found[-1].pose @ invert(by_stamp[found[-1].stamp].pose)
    assert motion[2] == pytest.approx([0, 0, 1, 0], abs=0.03)
    assert len(found) >= last
    for frame in found[-last:]:
        own = by_stamp[frame.stamp]
        assert np.allclose(frame.pose, motion @ own.pose, rtol=0, atol=0.03)
        assert np.array_equal(frame.image, own.image)
        assert np.allclose(frame.depth.metres, own.depth.metres, rtol=1e-4)
        assert np.allclose(frame.depth.camera.rays(), own.camera.rays(), atol=1e-6)


def rolled(frame, quarters):
    for _ in range(quarters):
        old = frame.camera
        camera = Pinhole(old.height, old.width, old.fy, old.fx, old.cy, old.width - 1 - old.cx)
        pose = frame.pose @ rigid(turn=Rotation.from_euler("z", 90, degrees=True).as_matrix())
        depth = DepthImage(np.rot90(frame.depth.metres), camera, pose)
        frame = replace(frame, image=np.rot90(frame.image), camera=camera, pose=pose, depth=depth)
    return frame


@both_ways
@pytest.mark.parametrize("seed", range(3))
def test_a_right_recording_is_untouched(room, settle, seed, caplog):
    true = room.walk(seed)
    for frame, own in zip(settle(true), true, strict=True):
        assert frame.pose is own.pose
        assert frame.depth is own.depth
        assert frame.image is own.image
    assert not caplog.messages


@pytest.mark.parametrize("stride", [3, 5])
def test_sparse_views_that_share_little_are_untouched(room, stride, caplog):
    true = room.walk(count=60)[::stride]
    assert all(frame.pose is own.pose for frame, own in zip(settled(true), true, strict=True))
    assert not caplog.messages


@both_ways
@pytest.mark.parametrize("seed", range(5))
def test_any_world_is_levelled_and_any_roll_undone(room, settle, seed):
    rng, true = np.random.default_rng(seed), room.walk(seed)
    world = rigid(rng.uniform(-1, 1, 3) * 10.0 ** (1.5 * seed), Rotation.random(rng=rng).as_matrix())
    found = settle([rolled(frame, seed % 4).moved(world) for frame in true])
    check(found, true)
    assert found[-1].settled.placement.reported_frame == "map_level"
    assert np.abs(found[-1].pose).max() < 2000


@both_ways
@pytest.mark.parametrize("shift", [(0, 0, -1.3), (2, 1, -0.3), (0, 0, 0.8), (500_000, 4_100_000, 35)])
def test_a_level_world_keeps_its_axes_and_its_floor_is_found(room, settle, shift):
    true = room.walk(1)
    found = settle([frame.moved(room.motion(shift, z=40)) for frame in true])
    check(found, true)
    placement = found[-1].settled.placement
    assert placement.reported_frame == "map"
    assert placement.offset[2] == pytest.approx(shift[2], abs=0.02)


@both_ways
@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda pose: pose @ invert(BODY_FROM_OPTICAL), "its body frame"),
        (lambda pose: pose @ np.diag([1, -1, -1, 1]), "other axes"),
        (invert, "inverted"),
    ],
    ids=["body", "opengl", "inverse"],
)
def test_poses_of_another_convention_are_turned(room, settle, change, said, caplog):
    true = room.walk(2)
    check(settle([room.posed(frame, change(frame.pose)) for frame in true]), true)
    assert said in caplog.text


@both_ways
@pytest.mark.parametrize("factor", [0.1, 4, 5, 1000])
def test_the_depth_unit_is_found_from_the_poses(room, settle, factor):
    true = room.walk(3)
    check(settle([room.scaled(frame, factor) for frame in true]), true)


def test_a_unit_that_the_user_gave_is_checked_but_not_changed(room):
    with pytest.raises(InputError, match="XIAO_HEI_DEPTH_SCALE"):
        list(settled([room.scaled(frame, 4) for frame in room.walk()], scale_given=True))


@pytest.mark.parametrize("steps", [-2, 3])
def test_images_that_lag_their_poses_get_their_own(room, steps):
    true = room.walk()
    given = [room.posed(true[index], true[index + steps].pose) for index in range(3, 27)]
    check(list(settled(given)), true)


def test_a_few_wrong_poses_at_the_start_are_not_taken_for_a_lag(room):
    """The camera stood, moved and stood again. Poses were lost meanwhile, so those in the gap were interpolated."""
    true = room.walk()
    shown, posed = [0, 1, 1, 1, 1, 3, 4, 4, *range(5, 20)], [0, 1, 1, 1, 1, 2, 3, 4, *range(5, 20)]
    settler = Settler()
    for stamp, (picture, pose) in enumerate(zip(shown, posed, strict=True)):
        settler.settle([replace(room.posed(true[picture], true[pose].pose), stamp=stamp / 2)])
    assert settler.settled.epoch == 1 and not +settler.skipped


@both_ways
@pytest.mark.parametrize("shift", [np.nan, 3, 1e6])
def test_wild_poses_are_skipped_with_their_scans(room, settle, shift):
    true, given = room.walk(), []
    for index, frame in enumerate(true):
        moved = frame.moved(rigid([shift if index in (9, 20, 21) else 0, 0, 0]))
        eye = np.nan_to_num(moved.pose[:2, 3], nan=0)
        given += [moved, Scan(frame.stamp, eye, eye[None] + 1, np.array([True]), np.zeros(2))]
    found = settle(given)
    frames = [each for each in found if not isinstance(each, Scan)]
    assert len(frames) == len(true) - 3
    check(frames, true, len(frames))
    assert max(np.abs(each.origin).max() for each in found if isinstance(each, Scan)) < 1


def test_a_person_who_walks_through_the_view_is_no_jump(room, caplog):
    given = list(room.walk())
    metres = given[12].depth.metres.copy()
    metres[:, 20:60] = 0.8
    given[12] = replace(given[12], depth=replace(given[12].depth, metres=metres))
    assert len(list(settled(given))) == len(given)
    assert not caplog.messages


def test_a_leap_that_cannot_be_measured_is_named(room, caplog):
    true = room.walk()
    elsewhere = [replace(frame.moved(rigid([9, 0, 0])), stamp=frame.stamp - 4) for frame in true[18:]]
    list(settled([*true[:10], *elsewhere]))
    assert "the pose breaks at 105.0 s" in caplog.text


FAULTS = {
    "disagree in scale": lambda room, frame, other: room.scaled(frame, 3),
    "poses in metres": lambda room, frame, other: room.posed(
        frame, rigid(1000 * frame.pose[:3, 3], frame.pose[:3, :3])
    ),
    "pose stands still": lambda room, frame, other: room.posed(frame, room.walk()[0].pose),
    "one room": lambda room, frame, other: room.posed(other, frame.pose),
    "not a number": lambda room, frame, other: frame.moved(rigid([np.nan] * 3)),
    "depth images are empty": lambda room, frame, other: room.scaled(frame, np.nan),
    "pictures are blank": lambda room, frame, other: replace(frame, image=0 * frame.image),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_what_cannot_be_corrected_is_refused_by_name(room, cause):
    true = room.walk()
    others = np.random.default_rng(0).permutation(len(true))
    given = [
        replace(FAULTS[cause](room, frame, true[other]), stamp=frame.stamp)
        for frame, other in zip(true, others, strict=True)
    ]
    with pytest.raises(InputError, match=cause):
        list(settled(given))


def test_live_a_fault_holds_frames_back_until_it_has_passed(room):
    settler, true = Settler(), room.walk()
    for frame in true:
        passed = settler.settle([room.posed(frame, true[0].pose)])
    assert not passed
    assert "pose stands still" in settler.fault
    passed = [each for frame in true for each in settler.settle([replace(frame, stamp=frame.stamp + 15)])]
    assert settler.fault is None
    assert passed[-1].pose == pytest.approx(true[-1].pose)


def test_live_a_blind_camera_is_named_but_may_turn_away_from_its_wall(room, caplog):
    assert len(live([room.scaled(frame, np.nan) for frame in room.walk()])) == len(room.walk())
    assert caplog.text.count("depth images are empty") == 1
