import shapely

from xiao_hei_core.language import solve
from xiao_hei_core.scene.model import Scene


def ids(legs):
    return [(leg.action, *leg.object_ids) for leg in legs]


def test_legs_come_in_order_with_what_to_avoid(flat):
    answer = solve(
        "First go near the tall plant, then take the path between the sofa and the coffee table, and stop at the lamp "
        "next to the clock, avoiding the path near the desk.",
        flat,
    )
    assert ids(answer.legs) == [("go_near", 10), ("pass_between", 1, 5), ("go_near", 35)]
    assert ids(answer.avoid) == [("pass_near", 38)]


def test_waypoints_cross_a_gap_and_stand_clear_of_furniture(flat):
    waypoints = solve("Go between the sofa and the coffee table and stop at the tv", flat).waypoints
    assert shapely.LineString(waypoints).crosses(shapely.LineString([(2, 0.5), (2, 2.3)]))
    assert flat.by_id[9].box.footprint.distance(shapely.Point(waypoints[-1])) < 1.2
    assert not any(each.box.footprint.contains(shapely.Point(xy)) for each in flat.objects for xy in waypoints)


def test_a_gap_is_between_the_pair_that_leaves_a_way(thing):
    column = (0.3, 0.3, 2.5)
    scene = Scene(objects=[thing(n, "column", x, 3, 0, column) for n, x in enumerate([0, 0.4, 9, 10.5])])
    assert ids(solve("Take the path between the two columns", scene).legs) == [("pass_between", 2, 3)]


def test_of_equal_objects_the_one_on_the_way_is_meant(flat):
    assert ids(solve("Go to the window, pass a trash can and stop at the desk", flat).legs)[1] == ("pass_near", 40)


def test_a_place_that_the_scene_lacks_leaves_an_empty_leg(flat):
    answer = solve("Go to the piano and then to the bed", flat, guess=True)
    assert ids(answer.legs) == [("go_near",), ("go_near", 30)]
    assert answer.score == 0 and "piano: not in the scene" in answer.rationale


def test_a_room_is_a_place(flat):
    assert solve("Go to the bedroom", flat).waypoints[-1][0] > 7
