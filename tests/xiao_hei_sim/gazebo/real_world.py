"""A world in real Gazebo, beside the same in the embedded simulator. `make test-gazebo` runs these."""

import math
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import yaml

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import ArmCommand
from xiao_hei_sim import open_world
from xiao_hei_sim.arm import SimArm
from xiao_hei_sim.evaluation import evaluate
from xiao_hei_sim.gazebo.export import Export, name_of
from xiao_hei_sim.gazebo.install import find_gazebo
from xiao_hei_sim.gazebo.things import to_place
from xiao_hei_sim.gazebo.world import in_gazebo

TABLE, APPLE, REFRIGERATOR, BOOK = range(1, 5)
KITCHEN = """\
format: xiao_hei.home
version: 1
rooms:
  - {name: kitchen, bounds: [0, 0, 5, 4]}
start: {at: [1, 2]}
objects:
  - {kind: dining-table-1, id: table, at: [2.5, 0.8], facing_deg: 90}
  - {kind: apple, on: table, at: [2.5, 1.0]}
  - {kind: refrigerator, at: [4.5, 2.4], facing_deg: 180}
  - {kind: book, at: [2, 3.2]}
"""
AT_TABLE, AT_FRIDGE = Pose2D(2.5, 1.7, -math.pi / 2), Pose2D(3.55, 2.4)


def drive(world, v, w, seconds):
    for _ in range(round(seconds * 10)):
        world.drive(v, w, 0.1)


def visit(world, pose):
    world.teleport(pose)
    drive(world, 0, 0, 0.6)


def picture(world):
    drive(world, 0, 0, 0.6)
    return world.capture()


def act(world, action, target, **aim):
    arm = SimArm(world)
    arm.start(ArmCommand(action, target and world.home.piece(target).box, **aim))
    while arm.result() is None:
        drive(world, 0, 0, 0.1)
    assert arm.result().failure is None
    world.refresh()


