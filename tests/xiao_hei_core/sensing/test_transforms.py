import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from xiao_hei_core.sensing.transforms import MissingTransform, TransformBuffer

LEVEL = (0, 0, 0, 1)


def driving(stamps):
    buffer = TransformBuffer()
    for stamp in stamps:
        buffer.add("odom", "base", stamp, (stamp, 0, 0), LEVEL)
    return buffer


@pytest.mark.parametrize("seed", range(5))
def test_any_two_frames_of_a_tree_are_joined(seed):
    rng = np.random.default_rng(seed)
    buffer, in_root = TransformBuffer(), [np.eye(4)]
    for child in range(1, 8):
        parent, step = rng.integers(child), np.eye(4)
        rotation = Rotation.from_quat(rng.normal(size=4))
        step[:3, :3], step[:3, 3] = rotation.as_matrix(), rng.normal(size=3)
        buffer.add(f"/f{parent}", f"f{child}", 0, step[:3, 3], rotation.as_quat(), static=True)
        in_root.append(in_root[parent] @ step)
    for target, source in rng.integers(8, size=(10, 2)):
        expected = np.linalg.inv(in_root[target]) @ in_root[source]
        assert buffer.lookup(f"f{target}", f"/f{source}", 123.0) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_poses_are_interpolated_whatever_order_they_came_in(seed):
    rng = np.random.default_rng(seed)
    stamps, rotations, buffer = np.linspace(0, 0.9, 10), Rotation.from_quat(rng.normal(size=(10, 4))), TransformBuffer()
    for index in rng.permutation(10):
        buffer.add("a", "b", stamps[index], (2 * stamps[index], 0, 0), rotations[int(index)].as_quat())
    for stamp in rng.uniform(0, 0.9, 10):
        pose = buffer.lookup("a", "b", stamp)
        assert pose[:3, :3] == pytest.approx(Slerp(stamps, rotations)(stamp).as_matrix())
        assert pose[0, 3] == pytest.approx(2 * stamp)


def test_a_moving_frame_is_not_extrapolated():
    buffer = driving([1.0, 2.0])
    assert buffer.lookup("odom", "base")[0, 3] == 2
    assert buffer.lookup("odom", "base", 2.03, hold=True)[0, 3] == 2
    for stamp, hold in ((2.03, False), (2.5, True), (0.5, True)):
        with pytest.raises(MissingTransform, match=r"known from 1\.00 to 2\.00"):
            buffer.lookup("odom", "base", stamp, hold=hold)


def test_a_frame_at_rest_can_be_held():
    buffer = driving([1.0])
    assert buffer.lookup("odom", "base", 60.0, hold=True)[0, 3] == 1


def test_old_samples_go_and_a_jump_back_starts_afresh():
    buffer = driving(np.arange(0, 100, 0.5))
    with pytest.raises(MissingTransform):
        buffer.lookup("odom", "base", 50.0)
    buffer.add("odom", "base", 95.0, (-1, 0, 0), LEVEL)
    assert buffer.lookup("odom", "base")[0, 3] == -1


def test_what_is_missing_is_named_with_what_exists():
    with pytest.raises(MissingTransform, match="from 'base' to 'map'; the frames are odom > base"):
        driving([1.0]).lookup("map", "base")


def test_loops_and_nonsense_are_ignored():
    buffer = driving([1.0])
    buffer.add("base", "odom", 1.0, (0, 0, 0), LEVEL)
    buffer.add("odom", "base", 2.0, (np.nan, 0, 0), LEVEL)
    buffer.add("odom", "base", 3.0, (0, 0, 0), (0, 0, 0, 0))
    assert buffer.ancestry("base") == ["base", "odom"]
    assert buffer.newest("base") == 1.0
