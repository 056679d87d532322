"""The SDK's client against `xiao-hei mcp` on stdio, and against the HTTP transport on loopback."""

import asyncio
import base64
import io
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import httpx
import jsonschema
import pytest

pytest.importorskip("mcp", reason="the SDK needs Python 3.11")
from mcp import Client, MCPError, StdioServerParameters
from PIL import Image
from pydantic import SecretStr

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.serving.dispatcher import Dispatcher
from household_mcp_bridge.serving.transports import over_http
from household_mcp_bridge.skill.scripts import trace_preserving_cleanup
from xiao_hei.cli import main
from xiao_hei_core import skills
from xiao_hei_core.errors import InputError
from xiao_hei_core.ports import NavState
from xiao_hei_core.remote.client import connect
from xiao_hei_core.remote.zones import check_zones

PATIENCE_S = 240
CONTRACT = {
    *("metric_map", "observe", "observe_camera_grounded_candidates", "navigate_to_waypoint", "navigate_to_room"),
    *("navigate_to_relative_pose", "adjust_camera", "resolve_target_query", "declare_visual_candidates", "pick"),
    *(
        "navigate_to_visual_candidate",
        "inspect_visible_object",
        "verify_object",
        "navigate_to_object",
        "navigate_to_receptacle",
    ),
    *("open_receptacle", "place", "place_inside", "close_receptacle", "done", "ask", "stop", "navigate_to_pose"),
    *("do", "wait", "put_down", "correct_label", "view_image"),
}
TO_STUDY = "navigate_to_room", {"room_id": "study"}
NOD = """\
from xiao_hei_core.skills import Arguments, Skill

class Times(Arguments):
    times: int

def nod(control, wanted):
    for tilt in (-0.3, 0.0) * wanted.times:
        yield from control.aim(0.0, tilt)
    return {"nods": wanted.times}

SKILL = Skill("Nod the camera.", Times, nod)
"""


def command(bedsit, *more):
    return [sys.executable, "-m", "xiao_hei", "mcp", "--home", str(bedsit), "--out", "run", *more]


def test_a_client_on_stdio_gets_tools_images_the_skill_and_the_map(bedsit, furnish, tmp_path):
    furnish("cup")
    program, *arguments = command(bedsit, "--goal", "Find my cup, s'il te plaît")
    server = StdioServerParameters(
        command=program, args=arguments, env=os.environ | {"XIAO_HEI_DETECTOR": "sim-labels"}
    )

    async def session():
        async with Client(server, read_timeout_seconds=PATIENCE_S) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert set(tools) == CONTRACT
            for tool in tools.values():
                jsonschema.Draft202012Validator.check_schema(tool.input_schema)
                assert tool.description and "$ref" not in json.dumps(tool.input_schema)
            assert tools["metric_map"].annotations.read_only_hint and tools["pick"].annotations.destructive_hint
            region = tools["navigate_to_visual_candidate"].input_schema["properties"]["image_region"]
            assert region["required"] == ["type", "value"]

            seen = await client.call_tool("observe_camera_grounded_candidates")
            text, image = seen.content
            assert (
                json.loads(text.text) == seen.structured_content and seen.structured_content["detector"] == "sim-labels"
            )
            assert Image.open(io.BytesIO(base64.b64decode(image.data))).size == (640, 480)
            alone = await client.call_tool("view_image")
            assert alone.structured_content is None and alone.content[1] == image
            misspelt = await client.call_tool("navigate_to_relative_pose", {"forward_m": 0.5, "yaw_deg": 9})
            assert not misspelt.is_error and misspelt.structured_content["error_reason"] == "invalid_arguments"

            skill = (await client.get_prompt("household-world")).messages[0].content.text
            assert skill.startswith("# Household world") and skill.endswith("s'il te plaît")
            picture, scene, _, _ = [
                (await client.read_resource(each.uri)).contents[0] for each in (await client.list_resources()).resources
            ]
            assert Image.open(io.BytesIO(base64.b64decode(picture.blob))).format == "PNG"
            assert "cup" in {thing["label"] for thing in json.loads(scene.text)["objects"]}
            with pytest.raises(MCPError, match="no such resource"):
                await client.read_resource("xiao-hei://truth.json")
            assert (await client.call_tool("done", {"reason": "It is on the table."})).structured_content["ok"]

    asyncio.run(session())
    assert json.loads((tmp_path / "run" / "run_result.json").read_text())["status"] == "done"
    assert (tmp_path / "run" / "private_evaluation.json").exists()


