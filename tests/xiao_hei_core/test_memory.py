"""From day to day in the embedded simulator, with true labels for a detector."""

import json
import shutil
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from xiao_hei_core.errors import InputError
from xiao_hei_core.ports import Navigation, NavState
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.world.memory import MOST_CHANGES, Memory
from xiao_hei_eval.benchmarks.days import photographs
from xiao_hei_eval.episode import open_episode
from xiao_hei_sim import World, open_world

HOME = """
format: xiao_hei.home
version: 1
rooms:
  - {name: living room, bounds: [0, 0, 3.4, 3]}
  - {name: kitchen, bounds: [3.4, 0, 6.4, 3]}
doorways:
  - {at: [3.4, 0.9], width: 1.1}
start: {at: [1.6, 0.7], facing_deg: 90}
objects:
  - {kind: sofa, at: [1.5, 2.45], facing_deg: -90}
  - {kind: coffee table, id: table, at: [0.6, 1.2], facing_deg: 0}
  - {kind: vase, at: [0.6, 1.2], on: table, color: red}
  - {kind: refrigerator, at: [5.9, 2.4], facing_deg: 180}
  - {kind: stove, at: [4.4, 2.6], facing_deg: -90}
  - {kind: ottoman, at: [5.9, 0.7]}
"""
VASE, OTTOMAN = 3, 6


@pytest.fixture(scope="module")
def first_day(tmp_path_factory, sim_labels):
    folder = tmp_path_factory.mktemp("days")
    (folder / "home.yaml").write_text(HOME)
    world = open_world(str(folder / "home.yaml"), 0, "rgbd", sim_labels)
    with open_episode(world, sim_labels.model_copy(update={"memory": folder / "memory"})) as episode:
        episode.ask("Call this place the dock.")
        episode.ask("What do you see?")
        for said in ("The red vase is my vase.", "Call the living room the den.", "The ottoman is a beanbag."):
            assert episode.ask(said).type == "noted"
    return world.home, folder / "memory"


@pytest.fixture
def next_day(first_day, sim_labels, tmp_path):
    home, memory = first_day[0], shutil.copytree(first_day[1], tmp_path / "memory")

    @contextmanager
    def start(change=lambda world: None, **chosen):
        change(world := World(home))
        with open_episode(world, sim_labels.model_copy(update=chosen or {"memory": memory})) as episode:
            yield episode

    return start


def onto_the_ottoman(world):
    ottoman = world.home.piece(OTTOMAN)
    world.move(VASE, (*ottoman.base[:2], ottoman.box.top), on=OTTOMAN)


def test_rooms_names_and_corrections_outlast_a_restart_and_later_sightings(next_day, first_day):
    with next_day() as episode:
        assert episode.ask("Which rooms are there?").value == "den, kitchen"
        assert episode.world.time < 2
        assert episode.ask("Where is the beanbag?").say.startswith("The beanbag is on the floor in the kitchen")
        assert episode.ask("Go to the dock.").legs[0].room == "dock"
        assert episode.world.true_pose.distance_to(episode.world.home.start) < 0.3
        scene = episode.agent.scene()
    assert scene.rooms == load_scene(first_day[1] / "scene.json").rooms
    assert "ottoman" not in {each.label for each in scene.objects}


def test_what_is_remembered_is_looked_at_again_and_then_answered_at_once(next_day):
    with next_day() as episode:
        unchecked = episode.ask("Where is my vase?", explore=False, drive=False)
        assert not unchecked.sure and unchecked.score <= 0.5 and "may have changed" in unchecked.say
        checked = episode.ask("Where is my vase?")
        assert checked.sure and checked.say.startswith("Your vase is on the coffee table in the den")
        began = episode.world.time
        assert episode.ask("Where is my vase?", drive=False).sure
        assert episode.world.time - began <= 1 and began < 20


def test_a_thing_that_has_moved_is_found_with_its_name_and_the_change_is_told(next_day):
    with next_day(onto_the_ottoman) as episode:
        answer = episode.ask("Where is my vase?", drive=False)
        assert answer.box.iou(episode.world.home.piece(VASE).box) > 0.2
        moved = episode.ask("Has my vase moved?")
    assert moved.value and "was on the coffee table in the den, and is now on the beanbag in the kitchen" in moved.say


def test_a_run_that_starts_from_another_is_not_sure_of_what_has_gone(next_day, first_day):
    with next_day(lambda world: world.remove(VASE), start_from=first_day[1]) as episode:
        answer = episode.ask("Where is the vase?")
    assert answer.object_id is None and "It was on the coffee table" in answer.say


