import pytest

from xiao_hei_core.scene.model import Room, Scene, SceneObject
from xiao_hei_eval.questions import Leg, Question, grade, route_fault

# Metre cubes: 1 at the start, a gap between 2 and 3 at x = 5, 4 at the end, and 5 to one side of the way there.
PLACES = {1: (0, 0), 2: (5, 1), 3: (5, -1), 4: (12, 0), 5: (8, 2)}
TRUTH = Scene(
    objects=[SceneObject(object_id=n, label="box", position=(*xy, 0.5), size=(1, 1, 1)) for n, xy in PLACES.items()]
)
GAP = Leg(action="pass_between", object_ids=(2, 3))


def near(object_id):
    return Leg(action="go_near", object_ids=(object_id,))


def route(*legs, avoid=()):
    return Question(text="", type="instruction_following", legs=legs, avoid=avoid)


@pytest.mark.parametrize(("shift", "right"), [(0, True), (0.59, True), (0.61, False)])  # IoU is 0.25 at 0.6
def test_a_reference_is_judged_by_its_box_and_not_its_id(shift, right):
    answer = {"type": "object_reference", "object_id": 99, "position": [shift, 0, 0.5], "size": [1, 1, 1], "yaw": 0}
    assert grade(Question(text="", type="object_reference", object_id=1), answer, [], TRUTH) is right


@pytest.mark.parametrize(
    "answer", [None, {"type": "numerical", "count": 1}, {"type": "object_reference", "position": None, "size": None}]
)
def test_no_box_is_wrong(answer):
    assert not grade(Question(text="", type="object_reference", object_id=1), answer, [], TRUTH)


@pytest.mark.parametrize(("count", "right"), [(1, True), (2, False), (None, False), (True, False)])
def test_a_count_is_exact(count, right):
    question = Question(text="", type="numerical", count=1)
    assert grade(question, {"type": "numerical", "count": count}, [], TRUTH) is right


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ([(1, 0), (11, 0)], None),
        ([], "nothing was driven"),
        ([(1, 0)], "missed leg 2"),
        ([(3, 0), (11, 0)], "missed leg 1"),
        ([(1, 0), (4.9, 0), (3, 0), (5, -3), (11, 0)], "missed leg 2"),
        ([(11, 0), (1, 0)], "missed leg 2"),
        ([(1, 0), (11, 0), (9, 0)], "did not end at leg 3"),
        ([(1, 0), (6, 0), (8, 1), (11, 0)], "entered avoided region 1"),
        ([(8, 1), (8, -4), (1, 0), (11, 0)], None),
    ],
    ids=["straight", "none", "still", "late start", "round the gap", "backwards", "drove on", "forbidden", "left it"],
)
def test_a_route_is_judged_by_the_path(path, fault):
    question = route(near(1), GAP, near(4), avoid=[Leg(action="pass_near", object_ids=(5,))])
    assert route_fault(question, path, TRUTH) == fault
    assert grade(question, None, path, TRUTH) is (fault is None)


def test_the_other_side_of_a_wall_is_not_near():
    room = Room(room_id="a", name="office", outline=[(-3, -3), (0.6, -3), (0.6, 3), (-3, 3)])
    truth = Scene(objects=[TRUTH.by_id[1].model_copy(update={"room": "a"})], rooms=[room])
    assert route_fault(route(near(1)), [(-1.2, 0)], truth) is None
    assert route_fault(route(near(1)), [(1.2, 0)], truth) == "missed leg 1"


def test_an_avoided_gap_may_be_driven_round_but_not_through():
    question = route(near(1), near(4), avoid=[GAP])
    assert route_fault(question, [(1, 0), (5, -3), (11, 0)], TRUTH) is None
    assert route_fault(question, [(1, 0), (11, 0)], TRUTH) == "entered avoided region 1"
