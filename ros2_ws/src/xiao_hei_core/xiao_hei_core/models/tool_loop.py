"""A conversation in which a model calls someone else's tools, one at a time, until one of them ends it."""

import base64
import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from xiao_hei_core.models.engine import Engine
from xiao_hei_core.models.messages import CallFailed
from xiao_hei_core.user_files import Json

Call = Callable[[str, Json], tuple[str, bytes | None, bool]]  # a tool's text, its JPEG, and whether it ends the talk

MAX_IDLE_TURNS = 3  # in a row, with no call that can be acted on
MAX_HISTORY_BYTES = 400_000  # of text, or about 130,000 tokens
MAX_PICTURES = 20  # with more in a request, the API takes only small ones
KEPT_WHOLE, BRIEF_CHARACTERS = 6, 200  # of the calls that a new conversation is told of
NUDGE = "Go on by calling a tool. When you have finished, or can do no more, call done."
_CACHED = {"cache_control": {"type": "ephemeral"}}


class _Made(NamedTuple):
    call: str
    reply: str
    jpeg: bytes | None


def use_tools(
    engine: Engine, system: str, task: str, tools: Sequence[Json], call: Call, log: Callable[[str], None]
) -> None:
    """Returns when a tool ends it or the model stops calling. Raises `CallFailed` if the API does not answer."""
    messages: list[Json] = [{"role": "user", "content": [{"type": "text", "text": task}]}]
    calls: list[_Made] = []
    names, idle = {tool["name"] for tool in tools}, 0
    while idle < MAX_IDLE_TURNS:
        *earlier, last = messages
        marked = last | {"content": [*last["content"][:-1], last["content"][-1] | _CACHED]}
        reply = engine.converse(system, tools, [*earlier, marked])
        log(f"{reply.stop_reason}, {reply.usage.output_tokens} tokens: {' '.join(each.text for each in reply.content)}")
        if reply.stop_reason == "refusal":
            raise CallFailed("the model refused")
        whole = reply.stop_reason in ("tool_use", "end_turn")  # or it may hold half a call, which must not be acted on
        uses = [block for block in reply.content if block.type == "tool_use" and whole]
        said = [block.model_dump(exclude_unset=True) for block in reply.content if block.type != "text" or block.text]
        if whole and said:
            messages.append({"role": "assistant", "content": said})
        idle = 0 if any(use.name in names for use in uses) else idle + 1
        results = []
        for use in uses:
            text, jpeg, over = call(use.name, use.input) if use.name in names else ("No such tool.", None, False)
            log(f"{use.name} {json.dumps(use.input)} -> {text[:300]}")
            if over:
                return
            calls.append(_Made(f"{use.name} {json.dumps(use.input)}", text, jpeg))
            results.append({"type": "tool_result", "tool_use_id": use.id, "content": _blocks(text, jpeg)})
        messages.append({"role": "user", "content": results or [{"type": "text", "text": NUDGE}]})
        if _is_too_long(messages):
            messages = [{"role": "user", "content": _summary(task, calls)}]


def _blocks(text: str, jpeg: bytes | None) -> list[Json]:
    source = {"type": "base64", "media_type": "image/jpeg", "data": base64.b64encode(jpeg or b"").decode()}
    return [{"type": "text", "text": text}, *([{"type": "image", "source": source}] if jpeg else [])]


def _is_too_long(messages: Sequence[Json]) -> bool:
    blocks = [inner for turn in messages for each in turn["content"] for inner in each.get("content", [each])]
    pictures = sum(each["type"] == "image" for each in blocks)
    return pictures > MAX_PICTURES or sum(len(each.get("text", "")) for each in blocks) > MAX_HISTORY_BYTES


def _summary(task: str, calls: Sequence[_Made]) -> list[Json]:
    """The start of a new conversation. A block of thinking is signed with all that came before it, so no turn may
    be changed or dropped from one that goes on. The first reply is the map, and stays whole.
    """
    room = MAX_HISTORY_BYTES // 4 // (2 * BRIEF_CHARACTERS)
    earlier = [f"{each.call[:BRIEF_CHARACTERS]} -> {each.reply[:BRIEF_CHARACTERS]}" for each in calls[1:-KEPT_WHOLE]]
    whole = [f"{each.call} -> {each.reply}" for each in (*calls[:1], *calls[1:][-KEPT_WHOLE:])]
    lines = [task, "You have begun on this. Your calls so far, the earlier replies cut short:", *whole[:1]]
    return _blocks("\n".join([*lines, *earlier[-room:], *whole[1:], NUDGE]), calls[-1].jpeg if calls else None)[::-1]