@pytest.mark.parametrize(("leave", "status"), [("close stdin", 0), ("SIGTERM", 130)])
def test_a_server_that_loses_its_client_stops_and_writes_the_run_out_ungraded(bedsit, tmp_path, leave, status):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    asking = {"name": "ask", "arguments": {"question": "How many pianos are there?"}, "_meta": {"progressToken": 1}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": asking},
    ]
    with subprocess.Popen(command(bedsit, "--lane", "world-public-labels"), **pipes) as server:
        watchdog = threading.Timer(PATIENCE_S, server.kill)
        watchdog.start()
        try:
            print(
                *(json.dumps({"jsonrpc": "2.0"} | each) for each in messages), sep="\n", file=server.stdin, flush=True
            )
            for heard in map(json.loads, server.stdout):  # so every line on stdout is JSON
                if heard.get("params", {}).get("message") == "exploring" or heard.get("id") == 2:
                    break
            server.stdin.close() if leave == "close stdin" else server.send_signal(signal.SIGTERM)
            assert server.wait(PATIENCE_S) == status
            assert "Traceback" not in server.stderr.read()
        finally:
            watchdog.cancel()
            server.kill()
    assert json.loads((tmp_path / "run" / "run_result.json").read_text())["status"] == "abandoned"
    assert not (tmp_path / "run" / "private_evaluation.json").exists()


@contextmanager
def serving(run, token=None):
    """Over HTTP, with the robot on a thread of its own."""
    dispatcher = Dispatcher(run.household.session.goal)

    def work():
        while not dispatcher.closed.is_set():
            dispatcher.serve_next(run.household)

    with over_http(dispatcher, "127.0.0.1", 0, token and SecretStr(token)) as url:
        (thread := threading.Thread(target=work)).start()
        try:
            yield url
        finally:
            dispatcher.close()
            thread.join(PATIENCE_S)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("ending", ["stop", "cancel"])
def test_a_drive_reports_progress_refuses_other_calls_and_ends_when_told(start, monkeypatch, mode, ending):
    monkeypatch.setattr("household_mcp_bridge.serving.server.PROGRESS_S", 0.05)
    run = start()
    rig, call, callers, cancelled = run.household.session.rig, run.household.call, [], []

    def note_caller(name, arguments, caller):
        callers.append(caller)
        return call(name, arguments, caller)

    def dawdle():
        """After a second of driving, time stands still until the call is cancelled."""
        rig.wait()
        if run.world.time > 1 and not cancelled:
            cancelled.append(callers[-1].cancelled.wait(PATIENCE_S))

    run.household.session.rig, run.household.call = replace(rig, wait=dawdle), note_caller

    async def session(url):
        async with Client(url, mode=mode, read_timeout_seconds=PATIENCE_S) as client:
            under_way = asyncio.Event()

            async def on_progress(progress, total, message):
                if "m to go" in message and run.world.time > 1:
                    under_way.set()

            drive = asyncio.create_task(client.call_tool(*TO_STUDY, progress_callback=on_progress))
            await asyncio.wait_for(under_way.wait(), PATIENCE_S)
            for overlapping in (TO_STUDY, ("metric_map", {}), ("done", {"reason": "now"})):
                assert (await client.call_tool(*overlapping)).structured_content["error_reason"] == "busy"
            if ending == "stop":
                assert (await client.call_tool("stop")).structured_content["status"] == "stopped"
                assert (await drive).structured_content["error_reason"] == "cancelled"
            else:
                drive.cancel()
                while not (await client.call_tool("metric_map")).structured_content["ok"]:
                    await asyncio.sleep(0.05)
            assert cancelled == [True] and rig.robot.navigation().state is NavState.CANCELED
            assert run.world.true_pose.x < 3
            onwards = await client.call_tool("navigate_to_relative_pose", {"forward_m": 0.4})
            assert onwards.structured_content["moved_m"] > 0.2

    with serving(run) as url:
        asyncio.run(asyncio.wait_for(session(url), PATIENCE_S))


