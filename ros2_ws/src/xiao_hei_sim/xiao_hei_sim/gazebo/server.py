"""A running `gz sim`, held paused and stepped from here. So it never runs ahead of whoever commands its robot."""

import os
import signal
import socket
import subprocess
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass

from xiao_hei_core.processes import end_with_parent
from xiao_hei_sim.gazebo.export import STEP_S, WORLD
from xiao_hei_sim.gazebo.install import RELAY, Gazebo

START_S = 300.0  # to load a house and compile its shaders, on a slow and busy machine
REPLY_S = 60.0
POLL_S = 0.5
_POSES = "pose_v.Pose_V"


class GazeboError(RuntimeError):
    """Gazebo has ended, or does not answer."""


class Server:
    def __init__(self, gazebo: Gazebo, world_file: Path, log: Path, stack: ExitStack) -> None:
        """Its processes end with `stack`, or with this one."""
        self.partition = os.environ.get("GZ_PARTITION") or f"xiao_hei_{uuid.uuid4().hex[:8]}"
        self._environment = gazebo.environment() | {"GZ_PARTITION": self.partition, "GZ_IP": "127.0.0.1"}
        self._log, self._stack, self._children = log, stack, list[subprocess.Popen[bytes]]()
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_bytes(b"")
        self._start(gazebo.command, "sim", "-s", "--headless-rendering", "-v", "2", world_file)
        self._caller, self._listener = (self._relay(gazebo, role) for role in ("call", "listen"))
        self._handlers: Mapping[str, tuple[str, Callable[[Any], None]]] = {}
        self._types, self._classes = DescriptorPool(), dict[str, Any]()

    def connect(self, inputs: Mapping[str, str], outputs: Mapping[str, tuple[str, Callable[[Any], None]]]) -> None:
        """Wait until the world is loaded. `inputs` gives topics' types, and `outputs` their handlers too."""
        self._handlers = outputs
        self._listener.send({topic: kind for topic, (kind, _) in outputs.items()})

        def ready() -> bool:
            heard = [self._call("advertise", topic, kind) for topic, kind in inputs.items()]
            return all(heard) and self._call("request", *_control(pause=True), POLL_S * 4)

        for _ in self.polling("load the world", START_S):
            if ready():
                return
            time.sleep(POLL_S / 2)

    def publish(self, topic: str, **fields: Any) -> None:
        self._call("publish", topic, fields)

    def step(self, seconds: float) -> None:
        """Returns once Gazebo has the order, not when it is done."""
        self._request(*_control(pause=True, multi_step=round(seconds / STEP_S)))

    def command(self, service: str, kind: str, **fields: Any) -> None:
        self._request(f"/world/{WORLD}/{service}", kind, fields)

    def poses(self) -> dict[str, Any]:
        """By name, the pose of every model in the world, and of their parts."""
        message = self._call("next_message", f"/world/{WORLD}/pose/info", _POSES, REPLY_S)
        if message is None:
            raise self._failure("Gazebo does not tell where things are")
        return {pose.name: pose for pose in self._decode(_POSES, message).pose}

    def hear(self, done: Callable[[], bool], timeout_s: float) -> bool:
        """Hand messages to their handlers until `done`. Returns whether that came in time."""
        deadline = time.monotonic() + timeout_s
        while not done():
            if time.monotonic() > deadline:
                return False
            if heard := self._receive(self._listener):
                topic, message = heard[0]
                kind, handler = self._handlers[topic]
                handler(self._decode(kind, message))
        return True

    def polling(self, doing: str, timeout_s: float = REPLY_S) -> Iterator[None]:
        """Turns for a loop, and an error when its time is up."""
        deadline = time.monotonic() + timeout_s
        while time.monotonic() < deadline:
            yield
        raise self._failure(f"Gazebo did not {doing} within {timeout_s:.0f} s")

    def _decode(self, kind: str, message: bytes) -> Any:
        if kind not in self._classes:
            for file in self._call("describe", kind):
                self._types.AddSerializedFile(file)
            self._classes[kind] = GetMessageClass(self._types.FindMessageTypeByName(f"gz.msgs.{kind.split('.')[1]}"))
        return self._classes[kind].FromString(message)

    def _request(self, service: str, kind: str, fields: dict[str, Any]) -> None:
        if not self._call("request", service, kind, fields, REPLY_S):
            raise self._failure(f"Gazebo does not answer on {service}")

    def _call(self, *call: object) -> Any:
        with self._unbroken():
            self._caller.send(call)
        for _ in self.polling("answer", 2 * REPLY_S):
            if reply := self._receive(self._caller):
                return reply[0]

    def _receive(self, pipe: Connection) -> list[Any]:
        """One message, or none after POLL_S."""
        with self._unbroken():
            if pipe.poll(POLL_S):
                return [pipe.recv()]
        if any(child.poll() is not None for child in self._children):
            raise self._failure("Gazebo has ended")
        return []

    @contextmanager
    def _unbroken(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, ConnectionError):
            raise self._failure("the link to Gazebo has ended") from None

    def _failure(self, what: str) -> GazeboError:
        last = self._log.read_text(errors="replace").strip().rpartition("\n")[2][:300]
        return GazeboError(f"{what}; its log is {self._log}" + (f", which ends: {last}" if last else ""))

    def _relay(self, gazebo: Gazebo, role: str) -> Connection:
        ours, theirs = socket.socketpair()
        with theirs:
            self._start(gazebo.python, RELAY, role, str(theirs.fileno()), keeping=(theirs.fileno(),))
        return self._stack.enter_context(Connection(ours.detach()))

    def _start(self, *command: str | Path, keeping: tuple[int, ...] = ()) -> None:
        with self._log.open("ab") as log:
            child = subprocess.Popen(
                command,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=keeping,
                start_new_session=True,  # it must outlast a terminal's Ctrl-C, for its last state to be read
                preexec_fn=lambda: end_with_parent(signal.SIGKILL),
            )
        self._children.append(child)
        self._stack.callback(child.wait, REPLY_S)
        self._stack.callback(child.kill)  # it has nothing to save


def _control(**fields: Any) -> tuple[str, str, dict[str, Any]]:
    return f"/world/{WORLD}/control", "world_control.WorldControl", fields
