"""No input crashes a parser of ours, or keeps it long."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.serving.dispatcher import Dispatcher
from perception_sidecar.protocol import DetectRequest
from xiao_hei.launching.arguments import split_arguments
from xiao_hei.launching.plans import given_settings, given_values
from xiao_hei.wording import answer_with_reason
from xiao_hei_app.options import AppOptions, read_options
from xiao_hei_app.parameters.choosing import values_for
from xiao_hei_app.parameters.command_line import typed_parameters
from xiao_hei_core.executive.plan import plan_goal
from xiao_hei_core.executive.plan_file import read_plan
from xiao_hei_core.language import parse_description, solve
from xiao_hei_core.language.checks import read_check
from xiao_hei_core.language.lexicon import grammar_phrases
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.settings import load_settings
from xiao_hei_core.world.base_map import load_rooms
from xiao_hei_core.world.destinations import DEFAULT_FILE, load_destinations
from xiao_hei_eval.household import open_household
from xiao_hei_eval.questions_file import answer_rows
from xiao_hei_eval.tasks.files import parse_task
from xiao_hei_sim import open_world
from xiao_hei_sim.homes import load_home

survives = runpy.run_path(str(Path(__file__).with_name("fuzzing.py")))["survives"]

LENS = ("fx", "fy", "cx", "cy")
ZONE = "[[1.0, 2.0], [2.5, 2.0], [2.5, 3.0]]"
OBJECTS = (
    '1 0 0 .4 2 1 .8 0 "sofa"\n2 2 0 .3 1 1 .6 0 "table"\n3 2 0 .7 .1 .1 .1 0 "cup"\n4 0 3 .4 .5 .5 .9 1 "chair"\n'
)
SCENE = json.dumps(
    {
        "objects": [
            {"object_id": n, "label": label, "position": [n, n % 2, 0.5], "size": [1, 1, 1], "room": "den"}
            for n, label in enumerate(["sofa", "table", "cup", "chair", "chair"])
        ],
        "rooms": [{"room_id": "den", "name": "kitchen", "outline": [[-1, -1], [6, -1], [6, 3], [-1, 3]]}],
    }
)
QUESTIONS = [
    "cup",
    "Find the second closest red chair to the table that is between the sofa and the cup.",
    "How many of the 2 chairs in the kitchen are not near the table?",
    "Facing the sofa, it is the tallest one on the left.",
    "First go to the table, avoiding the path between the two chairs, then pass the cup and stop at the sofa.",
]
GOALS = [
    "tidy",
    "Please put 2 cups and the plate in the sink, then wait by the sofa",
    "1. open the fridge\n2. take the apple from the table, put it in there and close it",
    "before you tidy the kitchen, fetch all the books and put them away",
]
GOAL_WORDS = "put take go find open close tidy wait it them there and then to in on from away back all the of one , ."
PLAN = """\
global_goal: clear the table
subtasks:
  - {subtask_id: cup, prompt: find the cup, max_retries: 0, preconditions: [the hand is empty]}
  - prompt: wipe the table
    success_check: the cup is in the sink
    preconditions: cup
    policy.port: 9000
