"""Every tool, as agents are told of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from household_mcp_bridge.contract import Goal, Reason
from household_mcp_bridge.session import Session
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools import goals, handling, looking, moving, profile, searching
from xiao_hei_core.skills import Arguments, Skill, named_skills
from xiao_hei_core.skills.control import Steps
from xiao_hei_core.user_files import Json


@dataclass(frozen=True)
class Tool:
    name: str
    effect: Literal[
        "reads", "looks", "moves", "drives", "asks", "handles", "writes", "ends"
    ]  # a drive leaves an object
    arguments: type[Arguments]
    run: Callable[[Session, Any], Json | Steps[Json]]
    description: str
    bad_value: Reason = "invalid_arguments"  # the reason given for an argument of the right name and a wrong value
    listed: bool = True


_OBSERVE = (
    "Take one picture from where the robot is, and add what it shows to the scene graph. A waypoint counts as "
    "inspected only once observed at. "
)
_ALL = (
    Tool(
        "metric_map", "reads", Arguments, searching.metric_map,
        "Call this first. Gives the rooms, the robot's pose, the inspection waypoints (poses from which, between them, "
        "the home's surfaces can be seen) and the furniture observed so far. Every reply of every tool but done has a "
        "`completion`: while its status is blocked, send next_actions[0].",
    ),
    Tool(
        "observe", "looks", Arguments, looking.observe,
        _OBSERVE + "Gives the visible objects and fixtures with their ids, and in the camera lanes the image; if "
        "none reaches you, call view_image. In the lane camera-raw-fpv it gives only the image: draw a box with "
        "navigate_to_visual_candidate.",
    ),
    Tool(
        "observe_camera_grounded_candidates", "looks", Arguments, looking.observe,
        _OBSERVE + "Gives the image and the detector's candidates at once; declare_visual_candidates is not needed.",
    ),
    Tool(
        "navigate_to_waypoint", "drives", given.ToWaypoint, moving.navigate_to_waypoint,
        "Drive to an inspection waypoint and face what is to be seen from it. Then observe.",
    ),
    Tool(
        "navigate_to_room", "drives", given.ToRoom, moving.navigate_to_room,
        "Drive to a waypoint in a room, one not yet observed if there is any.",
    ),
    Tool(
        "navigate_to_pose", "drives", given.ToPose, moving.navigate_to_pose,
        "Drive to a point of the map by the shortest clear way. To choose the way yourself, send points along it.",
    ),
    Tool(
        "navigate_to_relative_pose", "drives", given.Relative, moving.navigate_to_relative_pose,
        "Make a short move or a turn from the present pose. The base keeps clear of obstacles and stops within about "
        "0.15 m and 5 degrees, so read robot_pose in the reply. Not all three arguments may be 0.",
        "relative_pose_delta_out_of_bounds",
    ),
    Tool(
        "adjust_camera", "moves", given.Camera, moving.adjust_camera,
        "Turn the camera, for a thing at the image's edge; then observe. Turns add up, and any navigation undoes them.",
    ),
    Tool(
        "resolve_target_query", "reads", given.Target, searching.resolve_target_query,
        "Look up an object, fixture or room among what has been observed; synonyms, colours and relations are "
        "understood. It does not move. not_found is final only with exhausted_public_search_budget true: until then, "
        "go to the first of unvisited_waypoint_ids, observe, and ask again.",
    ),
    Tool(
        "declare_visual_candidates", "looks", given.Declaration, looking.declare_visual_candidates,
        "Add boxes on a recent observation's image to the scene graph without moving: yours, or the detector's.",
        "invalid_visual_candidate",
    ),
    Tool(
        "navigate_to_visual_candidate", "drives", given.ToCandidate, looking.navigate_to_visual_candidate,
        "Drive up to what is inside a box that you draw, tightly and in pixels, on a recent observation's image. Gives "
        "its object_id, ready for pick; for furniture, its candidate_fixture_id.",
        "invalid_visual_candidate",
    ),
    Tool(
        "inspect_visible_object", "reads", given.Thing, searching.inspect_visible_object,
        "All that is known of an observed object: its box, colour, other likely names, what it lies on, and whether "
        "it is out of place. It does not move.",
    ),
    Tool(
        "verify_object", "moves", given.Expected, looking.verify_object,
        "Check by new pictures that something is where you expect it, driving up to it if need be. status is seen "
        "(with its object_id, and for a refrigerator `open`), absent (perhaps with found_instead) or hidden.",
    ),
    Tool(
        "navigate_to_object", "drives", given.Thing, handling.navigate_to_object,
        "Drive to within reach of an observed object and check it from near. Needed before pick.",
    ),
    Tool(
        "pick", "handles", given.Thing, handling.pick_up,
        "Pick up the object that the robot has just driven to; the hand holds one thing. Gives destination_options, "
        "best first. If that is empty, go on inspecting waypoints until a destination has been seen, or put_down.",
    ),
    Tool(
        "navigate_to_receptacle", "drives", given.Fixture, handling.navigate_to_receptacle,
        "Drive to within reach of a fixture. Needed before opening it or placing at it; required_next_tool says which.",
    ),
    Tool(
        "open_receptacle", "handles", given.Fixture, handling.open_receptacle,
        "Open the refrigerator that the robot is at. Nothing else has a door.",
    ),
    Tool(
        "place", "handles", given.Fixture, handling.place_on,
        "Put the held thing on the fixture that the robot is at, or drop it into a sink, hamper or toy bin. "
        "The object_id of a plate or a bowl serves as a fixture too.",
    ),
    Tool(
        "place_inside", "handles", given.Fixture, handling.place_inside,
        "Put the held thing into the shelf or opened refrigerator that the robot is at.",
    ),
    Tool(
        "close_receptacle", "handles", given.Fixture, handling.close_receptacle,
        "Close the refrigerator that the robot has opened.",
    ),
    Tool(
        "ask", "asks", given.Question, goals.ask,
        "Hand a question to the robot's own agent, which explores as far as it must, answers, and drives to what it "
        "found. It takes everyday sentences and follow-ups; `say` is the answer in words. It may take minutes.",
    ),
    Tool(
        "do", "drives", given.Chore, goals.do,
        "Hand a chore to the robot's own executive, which searches, picks, places, checks by new pictures and retries. "
        "status is succeeded or failed; `say` has the outcome in words, and `caveats` what was not done or seen.",
    ),
    Tool(
        "perform_order", "drives", given.Ordered, goals.perform_order,
        "One order of a plan that `xiao-hei do --server` or `pursue` runs.", listed=False,
    ),
    Tool(
        "correct_label", "writes", given.Correction, looking.correct_label,
        "Say what an object or a fixture really is. No later sighting changes that.",
    ),
    Tool(
        "view_image", "reads", given.Shown, looking.view_image,
        "An observation's image, for a client that does not show one beside structured content.",
    ),
    Tool(
        "wait", "moves", Arguments, moving.wait,
        "A call that takes long replies with status running. Call this at once, and again until that call's own reply "
        "comes. If nobody asks for 30 s, the robot stops.",
    ),
    Tool(
        "stop", "moves", Arguments, moving.stop,
        "Halt the base and the arm at once. The only tool that may be called while another is running.",
    ),
    Tool(
        "done", "ends", given.Ending, moving.stop,
        "End the run and write its files. This is final: call it once, when completion.status is ready. Called while "
        "blocked, it ends the run as terminal_incomplete. If there was a question, answer it with object_id or count.",
    ),
)  # fmt: skip


_PROFILE = (
    Tool(
        "run_monitored_subtask", "drives", profile.Monitored, profile.run_monitored_subtask,
        "Run one subtask to its end, with a time limit, retries and a fresh look at its success_check. After a "
        "failure the robot is stopped and reset. status is succeeded or failed; log each of `attempts`.",
    ),
    Tool(
        "ensure_run_artifacts", "writes", profile.Artifacts, profile.ensure_run_artifacts,
        "Make a goal's folder and its empty log, unless they exist. Gives run_dir and log_path.",
    ),
    Tool(
        "append_jsonl_record", "writes", profile.Appended, profile.append_jsonl_record,
        "Add one JSON object as a line to a log within the run folder. Nothing is ever overwritten.",
    ),
)  # fmt: skip
OWN_TOOLS = frozenset(tool.name for tool in (*_ALL, *_PROFILE))  # no plug-in takes the place of `stop`


def tools_for(goal: Goal) -> dict[str, Tool]:
    labelled = goal.lane != "camera-raw-fpv"
    served = {
        "observe_camera_grounded_candidates": goal.lane == "camera-grounded-labels",
        "view_image": goal.lane != "world-public-labels",
        "verify_object": labelled,
        "perform_order": labelled,
        "do": goal.hands_over("do"),
        "ask": goal.hands_over("ask"),
    }
    skills = (_of_skill(name, skill) for name, skill in named_skills().items() if name not in OWN_TOOLS)
    tools = (*_ALL, *skills, *(_PROFILE if goal.profile else ()))
    return {tool.name: tool for tool in tools if served.get(tool.name, True)}


def _of_skill(name: str, skill: Skill) -> Tool:
    def run(session: Session, arguments: Arguments) -> Steps[Json]:
        if skill.handles:
            session.require("pick")
        session.at = None
        session.observations.clear()
        reply = yield from skill.run(session.control, arguments)
        return session.whereabouts() | reply

    return Tool(name, "handles" if skill.handles else "drives", skill.arguments, run, skill.description)


def input_schema(tool: Tool) -> Json:
    schema = tool.arguments.model_json_schema()
    return dict(_plain(schema, schema.pop("$defs", {})))


def _plain(schema: Any, definitions: Json) -> Any:
    """Without references, titles or nulls, which some clients and models cannot follow."""
    if not isinstance(schema, dict):
        return schema
    inner = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema.get("anyOf", [None])[0]
    rest = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf", "title") and value is not None}
    return (_plain(inner, definitions) or {}) | {key: _plain(value, definitions) for key, value in rest.items()}
