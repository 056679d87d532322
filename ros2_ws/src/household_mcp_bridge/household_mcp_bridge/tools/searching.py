"""Tools that read what is known: the map, a target, an object."""

import math

from household_mcp_bridge import worklist
from household_mcp_bridge.contract import Refusal, Step
from household_mcp_bridge.entries import describe, entry, runtime_map, target, way_to
from household_mcp_bridge.session import Session
from household_mcp_bridge.tools import arguments as given
from xiao_hei_core.errors import InputError
from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.skills import Arguments
from xiao_hei_core.skills.control import Steps
from xiao_hei_core.skills.survey import stops_in
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.matching import matches, read_query
from xiao_hei_core.world.objects import LISTED


def metric_map(session: Session, _: Arguments) -> Json:
    known, objects = runtime_map(session, with_targets=False), session.world.scene(LISTED).objects
    fixtures = [each for each in objects if session.objects.is_fixture(each)]
    fixtures.sort(key=lambda each: (each.label not in session.objects.destinations.fixtures, -each.confidence))
    summary = {
        "object_count": len(objects),
        "unvisited_waypoint_ids": known.pop("viewpoint_budget")["unvisited_waypoint_ids"],
        "public_semantic_anchors": [entry(session, fixture) | {"room_id": fixture.room} for fixture in fixtures],
    }
    return known | {
        "rooms": [{"room_id": room["room_id"], "name": room["name"]} for room in known["rooms"]],
        "inspection_waypoints": [stop.to_json() for stop in session.world.waypoints.stops.values()],
        "runtime_metric_map": summary,
        "robot_pose": session.whereabouts()["robot_pose"],
        "can_manipulate": session.can("pick"),
        "detector": session.rig.detector.name,
    }


def resolve_target_query(session: Session, wanted: given.Target) -> Steps[Json]:
    found = _rooms(session, wanted.query) or (yield from _objects(session, wanted))
    budget = session.world.waypoints.budget()
    reply = {
        "status": "matched" if found else "not_found",
        "query": wanted.query,
        "matches": found,
        "best_match": found[0] if found else None,
        "exhausted_public_search_budget": not budget["unvisited_waypoint_ids"],
        "public_search_budget": {"viewpoint_budget": budget, "camera_adjustments": session.adjustments},
    }
    session.answered |= session.goal.request != "do" and bool(found or not budget["unvisited_waypoint_ids"])
    if not found and budget["unvisited_waypoint_ids"]:
        session.follow_up = Step("navigate_to_waypoint", {"waypoint_id": budget["unvisited_waypoint_ids"][0]})
    if not found and session.goal.lane == "camera-raw-fpv":
        reply["note"] = "In this lane only furniture and the boxes that you drew are known: trust your own eyes."
    return reply


def inspect_visible_object(session: Session, wanted: given.Thing) -> Json:
    thing = session.known(wanted.object_id)
    group, strays = session.objects.destinations.group_of(thing.label), worklist.mess(session)
    return describe(session, thing) | {
        "sightings": thing.sightings,
        "cleanup_recommended": any(each.thing == thing for each in strays),
        "destination_policy": group and group.to_json(),
    }


def _rooms(session: Session, query: str) -> list[Json]:
    name, found = room_name(query.lower().removeprefix("the ")), []
    for room in session.world.rooms():
        if name in (room_name(room.name), room_name(room.room_id)) and (stops := stops_in(session.world, room.room_id)):
            session.follow_up = session.follow_up or Step("navigate_to_room", {"room_id": room.room_id})
            match = {"label": room.name, "category": "room", "match_score": 1.0, "room_id": room.room_id}
            way = {"required_next_tool": "navigate_to_room", "target_actionability_status": "actionable"}
            found.append(match | {"waypoint_id": stops[0].waypoint_id} | way)
    return found


def _objects(session: Session, wanted: given.Target) -> Steps[list[Json]]:
    world, destinations, scores = session.world, session.objects.destinations, dict[int, float]()
    try:
        named = session.find(wanted.query)
        description = None if named else read_query(wanted.query.replace("_", " "))
    except InputError as error:
        raise Refusal("invalid_arguments", f"query: {error}") from None
    if description is not None and session.goal.lane != "camera-raw-fpv":
        # A word that the detector had not been asked for may be in a picture that has been taken.
        world.look_for(part.noun for part in description.walk() if not destinations.also_called(part.noun))
        while world.perception.recalling:
            yield
            yield from session.control.until()
    if named is not None:
        scores = {named.object_id: 1.0}
    elif description is not None:
        scores = matches(description, world.scene(LISTED), destinations)
    found = [session.objects.all()[object_id] for object_id in scores]
    if near := wanted.near:
        found.sort(key=lambda thing: math.dist(thing.position[: len(near)], near))
    if found and not (session.cleaning and world.held):
        session.follow_up = way_to(session, found[0], wanted.operation)[1]
    return [
        target(session, o, wanted.operation) | {"match_score": scores[o.object_id]} for o in found[: wanted.max_results]
    ]
