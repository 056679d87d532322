"""The real SDK, against a stand-in for the API."""

import json
import logging
import subprocess
import sys
import time

import pytest
from PIL import Image

from xiao_hei_core import models
from xiao_hei_core.errors import InputError
from xiao_hei_core.models import CallFailed, Engine, engine
from xiao_hei_core.models.choosing import AnswerObjectReference
from xiao_hei_core.models.messages import MAX_PIXELS, MAX_SIDE_PX, Picture
from xiao_hei_core.trace import Trace

from .rules import Broken, check_request
from .server import KEY, Held, Response, call, error, prose

PICK = {"object_id": 2, "label": "cup", "rationale": "It is on the table."}
OVERLOADED = error(529, "overloaded_error", "Overloaded")


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(engine, "RETRY_PAUSES_S", (0.01, 0.01))


@pytest.fixture
def ask(settings_for, tmp_path):
    def ask(images=(), **chosen):
        trace = Trace(tmp_path / "trace.jsonl", time.monotonic)
        return Engine(settings_for(**chosen), trace).call_tool("Choose.", AnswerObjectReference, "Which?", images)

    return ask


def test_a_good_pick(api, ask, tmp_path):
    api.script(call(**PICK))
    assert ask([Picture("A view:", Image.new("RGB", (90, 70), "red"))]).model_dump() == PICK
    (request,) = api.requests
    assert request.body["system"] == [{"type": "text", "text": "Choose.", "cache_control": {"type": "ephemeral"}}]
    assert request.body["tools"][0]["strict"] and request.body["model"] == "claude-opus-5"
    _, sent, replied = map(json.loads, (tmp_path / "trace.jsonl").read_text().splitlines())
    assert (sent["system"], sent["prompt"], json.loads(replied["said"])) == ("Choose.", "Which?", PICK)
    assert Image.open(tmp_path / sent["images"][0]["file"]).tobytes() == request.images[0].tobytes()
    assert replied["tokens"] == {"input": 1200, "cache_creation_input": 0, "cache_read_input": 800, "output": 45}


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (call(**PICK | {"object_id": "2"}), "object_id: Input should be a valid integer"),
        (call(**PICK | {"object_id": True}), "object_id: Input should be a valid integer"),
        (call(object_id=2), "label: Field required"),
        (call(**PICK, colour="red"), "colour: Extra inputs"),
        (prose("It is the cup."), "did not call answer_object_reference"),
        (call("refusal", **PICK), "refused"),
        (call("max_tokens", **PICK), "cut off"),
        (call("schema_enforcement_failed", **PICK), "schema_enforcement_failed"),
        (call("model_context_window_exceeded", **PICK), "model_context_window_exceeded"),
        (Response("<html>Sign in</html>"), "not a message; check ANTHROPIC_BASE_URL"),
        (error(404, "not_found_error", "model: opus"), "check XIAO_HEI_NAV_VLM_MODEL"),
        (error(429, "rate_limit_error", "Slow down", {"retry-after": "3600"}), "asks for a wait of 3600 s"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_reply_that_cannot_be_used_is_named_after_one_request(api, ask, reply, said):
    api.script(reply)
    with pytest.raises(CallFailed, match=said):
        ask()
    assert len(api.requests) == 1


@pytest.mark.parametrize(
    "passing",
    [OVERLOADED, error(429, "rate_limit_error", "Slow down", {"retry-after": "0.05"}), None],
    ids=["529", "429", "hang-up"],
)
def test_a_passing_fault_is_tried_again(api, ask, passing):
    api.script(passing, call(**PICK))
    assert ask().object_id == 2 and len(api.requests) == 2


def test_an_overload_that_lasts_is_given_up(api, ask):
    api.script(OVERLOADED)
    with pytest.raises(CallFailed, match=r"HTTP 529 \(Overloaded\)"):
        ask()
    assert len(api.requests) == 3


@pytest.mark.parametrize("reply", [Held(call(**PICK)), Response({}, trickle=True)], ids=["silence", "trickle"])
def test_no_server_outlasts_the_deadline(api, ask, reply):
    api.script(reply)
    with pytest.raises(CallFailed, match=r"no reply within 0\.4 s"):
        ask(nav_vlm_request_timeout_s=0.4)


def test_a_wrong_key_is_named_and_written_nowhere(ask, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(CallFailed, match=r"HTTP 401 .*check ANTHROPIC_API_KEY") as caught:
        ask(anthropic_api_key=KEY + "-old")
    assert caught.value.lasting
    assert KEY not in f"{caught.value} {caplog.text} {(tmp_path / 'trace.jsonl').read_text()}"


@pytest.mark.parametrize(
    ("chosen", "said"),
    [
        ({"anthropic_api_key": "“sk-ant-pasted”"}, "paste it again"),
        ({"anthropic_base_url": "127.0.0.1"}, "ANTHROPIC_BASE_URL is no address"),
    ],
)
def test_settings_that_could_make_no_call_are_refused(settings_for, chosen, said):
    with pytest.raises(InputError, match=said):
        Engine(settings_for(**chosen))


def test_temperature_and_effort_are_sent_only_when_set(api, ask):
    api.script(call(**PICK))
    ask()
    ask(nav_vlm_model="an-older-model", nav_vlm_temperature=0, nav_vlm_effort="low")
    plain, tuned = (request.body for request in api.requests)
    assert not {"temperature", "output_config"} & set(plain)
    assert (tuned["temperature"], tuned["output_config"]) == (0, {"effort": "low"})


def test_images_of_any_size_arrive_as_the_api_takes_them_unscaled(api, ask):
    api.script(call(**PICK))
    ask([Picture("A view:", Image.new("L", size)) for size in ((1, 1), (1920, 640), (1500, 1500), (4000, 10))])
    sizes = [image.size for image in api.requests[0].images]
    assert sizes[1] == (1568, 522)
    assert all(max(size) <= MAX_SIDE_PX and size[0] * size[1] <= MAX_PIXELS for size in sizes)


def test_the_warm_up_tries_an_image_and_a_tool(api, settings_for):
    api.script(call(color="blue"), prose("Blue."))
    assert "claude-opus-5 read an image and called a tool" in models.check(settings_for())
    assert api.requests[0].images[0].size == (64, 64)
    with pytest.raises(InputError, match="warm-up call to claude-opus-5 failed"):
        models.check(settings_for())


@pytest.mark.parametrize(
    "change",
    [
        {"temperature": 0.2},
        {"tool_choice": {"type": "tool", "name": "report_color"}},
        {"system": [{"type": "text", "text": " "}]},
        {"tools": [{"name": "pick", "strict": True, "input_schema": {"type": "object", "properties": {}}}]},
    ],
)
def test_the_stand_in_does_enforce_rules(api, settings_for, change):
    api.script(call(color="blue"))
    Engine(settings_for()).warmup()
    with pytest.raises(Broken, match=r"temperature|forced|blank|additionalProperties"):
        check_request({"anthropic-version": "2023-06-01", "content-length": "1"}, api.requests[0].body | change)


def test_a_run_without_claude_does_not_import_the_sdk():
    script = "import sys, xiao_hei_core.agent; sys.exit('anthropic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], timeout=300).returncode == 0