def test_http_checks_the_token_the_host_and_the_origin(start):
    allowed = {"Authorization": "Bearer sesame", "Accept": "application/json, text/event-stream"}
    with serving(start(), "sesame") as url:
        for headers, status in (
            ({"Authorization": ""}, 401),
            ({"Authorization": "Bearer other"}, 401),
            ({"Host": "elsewhere.invalid"}, 421),
            ({"Origin": "http://elsewhere.invalid"}, 403),
        ):
            assert httpx.post(url, json={}, headers=allowed | headers, trust_env=False).status_code == status
        with connect(url, "sesame") as client:
            assert client.call("metric_map", {})["ok"]
        assert trace_preserving_cleanup.main([url]) == 2
        with (
            pytest.raises(InputError, match="cannot listen"),
            over_http(Dispatcher(Goal.of()), "127.0.0.1", httpx.URL(url).port),
        ):
            pass


def test_a_client_with_a_keep_out_zone_drives_only_a_bridge_that_has_it(start, caplog):
    mat, stairs = (((x, 0.0), (x + 1, 0.0), (x, 1.0)) for x in (1.0, 5.0))
    (run := start()).household.session.world.given_zones = (mat,)
    with serving(run) as url, connect(url) as connection, caplog.at_level("INFO", "xiao_hei_core"):
        check_zones(connection, [mat])
        with pytest.raises(InputError, match=r"does not list the zone \[\[5.0, 0.0"):
            check_zones(connection, [mat, stairs])
    assert "zone 1: [[1.0, 0.0]" in caplog.text


def test_a_file_among_the_skills_is_served_as_a_tool(start, tmp_path, monkeypatch):
    (tmp_path / "nod.py").write_text(NOD)
    monkeypatch.setattr(skills, "__path__", [*skills.__path__, str(tmp_path)])
    with serving(start()) as url, connect(url) as client:
        assert client.parameters["nod"] == ("times",)
        assert client.call("nod", {"times": 2})["nods"] == 2
        assert client.call("nod", {"time": 2})["error_reason"] == "invalid_arguments"


def test_the_reference_routine_runs_against_a_server_that_hands_every_drive_back(start, furnish, capsys, monkeypatch):
    furnish()
    monkeypatch.setattr("household_mcp_bridge.serving.dispatcher.HAND_BACK_S", 0.02)
    with serving(start("map-build")) as url:
        assert trace_preserving_cleanup.main([url]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["observed_waypoint_count"] == result["waypoint_count"] > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mcp", "--lane", "x-ray"], "unknown lane 'x-ray'; use one of: world-public-labels"),
        (["mcp", "--preset", "party"], "unknown preset 'party'; use one of: cleanup, map-build"),
        (["mcp", "--goal", "x" * 2000], "keep it to 1000"),
        (["mcp", "--destinations", "nowhere.yaml"], "cannot read 'nowhere.yaml'"),
        (["mcp", "--http", "0", "--home", "castle"], "unknown home 'castle'"),
        (["mcp", "--http", "0", "--host", "127.0.0.2"], "set XIAO_HEI_MCP_TOKEN"),
        (["bench", "replies", "--home", "castle"], "castle"),
        (["bench", "cleanup", "--client", "me"], "unknown client 'me'"),
        (["bench", "cleanup", "--lane", "camera-raw-fpv"], "cannot draw boxes"),
    ],
)
def test_bad_input_is_one_line(capsys, arguments, message):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.bench
def test_bench_cleanup_gives_a_row_for_each_home_and_a_total(bedsit, furnish, capsys):
    furnish("cup", "sink")
    arguments = ["--home", str(bedsit), "--seeds", "0", "--lane", "world-public-labels", "--json"]
    assert main(["bench", "cleanup", *arguments]) == 0
    row, total = map(json.loads, capsys.readouterr().out.splitlines())
    assert row["mess"] == [{"label": "cup", "from": "coffee table", "to": "kitchen sink", "restored": True}]
    assert (total["detector"], total["mess_restoration_rate"], total["successes"]) == ("sim-labels", 1, 1)


def test_an_idle_host_wakes_though_a_signal_is_handled_past_the_end_of_its_wait():
    dispatcher, needed_waking = Dispatcher(Goal("Wait.", "open-ended", "world-public-labels")), []
    interrupt = threading.Timer(0.1, signal.pthread_kill, (threading.get_ident(), signal.SIGUSR1))
    rescue = threading.Timer(30, dispatcher.read, (needed_waking.append,))
    before = signal.signal(signal.SIGUSR1, lambda *_: time.sleep(0.4))
    try:
        interrupt.start()
        rescue.start()
        dispatcher.serve_next(None, wait_s=0.3)
    finally:
        rescue.cancel()
        interrupt.join()
        signal.signal(signal.SIGUSR1, before)
    assert not needed_waking
