"""Claude's explorers in the simulator, in one process."""

import html
import json
import time
from collections import Counter
from contextlib import ExitStack, closing

import numpy as np
import pytest

from xiao_hei_core.agent import Agent
from xiao_hei_core.explorers._steering import MAX_FAILURES
from xiao_hei_core.ports import Navigation, NavState
from xiao_hei_core.settings import load_settings
from xiao_hei_eval.episode import Episode, open_episode
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels
from xiao_hei_sim.robot import SimRobot

from .pilot import pilot
from .server import KEY, PATIENCE_S, Held, call, error, prose

SOFA, CHAIR = "Find the sofa.", "Find the chair."
ARRIVED = call(rationale="Here.", done=True)
STAY = call(rationale="Stay.", done=False, x=2.3, y=1.5, heading_deg=180)


@pytest.fixture
def start(flat, settings_for, tmp_path):
    def start(strategy="nav_task1", robot="rgbd", *, lockstep=True, **chosen):
        settings = settings_for(exploration_strategy=strategy, **chosen)
        world = open_world(flat, 0, robot, settings)
        base = SimRobot(world)
        agent = Agent(base, SimLabels(world), settings, tmp_path / "run", lockstep=lockstep)
        return Episode(world, base, stack.enter_context(closing(agent)), settings, lambda _: None)

    with ExitStack() as stack:
        yield start


def events(episode, *names):
    return [event for event in episode.agent.run.trace.recent() if event["event"] in names]


def tick_until(episode, done):
    """For an agent that is not in lockstep. The robot's clock stops short of any deadline."""
    deadline = time.monotonic() + PATIENCE_S
    while not done():
        assert time.monotonic() < deadline
        episode.agent.tick()
        episode.robot.advance(0.5 if episode.world.time < 200 else 0.001)
        time.sleep(0.02)


def test_a_question_ends_on_the_right_object_with_one_call_for_each_waypoint(api, start, tmp_path):
    api.script(pilot)
    episode = start(responder="scene_claude")
    episode.run_until(lambda: False, 3)
    assert api.requests == [] and not events(episode, "waypoint"), "it holds until it is asked"
    assert {thing.label for thing in episode.agent.scene().objects} == {"chair", "potted plant"}

    answer = episode.ask(SOFA, drive=False)
    sofa = next(thing for thing in episode.world.truth().objects if thing.label == "sofa")
    assert answer.answered_by == "claude" and answer.box.iou(sofa.box) >= 0.25
    moves, (last,) = api.calls_of("propose_or_arrive"), api.calls_of("answer_object_reference")
    assert len(moves) == 1 + len(events(episode, "reached", "skipped")) >= 3
    assert 'Not among the objects detected so far: ["sofa"]' in moves[0].text and "Not among" not in moves[-1].text
    assert len({json.dumps([move.body["system"], move.body["tools"]]) for move in moves}) == 1, "so it can be cached"
    assert [caption.split()[1] for caption in last.captions[:3]] == ["camera's", "map", f"{answer.object_id},"]

    episode.agent.close()
    report = html.unescape((tmp_path / "run" / "report.html").read_text())
    for number, request in enumerate(api.requests, start=1):
        assert f"{number}. {request.tool}" in report and request.text in report
        assert all(block["source"]["data"] in report for block in request.blocks if block["type"] == "image")
    assert "It is the surest sofa." in report and f"{1200 * len(api.requests)} tokens in" in report
    assert not any(KEY.encode() in file.read_bytes() for file in (tmp_path / "run").rglob("*.*"))


@pytest.mark.parametrize("robot", ["rgbd", "panorama"])
def test_nav_vlm_explores_unasked_by_numbered_frontiers(api, start, robot):
    api.script(pilot, ARRIVED)
    episode = start("nav_vlm", robot)
    episode.explore()
    first, second = api.calls_of("propose_waypoint")
    assert len(first.images) == 2 and first.table("Frontiers")[0]["number"] == 1
    assert 'for "See more.". Reached.' in second.text
    assert [event["reason"] for event in events(episode, "exploration_ended")] == ["Claude: Here"]
    discs = (np.asarray(first.images[1]) == (0xE8, 0x71, 0x0A)).all(axis=-1)
    assert discs.sum() > 300 * len(first.table("Frontiers")), "each has a disc of its own on the map"


@pytest.mark.parametrize("wanted", [(0.45, 1.9), (1.5, 3.0), (-1e300, 40.0)], ids=["chair", "wall", "outside"])
def test_a_proposal_is_snapped_to_free_floor(api, start, wanted):
    api.script(call(rationale="There.", done=False, x=wanted[0], y=wanted[1]), ARRIVED)
    episode = start()
    episode.agent.ask(SOFA)
    episode.run_until(lambda: events(episode, "waypoint"), 10)
    x, y, _ = events(episode, "waypoint")[0]["pose"]
    assert 0.2 <= x <= 2.8 and 0.2 <= y <= 2.8 and np.hypot(x - 0.45, y - 1.9) > 0.35


