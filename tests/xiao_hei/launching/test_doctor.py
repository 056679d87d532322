"""`xiao-hei doctor` on a live robot."""

import pytest

from xiao_hei import doctor
from xiao_hei.cli import main

NAMED = ["color_topic:=eye/color/image", "depth_topic:=eye/depth/image", "map_frame:=map"]


@pytest.fixture
def examine(monkeypatch, capsys):
    """Only the robot's checks, which follow the install's. Gives the exit status and the lines."""
    monkeypatch.setattr(doctor, "_install", lambda _: [doctor.Finding("ROS 2", "ok", "")])
    monkeypatch.setattr("xiao_hei.robot_doctor.MAX_SKEW_S", 20.0)  # a busy machine is no fault of the robot's

    def examine(*arguments):
        status = main(["doctor", "--seconds", "2", *arguments])
        print(printed := capsys.readouterr().out)
        return status, printed.splitlines()

    return examine


def line(lines, state, check):
    return " ".join(each for each in lines if each.startswith(f"{state:8}{check}:"))


def test_a_sound_robot_is_described_and_not_commanded(examine, puppet, monkeypatch):
    monkeypatch.setattr("xiao_hei.robot_doctor.SLOWEST_CAMERA_HZ", 0.0)
    with puppet("bot") as robot:
        status, lines = examine("namespace:=bot", "stale_after_s:=30", *NAMED)
    assert status == 0 and not robot.goals
    assert line(lines, "ok", "/bot/eye/color/image").endswith(" Mbit/s; reliable, volatile")
    assert line(lines, "ok", "/bot/scan").endswith(" Hz; best effort, volatile")
    assert "reliable, transient local" in line(lines, "ok", "/bot/tf_static")
    assert "map > odom (" in line(lines, "ok", "transforms") and "> eye (static)" in line(lines, "ok", "transforms")
    assert "the skew is" in line(lines, "ok", "clock")
    assert "/bot/navigate_to_pose is ready" in line(lines, "ok", "action server")


def test_each_fault_is_named_with_its_cure(examine, puppet):
    with puppet("bot") as robot:
        robot.broken, robot.behind_s = {"depth", "localiser"}, 100.0
        status, lines = examine("namespace:=bot", "navigate_action:=go", *NAMED)
    assert status == 1
    assert "it has a publisher, but nothing comes; check the driver" in line(lines, "failed", "/bot/eye/depth/image")
    assert "nothing joins odom to map" in line(lines, "failed", "transforms")
    assert "SLAM" in line(lines, "failed", "transforms")
    assert "behind this machine's clock" in line(lines, "failed", "clock") and "chrony" in line(
        lines, "failed", "clock"
    )
    assert "/bot/navigate_to_pose; start Nav2" in line(lines, "failed", "action server")
