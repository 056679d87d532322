"""A conversation in which Claude calls someone else's tools, one at a time, until one of them ends it."""

import base64
import json
from collections.abc import Callable, Sequence

from xiao_hei_core.models.engine import Engine
from xiao_hei_core.models.messages import CallFailed
from xiao_hei_core.user_files import Json

Call = Callable[[str, Json], tuple[str, bytes | None, bool]]  # a tool's text, its JPEG, and whether it ends the talk

MAX_IDLE_TURNS = 3  # in a row, with no call that can be acted on
MAX_HISTORY_BYTES = 400_000  # of text, or about 130,000 tokens
MAX_PICTURES = 20  # with more in a request, the API takes only small ones
KEPT_RESULTS = 6  # when the history is cut back
NUDGE = "Go on by calling a tool. When you have finished, or can do no more, call done."
_CACHED = {"cache_control": {"type": "ephemeral"}}


def use_tools(
    engine: Engine, system: str, task: str, tools: Sequence[Json], call: Call, log: Callable[[str], None]
) -> None:
    """Returns when a tool ends it or Claude stops calling. Raises `CallFailed` if the API does not answer."""
    messages: list[Json] = [{"role": "user", "content": [{"type": "text", "text": task}]}]
    results: list[Json] = []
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
        for use in uses:
            text, jpeg, over = call(use.name, use.input) if use.name in names else ("No such tool.", None, False)
            log(f"{use.name} {json.dumps(use.input)} -> {text[:300]}")
            if over:
                return
            results.append({"type": "tool_result", "tool_use_id": use.id, "content": _blocks(text, jpeg)})
        messages.append(
            {"role": "user", "content": results[-len(uses) :] if uses else [{"type": "text", "text": NUDGE}]}
        )
        _cut_back(results)


def _blocks(text: str, jpeg: bytes | None) -> list[Json]:
    source = {"type": "base64", "media_type": "image/jpeg", "data": base64.b64encode(jpeg or b"").decode()}
    return [{"type": "text", "text": text}, *([{"type": "image", "source": source}] if jpeg else [])]


def _cut_back(results: list[Json]) -> None:
    """Seldom and by much, since each change of the history loses the cache. The first result is the map, and stays."""
    too_long = sum(len(result["content"][0]["text"]) for result in results) > MAX_HISTORY_BYTES
    if too_long or sum(len(result["content"]) > 1 for result in results) > MAX_PICTURES:
        for number, result in enumerate(results[:-KEPT_RESULTS]):
            text = result["content"][0]["text"]
            result["content"] = _blocks(text[:200] + " [cut]" if too_long and number else text, None)
