"""Which things a goal's words come to mean, where the detector sees them badly or there are others like them."""

import pytest

from xiao_hei_core.language.things import is_a
from xiao_hei_core.world.wanting import kind_test

NEAR_M = 1.3
CLOSET = """\
format: xiao_hei.home
version: 1
rooms: [{name: study, bounds: [0, 0, 2.2, 1.8]}]
start: {at: [1.4, 0.7], facing_deg: 180}
objects:
  - {kind: bookshelf-2, at: [1.1, 1.58], facing_deg: -90}
  - {kind: book-1, at: [0.9, 0.6], color: green}
"""


def test_mess_that_shows_only_when_the_camera_looks_down_is_tidied(start):
    run = start(home=CLOSET)
    assert not run.call("observe", {})["visible_object_detections"]
    assert run.do("tidy the study")["status"] == "done"
    assert run.support_of("book") == "bookshelf"


@pytest.mark.parametrize("goal", ["find all the cups in the kitchen", "find the cup in the kitchen"])
def test_what_is_hidden_from_one_place_is_sought_from_another(start, weaken, goal):
    run = start()
    first = run.world.true_pose
    weaken("cup", lambda: float(run.world.true_pose.distance_to(first) > 0.5))
    assert run.do(goal)["status"] == "done"


@pytest.mark.parametrize("goal", ["find the book in the study", "tidy the study", "put all the books on the shelf"])
def test_a_thing_that_is_faint_from_afar_gets_a_look_from_near(start, weaken, goal):
    run = start()

    def score():
        return 1.0 if run.world.events or run.world.true_pose.distance_to(run.piece("book").base) < NEAR_M else 0.3

    weaken("book", score)
    assert run.do(goal)["status"] == "done"
    assert run.support_of("book") == ("sofa" if goal.startswith("find") else "bookshelf")


def test_finding_two_of_a_kind_is_not_done_when_there_is_one(start):
    reply = start().do("find two sofas")
    assert reply["status"] == "ask_human" and "the search found 1" in reply["reason"]


def test_a_kitchen_cabinet_is_a_counter_but_a_wardrobe_is_not():
    assert is_a("kitchen cabinet", "counter") and is_a("counter", "counter") and not is_a("wardrobe", "counter")


def test_a_cabinet_in_view_does_not_stand_in_for_the_tv_stand_next_door(start):
    run = start("{kind: cabinet-1, at: [0.35, 0.7]}", "{kind: tv-stand-1, at: [5.2, 0.35], facing_deg: 90}")
    run.call("navigate_to_pose", {"x": 2.0, "y": 1.2, "yaw_deg": 195})
    assert "cabinet" in [each["category"] for each in run.call("observe", {})["visible_fixture_detections"]]
    assert run.do("go to the tv stand")["status"] == "done"
    assert run.world.true_pose.x > 4.4


def test_a_book_whose_desk_is_unmapped_from_afar_is_not_the_one_that_lies_about(start, weaken):
    run = start("{kind: desk-1, id: desk, at: [1.0, 3.2], facing_deg: -90}", "{kind: book-1, on: desk, color: red}")
    weaken("desk", lambda: float(run.world.true_pose.distance_to(run.piece("desk").base) < NEAR_M))
    assert run.do("pick up the book")["status"] == "done"
    assert run.world.held.color == "green"


@pytest.mark.parametrize(
    ("noun", "label", "meant"),
    [("towel", "paper towel", False), ("toy", "teddy bear", True), ("table", "coffee table", True)],
)
def test_a_thing_that_belongs_elsewhere_is_another_kind(start, noun, label, meant):
    assert kind_test(start().household.session.world, noun)(label) == meant
