"""An OpenAI-compatible server: a stand-in on loopback, through the real SDK."""

import io
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PIL import Image

from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.planner import plan_either_way
from xiao_hei_core.models import Engine, tool_loop
from xiao_hei_core.processes import free_port
from xiao_hei_core.saved import SavedHome
from xiao_hei_core.settings import load_settings
from xiao_hei_core.strategies import check_settings
from xiao_hei_eval.episode import open_episode
from xiao_hei_sim import open_world

FOREIGN = "¿Hay alguna taza?"
CUP = {"things": [{"noun": "cup"}], "target": 0}


def says(content=None, finish="stop", **message):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    return 200, {"model": "tiny", "choices": [{"message": {"content": text, **message}, "finish_reason": finish}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append((self.headers, json.loads(self.rfile.read(int(self.headers["content-length"])))))
        script = self.server.script
        status, body = (
            (script.pop(0) if len(script) > 1 else script[0]) if self.path == "/v1/chat/completions" else (404, {})
        )
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.script = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("XIAO_HEI_LLM_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("XIAO_HEI_LLM_MODEL", "tiny")
        yield server
        server.shutdown()


def ask(scene, text, **chosen):
    return SavedHome(scene, load_settings(**chosen)).ask(text)


@pytest.mark.parametrize(
    ("written", "kind", "ids"),
    [
        ({"type": "yes_no", **CUP}, "yes_no", {2, 3}),
        ({"type": "list", **CUP}, "list", {2, 3}),
        (f"<think>{{}}</think>```json\n{json.dumps({'type': 'numerical', **CUP})}\n```", "numerical", {2, 3}),
        ({"type": "chore", "things": [], "steps": ["put the cup on the sofa"]}, "chore", set()),
    ],
)
def test_what_the_grammar_cannot_read_comes_back_as_a_typed_request(server, scene, written, kind, ids):
    server.script = [says(written)]
    answer = ask(scene, FOREIGN)
    assert (answer.type, {*answer.object_ids}, answer.sure) == (kind, ids, False) and "I had tiny read" in answer.say


def test_what_the_grammar_reads_is_not_sent_and_a_mere_key_sends_nothing(server, scene, monkeypatch, api):
    assert ask(scene, "How many cups are there?").count == 2
    monkeypatch.delenv("XIAO_HEI_LLM_BASE_URL")
    monkeypatch.delenv("XIAO_HEI_LLM_MODEL")
    assert ask(scene, FOREIGN, anthropic_api_key="k", anthropic_base_url=api.url).type == "cannot"
    assert server.heard == api.requests == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (says("Two, I think."), "did not call write_query"),
        (says({"type": "numerical", "things": 3}), "things"),
        (says({"type": "chore", "things": [], "steps": ["juggle"]}), "no chore"),
        (says({"type": "numerical", **CUP}, finish="length"), "cut off"),
        ((404, {"error": {"message": "model 'tiny' not found"}}), "XIAO_HEI_LLM_MODEL=tiny"),
        ((401, {"error": "no"}), "XIAO_HEI_LLM_API_KEY"),
        ((200, {"choices": []}), "XIAO_HEI_LLM_BASE_URL"),
    ],
)
def test_a_fault_is_named_and_the_solver_answers(server, scene, reply, cause):
    server.script = [reply]
    assert (unread := ask(scene, FOREIGN)).type == "cannot" and cause in unread.say
    found = ask(scene, "Find the cup on the table.", responder="scene_claude")
    assert (found.object_id, found.answered_by) == (2, "fallback") and "tiny gave no answer" in found.rationale


def test_a_server_that_is_not_there_is_named(scene):
    absent = {"llm_base_url": f"http://127.0.0.1:{free_port()}/v1", "llm_model": "tiny", "nav_vlm_request_timeout_s": 2}
    assert "cannot reach the server of XIAO_HEI_LLM_BASE_URL" in ask(scene, FOREIGN, **absent).say


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({"llm_base_url": "localhost:11434", "llm_model": "tiny"}, "is no address"),
        ({"llm_base_url": "http://127.0.0.1:1"}, "needs XIAO_HEI_LLM_MODEL"),
        ({"llm_model": "tiny"}, "needs a server or a key"),
    ],
)
def test_half_a_setting_is_refused(chosen, cause):
    with pytest.raises(InputError, match=cause):
        check_settings(load_settings(**chosen))


def test_no_other_key_reaches_the_server(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, "private")
    server.script = [says({"color": "blue"})]
    Engine(load_settings()).warmup()
    Engine(load_settings(llm_api_key="its own")).warmup()
    assert not any("private" in str(headers) for headers, _ in server.heard)
    assert server.heard[1][0]["authorization"] == "Bearer its own"


def test_a_model_that_takes_no_pictures_steers_by_the_text_and_is_not_asked_what_it_sees(server, flat):
    blind = 500, {"error": {"message": "image input is not supported"}}
    server.script = [blind, says({"rationale": "All seen.", "done": True})]
    settings = load_settings(detector="sim-labels", exploration_strategy="nav_task1")
    with open_episode(open_world(flat, 0, "rgbd", settings), settings) as episode:
        assert episode.ask("Find the chair.").label == "chair"
        assert [isinstance(body["messages"][1]["content"], str) for _, body in server.heard] == [False, True]
    server.script, settings = [blind], load_settings(detector="sim-labels")
    with open_episode(open_world(flat, 0, "rgbd", settings), settings) as episode:
        assert "takes no pictures" in episode.ask("Is the chair clean?").say
        server.script = [says({"type": "yes_no", "things": [{"noun": "chair"}], "target": 0})]
        assert episode.ask("¿Hay alguna silla?").value is True


def test_it_plans_only_what_the_grammar_cannot(server):
    server.script = [says({"steps": ["put the apple in the refrigerator"]})]
    assert plan_either_way("go to the kitchen", load_settings()).subtasks and not server.heard
    assert "apple" in plan_either_way("mantén fría la manzana", load_settings()).subtasks[0].prompt


def test_a_conversation_with_tools_is_put_in_its_form(server):
    def calling(name):
        return says(finish="tool_calls", tool_calls=[{"id": name, "function": {"name": name, "arguments": "{}"}}])

    Image.new("RGB", (64, 64)).save(picture := io.BytesIO(), "JPEG")
    server.script = [calling("observe"), calling("done")]
    tools = [{"name": name, "description": name, "input_schema": {"type": "object"}} for name in ("observe", "done")]
    engine = Engine(load_settings())
    tool_loop.use_tools(engine, "Look.", "Go.", tools, lambda n, _: ("seen", picture.getvalue(), n == "done"), print)
    *_, said, result, shown = server.heard[1][1]["messages"]
    assert (said["tool_calls"][0]["id"], result) == (
        "observe",
        {"role": "tool", "tool_call_id": "observe", "content": "seen"},
    )
    assert shown["content"][0]["image_url"]["url"].startswith("data:image/jpeg;base64,")
