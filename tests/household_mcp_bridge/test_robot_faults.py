"""A fault of the robot's while the arm is at work."""


def test_the_arm_keeps_still_during_a_fault_and_then_finishes_the_call(start, monkeypatch):
    session = start()
    session.observe()
    cup = session.find("cup")
    assert session.navigate_to_object(object_id=cup)["ok"]
    rig, world, started = session.household.session.rig, session.world, []
    begin = rig.arm.start

    def note(command):
        started.extend([world.time] * (command.action == "pick"))
        begin(command)

    def fault():
        if started and started[0] < world.time < started[0] + 10:
            assert world.held is None
            return "the camera is stale"

    monkeypatch.setattr(rig.arm, "start", note)
    monkeypatch.setattr(rig.robot, "fault", fault)
    assert session.pick(object_id=cup)["ok"] and world.held.label == "cup"
    assert len(started) == 2 and started[1] >= started[0] + 10
