import json
import os
import pty
import select
import signal
import subprocess
import sys
import time

import pytest

from xiao_hei_core.scene.files import load_scene, save_scene
from xiao_hei_core.scene.model import Room, Scene, SceneObject

CHAT = [sys.executable, "-m", "xiao_hei", "chat"]
WAIT_S = 300


@pytest.fixture
def scene(tmp_path):
    cups = [
        SceneObject(object_id=n, label="cup", position=(n, 1, 0.05), size=(0.1,) * 3, color=color)
        for n, color in enumerate(("red", "blue"))
    ]
    room = Room(room_id="bedroom", name="bedroom", outline=((-1, 0), (3, 0), (3, 3), (-1, 3)))
    save_scene(Scene(objects=cups, rooms=(room,)), tmp_path / "scene.json")
    return tmp_path / "scene.json"


def piped(said, *options):
    done = subprocess.run([*CHAT, "--json", *map(str, options)], input=said, capture_output=True, timeout=WAIT_S)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_each_line_gets_one_answer_however_it_was_saved_and_the_scene_is_left_alone(scene):
    before = scene.read_bytes()
    lines = [
        b"\xef\xbb\xbfFind the cup",
        b"the blue one",
        b"caf\xe9",
        b"x" * 50_000,
        b"Call the bedroom the den",
        b"go there",
    ]
    answers = piped(b"\r\n".join(lines), "--scene", scene)
    kinds = ["clarify", "object_reference", "cannot", "cannot", "noted", "instruction_following"]
    assert [each["type"] for each in answers] == kinds
    assert answers[1]["object_id"] == 1
    assert scene.read_bytes() == before


def test_what_is_taught_lasts_in_the_memory_through_a_kill_at_any_moment(scene, tmp_path, xiao_hei):
    memory = tmp_path / "memory"
    piped(b"The red cup is my mug.\n", "--scene", scene, "--memory", memory)
    (tmp_path / "names").write_text("".join(f"Call the blue cup Bob{n}\n" for n in range(3000)))
    for delay in (0.0, 0.013, 0.05):
        with (
            (tmp_path / "names").open() as names,
            subprocess.Popen([*CHAT, "--memory", memory], stdin=names, stdout=subprocess.PIPE) as chat,
        ):
            assert b"Bob0" in chat.stdout.readline()
            time.sleep(delay)
            chat.kill()
        assert load_scene(memory / "scene.json").by_id[1].name.startswith("Bob")
    status, out, _ = xiao_hei("ask", "Where is my mug?", "--memory", str(memory))
    assert (status, out.splitlines()[-1]) == (0, "Your mug is on the floor in the bedroom.")
    assert not list(memory.glob(".*.partial"))


def test_at_a_terminal_ctrl_c_stops_the_robot_and_the_chat_goes_on(den, tmp_path):
    ours, theirs = pty.openpty()
    heard = b""

    def hear(words):
        nonlocal heard
        deadline = time.monotonic() + WAIT_S
        while words not in heard:
            assert select.select([ours], [], [], max(0, deadline - time.monotonic()))[0], heard
            heard += os.read(ours, 65536)
        heard = heard.partition(words)[2]

    environment = os.environ | {"XIAO_HEI_DETECTOR": "sim-labels", "TERM": "xterm"}
    command = [*CHAT, "--home", den, "--out", tmp_path / "run"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as chat:
        try:
            hear(b"Ctrl-D ends")
            os.write(ours, b"How many chairs are there?\n")
            hear(b"exploring")
            chat.send_signal(signal.SIGINT)
            hear(b"I have stopped.")
            os.write(ours, b"what can you do?\n")
            hear(b"I can tell you")
            os.write(ours, b"quit\n")
            hear(b"report.html")
            assert chat.wait(WAIT_S) == 0
        finally:
            chat.kill()
            os.close(ours)
            os.close(theirs)
