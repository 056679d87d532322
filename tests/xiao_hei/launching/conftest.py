"""Launches as real processes, and a node that watches them from outside."""

import json
import os
import re
import runpy
import signal
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import psutil
import pytest
import rclpy
from geometry_msgs.msg import Twist
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String
from std_srvs.srv import Trigger

from perception_sidecar.server import serve_in_thread
from xiao_hei_core.scene.files import load_scene
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels

PATIENCE_S = 240  # for a slow and busy machine; a test that passes never waits this long
ROOM = """
format: xiao_hei.home
version: 1
rooms:
  - {name: living room, bounds: [0, 0, 5, 4]}
start: {at: [1, 2]}
objects:
  - {kind: sofa, at: [4.4, 2], facing_deg: 180}
  - {kind: chair, at: [3.3, 3.4], facing_deg: -135}
  - {kind: chair, at: [3.3, 0.6], facing_deg: 135}
  - {kind: floor plant, at: [2, 3.5]}
"""
KITCHEN = """
format: xiao_hei.home
version: 1
rooms:
  - {name: kitchen, bounds: [0, 0, 3.4, 3]}
start: {at: [1.9, 1.5], facing_deg: 180}
objects:
  - {kind: nightstand-1, id: stand, at: [0.4, 1.0]}
  - {kind: cup-1, on: stand}
  - {kind: kitchen-sink-1, at: [0.38, 1.9]}
"""