def test_a_seeded_home_looks_and_measures_as_in_the_embedded_simulator(settings):
    embedded = open_world("apartment", 1000, "rgbd", settings)
    rng, floor, colors = np.random.default_rng(0), embedded.reachable_floor(), set()
    with in_gazebo(embedded, 2.0) as world:
        for x, y in rng.choice(floor, 6):
            pose = Pose2D(x, y, rng.uniform(-math.pi, math.pi))
            embedded.teleport(pose)
            visit(world, pose)
            ours, theirs = embedded.capture(), world.capture()
            both = np.isfinite(ours.depth.metres + theirs.depth.metres)
            assert both.mean() > 0.5 and np.mean(np.abs(ours.depth.metres - theirs.depth.metres)[both] < 0.15) > 0.95
            assert np.abs(ours.image.astype(int) - theirs.image).mean() < 30
            assert np.median(np.linalg.norm(embedded.scan().ends - world.scan().ends, axis=1)) < 0.06
            colors |= set(map(bytes, theirs.image[::4, ::4].reshape(-1, 3) // 8))
        world.refresh()
        assert len(colors) > 500, "a home with no textures has a few dozen"
        assert world.home.pieces == embedded.home.pieces and world.contacts == 0


@pytest.fixture(scope="module")
def kitchen(settings, tmp_path_factory):
    file = tmp_path_factory.mktemp("home") / "kitchen.yaml"
    file.write_text(KITCHEN)
    with in_gazebo(open_world(str(file), 0, "manipulator", settings), 2.0) as world:
        yield world


def test_the_wheels_drive_the_base_and_odometry_follows(kitchen):
    visit(kitchen, start := Pose2D(1, 2))
    before = kitchen.odometry
    drive(kitchen, 0.4, 0, 2)
    drive(kitchen, 0, 0.8, 1)
    drive(kitchen, 0, 0, 0.5)
    assert kitchen.true_pose == pytest.approx((1.8, 2, 0.8), abs=0.05) and kitchen.velocity == (0, 0)
    assert kitchen.odometry.distance_to(before.xy) == pytest.approx(kitchen.true_pose.distance_to(start.xy), abs=0.02)


def test_the_head_turns_the_camera(kitchen):
    visit(kitchen, Pose2D(3, 2.4, math.pi / 2))
    act(kitchen, "aim", None, pan=-math.pi / 2, tilt=math.radians(20))
    frame, front = picture(kitchen), kitchen.home.piece(REFRIGERATOR).box.footprint.bounds[0]
    assert frame.pose[:3, 2] == pytest.approx((1, 0, 0), abs=0.03)
    assert np.nanmedian(frame.depth.metres[220:260, 280:360]) == pytest.approx(front - 3, abs=0.12)
    act(kitchen, "aim", None)


def test_an_apple_is_carried_into_the_refrigerator(kitchen):
    apple = kitchen.home.piece(APPLE)
    visit(kitchen, AT_TABLE)
    before = picture(kitchen)
    act(kitchen, "pick", APPLE)
    assert 100 < np.sum(picture(kitchen).depth.metres - before.depth.metres > 0.02) < 5000
    drive(kitchen, -0.3, 0, 2)
    (x, y, z), _ = to_place((poses := kitchen.server.poses())["held"])
    assert name_of(apple) not in poses and kitchen.held == apple
    assert kitchen.true_pose.distance_to((x, y)) < 0.15 and z > 0.2 and kitchen.true_pose.y > 2.2

    visit(kitchen, AT_FRIDGE)
    shut = picture(kitchen)
    act(kitchen, "open", REFRIGERATOR)
    assert np.mean(picture(kitchen).depth.metres - shut.depth.metres > 0.1) > 0.2
    act(kitchen, "place_inside", REFRIGERATOR)
    act(kitchen, "close", REFRIGERATOR)
    assert np.mean(np.abs(picture(kitchen).depth.metres - shut.depth.metres) > 0.1) < 0.01
    base, _ = to_place((poses := kitchen.server.poses())[name_of(apple)])
    assert "held" not in poses and kitchen.home.piece(REFRIGERATOR).box.contains(np.array([base]))[0]
    assert evaluate(kitchen, "cleanup", [])["mess"][0]["restored"]


def test_grading_follows_what_is_done_to_gazebo_behind_our_back(kitchen):
    apple = kitchen.home.piece(APPLE)
    kitchen.server.command("set_pose", "pose.Pose", name=name_of(apple), position={"x": 0.5, "y": 0.5})
    drive(kitchen, 0, 0, 0.2)
    kitchen.refresh()
    assert kitchen.home.piece(APPLE) == replace(apple, base=(0.5, 0.5, 0), yaw=0, on=None)
    assert evaluate(kitchen, "cleanup", [])["mess"][0] == {
        "label": "apple",
        "from": "dining table",
        "to": "floor",
        "restored": False,
    }


def test_the_base_shoves_a_book_and_is_stopped_by_furniture_and_walls(kitchen):
    visit(kitchen, Pose2D(1.4, 3.2))
    assert kitchen.contacts == 0
    drive(kitchen, 0.3, 0, 2.5)
    drive(kitchen, -0.3, 0, 1)
    kitchen.refresh()
    assert kitchen.contacts > 0 and kitchen.home.piece(BOOK).base[0] > 2.1

    table_edge = kitchen.home.piece(TABLE).box.footprint.bounds[3]
    for start, limit in ((AT_TABLE, table_edge), (Pose2D(4, 0.6, -math.pi / 2), 0.05)):
        visit(kitchen, start)
        contacts = kitchen.contacts
        drive(kitchen, 0.3, 0, 3)
        assert kitchen.contacts > contacts and kitchen.true_pose.y == pytest.approx(limit + 0.2, abs=0.06)
        drive(kitchen, -0.3, 0, 0.6)


def test_the_ros_gz_bridge_configuration_names_topics_that_gazebo_has_by_their_types(kitchen, tmp_path):
    gazebo = find_gazebo()
    environment = gazebo.environment() | {"GZ_PARTITION": kitchen.server.partition, "GZ_IP": "127.0.0.1"}
    Export(tmp_path, kitchen.first_home, "manipulator").write()
    entries = yaml.safe_load((tmp_path / "ros_gz_bridge.yaml").read_text())
    published = {
        entry["gz_topic_name"]: entry["gz_type_name"] for entry in entries if entry["direction"] == "GZ_TO_ROS"
    }
    for topic, kind in published.items():
        command = [gazebo.command, "topic", "--info", "--topic", topic]
        for _ in kitchen.server.polling(f"list {topic} as {kind}"):
            if kind in subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120).stdout:
                break
    assert {entry["gz_topic_name"] for entry in entries} - published.keys() == {"/cmd_vel", "/pan", "/tilt"}
