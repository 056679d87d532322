import json

import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import ArmCommand
from xiao_hei_sim import open_world
from xiao_hei_sim.arm import SimArm
from xiao_hei_sim.faults import Faults
from xiao_hei_sim.state import WorldState, load_world, read_state, save_world

TABLE, CUP, REFRIGERATOR = 1, 2, 3


@pytest.fixture
def world(two_rooms, settings):
    world = open_world(str(two_rooms), 0, "manipulator", settings)
    world.teleport(Pose2D(3.5, 1.8))
    return world


def act(world, action, target):
    arm = SimArm(world)
    arm.start(ArmCommand(action, world.home.piece(target).box))
    world.drive(0, 0, 2)
    return arm.result()


def test_a_saved_world_comes_back_whole_without_its_home_file(world, two_rooms, settings, tmp_path):
    world.faults = Faults(false_place=0.5)
    act(world, "pick", CUP)
    world.set_door(REFRIGERATOR, True)
    world.drive(0.3, 0.1, 1)
    save_world(world, tmp_path / "world.json")
    two_rooms.unlink()
    again = load_world(tmp_path / "world.json", settings)
    assert WorldState.of(again) == WorldState.of(world)
    assert (again.held.label, again.home.piece(REFRIGERATOR).kind) == ("cup", "open refrigerator")
    assert again.first_home == world.first_home and again.true_pose == world.true_pose


@pytest.mark.parametrize("change", [{"version": 2}, {"path": []}, {"faults": {"slip": 3}}, {"extra": 1}])
def test_a_damaged_state_is_refused(world, tmp_path, change):
    (tmp_path / "world.json").write_text(json.dumps(WorldState.of(world).model_dump(mode="json") | change))
    with pytest.raises(InputError, match=next(iter(change))):
        read_state(tmp_path / "world.json")


def test_a_slip_leaves_the_thing_and_strikes_its_share_of_attempts(world):
    world.faults = Faults(slip=1)
    assert act(world, "pick", CUP).failure == "failed" and world.home == world.first_home
    struck = 0
    for _ in range(1000):
        struck += world.fault_occurs(0.2)
        world.note("slip", CUP)
    assert 160 < struck < 240


def test_a_false_placement_reports_the_table_while_the_thing_lies_on_the_floor(world):
    world.faults = Faults(false_place=1)
    act(world, "pick", CUP)
    result = act(world, "place", TABLE)
    assert result.failure is None and result.position[2] > 0.7
    assert world.held is None and world.home.piece(CUP).base[2] == 0


def test_one_placed_thing_is_moved_back_once_the_robot_has_left(world):
    world.faults, first = Faults(moved_back=1), world.home.piece(CUP)
    for moved in (True, False):
        world.teleport(Pose2D(3.5, 1.8))
        act(world, "pick", CUP)
        act(world, "place", TABLE)
        world.drive(0, 0, 1)
        assert world.home.piece(CUP) != first
        world.teleport(Pose2D(1, 3))
        world.drive(0, 0, 1)
        assert (world.home.piece(CUP) == first) == moved
