"""Gazebo's transport, for a process that cannot import it. This runs in Gazebo's Python, and needs nothing of ours.

`relay.py listen FD` passes on the messages of some topics, and `relay.py call FD` publishes and makes requests. They
are two processes, since the bindings lose replies in one that also subscribes. A message type is named as
`image.Image`. With no argument it only tries its imports.
"""

import queue
import sys
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from multiprocessing.connection import Connection
from typing import Any

from google.protobuf.json_format import ParseDict

_RELEASES = (("", ""), ("14", "11"), ("13", "10"))  # before Jetty, the modules' names hold their versions
_TRANSPORT, _MESSAGES = next((each for each in _RELEASES if find_spec(f"gz.transport{each[0]}")), _RELEASES[0])
transport = import_module(f"gz.transport{_TRANSPORT}")


def message_class(kind: str) -> Any:
    module, name = kind.split(".")
    return getattr(import_module(f"gz.msgs{_MESSAGES}.{module}_pb2"), name)


def listen(pipe: Connection) -> None:
    node, last = transport.Node(), dict[str, bytes]()

    def pass_on(topic: str, message: bytes, _: object) -> None:
        if message != last.get(topic):  # some systems repeat themselves while the world is paused
            last[topic] = message
            pipe.send((topic, message))

    for topic, kind in pipe.recv().items():
        name = message_class(kind).DESCRIPTOR.full_name
        node.subscribe_raw(topic, partial(pass_on, topic), name, transport.SubscribeOptions())
    pipe.recv()


class Caller:
    def __init__(self) -> None:
        self._node = transport.Node()
        self._publishers: dict[str, tuple[Any, Any]] = {}

    def describe(self, kind: str) -> list[bytes]:
        """A type's definition, after all that it builds on, so that the other side can read such messages."""

        def files(file: Any) -> list[bytes]:
            return [*(each for dependency in file.dependencies for each in files(dependency)), file.serialized_pb]

        return list(dict.fromkeys(files(message_class(kind).DESCRIPTOR.file)))

    def advertise(self, topic: str, kind: str) -> bool:
        """Whether anything listens yet."""
        if topic not in self._publishers:
            self._publishers[topic] = self._node.advertise(topic, message_class(kind)), message_class(kind)
        return bool(self._publishers[topic][0].has_connections())

    def publish(self, topic: str, fields: dict[str, Any]) -> None:
        publisher, kind = self._publishers[topic]
        publisher.publish(ParseDict(fields, kind()))

    def request(self, service: str, kind: str, fields: dict[str, Any], timeout_s: float) -> bool:
        asked, answered = message_class(kind), message_class("boolean.Boolean")
        came, reply = self._node.request(service, ParseDict(fields, asked()), asked, answered, round(timeout_s * 1000))
        return bool(came and reply.data)

    def next_message(self, topic: str, kind: str, timeout_s: float) -> bytes | None:
        """None if there is none in time."""
        node, heard = transport.Node(), queue.Queue[Any]()
        node.subscribe(message_class(kind), topic, heard.put)
        try:
            return bytes(heard.get(timeout=timeout_s).SerializeToString())
        except queue.Empty:
            return None
        finally:
            node.unsubscribe(topic)


def call(pipe: Connection) -> None:
    caller = Caller()
    while True:
        method, *arguments = pipe.recv()
        pipe.send(getattr(caller, method)(*arguments))


if __name__ == "__main__":
    message_class("boolean.Boolean")
    if sys.argv[1:]:
        with suppress(EOFError, ConnectionError):
            {"listen": listen, "call": call}[sys.argv[1]](Connection(int(sys.argv[2])))
