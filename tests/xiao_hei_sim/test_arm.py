import math
from dataclasses import replace

import numpy as np
import pytest

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import ArmCommand
from xiao_hei_core.scene.box import Box
from xiao_hei_sim import open_world
from xiao_hei_sim.arm import SimArm
from xiao_hei_sim.base_map import floor_plan
from xiao_hei_sim.evaluation import evaluate
from xiao_hei_sim.homes import load_home
from xiao_hei_sim.homes.tidiness import misplaced

TABLE, CUP, REFRIGERATOR, PICTURE, STAND, MICROWAVE, COUNTER, BOWL = range(1, 9)
MORE = """\
  - {kind: nightstand-1, id: stand, at: [4.65, 2.0], facing_deg: 180}
  - {kind: microwave, on: stand}
  - {kind: kitchen-cabinet-1, id: counter, at: [5.4, 1.0]}
  - {kind: bowl, on: counter, at: [5.25, 1.0]}
"""
AT_TABLE, AT_FRIDGE = Pose2D(3.5, 1.8), Pose2D(6.6, 1.0)


@pytest.fixture
def world(two_rooms, settings):
    two_rooms.write_text(two_rooms.read_text() + MORE)
    return open_world(str(two_rooms), 0, "manipulator", settings)


def act(world, action, target, at=None):
    if at is not None:
        world.teleport(at)
    arm = SimArm(world)
    arm.start(ArmCommand(action, target if isinstance(target, Box) else world.home.piece(target).box))
    assert arm.result() is None
    world.drive(0, 0, 2)
    return arm.result().failure


def shows(world, object_id):
    return object_id in world.render_ids(world.camera.resized(160, 120), world.true_pose.matrix() @ world.camera_mount)


def test_a_pick_needs_reach_sight_a_thing_that_can_be_carried_and_a_free_hand(world):
    cup = world.home.piece(CUP).box
    assert act(world, "pick", CUP, Pose2D(2.2, 1)) == "out_of_reach"
    assert act(world, "pick", BOWL, Pose2D(4.6, 1.0)) == "no_line_of_sight"  # through the wall
    assert act(world, "pick", PICTURE) == "not_graspable"
    assert act(world, "pick", replace(cup, position=(3.9, 1.3, 0.8)), AT_TABLE) == "nothing_there"
    assert act(world, "place", TABLE) == "hand_empty"
    assert world.home == world.first_home
    assert act(world, "pick", CUP) is None and world.held.label == "cup"
    assert act(world, "pick", BOWL, Pose2D(6.0, 1.0)) == "hand_full"


def test_a_thing_is_put_only_where_there_is_room(world):
    act(world, "pick", BOWL, Pose2D(6.0, 1.0))
    assert act(world, "place", STAND, Pose2D(4.1, 2.0)) == "no_space"
    assert act(world, "place_inside", TABLE, AT_TABLE) == "no_space"
    assert act(world, "place", TABLE, Pose2D(1, 3)) == "out_of_reach"
    assert act(world, "place", TABLE, AT_TABLE) is None
    bowl, table = world.home.piece(BOWL), world.home.piece(TABLE)
    assert bowl.on == TABLE and bowl.base[2] == pytest.approx(table.box.top, abs=0.01)
    assert table.box.footprint.contains(bowl.box.footprint) and not bowl.box.shared_volume(world.home.piece(CUP).box)


def test_the_camera_sees_into_the_refrigerator_only_while_it_is_open(world):
    act(world, "pick", CUP, AT_TABLE)
    assert act(world, "open", TABLE) == "no_door"
    assert act(world, "place_inside", REFRIGERATOR, AT_FRIDGE) == "door_closed"
    assert act(world, "open", REFRIGERATOR) is act(world, "place_inside", REFRIGERATOR) is None
    world.teleport(Pose2D(6.1, 1.0))
    assert shows(world, CUP)
    assert act(world, "close", REFRIGERATOR, AT_FRIDGE) is None
    assert act(world, "pick", CUP) == "no_line_of_sight"
    world.teleport(Pose2D(6.1, 1.0))
    assert not shows(world, CUP)


def test_a_stopped_arm_does_nothing_and_the_head_turns_as_told(world):
    world.teleport(AT_TABLE)
    arm = SimArm(world)
    arm.start(ArmCommand("pick", world.home.piece(CUP).box))
    arm.stop()
    world.drive(0, 0, 5)
    assert (arm.result().failure, arm.holding(), shows(world, CUP)) == ("stopped", False, False)
    arm.start(ArmCommand("aim", pan=-math.pi / 2, tilt=-0.2))
    world.drive(0, 0, 1)
    assert arm.result().failure is None and shows(world, CUP)
    assert world.camera_mount[2, 2] == pytest.approx(-math.sin(math.radians(20) + 0.2))


def test_the_evaluation_reads_the_world_and_not_what_is_claimed(world):
    claimed = [(1.0, 2.0, True), (7.0, 3.0, True), (1.0, 2.0, False)]
    idle = evaluate(world, "cleanup", claimed)
    assert (idle["status"], idle["mess_restoration_rate"], idle["sweep_coverage_rate"]) == ("failed", 0, 0.333)
    act(world, "pick", CUP, AT_TABLE)
    assert evaluate(world, "cleanup", claimed)["mess"] == [
        {"label": "cup", "from": "dining table", "to": "hand", "restored": False}
    ]
    act(world, "place", COUNTER, Pose2D(6.0, 1.0))
    act(world, "pick", BOWL)
    done = evaluate(world, "cleanup", claimed[:1])
    assert (done["status"], done["mess_restoration_rate"], done["disturbance_count"]) == ("success", 1, 1)


@pytest.mark.parametrize(("name", "seed"), [("studio", 0), ("apartment", 1), ("apartment", 1000)])
def test_the_manipulators_home_has_a_mess_a_place_for_everything_and_a_map_that_shows_none_of_it(settings, name, seed):
    home = load_home(name, seed, settings, untidy=True)
    mess = misplaced(home.pieces)
    kinds = {piece.kind for piece in home.pieces}
    assert 5 <= len(mess) <= 7
    assert {"kitchen sink", "bookshelf", "laundry basket", "toy bin", "refrigerator", "tv stand", "sofa"} <= kinds
    tidy = replace(home, pieces=tuple(piece for piece in home.pieces if piece not in mess))
    assert np.array_equal(floor_plan(home).grid.cells(), floor_plan(tidy).grid.cells())
