import json
from contextlib import ExitStack

import pytest

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.household import as_text
from xiao_hei_eval.household import open_household
from xiao_hei_sim import open_world


class Session:
    """A run's tools as methods, with every reply checked against the contract."""

    def __init__(self, household, world, out):
        self.household, self.world, self.out, self.replies = household, world, out, []

    def call(self, tool, arguments):
        text = as_text(self.household.call(tool, arguments).reply)
        reply = json.loads(text)
        assert len(text) < 6000 and reply["tool"] == tool and reply["status"]
        assert reply["ok"] or (reply["error_reason"] and reply["recovery_hint"])
        if tool != "done":
            completion = reply["completion"]
            assert completion["schema"] == "household_completion_snapshot_v1"
            assert (completion["source_tool"], completion["response_id"]) == (tool, len(self.replies) + 1)
            assert (completion["status"] == "ready") == (not completion["blockers"])
            assert reply["required_next_tool"] == completion["next_actions"][0]["required_tool"]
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

    def support_of(self, label):
        [piece] = [piece for piece in self.world.home.pieces if piece.label == label]
        return piece.on and self.world.home.piece(piece.on).kind


@pytest.fixture
def start(bedsit, settings, tmp_path):
    """Starts a run in the bedsit. The camera lanes get the simulator's labels too, unless given a detector."""
    with ExitStack() as stack:

        def open_session(preset=None, lane="world-public-labels", robot="manipulator", start_from=None, **options):
            world, out = open_world(str(bedsit), 0, robot, settings), tmp_path / f"run{len(list(tmp_path.iterdir()))}"
            detector = "owlvit" if "detector" in options else "sim-labels"
            chosen = settings.model_copy(update={"detector": detector, "start_from": start_from})
            household = stack.enter_context(open_household(world, Goal.of(None, preset, lane), chosen, out, **options))
            return Session(household, world, out)

        yield open_session
