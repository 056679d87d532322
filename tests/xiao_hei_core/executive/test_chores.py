"""Chores as people say them, and what is said of those that cannot be done."""

import pytest

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.horizon import pursue
from xiao_hei_core.executive import handling
from xiao_hei_core.skills.verify import Verdict
from xiao_hei_eval.household import open_household
from xiao_hei_sim import arm, open_world

DINER = """\
format: xiao_hei.home
version: 1
rooms: [{name: kitchen, bounds: [0, 0, 4.2, 3.6]}]
start: {at: [2.6, 1.9], facing_deg: 180}
objects:
  - {kind: dining-table-1, id: table, at: [0.55, 2.2]}
  - {kind: cup-1, on: table, at: [0.8, 2.5], color: red}
  - {kind: plate-1, on: table, at: [0.8, 1.9]}
  - {kind: kitchen-sink-1, at: [2.0, 0.38], facing_deg: 90}
"""
LAUNDRY = """\
format: xiao_hei.home
version: 1
rooms: [{name: bathroom, bounds: [0, 0, 3, 2.6]}]
start: {at: [2.3, 1.3], facing_deg: 180}
objects:
  - {kind: folded-towel-1, at: [0.7, 1.6], color: blue}
  - {kind: laundry-basket-1, at: [1.2, 0.35], facing_deg: 90}
"""


@pytest.fixture
def fill(monkeypatch):
    """Leaves no room on the furniture that a function picks."""

    def fill(is_full):
        places = arm.resting_places
        monkeypatch.setattr(arm, "resting_places", lambda *given: iter(()) if is_full(given[3]) else places(*given))

    return fill


def test_the_dining_table_is_cleared(start):
    run = start("{kind: nightstand-1, id: stand, at: [3.8, 3.2]}", "{kind: bowl-1, on: stand}", home=DINER)
    reply = run.do("Clear the dining table")
    assert reply["say"] == "Done: the dining table is clear."
    assert [run.support_of(each) for each in ("cup", "plate", "bowl")] == ["kitchen sink", "kitchen sink", "nightstand"]


def test_what_has_no_place_stays_on_a_cleared_table_and_is_named(start):
    run = start(home=DINER.replace("cup-1", "vase-1").replace("  - {kind: plate", "  # {kind: plate"))
    reply = run.do("Clear the dining table")
    assert not run.happenings and "vase" in reply["caveats"][0] and "vase" in reply["say"]


def test_a_towel_goes_from_the_floor_into_the_hamper(start):
    run = start(home=LAUNDRY)
    reply = run.do("Pick the towel up off the floor and put it in the hamper")
    assert reply["status"] == "done", reply["say"]
    assert (run.happenings, run.support_of("towel")) == (["pick towel", "put towel"], "laundry basket")


def test_the_remote_is_brought_from_the_sofa_and_not_from_the_table(start):
    run = start(
        "{kind: remote-1, on: table, at: [0.65, 2.0]}", "{kind: remote-1, on: sofa, at: [6.3, 1.95], facing_deg: 90}"
    )
    asked_at, wanted = run.world.true_pose, run.world.home.pieces[-1]
    reply = run.do("Could you bring me the remote from the sofa?")
    assert reply["status"] == "done", reply["say"]
    assert run.world.held.object_id == wanted.object_id and run.world.true_pose.distance_to(asked_at) < 0.5


def test_a_full_table_is_left_for_another_within_the_same_attempt(start, fill):
    run, tried = start("{kind: nightstand-1, at: [0.4, 0.6]}", "{kind: nightstand-1, at: [0.4, 3.2]}"), []
    fill(lambda support: tried.append(support.object_id) or support.object_id == tried[0])
    reply = run.do("put the cup on the nightstand")
    assert (reply["status"], reply["summary"]["attempts"], len(set(tried))) == ("done", 1, 2)
    assert run.happenings == ["pick cup", "put cup"] and run.support_of("cup") == "nightstand"


def test_a_place_that_is_full_is_named_and_keeps_nothing_else_from_its_own(start, fill):
    run = start()
    fill(lambda support: support.label == "sink")
    reply = run.do("clear the coffee table")
    assert reply["status"] == "ask_human" and "the cup could not be put at the sink (no space)" in reply["say"]
    assert (run.support_of("cup"), run.support_of("apple"), run.world.held) == ("coffee table", "refrigerator", None)


@pytest.mark.parametrize("goal", ["put the book on the sofa", "put all the books on the sofa", "tidy the study"])
def test_a_thing_that_the_arm_cannot_get_at_is_not_passed_over(start, monkeypatch, goal):
    monkeypatch.setattr(arm, "REACH_M", 0.1)
    reply = start("{kind: book-1, on: table, at: [0.6, 2.0]}").do(goal)
    room = "study" if "study" in goal else "kitchen"
    assert reply["status"] == "ask_human" and f"the arm cannot get at the book in the {room}" in reply["reason"]


@pytest.mark.parametrize(("looks", "status"), [("absent", "done"), ("hidden", "ask_human")])
def test_what_a_search_names_and_no_look_bears_out_keeps_nothing_else_from_its_place(start, monkeypatch, looks, status):
    def verify(control, thing, **options):
        return Verdict(looks) if thing.color == "blue" else (yield from real(control, thing, **options))

    real = handling.verify
    monkeypatch.setattr(handling, "verify", verify)
    monkeypatch.setattr(handling.Hands, "has_just_seen", lambda *_: False)
    run = start("{kind: cup-1, at: [2.2, 3.0], color: blue}", home=DINER)
    reply = run.do("put all the cups in the sink")
    assert reply["status"] == status and reply["summary"]["attempts"] <= 3, reply
    assert ("what looked like a cup was left" if status == "done" else "cannot get at the cup") in reply["say"]
    on_the_sink = [each.label for each in run.world.home.pieces if each.on == run.piece("sink").object_id]
    assert on_the_sink == ["cup"]


def test_a_shut_refrigerator_is_seen_though_its_door_stands_out_of_the_mapped_box(start):
    run = start()
    box = run.piece("refrigerator").box
    front = box.position[1] + box.size[0] / 2
    shallow = {"position": [3.2, front - 0.32, 0.6], "size": [0.4, 0.4, 1.0], "yaw": 0.0}
    reply = run.call("verify_object", {"category": "refrigerator", "viewpoint": [3.2, front + 0.5]} | shallow)
    assert (reply["status"], reply["open"]) == ("seen", False)


def test_a_chore_is_done_and_checked_by_the_real_detector(bedsit, settings, detector, tmp_path):
    bedsit.write_text(LAUNDRY)
    world = open_world(str(bedsit), 0, "manipulator", settings)
    with open_household(world, Goal.of(lane="camera-grounded-labels"), settings, detector=detector) as household:
        reply = pursue("put the towel in the hamper", lambda *call: household.call(*call).reply, tmp_path / "goal")
    assert (reply["status"], reply["detector"]) == ("done", "owlvit"), reply["say"]
    [towel] = (piece for piece in world.home.pieces if piece.label == "towel")
    assert world.home.piece(towel.on).kind == "laundry basket"
    assert [event.kind for event in world.events] == ["pick", "put"]
