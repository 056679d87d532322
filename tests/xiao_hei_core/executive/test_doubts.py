"""What a chore makes of things whose names the pictures dispute, or do not give at all."""

import pytest

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.horizon import pursue
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.world import tidiness
from xiao_hei_core.world.leads import WEAK, leads
from xiao_hei_eval.household import open_household
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels

DEN = """\
format: xiao_hei.home
version: 1
rooms: [{name: living room, bounds: [0, 0, 3.4, 3]}]
start: {at: [2.6, 1.5], facing_deg: 180}
objects:
  - {kind: toy bin, at: [1.6, 0.35], facing_deg: 90}
"""
CHAIR = {"label": "chair", "position": (1.0, 2.5, 0.45), "size": (0.45, 0.45, 0.9)}
SINK = {"label": "sink", "position": (1.0, 0.4, 0.46), "size": (1.0, 0.6, 0.92)}


@pytest.fixture
def rename(monkeypatch):
    """Has the detector give one label's boxes other scores."""

    def rename(label, scores):
        detect = SimLabels.detect
        monkeypatch.setattr(
            SimLabels,
            "detect",
            lambda *given: [Detection(d.box, scores) if d.label == label else d for d in detect(*given)],
        )

    return rename


@pytest.fixture
def known(start):
    """Files things in an empty world as if they had been seen from near, and gives the world and the last."""

    def known(*things):
        run = start()
        run.call("metric_map", {})
        world = run.household.session.world
        filed = [world.objects.confirm(SceneObject(object_id=-1, **each), world.pose) for each in things]
        return world, filed[-1]

    return known


def test_an_armchair_that_may_be_a_sofa_is_passed_over_for_the_sofa_next_door(start, rename):
    run = start("{kind: armchair-1, at: [0.6, 0.7]}")
    rename("armchair", {"sofa": 0.65, "armchair": 0.3})
    assert run.do("go to the sofa")["status"] == "done"
    assert run.piece("sofa").box.gap_to(run.world.true_pose) < 1.0


def test_a_disputed_name_will_do_where_there_is_no_better(start, rename):
    run = start(home=DEN + "  - {kind: armchair-1, at: [0.6, 2.2]}\n")
    rename("armchair", {"sofa": 0.65, "armchair": 0.3})
    assert run.do("go to the sofa")["status"] == "done"


def test_a_room_is_not_called_tidy_while_a_bowl_may_be_a_vase(start, rename):
    run = start("{kind: nightstand-1, id: stand, at: [0.4, 2.0]}", "{kind: vase-2, on: stand}", home=DEN)
    rename("vase", {"bowl": 0.8, "vase": 0.14})
    reply = run.do("tidy the living room")
    assert reply["status"] == "ask_human" and "is a bowl or a vase" in reply["reason"]
    assert not run.happenings


def test_a_room_is_not_called_tidy_while_something_that_no_model_names_lies_on_its_floor(bedsit, settings, tmp_path):
    class Blind(SimLabels):
        examines, glances = True, 0

        def detect(self, frame, classes):
            return [each for each in super().detect(frame, classes) if each.label != "toy"]

        def examine(self, image, classes):
            self.glances += 1
            return {"floor": 0.9, "candle" if self.glances == 1 else "clock": 0.05}

    bedsit.write_text(DEN + "  - {kind: toy-2, at: [1.0, 1.8]}\n")
    world = open_world(str(bedsit), 0, "manipulator", settings)
    with open_household(world, Goal.of(), settings, detector=Blind(world)) as household:
        reply = pursue("tidy the living room", lambda *call: household.call(*call).reply, tmp_path / "goal")
    assert reply["status"] == "ask_human" and "thing on the floor in the living room" in reply["reason"]


@pytest.mark.parametrize(("size", "stray"), [((0.4, 0.4, 0.1), False), ((0.4, 0.15, 0.3), True)])
def test_a_cushion_that_covers_a_seat_is_no_mess_but_one_left_standing_there_is(known, size, stray):
    world, pillow = known(CHAIR, {"label": "pillow", "position": (1.0, 2.5, 0.45 + size[2] / 2), "size": size})
    assert tidiness.out_of_place(world, pillow) == stray


@pytest.mark.parametrize(
    ("position", "stray"), [((1.8, 0.4, 0.95), False), ((1.8, 0.4, 0.5), True), ((3, 2, 0.95), True)]
)
def test_a_cup_level_with_the_sink_beside_it_is_on_the_worktop_though_that_is_unmapped(known, position, stray):
    world, cup = known(SINK, {"label": "cup", "position": position, "size": (0.09, 0.09, 0.1)})
    assert tidiness.out_of_place(world, cup) == stray


@pytest.mark.parametrize(
    ("position", "confidence", "followed"),
    [((2.5, 1.0, 0.5), 0.2, True), ((2.5, 1.0, 0.5), 0.04, False), ((1.0, 2.5, 0.5), 0.2, False)],
)
def test_neither_a_glimpse_nor_a_part_of_a_chair_is_worth_a_trip(known, position, confidence, followed):
    world, _ = known(CHAIR)
    world.objects.all()[99] = SceneObject(
        object_id=99, label="towel", position=position, size=(0.3, 0.2, 0.05), confidence=confidence
    )
    assert bool(leads(world.objects, "towel".__eq__, WEAK)) == followed


@pytest.mark.parametrize(("other_room", "followed"), [("bedroom", True), ("kitchen", False)])
def test_a_room_speaks_against_a_faint_refrigerator_only_if_there_is_a_kitchen(known, other_room, followed):
    world, _ = known(CHAIR)
    box, scores = {"position": (3, 1, 0.85), "size": (0.8, 0.7, 1.7)}, {"cabinet": 0.6, "refrigerator": 0.4}
    (things := world.objects.all()).clear()
    things[98] = SceneObject(object_id=98, room=other_room, **SINK)
    things[99] = SceneObject(object_id=99, label="cabinet", label_scores=scores, confidence=0.05, room="office", **box)
    assert bool(leads(world.objects, "refrigerator".__eq__, WEAK)) == followed


def test_a_coffee_table_is_not_confirmed_as_a_desk_for_being_of_its_family(start, rename):
    run = start(home=DEN + "  - {kind: coffee-table-1, at: [0.6, 2.0]}\n")
    rename("coffee table", {"coffee table": 0.6, "desk": 0.3})
    assert run.do("go to the desk")["status"] == "ask_human"


def test_furniture_that_was_fused_into_its_neighbours_is_found_by_its_own_boxes(start):
    run = start(home=DEN + "  - {kind: stove-1, at: [0.35, 2.0]}\n")
    run.household.session.world.perception.keeps = "stove".__ne__
    assert run.do("go to the stove")["status"] == "done"
    assert run.piece("stove").box.gap_to(run.world.true_pose) < 1.0
