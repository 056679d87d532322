"""The runtime metric map: the base map's frame, the waypoints, and every object that has been observed."""

from household_mcp_bridge.state import State
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.user_files import Json


def runtime_map(state: State, with_targets: bool = True) -> Json:
    grid, scene = state.sweep.base.grid if state.sweep.base else state.perception.grid, state.inventory.scene
    stops = state.sweep.stops.values()
    known = {
        "frame_id": state.rig.frame_id(),
        "resolution_m": grid.resolution,
        "origin": {"x": round(float(grid.origin[0]), 3), "y": round(float(grid.origin[1]), 3), "yaw": 0.0},
        "width": grid.layers.shape[1],
        "height": grid.layers.shape[0],
        "waypoint_source": "base_map" if state.sweep.base else "exploration",
        "rooms": [room.model_dump(mode="json") for room in scene.rooms],
        "inspection_waypoints": [
            each.to_json() | {"yaw": each.pose.yaw, "observed": bool(each.headings)} for each in stops
        ],
        "viewpoint_budget": state.sweep.budget(),
    }
    if with_targets:
        known |= {"detector": scene.detector, "target_candidates": [describe(state, each) for each in scene.objects]}
    return known


def target(state: State, thing: SceneObject, operation: str = "inspect") -> Json:
    """An object as a match: how to get at it, and whether that can be done yet."""
    inventory = state.inventory
    if thing.object_id not in inventory.sources or not inventory.is_sure(thing):
        status, tool = "needs_observe", "navigate_to_waypoint"
    elif inventory.is_fixture(thing):
        status, tool = "actionable", "navigate_to_receptacle"
    elif inventory.is_portable(thing):
        status, tool = "actionable", "inspect_visible_object" if operation == "inspect" else "navigate_to_object"
    else:
        status, tool = "visible_only", "navigate_to_waypoint"
    return inventory.entry(thing) | {
        "label": " ".join(filter(None, (thing.color, thing.label))),
        "room_id": thing.room,
        "waypoint_id": state.waypoint_for(thing),
        "required_next_tool": tool,
        "target_actionability_status": status,
    }


def describe(state: State, thing: SceneObject) -> Json:
    """All that is public about an object."""
    inventory = state.inventory
    supports = (
        [] if inventory.is_fixture(thing) else [one for one in inventory.supports(thing) if one in inventory.fixtures]
    )
    return target(state, thing, "pick") | {
        "position": thing.position,
        "size": thing.size,
        "yaw": thing.yaw,
        "color": thing.color,
        "color_rgb": thing.color_rgb,
        "label_scores": thing.label_scores,
        "source_fixture_id": state.inventory.public_id(supports[0]) if supports else None,
    }
