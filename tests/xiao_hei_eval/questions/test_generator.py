from collections import Counter

import numpy as np
import pytest
import shapely

from xiao_hei_core.language import solve
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_eval.questions import Question, generate, route_fault
from xiao_hei_eval.questions.floor import Floor
from xiao_hei_sim.grading.routes import gate

TYPES = ("object_reference", "numerical", "instruction_following")
CONFUSED = [
    ("sofa", "armchair", "bench"),
    ("chair", "stool", "office chair"),
    ("dining table", "desk", "coffee table"),
    ("nightstand", "cabinet", "dresser", "tv stand", "kitchen cabinet"),
    ("picture", "mirror", "clock", "tv"),
    ("cup", "bowl", "vase", "bottle", "candle"),
    ("book", "box", "laptop", "remote"),
    ("pillow", "towel", "teddy bear"),
]


def is_right(question, scene):
    answer = solve(question.text, scene, guess=True)
    given, wanted = (
        (
            each.type,
            each.object_id,
            each.count,
            [[set(leg.object_ids) for leg in legs] for legs in (each.legs, each.avoid)],
        )
        for each in (answer, question)
    )
    return given == wanted


def as_mapped(truth, rng):
    """Boxes 5 to 15 cm off, evidence spread over look-alikes, no fronts, and five doubtful false objects."""
    objects = []
    for thing in truth.objects:
        rivals = [label for group in CONFUSED if thing.label in group for label in group if label != thing.label]
        share, shift = rng.uniform(0.55, 1), rng.normal(size=3) * (1, 1, 0.5)
        changes = {
            "position": thing.position + shift / np.linalg.norm(shift) * rng.uniform(0.05, 0.15),
            "size": thing.size * rng.lognormal(0, 0.1, 3),
            "label_scores": {thing.label: share, str(rng.choice(rivals or ["fan"])): 1 - share},
            "confidence": rng.uniform(0.55, 1),
        }
        objects.append(SceneObject(**thing.model_dump(exclude={"facing", "relations", "color"}) | changes))
    for number, (like, at) in enumerate(rng.integers(len(objects), size=(5, 2))):
        changes = {"object_id": 900 + number, "position": objects[at].position, "confidence": 0.3}
        objects.append(SceneObject(**objects[like].model_dump() | changes))
    return Scene(detector="owlvit", objects=objects, rooms=truth.rooms)


def test_ten_of_each_type_and_half_of_them_hard(apartment):
    truth, _, questions = apartment
    assert Counter(each.type for each in questions) == dict.fromkeys(TYPES, 10)
    assert len({each.text for each in questions}) == 30
    assert all(sum(each.hard for each in questions if each.type == kind) >= 5 for kind in TYPES)
    assert all(set(each.object_ids) <= set(each.involved_ids) <= truth.by_id.keys() for each in questions)
    assert [Question.model_validate_json(each.model_dump_json()) for each in questions] == questions


def test_no_fixed_count_passes_and_routes_have_gaps_and_regions_to_avoid(apartment):
    questions = apartment[2]
    assert max(Counter(each.count for each in questions if each.type == "numerical").values()) <= 5
    assert any(each.avoid for each in questions)
    assert any(leg.action == "pass_between" for each in questions for leg in each.legs)


def test_a_seed_gives_one_set_and_a_smaller_set_is_its_beginning(apartment):
    truth, floor, _ = apartment
    few, more, other = (generate(truth, seed, count, floor=floor) for seed, count in [(7, 1), (7, 2), (8, 1)])
    assert few == more[::2] != other


def test_the_shortest_way_follows_a_route_unless_it_must_avoid_something(apartment):
    truth, reachable, questions = apartment
    floor = Floor(reachable)
    for question in (each for each in questions if each.legs):
        things = [[truth.by_id[one] for one in leg.object_ids] for leg in question.legs]
        if any(len(row) == 2 for row in things):
            assert all(floor.within(gate(*row), 0.1).any() for row in things if len(row) == 2)
            continue
        rooms = {room.room_id: floor.within(shapely.Polygon(room.outline), 0.1) for room in truth.rooms}
        path = floor.xy[floor.shortest_way([floor.within(a.box.footprint, 0.95) & rooms[a.room] for (a,) in things])]
        assert route_fault(question, path, truth) == ("entered avoided region 1" if question.avoid else None)


def test_the_solver_agrees_on_true_boxes(apartment):
    truth, _, questions = apartment
    assert sum(is_right(each, truth) for each in questions) >= 29


@pytest.mark.parametrize("seed", range(2))
def test_the_solver_withstands_a_mappers_errors(apartment, seed):
    truth, _, questions = apartment
    scene = as_mapped(truth, np.random.default_rng(seed))
    assert sum(is_right(each, scene) for each in questions) >= 26


def test_an_empty_home_has_no_questions():
    assert generate(Scene(), 0, floor=np.zeros((0, 2))) == []
