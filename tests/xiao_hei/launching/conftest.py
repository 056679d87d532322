"""Launches as real processes, and a node that watches them from outside."""

import json
import os
import signal
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from importlib import import_module

import psutil
import pytest
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String
from std_srvs.srv import Trigger

from xiao_hei_core.scene.files import load_scene

PATIENCE_S = 240  # for a slow and busy machine; a test that passes never waits this long
ROOM = """
format: xiao_hei.home
version: 1
rooms:
  - {name: living room, bounds: [0, 0, 5, 4]}
start: {at: [1.5, 2], facing_deg: 60}
objects:
  - {kind: sofa, at: [4.4, 2], facing_deg: 180}
  - {kind: chair, at: [0.5, 3.4], facing_deg: -45}
  - {kind: chair, at: [0.5, 0.6], facing_deg: 45}
  - {kind: floor plant, at: [2.8, 3.5]}
"""


class Stack:
    """`xiao-hei launch`, in a process group of its own as in a terminal."""

    def __init__(self, folder, name, arguments):
        self.out, self._folder, self._family = folder / "run", folder, set()
        (folder / "room.yaml").write_text(ROOM)
        defaults = {"out": self.out} | ({"home": folder / "room.yaml"} if name == "sim" else {})
        words = [f"{key}:={value}" for key, value in (defaults | arguments).items()]
        with (folder / "stdout").open("w") as stdout, (folder / "stderr").open("w") as stderr:
            command = [sys.executable, "-m", "xiao_hei", "launch", name, *words]
            self.process = psutil.Popen(command, cwd=folder, stdout=stdout, stderr=stderr, start_new_session=True)
        self.node = rclpy.create_node("watcher", context=_context())
        self._executor = SingleThreadedExecutor(context=self.node.context)
        self._executor.add_node(self.node)
        self._asker = self.node.create_publisher(String, "/challenge_question", 10)
        self.heard = defaultdict(list)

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
            ended = self.process.poll() is not None
            self._executor.spin_once(0.1)
            if (ended or time.monotonic() > deadline) and not condition():
                pytest.fail(f"the launch {'ended' if ended else 'kept us waiting'}; its log:\n{self.log}")
        return result

    def family(self):
        """Every process that the launch has been seen to have."""
        with suppress(psutil.NoSuchProcess):
            self._family.update(self.process.children(recursive=True))
        return self._family

    def member(self, module):
        return next(one for one in self.survivors() if module in one.cmdline())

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
