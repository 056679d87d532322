"""Every frame's depth is fused, and the detector gets the few that are worth it."""

import threading
import time

import pytest

from xiao_hei_core.agent import Agent
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.perception import attention
from xiao_hei_core.sensing.frame import WHOLE
from xiao_hei_core.world.world import World
from xiao_hei_eval.episode import open_episode
from xiao_hei_eval.mapping import compare
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels
from xiao_hei_sim.robot import SimRobot

SOFA, TABLE, VASE = 1, 3, 4


def stand(home, memory, frames):
    for _ in range(frames):
        home.drive(0, 0, 0.5)
        memory.take_in(home.pose, home.capture())
    return {each.label for each in memory.scene().objects}


@pytest.fixture
def facing_the_table(den, sim_labels):
    home = open_world(den, 0, "rgbd", sim_labels)
    home.teleport(Pose2D(3, 2.8, -1.57))
    return home, World(SimLabels(home), sim_labels, lockstep=True)


def test_a_robot_that_stands_still_reads_little_and_still_sees_a_thing_go_and_come(facing_the_table):
    home, memory = facing_the_table
    timing, vase = memory.perception.timing, home.home.piece(VASE)
    assert "vase" in stand(home, memory, 10)
    read = timing.frames_detected
    stand(home, memory, 10)
    assert (timing.frames_fused, timing.frames_detected) == (20, read) and read <= 4
    home.remove(VASE)
    assert "vase" not in stand(home, memory, 6)
    home.put(vase)
    assert "vase" in stand(home, memory, 6)


@pytest.fixture
def live(facing_the_table, sim_labels):
    """As a robot reads: off the tick's thread. Gives the home, the regions asked about, and a way to let time pass."""
    home, regions = facing_the_table[0], []

    class Noting(SimLabels):
        def detect(self, frame, classes):
            regions.append(frame.region)
            return super().detect(frame, classes)

    memory = World(Noting(home), sim_labels, lockstep=False)

    def wait(frames):
        for _ in range(frames):
            stand(home, memory, 1)
            deadline = time.monotonic() + 60
            while memory.perception.busy:
                assert time.monotonic() < deadline
                time.sleep(0.005)
                memory.take_in(None, None)
        return {each.belief.label: each for each in memory.perception.mapper.believed()}

    yield home, regions, wait
    memory.perception.close()


def test_of_a_picture_at_rest_only_what_changed_is_read_and_nothing_else_counts_as_missed(live):
    home, regions, wait = live
    vase, before = home.home.piece(VASE), wait(4)
    assert "vase" in before and set(regions) == {WHOLE}
    misses = {label: track.misses for label, track in before.items() if label != "vase"}
    regions.clear()
    home.remove(VASE)
    assert {label: track.misses for label, track in wait(6).items()} == misses != {}
    home.put(vase)
    assert "vase" in wait(6)
    assert regions and all((right - left) * (bottom - top) < 0.2 for left, top, right, bottom in regions)


def test_a_picture_that_keeps_changing_in_one_place_is_still_read_whole_now_and_then(live, monkeypatch):
    monkeypatch.setattr(attention, "AT_REST_S", 3.0)
    home, regions, wait = live
    vase = home.home.piece(VASE)
    for _ in range(4):
        wait(2)
        home.remove(VASE)
        wait(2)
        home.put(vase)
    assert 3 <= regions.count(WHOLE) < len(regions) / 2


def test_every_frame_is_read_on_request(facing_the_table, sim_labels):
    home, _ = facing_the_table
    memory = World(SimLabels(home), sim_labels.model_copy(update={"detect_every_frame": True}), lockstep=True)
    stand(home, memory, 6)
    assert memory.perception.timing.frames_detected == 6


@pytest.mark.bench
def test_a_home_is_mapped_whole_from_under_half_of_its_frames_and_twice_alike(den, sim_labels):
    scenes = []
    for _ in range(2):
        with open_episode(open_world(den, 0, "rgbd", sim_labels), sim_labels) as episode:
            episode.explore()
            scenes.append(episode.agent.scene())
    timing, scores = episode.agent.world.perception.timing, compare(scenes[0], episode.world.truth())
    assert timing.frames_fused == 2 * episode.world.time > 2 * timing.frames_detected
    assert (scores.precision, scores.recall) == (1, 1) and scenes[0] == scenes[1]


@pytest.mark.bench
def test_with_a_detector_that_lags_depth_is_fused_and_the_base_waits_and_misses_nothing(den, sim_labels):
    home = open_world(den, 0, "rgbd", sim_labels)
    labels, let_go, robot = SimLabels(home), threading.Event(), SimRobot(home)

    class Lagging:
        name = "lagging"

        def detect(self, frame, classes):
            assert let_go.wait(120)
            return labels.detect(frame, classes)

    agent = Agent(robot, Lagging(), sim_labels)
    for _ in range(30):
        agent.tick()
        robot.advance(0.5)
    timing = agent.world.perception.timing
    assert (timing.frames_fused, timing.frames_detected) == (30, 0) and agent.grid.occupied().any()
    assert home.velocity == (0, 0) and home.true_pose.distance_to(home.home.start) < 0.1
    let_go.set()
    deadline = time.monotonic() + 240
    while agent.phase != "idle" and time.monotonic() < deadline:
        agent.tick()
        robot.advance(0.5)
        time.sleep(0.02)
    agent.close()
    assert compare(agent.scene(), home.truth()).recall == 1
