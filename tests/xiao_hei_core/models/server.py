"""A stand-in for the Messages API on loopback. It refuses what the API would, and otherwise follows a script."""

import base64
import contextlib
import io
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

from .rules import Broken, check_request

KEY = "sk-ant-test-not-a-real-key"
PATIENCE_S = 300  # for waits that end at once unless something is broken
USAGE = {"input_tokens": 1200, "output_tokens": 45, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 800}


class Request:
    def __init__(self, body):
        self.body, self.tool = body, body["tools"][0]["name"]
        self.blocks = body["messages"][0]["content"]
        self.text = self.blocks[-1]["text"]
        self.captions = [block["text"] for block in self.blocks[:-1] if block["type"] == "text"]

    @property
    def images(self):
        sources = [block["source"] for block in self.blocks if block["type"] == "image"]
        return [Image.open(io.BytesIO(base64.b64decode(source["data"]))) for source in sources]

    def table(self, heading):
        """The rows under the line that starts with `heading`, by the names in their header."""
        lines = ("\n" + self.text).partition("\n" + heading)[2].splitlines()[1:]
        rows = [json.loads(line) for line in lines[: [*(line[:1] == "[" for line in lines), False].index(False)]]
        return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    trickle: bool = False  # send blank space, which is valid before JSON, and never the rest


def message(*content, stop_reason="tool_use"):
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-opus-5"}
    return Response(head | {"content": content, "stop_reason": stop_reason, "usage": USAGE})


def call(stop_reason="tool_use", **arguments):
    """A call of whichever tool is offered, after some thinking."""
    thinking = {"type": "thinking", "thinking": "", "signature": "abc"}
    return lambda request: message(
        thinking,
        {"type": "tool_use", "id": "toolu_1", "name": request.tool, "input": arguments},
        stop_reason=stop_reason,
    )


def prose(text, stop_reason="end_turn"):
    return message({"type": "text", "text": text}, stop_reason=stop_reason)


def error(status, kind, text, headers=None):
    return Response({"type": "error", "error": {"type": kind, "message": text}}, status, headers or {})


class Held:
    """A step that keeps silent until it is released."""

    def __init__(self, step=None):
        self.step, self.heard, self.release = step, threading.Event(), threading.Event()


class Api(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.broken_rules = [], []
        self.closed = threading.Event()
        self._script, self._held = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *steps):
        """One for each request, and the last for all later ones: a `Response`, a `Held`, or a function of it."""
        self._script = list(steps)

    def calls_of(self, tool):
        return [request for request in self.requests if request.tool == tool]

    def respond(self, headers, body):
        key = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
        if key != KEY:
            return error(401, "authentication_error", f"invalid key {key}")  # quoted, as a gateway might
        try:
            check_request(headers, body)
        except Broken as rule:
            self.broken_rules.append(str(rule))
            return error(400, "invalid_request_error", str(rule))
        self.requests.append(request := Request(body))
        step = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        while step is not None and not isinstance(step, Response):
            step = self._sit_out(step) if isinstance(step, Held) else step(request)
        return step

    def close(self):
        self.closed.set()
        for held in self._held:
            held.release.set()
        self.shutdown()
        self.server_close()

    def _sit_out(self, held):
        self._held.append(held)
        held.heard.set()
        held.release.wait(PATIENCE_S)
        return held.step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        found = self.path == "/v1/messages"
        response = self.server.respond(self.headers, body) if found else error(404, "not_found_error", "Not found")
        if response is None:  # hang up
            return
        with contextlib.suppress(ConnectionError):  # the client may have given up
            self.send_response(response.status)
            for name, value in ({"content-type": "application/json"} | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            while response.trickle and not self.server.closed.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write(json.dumps(response.body).encode())

    def log_message(self, *_):
        pass
