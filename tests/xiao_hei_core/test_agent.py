"""The whole tick in the embedded simulator, with true labels for a detector."""

import json
from contextlib import contextmanager

import pytest

from xiao_hei_core.agent import Agent
from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.scene.files import load_scene
from xiao_hei_eval.episode import open_episode
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels
from xiao_hei_sim.robot import SimRobot

SOFA, KITCHEN_CHAIR = 1, 6


@pytest.fixture(scope="module")
def in_den(den, sim_labels):
    @contextmanager
    def start(out=None, robot="rgbd", **changes):
        with open_episode(open_world(den, 0, robot, sim_labels), sim_labels.model_copy(update=changes), out) as episode:
            yield episode

    return start


@pytest.fixture(scope="module")
def finished(in_den, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    with in_den(out) as episode:
        episode.ask("Find the chair closest to the refrigerator. <script>")
    return episode, out


def ending(episode):
    return next(event["reason"] for event in episode.agent.run.trace.recent() if event["event"] == "exploration_ended")


def test_it_explores_the_next_room_answers_and_drives_there(finished):
    episode, _ = finished
    chair = episode.world.truth().by_id[KITCHEN_CHAIR]
    assert episode.agent.answer.box.iou(chair.box) > 0.4
    assert episode.world.true_pose.distance_to(chair.position) < 1.2
    assert episode.world.contacts == 0
    scene = episode.agent.scene()
    assert scene.by_id[episode.agent.answer.object_id].room == "kitchen"
    assert {room.name for room in scene.rooms} == {"kitchen", "living room"}


def test_the_run_folder_is_whole_and_the_question_stays_text(finished):
    episode, out = finished
    for name in ("answer", "scene", "config", "timing", "truth"):
        assert json.loads((out / f"{name}.json").read_text())["version"] == (2 if name in ("scene", "truth") else 1)
    assert load_scene(out / "scene.json").by_id[episode.agent.answer.object_id].label == "chair"
    assert json.loads((out / "timing.json").read_text())["frames_fused"] > 20
    report = (out / "report.html").read_text()
    assert "&lt;script&gt;" in report
    assert "<script" not in report
    assert "not a real detector" in report
    assert report.count("<img") == report.count('<img src="data:') > 3


def test_a_later_run_answers_from_the_saved_scene_without_looking(finished, in_den):
    episode, out = finished
    with in_den(start_from=out) as later:
        answer = later.ask("Find the chair closest to the refrigerator.", explore=False, drive=False)
    assert answer.object_id == episode.agent.answer.object_id


def test_a_plain_question_ends_early_and_the_same_way_each_time(in_den):
    answers = []
    for _ in range(2):
        with in_den() as episode:
            answers.append(episode.ask("Find the sofa.", drive=False))
    assert answers[0] == answers[1]
    assert answers[0].box.iou(episode.world.truth().by_id[SOFA].box) > 0.5
    assert ending(episode) == "the sofa has been seen well"
    assert max(pose.x for pose in episode.world.path) < 4.5


def test_the_deadline_yields_an_answer(in_den):
    with in_den(nav_task1_max_question_s=6) as episode:
        answer = episode.ask("How many chairs are there?")
    assert episode.world.time <= 6
    assert ending(episode) == "time ran out"
    assert answer.type == "numerical"


def test_a_held_base_and_a_refused_question_cause_no_motion(in_den):
    with in_den() as episode:
        start = episode.world.true_pose
        with pytest.raises(InputError):
            episode.agent.ask("   ")
        episode.agent.hold()
        episode.run_until(lambda: False, 2)
        assert episode.world.true_pose == start
        episode.agent.resume()
        episode.run_until(lambda: False, 2)
        assert episode.world.true_pose != start


def test_while_the_detector_is_away_the_base_waits_and_the_graph_stays(den, sim_labels):
    class Flaky(SimLabels):
        away = False

        def detect(self, frame, classes):
            if self.away:
                raise DetectorUnavailable("the sidecar has gone")
            return super().detect(frame, classes)

    world = open_world(den, 0, "rgbd", sim_labels)
    robot, detector = SimRobot(world), Flaky(world)
    agent = Agent(robot, detector, sim_labels)

    def tick_until(done):
        for _ in range(2000):
            agent.tick()
            robot.advance(0.1)
            if done():
                return
        pytest.fail("it never came about")

    tick_until(lambda: agent.scene().objects)
    detector.away = True
    tick_until(lambda: agent.problem == "the sidecar has gone")
    assert world.velocity == (0, 0)
    assert agent.scene().objects
    detector.away = False
    tick_until(lambda: agent.problem is None and world.velocity != (0, 0))
    agent.close()


def test_a_panorama_that_comes_before_any_floor_does_not_end_the_exploring(in_den, monkeypatch):
    with in_den(robot="panorama") as episode:
        with monkeypatch.context() as patch:
            patch.setattr(episode.robot, "ranges", list)
            episode.run_until(lambda: False, 2)
        assert episode.agent.grid.layers.size and episode.agent.phase == "exploring"
        episode.run_until(lambda: episode.world.true_pose.distance_to(episode.world.path[0]) > 0.5, 20)
        assert episode.world.true_pose.distance_to(episode.world.path[0]) > 0.5


def test_the_phase_is_not_idle_in_the_middle_of_a_tick(in_den, monkeypatch):
    """Diagnostics and the console read it from other threads."""
    with in_den() as episode:
        phases = []
        monkeypatch.setattr(episode.robot, "navigate", lambda _: phases.append(episode.agent.phase))
        episode.run_until(lambda: phases, 10)
    assert phases == ["exploring"]
