import numpy as np
import pytest
import shapely

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language import Answer, Leg
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.scene.model import Room, Scene, SceneObject
from xiao_hei_core.world.routes import plan_drive

RADIUS = 0.2


@pytest.mark.parametrize("seed", range(10))
def test_every_path_keeps_the_base_clear(floor_plan, seed):
    rng = np.random.default_rng(seed)
    corners = rng.uniform((1.5, 0), (7, 5), (9, 2))
    blocks = np.round(np.c_[corners, corners + rng.uniform(0.1, 1, (9, 2))] * 20) / 20
    paths = Paths(floor_plan(*blocks), Pose2D(0.7, 3), RADIUS)
    obstacles = shapely.union_all(shapely.box(*blocks.T))
    for index in rng.integers(len(paths.points), size=10):
        assert shapely.LineString([(0.7, 3), *paths.path_to(index)]).distance(obstacles) > RADIUS


@pytest.mark.parametrize(("width", "passes"), [(0.7, True), (0.4, False)])
def test_a_doorway_is_passed_only_if_the_base_fits(floor_plan, width, passes):
    grid = floor_plan((4, 0, 4.1, 3), (4, 3 + width, 4.1, 6))
    assert (Paths(grid, Pose2D(1, 1), RADIUS).points[:, 0].max() > 5) == passes


def test_a_base_that_starts_too_near_a_wall_can_leave(floor_plan):
    assert Paths(floor_plan(), Pose2D(0.22, 3), RADIUS).points[:, 0].max() > 7


def driven(floor_plan, legs, avoid=()):
    places = (4, 3.6), (4, 5.2), (7.2, 1), (4, 1.8)
    things = [
        SceneObject(object_id=n, label="stool", position=(*xy, 0.2), size=(0.4,) * 3) for n, xy in enumerate(places)
    ]
    grid = floor_plan(*[(x - 0.2, y - 0.2, x + 0.2, y + 0.2) for x, y in places])
    answer = Answer(type="instruction_following", legs=legs, avoid=avoid)
    waypoints = plan_drive(answer, Scene(objects=things), grid, Pose2D(1, 1), RADIUS)
    return shapely.LineString([(1, 1), *(each.pose[:2] for each in waypoints)])


def test_a_route_really_crosses_the_gap_before_it_goes_on(floor_plan):
    path = driven(floor_plan, [Leg(action="pass_between", object_ids=[0, 1]), Leg(action="go_near", object_ids=[2])])
    assert path.intersects(shapely.LineString([(4, 3.8), (4, 5)]))
    assert shapely.Point(path.coords[-1]).distance(shapely.Point(7.2, 1)) < 1


def test_a_route_goes_round_what_it_must_avoid(floor_plan):
    legs, stool = [Leg(action="go_near", object_ids=[2])], shapely.box(3.8, 1.6, 4.2, 2)
    assert driven(floor_plan, legs).distance(stool) < 0.9
    assert driven(floor_plan, legs, [Leg(action="pass_near", object_ids=[3])]).distance(stool) > 1


def test_the_base_goes_to_a_picture_on_its_own_side_of_the_wall(floor_plan):
    picture = SceneObject(object_id=0, label="picture", position=(4.08, 1, 1.5), size=(0.04, 0.6, 0.5), room="b")
    rooms = [
        Room(room_id=name, name="room", outline=[(x, 0), (x + 4, 0), (x + 4, 6), (x, 6)])
        for name, x in (("a", 0), ("b", 4))
    ]
    answer = Answer(type="instruction_following", legs=[Leg(action="go_near", object_ids=[0])])
    waypoints = plan_drive(
        answer, Scene(objects=[picture], rooms=rooms), floor_plan((4, 0, 4.1, 4.8)), Pose2D(3, 1), RADIUS
    )
    assert 4.3 < waypoints[-1].pose.x < 5