@pytest.mark.bench
def test_a_thing_that_is_moved_between_two_questions_is_missed_on_arrival(next_day):
    with next_day() as episode:
        episode.ask("Where is the vase?")
        episode.ask("Go to the refrigerator.")
        episode.world.remove(VASE)
        assert episode.ask("Where is the vase?").object_id is None


def test_an_avoided_room_is_not_entered_and_with_no_other_way_the_robot_stays(next_day):
    with next_day() as episode:
        episode.ask("Go to the refrigerator.")
        before = len(episode.world.path)
        assert episode.ask("Go to the dock, but stay out of the den.").type == "cannot"
        assert len(episode.world.path) == before
        episode.ask("Go to the sofa.")
        before = len(episode.world.path)
        assert episode.ask("Find me a way to the piano without entering the kitchen.").named == ()
        answer = episode.ask("Stay out of the kitchen and find the fridge.")
        assert (answer.label, answer.arrived) == ("refrigerator", False) and "stays out of the kitchen" in answer.say
        assert episode.ask("Go to the piano without entering the kitchen.").type == "cannot"
        assert max(pose.x for pose in episode.world.path[before - 1 :]) < 3.4
        assert episode.agent.grid.keep_out is None


def test_a_drive_that_fails_is_said(next_day, monkeypatch):
    with next_day() as episode:
        monkeypatch.setattr(episode.robot, "navigation", lambda: Navigation(NavState.FAILED, "a wheel is stuck"))
        answer = episode.ask("Go to the kitchen.")
    assert answer.arrived is False and "a wheel is stuck" in answer.say


def test_nonsense_moves_nothing_and_stop_ends_a_drive(next_day):
    with next_day() as episode:
        assert episode.ask("Wo ist die Vase?").type == "cannot"
        episode.run_until(lambda: False, 3)
        assert len(episode.world.path) == 1
        episode.agent.ask("Go to the refrigerator.")
        episode.run_until(lambda: False, 4)
        assert episode.agent.ask("What can you do?").type == "fact" and episode.agent.phase != "idle"
        assert episode.ask("Stop!").type == "noted"
        episode.run_until(lambda: False, 2)
        assert episode.world.velocity == (0, 0)


def test_a_thing_that_was_shown_in_a_photo_is_told_from_another_of_its_kind(next_day, tmp_path):
    def add_a_blue_one(world):
        top = world.home.piece(OTTOMAN)
        blue = replace(world.home.piece(VASE), object_id=9, color="blue", base=(*top.base[:2], top.box.top), on=OTTOMAN)
        world.put(blue)

    with next_day(add_a_blue_one) as episode:
        blue = episode.world.home.piece(9)
        Image.fromarray(photographs(episode.world.home, blue, 1, np.random.default_rng(0))[0]).save(tmp_path / "a.jpg")
        with pytest.raises(InputError, match="cannot read the photo"):
            episode.ask("This is grandma's vase.", photos=[tmp_path / "none.jpg"])
        assert episode.ask("This is grandma's vase.", photos=[tmp_path / "a.jpg"]).type == "noted"
        assert episode.ask("Where is grandma's vase?", drive=False).box.iou(blue.box) > 0.2


def test_a_memory_is_one_robots_and_no_other_map_is_overwritten(next_day, first_day, tmp_path):
    with next_day(), pytest.raises(InputError, match="another robot"), next_day():
        pass
    (tmp_path / "memory" / "memory.json").unlink()
    with pytest.raises(InputError, match="no memory's"), next_day():
        pass


def test_a_year_of_changes_keeps_it_small(tmp_path):
    memory, before = Memory(mapped=True), Scene()
    for day in range(365):
        cups = [
            SceneObject(object_id=3 * day + n, label="cup", position=(day, n, 0), size=(0.1,) * 3) for n in range(3)
        ]
        memory.update(before, before := Scene(objects=cups), {cup.object_id: 0.0 for cup in cups})
    memory.save(tmp_path)
    assert (len(memory.changes), len(memory.seen)) == (MOST_CHANGES, 3)
    assert (tmp_path / "memory.json").stat().st_size < 60_000
    assert Memory.load(tmp_path) == memory


def test_a_memory_of_a_later_release_is_refused_and_left_alone(tmp_path):
    (tmp_path / "memory.json").write_text(json.dumps({"format": "xiao_hei.memory", "version": 2}))
    with pytest.raises(InputError, match="upgrade"):
        Memory.load(tmp_path)