"""
ROOMS = "format: xiao_hei.rooms\nversion: 1\nrooms: [{name: a, at: [1, 2]}, {name: b, outline: " + ZONE + "}]"
MAP = "image: map.pgm\nresolution: 0.05\norigin: [-1.0, 2.0, 0.0]\nnegate: 0\nfree_thresh: 0.2\n"
PARAMETERS = f"""\
/**:
  ros__parameters:
    out: run
    namespace: bot
    start_from: earlier
    robot_radius_m: 0.3
    keep_out_zones: ["{ZONE}"]
amcl: {{ros__parameters: {{laser: {{range: 3}}}}}}
"""


def file(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(errors="surrogateescape"))
    return Path(name)


def answered(question, scene):
    answer = solve(question, scene)
    return answer.model_dump_json(), answer_with_reason(answer.to_json())


def launched(*words):
    values = given_values("robot", split_arguments(words))
    return given_settings(values), read_options(AppOptions, values)


def test_fuzz_questions():
    scene, words = load_scene(file("scene.json", SCENE)), [" ".join(phrase) for phrase in grammar_phrases()]
    by_kind = {kind: " ".join(phrase) for phrase, (kind, _) in grammar_phrases().items()}
    words += [*by_kind.values(), "the", "chair", "cups", "kitchen", "and", ","] * 60
    survives(lambda text: answered(text, scene), QUESTIONS, 150, words)
    survives(parse_description, ["the cup on the table"], 50, words)


def test_fuzz_goals():
    survives(lambda text: plan_goal(text).to_json(), GOALS, 150, GOAL_WORDS.split())
    survives(read_check, ["the cups are in the sink", "the robot is at the sofa"], 50, GOAL_WORDS.split())


READERS = {
    "zones": (lambda text: load_settings(keep_out_zones=text), f"[{ZONE}, '{ZONE}']"),
    "dotenv": (
        lambda text: file(".env", text) and load_settings(),
        f"A='b'\nexport XIAO_HEI_KEEP_OUT_ZONES=\"{ZONE}\" # mat\nXIAO_HEI_VLM_TICK_HZ=3\n",
    ),
    "arguments": (
        lambda text: launched(*text.split("  ")),
        f"params_file:=realsense  out:=run  namespace:=bot  vlm_tick_hz:=3  keep_out_zones:={ZONE}",
    ),
    "parameters": (lambda text: launched(f"params_file:={file('mine.yaml', text)}"), PARAMETERS),
    "ros-args": (
        lambda text: values_for(["xiao_hei"], "/", typed_parameters(text.split("  ")), AppOptions.model_fields),
        f"--ros-args  -r  __ns:=/a  -p  xiao_hei:once:=true  -p  keep_out_zones:=['{ZONE}']",
    ),
    "plan": (lambda text: read_plan(file("plan.yaml", text)), PLAN),
    "rooms": (lambda text: load_rooms(file("rooms.yaml", text)), ROOMS),
    "destinations": (lambda text: load_destinations(file("mine.yaml", text)).group_of("cup"), DEFAULT_FILE.read_text()),
    "map": (lambda text: file("map.pgm", b"P5 2 2 255 abcd") and load_map(file("map.yaml", text)), MAP),
    "map picture": (lambda data: file("map.pgm", data) and load_map(file("map.yaml", MAP)), b"P5 2 2 255 abcd"),
    "scene": (lambda text: answered(QUESTIONS[2], load_scene(file("scene.json", text))), SCENE),
    "object list": (lambda text: answered(QUESTIONS[1], load_scene(file("object_list.txt", text))), OBJECTS),
    "questions": (
        lambda text: file("a.txt", OBJECTS) and list(answer_rows(file("rows.jsonl", text))),
        '{"question": "Go to the cup", "scene": "a.txt", "legs": [[3]], "count": 1}',
    ),
}


@pytest.mark.parametrize("name", READERS)
def test_fuzz_readers(name):
    read, sample = READERS[name]
    survives(read, [sample], 30)


def test_fuzz_homes(den, settings):
    survives(lambda text: load_home(str(file("home.yaml", text)), 0, settings), [Path(den).read_text()], 30)


def test_fuzz_tasks(write_task):
    rules = "goals: [{type: in_zone, obj: cup, room: study}, {type: route, legs: [{near: sofa}]}]"
    sample = (write_task(rules) / "task.md").read_text()
    survives(lambda text: parse_task({"task.md": text.encode(errors="surrogateescape")}, Path()), [sample], 30)


def test_fuzz_the_sidecars_requests():
    request = DetectRequest.of_image(np.zeros((8, 8, 3), np.uint8), ["cup"]).model_dump(exclude_none=True)
    request["view"] = {"stamp": 1, "pose": [0] * 16, "camera": {"width": 8, "height": 8} | dict.fromkeys(LENS, 4)}
    survives(lambda text: DetectRequest.read(text.encode(errors="replace")).frame(), [json.dumps(request)], 30)


CALLS = [
    ["resolve_target_query", {"query": "the green sofa", "operation": "inspect", "max_results": 2, "near": [1, 2]}],
    ["resolve_target_query", {"query": "sofa"}],
    ["inspect_visible_object", {"object_id": "observed_1"}],
    ["navigate_to_room", {"room_id": "attic"}],
    ["navigate_to_waypoint", {"waypoint_id": "nowhere"}],
    ["place", {"fixture_id": "sink"}],
    ["adjust_camera", {"yaw_delta_deg": 1}],
    ["ask", {"question": "-"}],
    ["run_monitored_subtask", {"prompt": "-", "success_check": "the hand is empty"}],
    ["ensure_run_artifacts", {"run_dir": "goal", "global_goal": "tidy"}],
    ["ensure_run_artifacts", {"global_goal": "tidy"}],
    ["append_jsonl_record", {"path": "goal/log.jsonl", "record": {"a": [1]}}],
]


def test_fuzz_tool_calls(den, sim_labels):
    goal = Goal.of(profile="long-horizon", lane="world-public-labels")
    settings, dispatcher = sim_labels.model_copy(update={"responder": "dummy"}), Dispatcher(goal)

    def call(text):
        try:
            name, arguments = json.loads(text, strict=False)
        except (ValueError, TypeError, RecursionError):
            return
        if isinstance(name, str) and isinstance(arguments, dict):  # as the SDK has checked
            job = dispatcher.call(name, arguments)
            dispatcher.serve_next(household)
            json.dumps(job.outcome.result().reply, ensure_ascii=False, allow_nan=False).encode()

    with open_household(open_world(den, 0, "manipulator", settings), goal, settings, Path("run")) as household:
        household.call("observe", {})
        survives(call, list(map(json.dumps, CALLS)), 150)
