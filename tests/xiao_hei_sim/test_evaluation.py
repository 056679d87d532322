"""A run is graded by what it was asked."""

import copy
from dataclasses import replace

import pytest

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language.aims import Aim
from xiao_hei_sim import open_world
from xiao_hei_sim.evaluation import evaluate
from xiao_hei_sim.grading.chores import Chore

HOME = """
format: xiao_hei.home
version: 1
rooms:
  - {name: kitchen, bounds: [0, 0, 4.4, 3.6]}
  - {name: bedroom, bounds: [4.4, 0, 8, 3.6]}
doorways: [{at: [4.4, 1.9], width: 1.1}]
start: {at: [2.0, 2.0]}
objects:
  - {id: table, kind: coffee-table-1, at: [0.5, 2.0]}
  - {kind: cup-1, on: table, at: [0.65, 2.35], color: red}
  - {kind: cup-1, on: table, at: [0.65, 1.65], color: blue}
  - {kind: kitchen-sink-1, at: [1.9, 0.38], facing_deg: 90}
  - {kind: refrigerator-3, at: [3.2, 0.4], facing_deg: 90}
  - {kind: sofa-5, at: [7.4, 1.9], facing_deg: 180}
"""
TABLE, RED, BLUE, SINK, FRIDGE, SOFA = range(1, 7)
OK, PART, FAILED, UNGRADED = "success", "partial_success", "failed", "not_graded"


@pytest.fixture(scope="module")
def untouched(tmp_path_factory, settings):
    (file := tmp_path_factory.mktemp("home") / "home.yaml").write_text(HOME)
    return open_world(str(file), 0, "manipulator", settings)


@pytest.fixture
def world(untouched):
    world = copy.copy(untouched)
    world.events, world._trail = [], list(untouched.path)
    return world


def into_sink(*things):
    def act(world):
        for thing in things:
            world.pick(thing)
            world.put(replace(world.held, base=(1.9, 0.38, 0.8), on=SINK))

    return act


def to_sofa(world):
    world.teleport(Pose2D(6.2, 1.9))


def idle(world):
    pass


@pytest.mark.parametrize(
    ("goal", "act", "status", "disturbances"),
    [
        ("Put the red cup in the sink.", into_sink(RED), OK, 0),
        ("Put the red cup in the sink.", into_sink(BLUE), FAILED, 1),
        ("Put the red cup in the sink.", into_sink(RED, BLUE), PART, 1),
        ("Put the red cup in the sink.", lambda world: world.pick(RED), FAILED, 0),
        ("Put a cup in the sink.", into_sink(BLUE), OK, 0),
        ("Put all the cups in the sink.", into_sink(RED), FAILED, 0),
        ("Put all the cups in the sink.", into_sink(RED, BLUE), OK, 0),
        ("Pick up the red cup, put it in the sink, then wait by the sofa.", into_sink(RED), PART, 0),
        ("Bring me the blue cup.", lambda world: world.pick(BLUE), OK, 0),
        ("Bring me the blue cup.", lambda world: (world.pick(BLUE), to_sofa(world)), FAILED, 0),
        ("Tidy the kitchen.", into_sink(RED, BLUE), OK, 0),
        ("Tidy the kitchen.", idle, FAILED, 0),
        ("Open the fridge.", lambda world: world.set_door(FRIDGE, True), OK, 0),
        ("Open the fridge, then close it.", lambda world: world.set_door(FRIDGE, True), PART, 1),
        ("Go to the bedroom.", to_sofa, OK, 0),
        ("Go to the sofa.", idle, FAILED, 0),
    ],
)
def test_a_chore_is_graded_by_the_final_state(world, goal, act, status, disturbances):
    act(world)
    graded = evaluate(world, "open-ended", [], goal)
    assert (graded["graded_as"], graded["status"], graded["disturbance_count"]) == ("chore", status, disturbances)


@pytest.mark.parametrize(
    ("goal", "answer", "act", "status"),
    [
        ("How many cups are there?", {"count": 2}, idle, OK),
        ("How many cups are there?", {"count": 1}, idle, FAILED),
        ("How many bananas are there?", {"count": 0}, idle, OK),
        ("Find the red cup.", RED, idle, OK),
        ("Where is the red cup?", BLUE, idle, FAILED),
        ("Find the cup on the table.", BLUE, idle, OK),
        ("Find the sofa.", {}, to_sofa, OK),
        ("Find the sofa.", {}, idle, FAILED),
        ("Go to the sofa, avoiding the path near the sink.", {}, to_sofa, OK),
        ("Go to the sofa, avoiding the path near the sink.", {}, idle, FAILED),
    ],
)
def test_a_question_is_graded_by_the_solver(world, goal, answer, act, status):
    act(world)
    if isinstance(answer, int):
        answer = world.truth().by_id[answer].model_dump(mode="json", include={"label", "position", "size", "yaw"})
    graded = evaluate(world, "open-ended", [], goal=goal, answer=answer)
    assert (graded["graded_as"], graded["status"]) == ("question", status)


@pytest.mark.parametrize(
    ("goal", "answer"),
    [
        (None, {}),
        ("Tell me a joke.", {}),
        ("Wash the red cup.", {}),
        ("Water the plants and have a look around.", {}),
        ("How many gargoyles are there?", {"count": 3}),
        ("How many cups are there?", {}),
        ("Find the sofa.", {"position": "there"}),
        ("Find the banana.", {}),
        ("Put the banana in the sink.", {}),
        ("Go to the bathroom.", {}),
    ],
)
def test_what_cannot_be_judged_has_not_failed(world, goal, answer):
    graded = evaluate(world, "open-ended", [], goal, answer)
    assert (graded["graded_as"], graded["status"]) == (None, UNGRADED)


def test_a_map_build_must_cover_the_home_and_move_nothing(world):
    waypoints = [(2.0, 2.0, True), (6.2, 1.9, True)]
    statuses = []
    for act in (idle, to_sofa, into_sink(RED)):
        act(world)
        statuses.append(evaluate(world, "map-build", waypoints)["status"])
    assert statuses == [FAILED, OK, PART]


def test_a_table_is_clear_when_the_last_thing_has_left_it(world):
    met = []
    for cup in (RED, BLUE):
        into_sink(cup)(world)
        met += (chore := Chore([Aim("clear", place="the table")], world)).met
    assert (met, chore.asked) == ([False, True], {RED, BLUE})
