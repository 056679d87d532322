"""A call that outlasts its caller's patience is handed back as running."""

from dataclasses import replace

import pytest

from household_mcp_bridge.household import Caller
from xiao_hei_core.ports import NavState

IN_STUDY = {"x": 5.2, "y": 1.9}


def hurried(run, tool, **arguments):
    return run.call(tool, arguments, Caller(deadline=0))


@pytest.fixture
def live(start):
    """A run in which time passes between calls, as on a robot, and a function that lets it."""
    run = start()
    run.household.session.rig = rig = replace(run.household.session.rig, lockstep=False)

    def let_pass(seconds):
        until = run.world.time + seconds
        while run.world.time < until:
            rig.wait()
            run.household.idle()

    return run, let_pass


def test_wait_carries_a_long_call_on_to_its_own_reply(start):
    run = start()
    reply = hurried(run, "navigate_to_pose", **IN_STUDY)
    assert (reply["ok"], reply["status"]) == (True, "running") and "m to go" in reply["progress"]
    assert reply["completion"]["next_actions"] == [{"required_tool": "wait", "arguments": {}}]
    for tool, arguments in (("observe", {}), ("done", {"reason": "now"}), ("wait", {"seconds": 3})):
        refusal = run.call(tool, arguments)
        assert not refusal["ok"] and refusal["required_next_tool"] == "wait"
    assert hurried(run, "wait")["status"] == hurried(run, "navigate_to_pose", **IN_STUDY)["status"] == "running"
    reply = run.wait()
    assert (reply["tool"], reply["status"], reply["current_room_id"]) == ("navigate_to_pose", "ok", "study")
    assert run.wait()["status"] == "idle"


def test_stop_ends_a_call_that_was_handed_back(start):
    run = start()
    hurried(run, "navigate_to_pose", **IN_STUDY)
    assert run.stop()["status"] == "stopped" and run.wait()["status"] == "idle"
    assert run.household.session.rig.robot.navigation().state is NavState.CANCELED


def test_a_call_that_ends_between_two_waits_keeps_its_reply_and_its_next_step(live):
    run, let_pass = live
    run.observe()
    assert hurried(run, "navigate_to_object", object_id=run.find("cup"))["status"] == "running"
    let_pass(15)
    reply = hurried(run, "wait")
    assert (reply["status"], reply["category"], reply["required_next_tool"]) == ("ok", "cup", "pick")


def test_the_base_stops_when_nobody_asks_after_a_running_call(live, monkeypatch):
    run, let_pass = live
    began = run.world.true_pose
    hurried(run, "navigate_to_pose", **IN_STUDY)
    let_pass(4)
    monkeypatch.setattr("household_mcp_bridge.household.LEASE_S", 0)
    let_pass(2)
    stopped = run.world.true_pose
    let_pass(3)
    assert began != stopped == run.world.true_pose and stopped.x < 4
    assert run.wait()["error_reason"] == "cancelled"
