import math

import numpy as np
import pytest
import shapely

from xiao_hei_core.errors import InputError
from xiao_hei_core.navigation.grid import FREE, OCCUPIED, UNKNOWN, OccupancyGrid
from xiao_hei_core.navigation.map_file import load_map, save_map
from xiao_hei_core.sensing.frame import Scan


def round_room(radius, centre=(-3.0, 5.0)):
    turn = np.linspace(0, math.tau, 720, endpoint=False)
    return Scan(0, np.array(centre), centre + radius * np.c_[np.cos(turn), np.sin(turn)], np.ones(720, bool))


def along_x(grid, *offsets):
    return grid.sample(grid.cells(), np.array([(-3 + offset, 5.01) for offset in offsets])).tolist()


def test_a_scan_marks_floor_and_walls_and_later_scans_clear_what_has_gone():
    grid = OccupancyGrid()
    grid.add_ranges(round_room(1.02))
    assert along_x(grid, 0.5, 1.02, 1.5) == [FREE, OCCUPIED, UNKNOWN]
    for _ in range(5):
        grid.add_ranges(round_room(4.02))
    assert along_x(grid, 1.02, 3, 4.02) == [FREE, FREE, OCCUPIED]


@pytest.mark.parametrize("centre", [(1e6, 0.0), (math.nan, 0.0)])
def test_a_reading_from_a_broken_pose_changes_nothing(centre):
    grid = OccupancyGrid()
    grid.add_ranges(round_room(2))
    before = grid.cells()
    grid.add_ranges(round_room(2, centre))
    np.testing.assert_array_equal(grid.cells(), before)


def test_a_saved_map_opens_the_same_and_replaces_the_last(tmp_path):
    grid = OccupancyGrid()
    for radius in (1, 4):
        grid.add_ranges(round_room(radius))
        save_map(grid, tmp_path / "map.yaml")
    opened = load_map(tmp_path / "map.yaml")
    np.testing.assert_array_equal(opened.cells(), grid.cells())
    np.testing.assert_allclose(opened.origin, grid.origin)
    assert len(list(tmp_path.glob("*.pgm"))) == 1


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("version: 9\nimage: a.pgm\nresolution: 0.05\norigin: [0, 0, 0]", "version 9"),
        ("image: a.pgm\norigin: [0, 0, 0]", "resolution"),
        ("image: gone.pgm\nresolution: 0.05\norigin: [0, 0, 0]", "gone.pgm"),
        ("[", "cannot read"),
    ],
)
def test_a_faulty_map_is_refused_by_name(tmp_path, text, named):
    (tmp_path / "map.yaml").write_text(text)
    with pytest.raises(InputError, match=named):
        load_map(tmp_path / "map.yaml")


@pytest.mark.parametrize(("height", "clearance"), [(0.1, 0.35), (0.8, 0.5)])
def test_a_low_thing_is_given_more_room_than_a_tall_one(floor_plan, height, clearance):
    grid = floor_plan()
    grid.layers["raised"][60, 80], grid.layers["top"][60, 80] = 2, height
    assert grid.clearance()[60, 90] == pytest.approx(clearance)


@pytest.mark.parametrize("seed", range(8))
def test_a_beam_with_no_return_clears_nothing_behind_a_wall(seed):
    """Single beams, and the runs that a black or glancing wall gives, from lasers that see all round or not."""
    rng, grid, room = np.random.default_rng(seed), OccupancyGrid(), shapely.box(-2, -1, 3, 2.5)
    turn = np.linspace(0, rng.choice([math.tau, 4.0]), 720, endpoint=False)
    for origin in rng.uniform((-1.7, -0.7), (2.7, 2.2), (10, 2)):
        far = origin + 12 * np.c_[np.cos(turn), np.sin(turn)]
        beams = shapely.intersection(shapely.linestrings(np.stack([np.broadcast_to(origin, far.shape), far], 1)), room)
        hit = (rng.random(720) > 0.02) & (np.roll(np.arange(720), rng.integers(720)) >= rng.integers(400))
        ends = np.where(hit[:, None], shapely.get_coordinates(shapely.get_point(beams, -1)), far)
        grid.add_ranges(Scan(0, origin, ends, hit))
    free = grid.to_world(np.argwhere(grid.cells() == FREE))
    assert shapely.contains_xy(room.buffer(0.1), *free.T).all()
    assert len(free) * 0.05**2 > 0.6 * room.area
