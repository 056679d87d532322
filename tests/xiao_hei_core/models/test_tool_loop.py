"""The conversation of the `claude` harness, through the real SDK."""

import io
import json
from itertools import pairwise

import pytest
from PIL import Image

from xiao_hei_core.models import CallFailed, Engine, tool_loop

from .server import KEY, error, message, prose

THINKING = {"type": "thinking", "thinking": "", "signature": "abc"}
TOOLS = [{"name": name, "description": name, "input_schema": {"type": "object"}} for name in ("observe", "done")]


def using(tool, arguments=lambda _: {}, stop_reason="tool_use"):
    """`arguments` is given the last tool's reply. The turns so far must be as the API demands."""

    def step(request):
        turns = request.body["messages"]
        for said, answered in zip(turns, turns[1:], strict=False):  # noqa: RUF007
            uses = [block["id"] for block in said["content"] if block["type"] == "tool_use"]
            assert uses == [block["tool_use_id"] for block in answered["content"] if block["type"] == "tool_result"]
            assert not uses or said["content"][0] == THINKING
        result = turns[-1]["content"][0].get("content", [{"text": "{}"}])[0]["text"]
        given = arguments(json.loads(result) if result.startswith("{") else {})
        use = {"type": "tool_use", "id": f"toolu_{len(turns)}", "name": tool, "input": given}
        return message(THINKING, use, stop_reason=stop_reason)

    return step


def test_claude_plays_a_task_over_mcp(api, write_task, xiao_hei, monkeypatch, tmp_path):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
    api.script(
        using("observe"),
        prose("Let me think."),
        using("done", lambda _: {"reason": "half"}, stop_reason="max_tokens"),
        using("resolve_target_query", lambda _: {"query": "cup"}),
        using("done", lambda reply: {"reason": "There.", "object_id": reply["best_match"]["object_id"]}),
    )
    _, [result], _ = xiao_hei("run", "--task", write_task(), "--harness", "claude", "--out", "runs")
    assert (result["reward"], result["steps"], result["message"]) == (1, 2, "There."), result["reason"]
    first = api.requests[0]
    assert first.text == "Find the cup." and "layout" not in json.dumps(first.body)
    assert {"ask", "pick"} & {tool["name"] for tool in first.body["tools"]} == {"pick"}
    assert not any(KEY.encode() in file.read_bytes() for file in (tmp_path / "runs").rglob("*.*"))


def test_a_long_conversation_keeps_few_pictures_and_bounded_text(api, settings_for, monkeypatch):
    monkeypatch.setattr(tool_loop, "MAX_HISTORY_BYTES", 30_000)
    Image.new("RGB", (64, 64)).save(picture := io.BytesIO(), "JPEG")
    api.script(*[using("observe")] * 45, using("done"))

    def call(name, _):
        return "x" * 1000, picture.getvalue(), name == "done"

    tool_loop.use_tools(Engine(settings_for()), "Look.", "Go.", TOOLS, call, print)
    sent = [json.dumps(request.body) for request in api.requests]
    assert len(sent) == 46 and max(text.count('"image"') for text in sent) == tool_loop.MAX_PICTURES
    assert max(text.count("x" * 100) for text in sent) <= 300
    talks = [json.loads(text.replace(', "cache_control": {"type": "ephemeral"}', ""))["messages"] for text in sent]
    # Thinking is signed with all before it: each request adds to the last, or begins anew with none.
    assert all(later[: len(earlier)] == earlier or len(later) == 1 for earlier, later in pairwise(talks))
    assert all(talk[0]["content"][-1]["text"].startswith("Go.") for talk in talks)


def test_it_ends_when_claude_stops_calling_or_the_api_fails(api, settings_for):
    engine = Engine(settings_for())
    api.script(using("fly"), prose("No."))
    tool_loop.use_tools(engine, "Look.", "Go.", TOOLS, None, print)
    assert len(api.requests) == tool_loop.MAX_IDLE_TURNS
    api.script(error(404, "not_found_error", "model"))
    with pytest.raises(CallFailed, match="404"):
        tool_loop.use_tools(engine, "Look.", "Go.", TOOLS, None, print)