class Stack:
    """`xiao-hei launch`, in a process group of its own as in a terminal."""

    def __init__(self, folder, name, arguments):
        self.out, self._folder, self._family = folder / "run", folder, set()
        words = [f"{key}:={value}" for key, value in {"out": self.out, **arguments}.items()]
        with (folder / "stdout").open("w") as stdout, (folder / "stderr").open("w") as stderr:
            command = [sys.executable, "-m", "xiao_hei", "launch", name, *words]
            self.process = psutil.Popen(command, cwd=folder, stdout=stdout, stderr=stderr, start_new_session=True)
        self.node = rclpy.create_node("watcher", context=_context())
        self._executor = SingleThreadedExecutor(context=self.node.context)
        self._executor.add_node(self.node)
        self._asker = self.node.create_publisher(String, "/challenge_question", 10)
        self.heard, self._speaker = defaultdict(list), self.process

    @property
    def log(self):
        return (self._folder / "stderr").read_text()

    @property
    def stdout(self):
        return (self._folder / "stdout").read_text()

    def file(self, name):
        return json.loads((self.out / name).read_text())

    def true_object(self, label):
        return next(thing for thing in load_scene(self.out / "truth.json").objects if thing.label == label)

    def listen(self, topic, kind, latched=False):
        package, name = kind.split("/")
        durability = DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE
        message_class, heard = getattr(import_module(f"{package}.msg"), name), self.heard[topic]
        qos = QoSProfile(depth=50, durability=durability)
        return self.node.create_subscription(message_class, topic, lambda message: heard.append(message), qos)

    def first(self, topic, kind, wanted=lambda _: True, latched=False):
        """The first message on a topic that is `wanted`, to a listener that joins only now."""
        self.heard[topic].clear()
        subscription = self.listen(topic, kind, latched)
        try:
            return self.until(lambda: next(filter(wanted, self.heard[topic]), None))
        finally:
            self.node.destroy_subscription(subscription)

    def health(self, wanted):
        def fits(message):
            return wanted in message.status[0].message

        return self.first("/diagnostics", "diagnostic_msgs/DiagnosticArray", fits).status[0]

    def frames_fused(self):
        return int({item.key: item.value for item in self.health("").values}["frames_fused"])

    def mcp_url(self):
        self.health("serving MCP")
        return re.search(r"serving MCP at (\S+)", self.log)[1]

    def do(self, goal):
        """`xiao-hei do` on this launch's bridge, and what it printed."""
        words = "do", goal, "--server", self.mcp_url(), "--run-dir", self._folder / "goal"
        ended = subprocess.run(
            [sys.executable, "-m", "xiao_hei", *words], stdout=subprocess.PIPE, timeout=2 * PATIENCE_S
        )
        return json.loads(ended.stdout)

    def await_motion(self, moving=True, topic="/odom"):
        return self.first(topic, "nav_msgs/Odometry", lambda message: (message.twist.twist != Twist()) == moving)

    def scene(self):
        return json.loads(self.first("/xiao_hei/scene_graph", "std_msgs/String", latched=True).data)

    def await_objects(self, *labels):
        """The scene, once it has at least these."""

        def enough():
            scene = self.scene()
            return Counter(labels) <= Counter(thing["label"] for thing in scene["objects"]) and scene

        return self.until(enough)

    def ask(self, question):
        self.until(self._asker.get_subscription_count)
        self._asker.publish(String(data=question))

    def answer(self, question, wanted):
        """Ask at 1 Hz, as the challenge does, until there is an answer that is `wanted`."""
        timer = self.node.create_timer(1.0, lambda: self._asker.publish(String(data=question)))
        self.ask(question)
        reply = self.first("/xiao_hei/answer", "std_msgs/String", lambda m: wanted(json.loads(m.data)), latched=True)
        self.node.destroy_timer(timer)
        return json.loads(reply.data)

    def trigger(self, service):
        client = self.node.create_client(Trigger, service)
        self.until(client.service_is_ready)
        reply = client.call_async(Trigger.Request())
        self.until(reply.done)
        return reply.result()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            ended = self._speaker.poll() is not None
            self._executor.spin_once(0.1)
            if (ended or time.monotonic() > deadline) and not condition():
                pytest.fail(f"the launch {'ended' if ended else 'kept us waiting'}; its log:\n{self.log}")
        return result

    def outlived_by(self, process):
        """From now on, a wait is in vain only once that process has ended."""
        self._speaker = process

    def family(self):
        """Every process that the launch has been seen to have."""
        with suppress(psutil.NoSuchProcess):
            self._family.update(self.process.children(recursive=True))
        return self._family

    def member(self, module, other_than=None):
        return next((one for one in self.survivors() if one != other_than and module in one.cmdline()), None)

    def survivors(self):
        return [one for one in self.family() if _alive(one)]

    def ctrl_c(self):
        self.family()
        os.killpg(self.process.pid, signal.SIGINT)

    def wait(self):
        self.family()
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def close(self):
        for process in [*self.survivors(), self.process]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait(PATIENCE_S)
        self.node.destroy_node()
        self.node.context.shutdown()


def _context():
    context = rclpy.Context()
    context.init()
    return context


def _alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture(scope="session")
def room(tmp_path_factory):
    path = tmp_path_factory.mktemp("home") / "room.yaml"
    path.write_text(ROOM)
    return path


@pytest.fixture(scope="session")
def kitchen(tmp_path_factory):
    path = tmp_path_factory.mktemp("home") / "kitchen.yaml"
    path.write_text(KITCHEN)
    return path


@pytest.fixture(scope="session")
def labels_url(room, settings):
    """A sidecar that gives the room's true labels, for launches that have no simulator to serve them."""
    with serve_in_thread(SimLabels(open_world(str(room), 0, "rgbd", settings))) as url:
        yield url


@pytest.fixture(scope="session")
def puppet(room, settings):
    """Starts a robot that stands in the room, and whose parts fail when a test says so."""
    return partial(runpy.run_path(str(Path(__file__).with_name("puppet.py")))["open_puppet"], room, settings)


@pytest.fixture(scope="session")
def launch(tmp_path_factory):
    @contextmanager
    def launch(name, **arguments):
        stack = Stack(tmp_path_factory.mktemp(name), name, arguments)
        try:
            yield stack
            assert "Traceback" not in stack.log, stack.log
        finally:
            stack.close()

    return launch
