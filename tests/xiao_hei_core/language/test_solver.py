import math
import random
from functools import partial

import pytest

from xiao_hei_core.language import parse, parse_description, rank, same_kind
from xiao_hei_core.language import solve as honestly
from xiao_hei_core.scene.model import Scene, Viewpoint

solve = partial(honestly, guess=True)

REFERENCES = {
    "Find the cup on the coffee table": 6,
    "the apple in the bowl": 19,
    "the picture above the couch": 13,
    "the bin under the desk": 40,
    "the chair near the window": 39,
    "the plant between the tv stand and the floor lamp": 11,
    "the table supporting a book": 5,
    "the lamp on the nightstand that has the clock on it": 35,
    "the nightstand without a clock on it": 32,
    "the chair closest to the sofa": 20,
    "the chair second closest to the sofa": 21,
    "the chair farthest from the sofa": 39,
    "the blue chair farthest from the sofa": 22,
    "the pillow on the sofa closest to the dining table": 4,
    "the red cushion farthest from the dining table": 2,
    "the black mug": 16,
    "the white cup that is not on the coffee table": 17,
    "the biggest picture": 13,
    "the small picture": 14,
    "the tallest plant": 10,
    "the plant in the corner": 10,
    "the highest apple": 19,
    "the middle pillow on the sofa": 3,
    "the pillow in the bedroom": 31,
    "the table in front of the sofa": 5,
    "facing the bed, the nightstand on the left": 33,
    "the plant to the right of the tv": 11,
    "What is on the tv stand?": 9,
    "the table with the most cups on it": 15,
    "the table with two cups on it": 15,
    "the bin on the floor near the dining table": 41,
}
COUNTS = {
    "How many pillows are there?": {2, 3, 4, 31},
    "How many red pillows are on the sofa?": {2, 4},
    "How many cups are on a table?": {6, 16, 17},
    "How many cups are on the table with a bowl on it?": {16, 17},
    "How many chairs are near the dining table?": {20, 21, 22},
    "Count the nightstands with a lamp on them": {32, 33},
    "How many chairs are in the bedroom?": {39},
    "How many pictures are above the sofa?": {13},
    "How many pillows are not red?": {3, 31},
    "How many green pillows are there?": set(),
    "How many cups are on the bed?": set(),
    "How many cups and bowls are on the dining table?": {16, 17, 18},
    "How many pillows does the bed have?": {31},
    "How many tables have more than one cup on them?": {15},
    "How many bins are on the floor near the window?": {40},
    "How many pianos are there?": set(),
}


@pytest.mark.parametrize("question", REFERENCES)
def test_references(flat, question):
    answer = solve(question, flat)
    assert (answer.object_id, answer.ignored) == (REFERENCES[question], ())
    assert answer.box == flat.by_id[answer.object_id].box


@pytest.mark.parametrize("question", COUNTS)
def test_counts(flat, question):
    answer = solve(question, flat)
    assert (answer.count, set(answer.object_ids)) == (len(COUNTS[question]), COUNTS[question])


def moved(scene, turn, shift):
    def point(x, y):
        return x * math.cos(turn) - y * math.sin(turn) + shift, x * math.sin(turn) + y * math.cos(turn) - shift

    def one(thing):
        facing = None if thing.facing is None else thing.facing + turn
        position = (*point(*thing.position[:2]), thing.position[2])
        return type(thing)(**thing.model_dump() | {"position": position, "yaw": turn, "facing": facing})

    rooms = [room.model_copy(update={"outline": [point(*xy) for xy in room.outline]}) for room in scene.rooms]
    return Scene(objects=[one(thing) for thing in reversed(scene.objects)], rooms=rooms)


@pytest.mark.parametrize("seed", range(3))
def test_answers_do_not_depend_on_the_frame_or_the_order_of_objects(flat, seed):
    rng = random.Random(seed)
    scene = moved(flat, rng.uniform(-3, 3), rng.uniform(-500, 500))
    assert {question: solve(question, scene).object_id for question in REFERENCES} == REFERENCES
    assert {question: set(solve(question, scene).object_ids) for question in COUNTS} == COUNTS


def test_the_ranking_gives_reasons_and_names_what_is_unmet(flat):
    best, *others = rank(parse_description("the cup on the coffee table"), flat)
    assert (best.object_id, best.anchor_ids) == (6, (5,)) and best.score > 0.8
    assert "on coffee table 5" in best.reason and "unmet" not in best.reason
    assert all("unmet" in other.reason and other.score < 0.2 for other in others)


def test_a_sure_noun_does_not_hide_an_unmet_qualifier(flat):
    answer = solve("Find the book on the bed", flat)
    assert answer.object_id == 7 and answer.score < 0.2 and "unmet" in answer.rationale


def test_what_the_scene_lacks_is_said(flat):
    assert solve("Find the piano", flat).object_id is None
    answer = solve("Find the black chair near the piano", flat)
    assert answer.object_id == 21 and "piano" in answer.ignored[0]


def test_a_colour_is_ignored_where_the_scene_has_none(flat):
    plain = Scene(objects=[thing.model_copy(update={"color_rgb": None}) for thing in flat.objects])
    answer = solve("the blue chair closest to the sofa", plain)
    assert answer.object_id == 20 and "blue" in answer.ignored[0]


@pytest.mark.parametrize("question", ["Find the cup", "How many cups are on the bed?", "Go to the bed"])
def test_an_empty_scene_gives_an_empty_answer(question):
    answer = solve(question, Scene())
    assert answer.type == parse(question).type and answer.score == 0
    assert not (answer.object_id or answer.count or answer.waypoints)


