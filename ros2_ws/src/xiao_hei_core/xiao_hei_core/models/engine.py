"""One tool call through the Anthropic SDK, within a deadline, and its record in the trace."""

import itertools
import json
import math
import threading
import time
from collections.abc import Sequence
from concurrent.futures import wait
from typing import Any
from urllib.parse import urlsplit

from PIL import Image
from pydantic import ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.models.messages import CallFailed, Picture, Prompt, Reply, SomeTool, Tool
from xiao_hei_core.settings import Settings
from xiao_hei_core.threads import in_background
from xiao_hei_core.trace import Trace

SET_A_KEY = "set ANTHROPIC_API_KEY (or XIAO_HEI_ANTHROPIC_API_KEY) in the environment or in .env"
MAX_TOKENS = 8192  # thinking counts against it, and is on by default
RETRY_PAUSES_S = (0.5, 2.0)  # after an overload or a lost connection, where the server names no pause
_PASSING = (408, 409, 429)  # with every 5xx, the statuses that are worth another try
_CURES = {
    401: "check ANTHROPIC_API_KEY",
    403: "check what the key may use",
    404: "check XIAO_HEI_NAV_VLM_MODEL and ANTHROPIC_BASE_URL",
}


class ReportColor(Tool):
    """Report the colour of the image."""

    name = "report_color"
    color: str


def check_access(settings: Settings) -> str:
    """The key. Raises `InputError` if the settings could not make a call."""
    if settings.anthropic_api_key is None:
        raise InputError(f"Claude needs a key; {SET_A_KEY}")
    key = settings.anthropic_api_key.get_secret_value().strip()
    if not (key and key.isascii() and key.isprintable()):
        raise InputError("ANTHROPIC_API_KEY is blank or holds a character that no key has; paste it again")
    if settings.anthropic_base_url is not None and not _is_address(settings.anthropic_base_url):
        raise InputError("ANTHROPIC_BASE_URL is no address; give one such as https://host:port, or unset it")
    return key


class Engine:
    def __init__(self, settings: Settings, trace: Trace | None = None) -> None:
        self._key = check_access(settings)
        self._settings, self._trace = settings, trace
        self._numbers = itertools.count(1)
        # Seconds of work: a run without Claude is spared them, and no call's deadline pays for them.
        import anthropic

        # The SDK's own retries would sleep for as long as a Retry-After says.
        client = anthropic.Anthropic(api_key=self._key, base_url=settings.anthropic_base_url, max_retries=0)
        self._messages = client.messages.with_raw_response

    def call_tool(
        self,
        system: str,
        tool: type[SomeTool],
        user_text: str,
        images: Sequence[Picture] = (),
        *,
        within_s: float = math.inf,
        dropped: threading.Event | None = None,
    ) -> SomeTool:
        """The model's arguments for `tool`, or `CallFailed`, within the request timeout and `within_s`.

        Setting `dropped` says that the reply is no longer wanted, and ends the retries.
        """
        prompt, number = Prompt(system, tool, user_text, images), next(self._numbers)
        dropped = dropped or threading.Event()
        started, allowed = time.monotonic(), min(within_s, self._settings.nav_vlm_request_timeout_s)
        self._note_call(number, prompt)
        # The transport's timeouts are for each read, so a server that trickles would outlast them.
        sending = in_background(lambda: self._send(self._asking(prompt), started + allowed, dropped))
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
        allowed, request = self._settings.nav_vlm_request_timeout_s, self._request(system, tools, messages)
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

    def _asking(self, prompt: Prompt[Any]) -> dict[str, Any]:
        import anthropic

        schema = anthropic.transform_schema(prompt.tool)
        tool = {"name": prompt.tool.name, "description": schema.pop("description"), "strict": True}
        messages = [{"role": "user", "content": prompt.content()}]
        return self._request(prompt.system, [tool | {"input_schema": schema}], messages)

    def _send(self, request: dict[str, Any], deadline: float, dropped: threading.Event) -> Reply | None:
        """None if the deadline passed, or the call was dropped, before a reply came."""
        import anthropic

        pauses = iter(RETRY_PAUSES_S)
        while (left := deadline - time.monotonic()) > 0 and not dropped.is_set():
            asked_s = 0.0
            try:
                body = self._messages.create(**request, timeout=left).http_response.text
                return Reply.model_validate_json(self._without_key(body))
            except ValidationError:
                raise CallFailed("the reply is not a message; check ANTHROPIC_BASE_URL", lasting=True) from None
            except anthropic.APITimeoutError:
                break
            except anthropic.APIConnectionError as error:
                fault = self._without_key(f"cannot reach the API ({error.__cause__ or error})")
            except anthropic.APIStatusError as error:
                fault, asked_s = self._worded(error), _seconds(error.response.headers.get("retry-after"))
                if error.status_code < 500 and error.status_code not in _PASSING:
                    raise CallFailed(fault, lasting=True) from None
            if asked_s and asked_s >= deadline - time.monotonic():
                raise CallFailed(f"{fault}; the server asks for a wait of {asked_s:.0f} s", lasting=True)
            pause = next(pauses, math.inf)
            if pause >= deadline - time.monotonic():
                raise CallFailed(fault)
            dropped.wait(max(pause, asked_s))
        return None

    def _request(self, system: str, tools: Sequence[Any], messages: Sequence[Any]) -> dict[str, Any]:
        settings = self._settings
        request: dict[str, Any] = {
            "model": settings.nav_vlm_model,
            "max_tokens": MAX_TOKENS,
            # Tools come before the system prompt, so this one mark caches both.
            "system": [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            "tool_choice": {"type": "auto", "disable_parallel_tool_use": True},  # newer models reject a forced tool
            "tools": list(tools),
            "messages": list(messages),
        }
        if settings.nav_vlm_effort is not None:
            request["output_config"] = {"effort": settings.nav_vlm_effort}
        if settings.nav_vlm_temperature is not None:
            request["extra_body"] = {"temperature": settings.nav_vlm_temperature}
        return request

    def _worded(self, error: Any) -> str:
        detail = error.body.get("error") if isinstance(error.body, dict) else None
        said = detail.get("message") if isinstance(detail, dict) else error.response.reason_phrase
        cure = _CURES.get(error.status_code)
        return f"HTTP {error.status_code} ({self._without_key(str(said))[:300]})" + (f"; {cure}" if cure else "")

    def _without_key(self, text: str) -> str:
        """A gateway may quote the key in what it sends back. A short stand-in for a key is no secret."""
        return text.replace(self._key, "[key]") if len(self._key) >= 12 else text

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
        self._trace.add("claude_call", call=number, tool=prompt.tool.name, model=self._settings.nav_vlm_model, **shown)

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


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _seconds(retry_after: str | None) -> float:
    try:
        return max(0.0, float(retry_after or 0))
    except ValueError:  # a date, which the API does not send
        return 0.0
