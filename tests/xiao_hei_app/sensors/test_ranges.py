import numpy as np
import pytest

from xiao_hei_app.sensors.ranges import decode_cloud, decode_scan
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D


def test_a_scan_tells_hits_from_free_beams_and_drops_the_rest(make):
    scan = decode_scan(make.scan([2, np.inf, np.nan, 0, -np.inf]), Pose2D(1, 1, np.pi / 2).matrix())
    assert scan.ends == pytest.approx(np.array([[1, 3], [-7, 1]]), abs=1e-5)
    assert scan.hit.tolist() == [True, False]


@pytest.mark.parametrize("seed", range(8))
def test_any_layout_of_a_cloud_gives_the_same_points(make, seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(12, 4)).astype(np.float32)
    points[5, 1] = np.nan
    offsets = (rng.permutation(6)[:4] * 9).tolist()
    columns = dict(zip(("x", "y", "z", "intensity"), points.T, strict=True))
    dtype, rows = ["<f4", ">f4", "<f8"][seed % 3], 1 + seed % 4
    cloud = make.cloud(columns, offsets, 55, dtype=dtype, rows=rows, pad=seed)
    assert np.array_equal(decode_cloud(cloud), np.delete(points, 5, 0)[:, :3])


def test_a_faulty_cloud_is_named(make):
    cloud = make.cloud({"x": [1, 2], "y": [1, 2]}, [0, 4], 8)
    with pytest.raises(InputError, match="no field 'z', only x, y"):
        decode_cloud(cloud)
    cloud.data = cloud.data[:10]
    with pytest.raises(InputError, match="10 bytes"):
        decode_cloud(cloud, ("x", "y"))
