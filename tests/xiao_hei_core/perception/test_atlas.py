"""Objects are reported where the recording's frame has them, once each, however that frame behaves."""

import json
import math

import numpy as np
import pytest

from xiao_hei_core.geometry import Pose2D, invert, transform_points
from xiao_hei_core.navigation.grid import FREE, OccupancyGrid
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.perception import journal
from xiao_hei_core.perception.pipeline import Perception
from xiao_hei_core.replay import replay
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.scene.placing import reported
from xiao_hei_core.sensing.frame import Scan
from xiao_hei_core.sensing.placement import Placement
from xiao_hei_core.sensing.settling import Settler


def scenes(room, frames):
    """The scene after each frame, as a live robot has it."""
    settler, perception = Settler(), Perception(room, lockstep=True)
    for given in frames:
        for frame in settler.settle([given]):
            perception.step(frame)
        yield lambda: reported(perception.scene(), perception.placement)


@pytest.fixture(params=["replay", "live"])
def mapped(request, room, settings):
    if request.param == "live":
        return lambda frames: list(scenes(room, frames))[-1]()
    return lambda frames: replay(frames, room, settings, None)


def check(room, scene, world=None):
    """`world` takes the room to the recording's fixed frame."""
    world = np.eye(4) if world is None else world
    to_scene = np.array(scene.levelled.from_fixed) @ world if scene.levelled else world
    assert sorted(thing.label for thing in scene.objects) == sorted(room.things)
    for thing in scene.objects:
        assert math.dist(thing.position, transform_points(to_scene, room.things[thing.label].mean(axis=0))) < 0.2


@pytest.mark.parametrize("shift", [(0, 0, 0), (1, 2, -1.3), (690_000, 5_300_000, 412)])
def test_objects_are_in_the_fixed_frame_where_its_z_is_up(room, mapped, shift):
    world = room.motion(shift, z=90)
    scene = mapped([frame.moved(world) for frame in room.walk()])
    check(room, scene, world)
    assert (scene.frame, scene.levelled, scene.floor_z) == ("map", None, pytest.approx(shift[2], abs=0.02))


def test_else_they_are_in_a_levelled_frame_that_the_scene_names(room, mapped):
    world = invert(room.walk()[0].pose)
    scene = mapped([frame.moved(world) for frame in room.walk()])
    check(room, scene, world)
    assert (scene.frame, scene.levelled.fixed_frame, scene.floor_z) == ("map_level", "map", 0)


def test_what_was_fused_before_the_unit_was_known_is_dropped(room, mapped):
    check(room, mapped([room.scaled(frame, 2) for frame in room.walk(count=40)]))


@pytest.mark.parametrize("tree", [True, False], ids=["map to odom", "one pose stream"])
@pytest.mark.parametrize("shift", [(2, -1, 0), (500_000, 4_100_000, 35)])
def test_at_a_relocalisation_objects_move_once_and_keep_their_ids(room, tree, shift):
    jump, frames = room.motion(shift, z=50), []
    for index, frame in enumerate(room.walk(count=45)):
        motion = jump if index >= 30 else np.eye(4)
        frames.append(room.localised(frame.moved(motion), motion) if tree else frame.moved(motion))
    before, after = (scene() for index, scene in enumerate(scenes(room, frames)) if index in (29, 44))
    check(room, before)
    check(room, after, jump)
    assert {each.label: each.object_id for each in after.objects} == {
        each.label: each.object_id for each in before.objects
    }


@pytest.mark.parametrize("seed", range(2))
def test_at_a_loop_closure_what_drifted_is_put_back_and_the_rest_stays(room, mapped, seed):
    angle, frames = np.random.default_rng(seed).uniform(0, math.tau), []
    for index, frame in enumerate(room.walk(seed, count=60)):
        share = np.clip((index - 26) / 8, 0, 1)
        drift = room.motion(0.8 * share * np.array([math.cos(angle), math.sin(angle), 0]), z=5 * share)
        closed = index >= 50
        frames.append(room.localised(frame, invert(drift)) if closed else room.localised(frame.moved(drift), np.eye(4)))
    check(room, mapped(frames))


def test_what_is_older_than_the_journal_moves_too(room, mapped, monkeypatch):
    monkeypatch.setattr(journal, "MOST_VIEWS", 12)
    jump = room.motion((3, 1, 0), z=-30)
    motions = [np.eye(4)] * 36 + [jump] * 9
    frames = [room.localised(frame.moved(m), m) for frame, m in zip(room.walk(count=45), motions, strict=True)]
    check(room, mapped(frames), jump)


@pytest.mark.parametrize("degrees", [0, 8])
def test_a_later_run_takes_up_a_far_scene_and_its_floor_plan(room, settings, tmp_path, degrees):
    world = room.motion((500_000, 4_100_000, 35), x=degrees)
    frames = [frame.moved(world) for frame in room.walk()]
    replay(frames, room, settings, tmp_path / "first")
    replay(frames[:12], room, settings.model_copy(update={"start_from": tmp_path / "first"}), tmp_path / "second")
    for name in ("first", "second"):
        scene, grid = load_scene(tmp_path / name / "scene.json"), load_map(tmp_path / name / "map.yaml")
        check(room, scene, world)
        sofa = next(thing for thing in scene.objects if thing.label == "sofa")
        before_it, in_it = np.array(sofa.position[:2]) - [[0.8, 0], [0.4, 0]]
        assert grid.cells()[tuple(grid.to_cell(before_it))] == FREE
        assert grid.occupied()[tuple(grid.to_cell(in_it + np.outer(np.linspace(-0.2, 0.2, 9), [1, 0])).T)].any()


def test_a_scene_of_version_1_has_its_floor_at_zero(tmp_path):
    cup = {"object_id": 3, "label": "cup", "position": [2.1, 0.6, 0.8], "size": [0.1, 0.1, 0.1]}
    (tmp_path / "scene.json").write_text(json.dumps({"format": "xiao_hei.scene", "version": 1, "objects": [cup]}))
    scene = load_scene(tmp_path / "scene.json")
    assert (scene.frame, scene.floor_z, scene.by_id[3].position) == (None, 0, (2.1, 0.6, 0.8))


@pytest.mark.parametrize("seed", range(5))
def test_goals_and_zones_name_the_same_place_in_both_frames(room, seed):
    rng = np.random.default_rng(seed)
    placement = Placement(room.motion(rng.uniform(-1e6, 1e6, 3), x=rng.uniform(-20, 20), y=rng.uniform(-20, 20)))
    goal = Pose2D(*rng.uniform(-9, 9, 3))
    sent = placement.to_goal_frame(goal)
    assert placement.from_goal_frame(np.array([sent[:2]]))[0] == pytest.approx(goal[:2], abs=1e-6)


def test_the_floor_plan_holds_all_of_a_long_route():
    grid, stands = OccupancyGrid(), np.linspace([0, 0], [150, 150], 12)
    for stand in stands:
        grid.add_ranges(Scan(0, stand, stand + np.array([[2, -1], [2, 1], [-2, 1], [-2, -1]]), np.zeros(4, bool)))
    assert grid.sample(grid.layers["known"], stands).all()
