"""What each release wrote opens whole, and work goes on from it. tests/data/releases/write.py makes the folders."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from household_mcp_bridge.contract import Goal
from xiao_hei_core.navigation.grid import FREE, OCCUPIED
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.scene.files import load_scene
from xiao_hei_eval.episode import open_episode
from xiao_hei_eval.household import open_household
from xiao_hei_sim import open_world
from xiao_hei_sim.state import WorldState, load_world, read_state

RELEASES = sorted(each.parent for each in (Path(__file__).parent / "data/releases").glob("*/home.yaml"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return Path(shutil.copytree(request.param, tmp_path / "stored"))


def read(file):
    return json.loads(file.read_text())


def holds(whole, part):
    """Whether all of `part` is in `whole`, which may have more keys."""
    if isinstance(part, dict):
        return all(key == "version" or (key in whole and holds(whole[key], value)) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_its_scenes_maps_and_world_open_whole(stored, settings):
    for file in (*stored.rglob("scene.json"), *stored.rglob("truth.json")):
        scene = load_scene(file)
        assert holds(scene.model_dump(mode="json"), read(file)) and not any(each.corrected for each in scene.objects)
    for file in stored.rglob("map.yaml"):
        picture, cells = np.asarray(Image.open(next(file.parent.glob("*.pgm"))))[::-1], load_map(file).cells()
        assert np.array_equal(cells == FREE, picture == 254) and np.array_equal(cells == OCCUPIED, picture == 0)
    file = stored / "goal/world.json"
    assert holds(WorldState.of(load_world(file, settings)).model_dump(mode="json"), read(file))


def test_runs_in_its_home_start_from_its_scene_with_every_room_and_object(stored, sim_labels, tmp_path):
    earlier, settings = read(stored / "run/scene.json"), sim_labels.model_copy(update={"start_from": stored / "run"})
    world = open_world(str(stored / "home.yaml"), 0, "rgbd", settings)
    assert len(earlier["rooms"]) == 4 and holds(world.truth().model_dump(mode="json"), read(stored / "run/truth.json"))
    with open_episode(world, settings, tmp_path / "agent") as episode:
        assert holds(episode.agent.scene().model_dump(mode="json"), earlier)
        assert episode.ask("Find the sofa.").label == "sofa" and episode.agent.world.perception.timing.frames_fused
    with open_household(world, Goal.of(), settings, tmp_path / "tools") as household:
        assert household.call("observe", {}).reply["ok"]
    for later in (load_scene(tmp_path / name / "scene.json") for name in ("agent", "tools")):
        assert [(room.room_id, room.name) for room in later.rooms] == [
            (r["room_id"], r["name"]) for r in earlier["rooms"]
        ]
        assert [(each.object_id, each.label, each.room) for each in later.objects] == [
            (each["object_id"], each["label"], each["room"]) for each in earlier["objects"]
        ]


def test_the_tools_keep_what_a_person_corrects_in_its_scene(stored, sim_labels, tmp_path):
    scene = read(file := stored / "run/scene.json")
    sofa = next(each for each in scene["objects"] if each["label"] == "sofa")
    sofa["label"], next(room for room in scene["rooms"] if room["room_id"] == sofa["room"])["name"] = "bed", "den"
    file.write_text(json.dumps(scene))
    settings = sim_labels.model_copy(update={"start_from": file.parent})
    world = open_world(str(stored / "home.yaml"), 0, "manipulator", settings)
    with open_household(world, Goal.of(None, "cleanup"), settings, tmp_path / "tools") as household:
        assert all(household.call("observe", {}).reply["ok"] for _ in range(2))
    later = load_scene(tmp_path / "tools/scene.json")
    thing, names = later.by_id[sofa["object_id"]], {room.room_id: room.name for room in later.rooms}
    assert (thing.label, names[thing.room]) == ("bed", "den") and "sofa" not in [each.label for each in later.objects]


@pytest.mark.parametrize("folder", ["goal", "carrying"])
def test_its_half_done_goals_are_finished_and_all_that_is_stored_has_a_version(stored, xiao_hei, folder):
    status, [reply], _ = xiao_hei("do", "--resume", "--run-dir", stored / folder)
    assert (status, reply["status"]) == (0, "done")
    assert reply["summary"]["subtasks"][0]["attempts"] == 1
    assert read(stored / folder / "progress.json")["version"] == 2
    state = read_state(stored / folder / "world.json")
    assert [event.kind for event in state.events] == ["pick", "put"]
    pieces = {piece.object_id: piece for piece in state.pieces}
    assert [pieces[piece.on].label for piece in pieces.values() if piece.label == "cup"] == ["sink"]
    for file in (each for each in stored.rglob("*.*") if each.suffix not in (".pgm", ".sh", ".lock")):
        assert re.search(r'version"?: ?\d|"generator" content="xiao_hei\.\w+ \d', file.read_text()), file


def test_its_task_is_solved_by_its_own_solution(stored, xiao_hei):
    (task,) = (stored / "tasks").iterdir()
    status, [result], _ = xiao_hei("run", "--task", task, "--harness", "oracle")
    assert (status, result["reward"]) == (0, 1)
