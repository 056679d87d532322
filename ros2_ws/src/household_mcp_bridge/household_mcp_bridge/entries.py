"""Objects and the map as the replies give them."""

from household_mcp_bridge.contract import Step
from household_mcp_bridge.session import Session
from xiao_hei_core.geometry import wrap_angle
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.objects import LISTED
from xiao_hei_core.world.tidiness import supports
from xiao_hei_core.world.waypoints import Stop


def runtime_map(session: Session, with_targets: bool = True) -> Json:
    world, scene = session.world, session.world.scene(LISTED)
    grid = world.base_map.grid if world.base_map else world.grid
    known = {
        "frame_id": world.perception.placement.reported_frame,
        "resolution_m": grid.resolution,
        "origin": {"x": round(float(grid.origin[0]), 3), "y": round(float(grid.origin[1]), 3), "yaw": 0.0},
        "width": grid.layers.shape[1],
        "height": grid.layers.shape[0],
        "waypoint_source": "base_map" if world.base_map else "exploration",
        "rooms": [room.model_dump(mode="json") for room in scene.rooms],
        "inspection_waypoints": [
            each.to_json() | {"yaw": each.pose.yaw, "observed": bool(each.headings)}
            for each in world.waypoints.stops.values()
        ],
        "viewpoint_budget": world.waypoints.budget(),
    }
    if with_targets:
        known |= {"detector": scene.detector, "target_candidates": [describe(session, each) for each in scene.objects]}
    return known


def entry(session: Session, thing: SceneObject) -> Json:
    """What every list says of an object."""
    key = "candidate_fixture_id" if session.objects.is_fixture(thing) else "object_id"
    return {key: session.public_id(thing), "category": thing.label, "confidence": round(thing.confidence, 2)}


def way_to(session: Session, thing: SceneObject, operation: str) -> tuple[str, Step]:
    """Whether an object can be acted on yet, and the call that leads to it."""
    objects, public_id = session.objects, session.public_id(thing)
    look = Step("navigate_to_waypoint", {"waypoint_id": waypoint_for(session, thing)})
    if thing.object_id not in objects.seen_from or not objects.is_sure(thing):
        return "needs_observe", look
    if objects.is_fixture(thing):
        return "actionable", Step("navigate_to_receptacle", {"fixture_id": public_id})
    if objects.is_portable(thing):
        tool = "inspect_visible_object" if operation == "inspect" else "navigate_to_object"
        return "actionable", Step(tool, {"object_id": public_id})
    return "visible_only", look


def target(session: Session, thing: SceneObject, operation: str = "inspect") -> Json:
    """An object as a match."""
    status, step = way_to(session, thing, operation)
    return entry(session, thing) | {
        "label": " ".join(filter(None, (thing.color, thing.label))),
        "room_id": thing.room,
        "waypoint_id": waypoint_for(session, thing),
        "required_next_tool": step.tool,
        "target_actionability_status": status,
    }


def describe(session: Session, thing: SceneObject) -> Json:
    """All that is public about an object."""
    under = [] if session.objects.is_fixture(thing) else supports(session.world, thing)
    return (
        target(session, thing, "pick")
        | thing.model_dump(include={"position", "size", "yaw", "color", "color_rgb", "label_scores"})
        | {"source_fixture_id": next((session.public_id(each) for each in under if each.confidence >= LISTED), None)}
    )


def waypoint_for(session: Session, thing: SceneObject) -> str | None:
    """The waypoint from which it was seen, or else one that faces it."""

    def awkwardness(stop: Stop) -> float:
        turn = abs(wrap_angle(stop.pose.bearing_to(thing.position) - stop.pose.yaw))
        return float(abs(stop.pose.distance_to(thing.position) - 1.5) + 3 * turn + 5 * (stop.room_id != thing.room))

    if thing.object_id in session.waypoint_of:
        return session.waypoint_of[thing.object_id]
    best = min(session.world.waypoints.stops.values(), key=awkwardness, default=None)
    return best.waypoint_id if best else None
