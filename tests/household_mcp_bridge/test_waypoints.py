import numpy as np
import pytest

from household_mcp_bridge.skill.scripts.trace_preserving_cleanup import follow_next_actions
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.world.base_map import NamedRoom, with_rooms
from xiao_hei_core.world.coverage import Lens
from xiao_hei_core.world.waypoints import Waypoints
from xiao_hei_sim import open_world
from xiao_hei_sim.base_map import floor_plan
from xiao_hei_sim.homes.tidiness import misplaced


@pytest.mark.parametrize(("home", "seed"), [("studio", 1), ("apartment", 0)])
def test_the_base_fits_at_every_waypoint_and_between_them_they_show_the_whole_mess(settings, home, seed):
    world = open_world(home, seed, "manipulator", settings)
    (tour := Waypoints()).plan(floor_plan(world.home), world.pose, Lens.of(world.capture()), world.body.radius)
    assert {stop.room_id for stop in tour.stops.values()} == {room.room_id for room in world.home.rooms}
    floor, shown = world.reachable_floor(), set()
    for pose in (stop.pose for stop in tour.stops.values()):
        assert np.linalg.norm(floor - pose.xy, axis=1).min() < 0.4
        shown |= set(np.unique(world.render_ids(world.camera.resized(160, 120), pose.matrix() @ world.camera_mount)))
    assert {piece.object_id for piece in misplaced(world.home.pieces)} <= shown


def test_the_first_few_square_metres_of_a_slam_map_are_not_taken_for_the_home(start, monkeypatch):
    def young_map(home):
        whole = floor_plan(home).grid
        (top, left), (bottom, right) = whole.to_cell(np.array([[1.3, 1.0], [3.3, 3.0]]))
        grid = OccupancyGrid.from_cells(whole.cells()[top:bottom, left:right], np.array([1.3, 1.0]), whole.resolution)
        return with_rooms(grid, [NamedRoom(name="den", at=(5.5, 2))])

    monkeypatch.setattr("xiao_hei_eval.household.floor_plan", young_map)
    run = start("map-build", saved=True)
    assert follow_next_actions(run.call)["ok"]
    assert {each["room"] for each in run.file("scene")["objects"] if each["label"] in ("sofa", "book")} == {"den"}
