import json
from contextlib import ExitStack

import pytest

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.household import as_text
from xiao_hei_eval.household import open_household
from xiao_hei_sim import open_world

NOOK = """\
format: xiao_hei.home
version: 1
rooms: [{name: kitchen, bounds: [0, 0, 3.2, 3.2]}]
start: {at: [2.3, 2.0], facing_deg: 180}
objects:
  - {kind: coffee-table-1, id: table, at: [0.5, 2.0]}
"""
THINGS = {
    "cup": "{kind: cup-1, on: table, at: [0.6, 2.3], color: red}",
    "apple": "{kind: apple-1, on: table, at: [0.6, 1.7]}",
    "sink": "{kind: kitchen-sink-1, at: [1.5, 0.38], facing_deg: 90}",
    "refrigerator": "{kind: refrigerator-3, at: [2.6, 0.4], facing_deg: 90}",
}


class Session:
    """A run's tools as methods, with every reply checked against the contract."""

    def __init__(self, household, world, out):
        self.household, self.world, self.out, self.replies = household, world, out, []

    def call(self, tool, arguments, caller=None):
        text = as_text(self.household.call(tool, arguments, caller).reply)
        reply = json.loads(text)
        assert len(text) < 6000 and tool in (reply["tool"], "wait") and reply["status"]
        assert reply["ok"] or (reply["error_reason"] and reply["recovery_hint"])
        if tool != "done" or "completion" in reply:  # a done that is refused does not end the run
            completion = reply["completion"]
            assert completion["schema"] == "household_completion_snapshot_v1"
            assert (completion["source_tool"], completion["response_id"]) == (reply["tool"], len(self.replies) + 1)
            assert (completion["status"] == "ready") == (not completion["blockers"])
            ways_on = (reply, *completion["blockers"][:1], completion["next_actions"][0])
            assert {each["required_tool"] for each in ways_on if "required_tool" in each} == {
                reply["required_next_tool"]
            }
            self.replies.append(reply)
        return reply

    def __getattr__(self, tool):
        return lambda **arguments: self.call(tool, arguments)

    def file(self, name):
        return json.loads((self.out / f"{name}.json").read_text())

    def find(self, query):
        match = self.resolve_target_query(query=query)["best_match"]
        return match.get("object_id") or match["candidate_fixture_id"]

    def look_around(self):
        for _ in range(6):
            assert self.observe()["ok"]
            self.navigate_to_relative_pose(yaw_delta_deg=60)

    def pick_up(self, query):
        thing = self.navigate_to_object(object_id=self.find(query))["object_id"]
        return self.pick(object_id=thing)

    def support_of(self, label):
        [piece] = [piece for piece in self.world.home.pieces if piece.label == label]
        return piece.on and self.world.home.piece(piece.on).kind


@pytest.fixture
def furnish(bedsit):
    """Makes the bedsit one small room, with the given things and a table that the robot faces."""

    def write(*things):
        bedsit.write_text(NOOK + "".join(f"  - {THINGS.get(each, each)}\n" for each in things))

    return write


@pytest.fixture
def start(bedsit, settings, tmp_path):
    """Starts a run in the bedsit. The camera lanes get the simulator's labels too, unless given a detector."""
    with ExitStack() as stack:

        def open_session(
            preset=None,
            lane="world-public-labels",
            robot="manipulator",
            start_from=None,
            goal=None,
            saved=False,
            sharp=False,
            **options,
        ):
            world = open_world(str(bedsit), 0, robot, settings)
            if not sharp:  # most of a run's time goes by the pixel
                world.camera = world.camera.resized(320, 240)
            out = tmp_path / f"run{len(list(tmp_path.iterdir()))}" if saved else None
            detector = "owlvit" if "detector" in options else "sim-labels"
            chosen = settings.model_copy(update={"detector": detector, "start_from": start_from})
            household = stack.enter_context(open_household(world, Goal.of(goal, preset, lane), chosen, out, **options))
            return Session(household, world, out)

        yield open_session
