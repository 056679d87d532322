"""`nav_task1` and `scene_claude` under a launch, against a scripted stand-in for the API."""

import json
from contextlib import closing

from xiao_hei_core.scene.box import Box

from ...xiao_hei_core.models.pilot import pilot
from ...xiao_hei_core.models.server import KEY, Api, Held

FRAMES = 20


def test_a_question_ends_in_a_marker_on_the_right_object_and_a_slow_reply_does_not_stop_the_graph(
    launch, room, monkeypatch
):
    slow = Held(pilot)
    with closing(Api()) as api:
        api.script(slow, pilot)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        chosen = {"exploration_strategy": "nav_task1", "responder": "scene_claude", "nav_vlm_request_timeout_s": 300}
        with launch("sim", home=room, detector="sim-labels", **chosen) as stack:
            stack.listen("/selected_object_marker", "visualization_msgs/Marker")
            stack.await_objects("chair")
            assert api.requests == [], "it holds until it is asked"

            stack.ask("Find the sofa.")
            stack.until(slow.heard.is_set)
            then = stack.frames_fused()
            stack.until(lambda: stack.frames_fused() >= then + FRAMES)
            assert len(api.requests) == 1
            slow.release.set()

            (marker,) = stack.until(lambda: stack.heard["/selected_object_marker"])
            stack.ctrl_c()
            stack.wait()

    at, size, sofa = marker.pose.position, marker.scale, stack.true_object("sofa")
    answer = stack.file("answer.json")
    assert (marker.ns, marker.id, answer["answered_by"]) == ("sofa", answer["object_id"], "claude")
    assert Box((at.x, at.y, at.z), (size.x, size.y, size.z), answer["yaw"]).iou(sofa.box) >= 0.25
    events = [json.loads(line)["event"] for line in (stack.out / "trace.jsonl").read_text().splitlines()]
    exploring = events[: events.index("exploration_ended")]
    assert len(api.calls_of("propose_or_arrive")) == 1 + exploring.count("reached") + exploring.count("skipped") > 1
    assert api.broken_rules == [] and len(api.calls_of("answer_object_reference")) == 1
    written = [file.read_bytes() for file in stack.out.rglob("*.*")]
    assert not any(KEY.encode() in content for content in (*written, stack.log.encode(), stack.stdout.encode()))