def test_why_a_waypoint_failed_is_in_the_next_prompt(api, start):
    api.script(call(rationale="There.", done=False, x=1.5, y=9), ARRIVED)
    episode = start()
    episode.robot.navigation = lambda: Navigation(NavState.FAILED, "the way is blocked")
    assert episode.ask(CHAIR, drive=False).label == "chair"
    _, second = api.requests
    assert "nearest reachable spot to (1.5, 9.0)" in second.text and "FAILED: the way is blocked" in second.text


def test_arrival_is_claudes_decision_and_it_may_add_words(api, start):
    api.script(call(rationale="Look.", done=False, x=2.3, y=1.5, look_for=["Theremin ", "x" * 99]), STAY, STAY, ARRIVED)
    episode = start()
    episode.ask(CHAIR, drive=False)  # which is in plain view all along
    assert len(api.requests) == 4 and episode.agent.world.perception.vocabulary.added == ("theremin",)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (call(rationale="Go.", done=False, frontier=99), "no frontier 99"),
        (call(rationale="Go.", done=False, object_id=99), "no object 99"),
        (call(rationale="Go.", done=False, x=1.0), "no destination"),
    ],
)
def test_frontier_stands_in_for_one_useless_reply_and_claude_is_told(api, start, reply, said):
    api.script(reply, ARRIVED)
    episode = start()
    episode.ask(SOFA, drive=False)
    assert len(events(episode, "waypoint")) == 1 and said in api.requests[1].text


@pytest.mark.parametrize(
    ("reply", "chosen", "calls"),
    [
        (prose("Go left."), {}, MAX_FAILURES),
        (error(401, "authentication_error", "Revoked"), {}, 1),
        (STAY, {"nav_vlm_max_calls": 2}, 2),
    ],
    ids=["prose", "401", "the cap"],
)
def test_frontier_takes_over_for_good_and_says_so(api, start, caplog, reply, chosen, calls):
    api.script(reply)
    episode = start(**chosen)
    episode.agent.ask(SOFA)
    episode.run_until(lambda: len(events(episode, "waypoint")) == calls + 1, 120)
    assert len(api.requests) == calls and len(events(episode, "waypoint")) == calls + 1
    assert "frontier takes over for the rest of this question" in caplog.text


def test_the_cap_keeps_calls_for_the_answer(api, start):
    api.script(lambda request: pilot(request) if request.tool == "answer_object_reference" else STAY)
    assert start(responder="scene_claude", nav_vlm_max_calls=4).ask(CHAIR, drive=False).answered_by == "claude"
    assert Counter(request.tool for request in api.requests) == {"propose_or_arrive": 2, "answer_object_reference": 1}


@pytest.mark.parametrize("strategy", ["nav_vlm", "nav_task1"])
def test_without_a_key_frontier_explores_after_a_warning(flat, caplog, strategy):
    settings = load_settings(exploration_strategy=strategy, detector="sim-labels")
    with open_episode(open_world(flat, 0, "rgbd", settings), settings) as episode:
        episode.run_until(lambda: events(episode, "waypoint"), 10)
        assert events(episode, "waypoint")
    assert f"{strategy} needs a key, so frontier explores instead; set ANTHROPIC_API_KEY" in caplog.text


def test_frames_are_fused_during_a_call_and_a_reply_to_an_older_question_is_dropped(api, start):
    old, new = Held(ARRIVED), Held(STAY)
    api.script(old, new, Held())
    episode = start(lockstep=False)
    timing = episode.agent.world.perception.timing
    episode.agent.ask(SOFA)
    tick_until(episode, old.heard.is_set)
    fused = timing.frames_fused
    tick_until(episode, lambda: timing.frames_fused >= fused + 5)
    assert len(api.requests) == 1, "no call is made on a timer"

    episode.agent.ask(CHAIR)
    tick_until(episode, new.heard.is_set)
    old.release.set()
    tick_until(episode, lambda: events(episode, "claude_reply"))
    new.release.set()
    tick_until(episode, lambda: events(episode, "waypoint"))
    assert "dropped" in events(episode, "claude_reply")[0]["failure"]
    assert episode.agent.phase == "exploring" and CHAIR in api.requests[1].text


def test_with_a_silent_server_the_deadline_still_brings_an_answer(api, start):
    api.script(Held())
    episode = start(lockstep=False, responder="scene_claude", nav_task1_max_question_s=8)
    tick_until(episode, lambda: episode.agent.scene().objects[1:])
    asked = episode.world.time
    answer = episode.ask(CHAIR, drive=False)
    assert (answer.answered_by, answer.label) == ("fallback", "chair") and episode.world.time <= asked + 8


def test_a_sentence_that_claude_reads_becomes_the_robots_question(api, start):
    reading = call(type="object_reference", things=[{"noun": "chair"}], target=0)
    api.script(reading, ARRIVED)
    episode = start(lockstep=False, responder="scene_claude")
    episode.agent.ask("椅子在哪里")
    tick_until(episode, lambda: api.calls_of("propose_or_arrive"))
    assert events(episode, "question")[0]["query"]["target"] == {"noun": "chair"}
