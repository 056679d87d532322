"""Tools that read what is known: the map, a target, an object."""

import math

from household_mcp_bridge.contract import Refusal
from household_mcp_bridge.runtime_map import describe, runtime_map, target
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools.moving import stops_in
from xiao_hei_core.errors import InputError
from xiao_hei_core.language import parse_description
from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.language.query import Description
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.matching import matches


def metric_map(state: State, _: given.Nothing) -> Json:
    known, fixtures = runtime_map(state, with_targets=False), state.inventory.fixtures
    fixtures = sorted(fixtures, key=lambda each: (each.label not in state.destinations.fixtures, -each.confidence))
    anchors = [state.inventory.entry(fixture) | {"room_id": fixture.room} for fixture in fixtures]
    summary = {
        "object_count": len(state.inventory.scene.objects),
        "unvisited_waypoint_ids": known.pop("viewpoint_budget")["unvisited_waypoint_ids"],
        "public_semantic_anchors": anchors,
    }
    rooms = [{"room_id": room["room_id"], "name": room["name"]} for room in known["rooms"]]
    waypoints = [stop.to_json() for stop in state.sweep.stops.values()]
    reply = known | {"rooms": rooms, "inspection_waypoints": waypoints, "runtime_metric_map": summary}
    can_manipulate = state.motion.can("pick") and state.goal.intent != "map-build"
    return reply | {"robot_pose": state.whereabouts()["robot_pose"], "can_manipulate": can_manipulate}


def resolve_target_query(state: State, wanted: given.Target) -> Json:
    found = _rooms(state, wanted.query) or _objects(state, wanted)
    budget = state.sweep.budget()
    reply = {
        "status": "matched" if found else "not_found",
        "query": wanted.query,
        "matches": found,
        "best_match": found[0] if found else None,
        "exhausted_public_search_budget": not budget["unvisited_waypoint_ids"],
        "public_search_budget": {"viewpoint_budget": budget, "camera_adjustments": state.adjustments},
    }
    if not found and budget["unvisited_waypoint_ids"]:
        reply["required_next_tool"] = "navigate_to_waypoint"
    if not found and state.goal.lane == "camera-raw-fpv":
        reply["note"] = "In this lane only furniture and the boxes that you drew are known: trust your own eyes."
    return reply


def inspect_visible_object(state: State, wanted: given.Thing) -> Json:
    thing = state.known(wanted.object_id)
    group = state.destinations.group_of(thing.label)
    reply = describe(state, thing) | {"sightings": thing.sightings}
    reply["cleanup_recommended"] = thing.object_id not in state.chores.settled and state.chores.out_of_place(thing)
    return reply | {"destination_policy": group and group.to_json()}


def _rooms(state: State, query: str) -> list[Json]:
    name = room_name(query.lower().removeprefix("the "))
    return [
        {
            "label": room.name,
            "category": "room",
            "match_score": 1.0,
            "room_id": room.room_id,
            "waypoint_id": stops[0].waypoint_id,
            "required_next_tool": "navigate_to_room",
            "target_actionability_status": "actionable",
        }
        for room in state.inventory.scene.rooms
        if name in (room_name(room.name), room_name(room.room_id)) and (stops := stops_in(state, room.room_id))
    ]


def _objects(state: State, wanted: given.Target) -> list[Json]:
    inventory = state.inventory
    if (named := inventory.find(wanted.query)) is not None:
        return [target(state, named, wanted.operation) | {"match_score": 1.0}]
    try:
        description = parse_description(wanted.query.replace("_", " "))
    except InputError as error:
        raise Refusal("invalid_arguments", f"query: {error}") from None
    if state.goal.lane != "camera-raw-fpv":
        _search_pictures(state, description)
    scores = matches(description, inventory.scene, state.destinations)
    found = [inventory.scene.by_id[object_id] for object_id in scores]
    if near := wanted.near:
        found.sort(key=lambda thing: math.dist(thing.position[: len(near)], near))
    return [
        target(state, thing, wanted.operation) | {"match_score": scores[thing.object_id]}
        for thing in found[: wanted.max_results]
    ]


def _search_pictures(state: State, description: Description) -> None:
    """A word that the detector had not been asked for may be in a picture that has been taken."""
    nouns = [part.noun for part in description.walk()]
    state.sight.learn(noun for noun in nouns if not state.destinations.also_called(noun))
    while (observation := state.sight.search_again()) is not None:
        state.take_in(observation)
        state.motion.control.progress = f"looking through earlier pictures for {description.noun}"
        state.motion.check_cancelled()
