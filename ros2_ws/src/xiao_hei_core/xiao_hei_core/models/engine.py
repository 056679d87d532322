"""One call to a language model, within a deadline, and its record in the trace."""

import itertools
import json
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial
from typing import Any

from PIL import Image
from pydantic import ValidationError

from xiao_hei_core.files import write_atomically
from xiao_hei_core.models.messages import CallFailed, Picture, Prompt, Reply, SomeTool, Tool
from xiao_hei_core.models.port import NoReply, without_key
from xiao_hei_core.models.services import name_of, open_service
from xiao_hei_core.settings import Settings
from xiao_hei_core.threads import in_background
from xiao_hei_core.trace import Trace

RETRY_PAUSES_S = (0.5, 2.0)  # after an overload or a lost connection, where the server names no pause


class ReportColor(Tool):
    """Report the colour of the image."""

    name = "report_color"
    color: str


class Engine:
    def __init__(self, settings: Settings, trace: Trace | None = None) -> None:
        self._service, self.name = open_service(settings), name_of(settings)
        self.model, self._settings, self._trace = self._service.model, settings, trace
        self._numbers = itertools.count(1)

    def call_tool(
        self,
        system: str,
        tool: type[SomeTool],
        user_text: str,
        images: Sequence[Picture] = (),
        *,
        within_s: float = math.inf,
        dropped: threading.Event | None = None,
        needs_images: bool = False,
    ) -> SomeTool:
        """The model's arguments for `tool`, or `CallFailed`, within the request timeout and `within_s`.

        Setting `dropped` says that the reply is no longer wanted, and ends the retries.
        """
        prompt, number = Prompt(system, tool, user_text, images, needs_images), next(self._numbers)
        dropped = dropped or threading.Event()
        started, allowed = time.monotonic(), min(within_s, self._settings.nav_vlm_request_timeout_s)
        self._note_call(number, prompt)
        # The transport's timeouts are for each read, so a server that trickles would outlast them.
        sending = in_background(lambda: self._send(partial(self._service.fill_in, prompt), started + allowed, dropped))
        reply, failure = None, None
        try:
            if wait([sending], max(0.0, started + allowed - time.monotonic())).done:
                reply = sending.result()
            if dropped.is_set():
                raise CallFailed("dropped: the question was over by then", lasting=True)
            if reply is None:
                raise CallFailed(f"no reply within {max(0.0, allowed):.3g} s")
            return reply.arguments(tool)
        except CallFailed as error:
            failure = str(error)
            raise
        finally:
            self._note_reply(number, reply, failure, time.monotonic() - started)

    def converse(self, system: str, tools: Sequence[dict[str, Any]], messages: Sequence[dict[str, Any]]) -> Reply:
        """The next turn of a conversation, or `CallFailed`, within the request timeout."""
        allowed, request = (
            self._settings.nav_vlm_request_timeout_s,
            partial(self._service.converse, system, tools, messages),
        )
        sending = in_background(lambda: self._send(request, time.monotonic() + allowed, threading.Event()))
        if not wait([sending], allowed).done or (reply := sending.result()) is None:
            raise CallFailed(f"no reply within {allowed:.3g} s")
        return reply

    def warmup(self) -> float:
        """Try the key, the model, an image and a strict tool. Returns the seconds that it took."""
        started = time.monotonic()
        square = Picture("A test image:", Image.new("RGB", (64, 64), "blue"), "png")
        self.call_tool(f"Reply by calling {ReportColor.name}.", ReportColor, "Which colour is it?", [square])
        return time.monotonic() - started

    def _send(self, request: Callable[[float], Reply], deadline: float, dropped: threading.Event) -> Reply | None:
        """None if the deadline passed, or the call was dropped, before a reply came."""
        pauses, service = iter(RETRY_PAUSES_S), self._service
        while (left := deadline - time.monotonic()) > 0 and not dropped.is_set():
            try:
                return request(left)
            except ValidationError:
                raise CallFailed(f"the reply is not a message; check {service.address}", lasting=True) from None
            except TimeoutError:
                break
            except NoReply as raised:
                refusal = raised
            fault = without_key(str(refusal), service.key)[:300]
            if refusal.status is not None:
                cure = service.cures.get(refusal.status)
                fault = f"HTTP {refusal.status} ({fault})" + (f"; {cure}" if cure else "")
            if refusal.is_lasting:
                raise CallFailed(fault, lasting=True)
            if refusal.wait_s and refusal.wait_s >= deadline - time.monotonic():
                raise CallFailed(f"{fault}; the server asks for a wait of {refusal.wait_s:.0f} s", lasting=True)
            if (pause := next(pauses, math.inf)) >= deadline - time.monotonic():
                raise CallFailed(fault)
            dropped.wait(max(pause, refusal.wait_s))
        return None

    def _note_call(self, number: int, prompt: Prompt[Any]) -> None:
        if self._trace is None:
            return
        images = []
        for index, picture in enumerate(prompt.images, start=1):
            file = self._trace.folder and f"claude/{number:03}-{index}.{picture.form}"
            if self._trace.folder is not None:
                write_atomically(self._trace.folder / str(file), picture.data)
            images.append({"caption": picture.caption, "file": file})
        shown = {"system": prompt.system, "prompt": prompt.text, "images": images}
        self._trace.add("claude_call", call=number, tool=prompt.tool.name, model=self.model, **shown)

    def _note_reply(self, number: int, reply: Reply | None, failure: str | None, seconds: float) -> None:
        if self._trace is None:
            return
        blocks = reply.content if reply else []
        said = [
            block.text or json.dumps(block.input, ensure_ascii=False)
            for block in blocks
            if block.type in ("text", "tool_use")
        ]
        self._trace.add(
            "claude_reply",
            call=number,
            said="\n".join(said),
            stop_reason=reply and reply.stop_reason,
            failure=failure,
            tokens={kind.removesuffix("_tokens"): count or 0 for kind, count in reply.usage} if reply else {},
            seconds=round(seconds, 2),
        )