def test_a_second_label_is_enough_where_the_place_fits(thing):
    cup = (0.1, 0.1, 0.1)
    objects = [
        thing(1, "desk", 0, 0, 0, (1.2, 0.6, 0.75)),
        thing(2, "vase", 0, 0, 0.75, cup, label_scores={"vase": 0.6, "cup": 0.4}),
        thing(3, "cup", 4, 0, 0, cup, label_scores={"cup": 1.0}),
    ]
    assert solve("Find the cup on the desk", Scene(detector="owlvit", objects=objects)).object_id == 2


def test_doubtful_objects_are_not_counted_and_lose_superlatives(thing):
    chair = (0.5, 0.5, 0.9)
    objects = [
        thing(1, "door", 0, 0, 0, (0.9, 0.1, 2)),
        thing(2, "chair", 0, 1, 0, chair, confidence=0.25),
        thing(3, "chair", 0, 2, 0, chair, confidence=0.9),
        thing(4, "chair", 0, 4, 0, chair, confidence=0.9),
    ]
    scene = Scene(detector="owlvit", objects=objects)
    assert solve("How many chairs are there?", scene).object_ids == (3, 4)
    assert solve("the chair closest to the door", scene).object_id == 3


def test_the_closest_may_be_a_doubtful_one_close_by_and_not_a_sure_one_far_off(thing):
    can = (0.3, 0.3, 0.5)
    objects = [
        thing(1, "bathtub", 0, 0, 0, (1.6, 0.7, 0.5)),
        thing(2, "laundry basket", 0, 1, 0, can, label_scores={"laundry basket": 0.65, "trash can": 0.35}),
        thing(3, "trash can", 8, 0, 0, can, label_scores={"trash can": 1.0}),
    ]
    assert solve("the trash can closest to the bathtub", Scene(detector="owlvit", objects=objects)).object_id == 2


def test_the_sofa_is_the_surest_one_and_a_sofa_is_any(thing):
    objects = [
        thing(1, "sofa", 0, 0, 0, (2, 1, 0.8), label_scores={"sofa": 1.0}),
        thing(2, "sofa", 5, 0, 0, (2, 1, 0.8), label_scores={"sofa": 0.75, "bed": 0.25}),
        *(thing(3 + n, "pillow", x, 0, 0.45, (0.4, 0.2, 0.3)) for n, x in enumerate([0, 5])),
    ]
    scene = Scene(detector="owlvit", objects=objects)
    assert [solve(f"How many pillows are on {a} sofa?", scene).count for a in ("the", "a")] == [1, 2]


@pytest.mark.parametrize(("off_wall", "count"), [(0.05, 1), (0.5, 1), (1.5, 0)])
def test_a_near_miss_is_counted_where_nothing_fits_better(thing, off_wall, count):
    objects = [thing(1, "picture", 0, 0, 1.3, (0.8, 0.04, 0.6)), thing(2, "sofa", 0, 0.47 + off_wall, 0, (2, 0.9, 0.8))]
    assert solve("How many pictures are above the sofa?", Scene(objects=objects)).count == count


def test_size_tells_which_plain_table_is_the_coffee_table(thing):
    scene = Scene(objects=[thing(1, "table", 0, 0, 0, (2, 1, 0.75)), thing(2, "table", 4, 0, 0, (1, 0.6, 0.4))])
    assert [solve(f"Find the {kind} table", scene).object_id for kind in ("dining", "coffee")] == [1, 2]


def test_behind_a_wall_is_not_near(thing):
    chair = (0.5, 0.5, 0.9)
    objects = [
        thing(1, "wall", 0, 0, 0, (0.1, 6, 2.5)),
        thing(2, "desk", 0.4, 0, 0, (0.6, 1.2, 0.75)),
        thing(3, "chair", -0.35, 0, 0, chair),
        thing(4, "chair", 1.5, 0, 0, chair),
    ]
    assert solve("the chair near the desk", Scene(objects=objects)).object_id == 4
    assert solve("How many chairs are near the desk?", Scene(objects=objects)).object_ids == (4,)


@pytest.mark.parametrize(("xy", "nearest", "farthest"), [((3, 2), 20, 39), ((10, 5), 39, 20)])
def test_nearest_with_no_landmark_is_nearest_to_the_robot(flat, xy, nearest, farthest):
    seen_from = Viewpoint(viewpoint_id=0, position=(*xy, 1), yaw=0, stamp=0)
    scene = Scene(objects=flat.objects, viewpoints=[seen_from])
    assert solve("Go to the nearest chair", scene).legs[0].object_ids == (nearest,)
    assert solve("Find the chair farthest from you", scene).object_id == farthest


def test_json_holds_only_the_fields_of_its_type(flat):
    found, counted = (solve(text, flat).to_json() for text in ("Find the bed", "How many beds are there?"))
    assert {"object_id", "label", "position", "size", "yaw", "rationale", "answered_by"} <= found.keys()
    assert "count" not in found and "position" not in counted and counted["object_ids"] == [30]


def test_names_for_one_thing():
    assert same_kind("Couches", "sofa") and same_kind("cup of coffee", "coffee mug")
    assert not same_kind("table", "coffee table")


@pytest.mark.parametrize("question", REFERENCES)
def test_with_no_guessing_a_reference_is_right_or_says_that_it_is_not_settled(flat, question):
    answer = honestly(question, flat)
    assert REFERENCES[question] in answer.named or (answer.ranking[0].object_id, answer.named) == (
        REFERENCES[question],
        (),
    )
