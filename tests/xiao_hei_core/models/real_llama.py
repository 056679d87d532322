"""A real llama.cpp server with SmolLM2-135M: `make test-llama`.

So small a model gives no sensible moves. This shows that the server takes our requests, holds its replies to our
schemas, and that whatever it says, a run ends in an answer.
"""

import json
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from xiao_hei_core.executive.planner import SYSTEM, WritePlan
from xiao_hei_core.models import Engine
from xiao_hei_core.processes import free_port
from xiao_hei_core.saved import SavedHome
from xiao_hei_core.settings import load_settings
from xiao_hei_sim.gazebo.install import outside_environment

PREFIX = Path(__file__).resolve().parents[3] / ".venv-llama"
PATIENCE_S = 600


@pytest.fixture(scope="module")
def server():
    port = free_port()
    words = f"--host 127.0.0.1 --port {port} --alias smollm2 --ctx-size 8192 --parallel 1 --seed 1 --log-disable"
    words += " --threads 1"  # two wait for each other on a busy machine
    command = [PREFIX / "bin/llama-server", "--model", PREFIX / "smollm2.gguf", *words.split()]
    with subprocess.Popen(command, env=outside_environment()) as process:
        try:
            deadline, url = time.monotonic() + PATIENCE_S, f"http://127.0.0.1:{port}"
            while process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if httpx.get(f"{url}/health", trust_env=False).is_success:
                        break
                time.sleep(0.2)
            yield url
        finally:
            process.kill()


@pytest.fixture(autouse=True)
def _set_up(server, monkeypatch):
    chosen = {"LLM_BASE_URL": server, "LLM_MODEL": "smollm2"}
    chosen |= {"DETECTOR": "sim-labels", "NAV_VLM_REQUEST_TIMEOUT_S": PATIENCE_S, "NAV_VLM_MAX_CALLS": 2}  # for speed
    for name, value in chosen.items():
        monkeypatch.setenv(f"XIAO_HEI_{name}", str(value))


@pytest.mark.parametrize(("strategy", "tool"), [("nav_vlm", "propose_waypoint"), ("nav_task1", "propose_or_arrive")])
def test_it_steers_and_answers_from_end_to_end(xiao_hei, flat, monkeypatch, strategy, tool):
    monkeypatch.setenv("XIAO_HEI_EXPLORATION_STRATEGY", strategy)
    monkeypatch.setenv("XIAO_HEI_RESPONDER", "scene_claude")
    status, [answer], _ = xiao_hei("ask", "Find the chair.", "--home", flat, "--out", "run", "--json")
    events = list(map(json.loads, Path("run/trace.jsonl").read_text().splitlines()))
    tools = {each["call"]: each["tool"] for each in events if each["event"] == "claude_call"}
    valid = {tools[each["call"]] for each in events if each["event"] == "claude_reply" and not each["failure"]}
    assert valid == {tool, "answer_object_reference"}
    assert status == 0 and answer["type"] == "object_reference" and answer["answered_by"] in ("model", "fallback")


def test_its_plan_keeps_to_the_schema():
    assert isinstance(Engine(load_settings()).call_tool(SYSTEM, WritePlan, 'Goal: "Guarda la manzana"'), WritePlan)


def test_another_name_than_the_servers_is_named(caplog):
    Engine(load_settings(llm_model="llama-9")).warmup()
    assert "XIAO_HEI_LLM_MODEL is llama-9, but the server answers with smollm2" in caplog.text
    assert "takes no pictures" in caplog.text


def test_a_sentence_that_the_grammar_cannot_read_is_read_by_it_or_refused_in_its_name(scene):
    """Last, since it may ramble until the deadline."""
    assert "smollm2" in SavedHome(scene, load_settings(nav_vlm_request_timeout_s=30)).ask("Tengo sed").say
