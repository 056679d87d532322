"""Every tool, as agents are told of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from household_mcp_bridge.contract import Goal, Reason
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools import asking, looking, moving, picking, placing, searching, verifying
from xiao_hei_core.user_files import Json


@dataclass(frozen=True)
class Tool:
    name: str
    effect: Literal["reads", "looks", "moves", "handles", "writes", "ends"]
    arguments: type[given.Nothing]
    run: Callable[[State, Any], Json] | None  # `done` is the run's own business
    description: str
    bad_value: Reason = "invalid_arguments"  # the reason given for an argument of the right name and a wrong value


_OBSERVE = (
    "Take one picture from where the robot is, and add what it shows to the scene graph. An object is known only once "
    "observed, and a waypoint counts as inspected only once observed at. "
)
_ALL = (
    Tool(
        "metric_map", "reads", given.Nothing, searching.metric_map,
        "Call this first. Gives the rooms, the robot's pose, the inspection waypoints (poses from which, between them, "
        "the home's surfaces can be seen) and the furniture observed so far. Every reply of every tool but done has a "
        "`completion`: while its status is blocked, send next_actions[0].",
    ),
    Tool(
        "observe", "looks", given.Nothing, looking.observe,
        _OBSERVE + "Gives the visible objects and fixtures with their ids, and in the camera lanes the image. In the "
        "lane camera-raw-fpv it gives only the image: draw a box with navigate_to_visual_candidate.",
    ),
    Tool(
        "observe_camera_grounded_candidates", "looks", given.Nothing, looking.observe,
        _OBSERVE + "Gives the image and the detector's candidates at once; declare_visual_candidates is not needed.",
    ),
    Tool(
        "navigate_to_waypoint", "moves", given.ToWaypoint, moving.navigate_to_waypoint,
        "Drive to an inspection waypoint and face what is to be seen from it. Then observe: driving sees nothing.",
    ),
    Tool(
        "navigate_to_room", "moves", given.ToRoom, moving.navigate_to_room,
        "Drive to a waypoint in a room, one not yet observed if there is any.",
    ),
    Tool(
        "navigate_to_pose", "moves", given.ToPose, moving.navigate_to_pose,
        "Drive to a point of the map by the shortest clear way. To choose the way yourself, send points along it.",
    ),
    Tool(
        "navigate_to_relative_pose", "moves", given.Relative, moving.navigate_to_relative_pose,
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
        "navigate_to_visual_candidate", "moves", given.ToCandidate, looking.navigate_to_visual_candidate,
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
        "verify_object", "moves", given.Expected, verifying.verify_object,
        "Check by new pictures that something is where you expect it, driving up to it if need be. status is seen "
        "(with its object_id, and for a refrigerator `open`), absent or hidden. Use it where a placement must be sure.",
    ),
    Tool(
        "navigate_to_object", "moves", given.Thing, picking.navigate_to_object,
        "Drive to within reach of an observed object and check it from near. Needed before pick.",
    ),
    Tool(
        "pick", "handles", given.Thing, picking.pick,
        "Pick up the object that the robot has just driven to; the hand holds one thing. Gives destination_options, "
        "best first. If that is empty, go on inspecting waypoints until a destination has been seen.",
    ),
    Tool(
        "navigate_to_receptacle", "moves", given.Fixture, placing.navigate_to_receptacle,
        "Drive to within reach of a fixture. Needed before opening it or placing at it; required_next_tool says which.",
    ),
    Tool(
        "open_receptacle", "handles", given.Fixture, placing.open_receptacle,
        "Open the refrigerator that the robot is at. Nothing else has a door.",
    ),
    Tool(
        "place", "handles", given.Fixture, placing.place,
        "Put the held thing on the fixture that the robot is at, or drop it into a sink, hamper or toy bin. "
        "The object_id of a plate or a bowl serves as a fixture too.",
    ),
    Tool(
        "place_inside", "handles", given.Fixture, placing.place_inside,
        "Put the held thing into the shelf or opened refrigerator that the robot is at.",
    ),
    Tool(
        "close_receptacle", "handles", given.Fixture, placing.close_receptacle,
        "Close the refrigerator that the robot has opened.",
    ),
    Tool(
        "ask", "moves", given.Question, asking.ask,
        "Hand a question to the robot's own agent, which explores as far as it must, answers, and drives to what it "
        "found. It finds things, counts them and follows routes, and may take minutes.",
    ),
    Tool(
        "stop", "moves", given.Nothing, moving.stop,
        "Halt the base and the arm at once. The only tool that may be called while another is running.",
    ),
    Tool(
        "done", "ends", given.Ending, None,
        "End the run and write its files. This is final: call it once, when completion.status is ready. Called while "
        "blocked, it ends the run as terminal_incomplete. If there was a question, answer it with object_id or count.",
    ),
)  # fmt: skip


def tools_for(goal: Goal) -> dict[str, Tool]:
    lanes = {
        "observe_camera_grounded_candidates": goal.lane == "camera-grounded-labels",
        "verify_object": goal.lane != "camera-raw-fpv",
    }
    return {tool.name: tool for tool in _ALL if lanes.get(tool.name, True)}
