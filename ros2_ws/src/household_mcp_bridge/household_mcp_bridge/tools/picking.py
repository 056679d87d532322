"""The chain's first half: go to a thing, make sure of it, and pick it up."""

from household_mcp_bridge.contract import Refusal, Step
from household_mcp_bridge.inventory import number_of
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools.reaching import THING_GAP_M, destination_options, reach, require
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.user_files import Json

MAX_SLIPS = 3


def navigate_to_object(state: State, wanted: given.Thing) -> Json:
    chores, thing = state.chores, _loose(state, wanted.object_id)
    if failure := state.approach(thing, THING_GAP_M, []):
        chores.settle(thing, "unreachable")
        raise Refusal("navigation_failed", f"The {thing.label} was not reached: {failure}. Do not retry it.")
    if thing.object_id not in state.inventory.vouched:
        thing = _confirmed(state, thing)
    chores.at = thing
    reply = state.whereabouts() | {"object_id": f"object_{thing.object_id}", "category": thing.label}
    can_pick = state.inventory.is_portable(thing) and state.goal.intent != "map-build" and chores.held is None
    return reply | {"required_next_tool": "pick"} if can_pick else reply


def pick(state: State, wanted: given.Thing) -> Json:
    require(state, "pick")
    chores = state.chores
    if chores.held is not None:
        raise Refusal("already_holding", f"The hand holds object_{chores.held.object_id}.", chores.next_step())
    thing = _loose(state, wanted.object_id)
    arguments = {"object_id": f"object_{thing.object_id}"}
    if not state.inventory.is_portable(thing):
        raise Refusal("not_pickupable", f"A {thing.label} like this cannot be carried. Do not retry it.")
    if not chores.is_at(thing):
        raise Refusal("semantic_order", "Drive up to it first.", Step("navigate_to_object", arguments))
    chores.reached_for = thing
    failure = reach(state, "pick", thing, THING_GAP_M).failure
    if failure in ("failed", "stopped") and chores.slips[thing.object_id] < MAX_SLIPS:
        chores.slips[thing.object_id] += 1
        raise Refusal("manipulation_failed", "The grasp failed. Try again.", Step("pick", arguments), stage=failure)
    if failure == "nothing_there":
        _forget(state, thing)
        raise Refusal("stale_reference", f"The hand found no {thing.label} there. Do not retry it.", stage=failure)
    if failure is not None:
        chores.settle(thing, "not_pickupable", stage=failure)
        raise Refusal("not_pickupable", f"The arm cannot take it ({failure}). Do not retry it.", stage=failure)
    state.sync_hand()
    group, step = state.destinations.group_of(thing.label), chores.next_step()
    no_policy: Json = {"preferred_fixture_categories": [], "acceptable_fixture_categories": []}
    return arguments | {
        "category": thing.label,
        "held_object_id": arguments["object_id"],
        "destination_policy": group.to_json() if group else no_policy,
        **destination_options(state),
        "required_next_tool": step.tool if step else "navigate_to_waypoint",
    }


def _loose(state: State, public_id: str) -> SceneObject:
    """The thing that an id names, if this run may act on it."""
    chores, number = state.chores, number_of(public_id)
    if chores.held is not None and number == chores.held.object_id:
        raise Refusal("already_holding", "It is in the hand.", chores.next_step())
    if state.goal.intent == "cleanup" and number is not None and number in chores.settled:
        raise Refusal("already_handled", f"It has been dealt with ({chores.settled[number]['state']}). Skip it.")
    thing = state.known(public_id)
    if state.goal.intent == "cleanup" and not chores.out_of_place(thing):
        hint = f"The {thing.label} is not cleanup-recommended: it is in its place, or has none. Do not retry it."
        raise Refusal("not_pickupable", hint, cleanup_recommended=False)
    return thing


def _confirmed(state: State, thing: SceneObject) -> SceneObject:
    """Look again from near, before the hand acts on what one distant picture suggested."""
    if not state.inventory.is_portable(thing) or state.goal.lane == "camera-raw-fpv":
        return thing
    seen = state.look_again(thing)
    if seen is not None and not state.inventory.is_sure(seen) and state.inventory.is_portable(seen):
        if failure := state.approach(seen, THING_GAP_M, [state.motion.pose()]):
            state.chores.settle(thing, "unreachable")
            raise Refusal("navigation_failed", f"The {thing.label} was not reached: {failure}. Do not retry it.")
        seen = state.look_again(seen)
    if seen is None:
        _forget(state, thing)
        raise Refusal("stale_reference", f"Seen from near, there is no {thing.label} there. Do not retry it.")
    return _loose(state, f"object_{thing.object_id}")


def _forget(state: State, thing: SceneObject) -> None:
    state.chores.at = None
    state.chores.settle(thing, "not_there")
    state.perception.mapper.forget(thing.object_id)
    state.inventory.refresh()
