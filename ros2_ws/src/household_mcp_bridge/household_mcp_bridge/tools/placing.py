"""The chain's second half: go to a fixture, open, place, close."""

import math

import numpy as np

from household_mcp_bridge.chores import FLOOR
from household_mcp_bridge.contract import Refusal
from household_mcp_bridge.inventory import FLOOR_M, number_of
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools.reaching import (
    FIXTURE_GAP_M,
    STAND_ELSEWHERE,
    THING_GAP_M,
    destination_options,
    reach,
    require,
)
from xiao_hei_core.ports import ArmAction, ArmCommand, ArmResult
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.destinations import among

VIEW_GAP_M = 1.5  # from where a piece of furniture shows whole
STILL_LIKELY = 0.1  # one more picture does not overturn a name that keeps this share of the evidence
SET_DOWN_M = 0.6
DISHES = ("plate", "bowl")  # loose things that take another


def navigate_to_receptacle(state: State, wanted: given.Fixture) -> Json:
    chores, fixture = state.chores, _fixture(state, wanted)
    _check_policy(state, fixture)
    if fixture is not FLOOR:
        fixture = _borne_out(state, fixture)
        if failure := state.approach(fixture, FIXTURE_GAP_M, []):
            _rule_out(state, fixture)
            raise Refusal(
                "navigation_failed", f"The {fixture.label} was not reached: {failure}.", **destination_options(state)
            )
    chores.at = fixture
    return state.whereabouts() | _at(state, fixture)


def open_receptacle(state: State, wanted: given.Fixture) -> Json:
    return _work_door(state, wanted, "open")


def close_receptacle(state: State, wanted: given.Fixture) -> Json:
    return _work_door(state, wanted, "close")


def place(state: State, wanted: given.Fixture) -> Json:
    return _put(state, wanted, "place")


def place_inside(state: State, wanted: given.Fixture) -> Json:
    return _put(state, wanted, "place_inside")


def _put(state: State, wanted: given.Fixture, action: ArmAction) -> Json:
    require(state, action)
    chores, fixture, thing = state.chores, _fixture(state, wanted), state.chores.held
    if thing is None:
        raise Refusal("not_holding", "The hand is empty. Pick something up first.", chores.next_step())
    _check_policy(state, fixture)
    if (step := chores.step_at(fixture)).tool != action:
        raise Refusal("semantic_order", f"The {fixture.label} takes {step.tool} now.", step)
    result = _set_down(state, thing) if fixture is FLOOR else reach(state, action, fixture, FIXTURE_GAP_M)
    if result.failure is not None:
        _rule_out(state, fixture, misnamed=result.failure == "no_space")
        if result.failure in (*STAND_ELSEWHERE, "nothing_there"):
            chores.unusable.add(fixture.object_id)
        hint = f"It could not be put there ({result.failure}). Choose another of destination_options."
        raise Refusal("manipulation_failed", hint, stage=result.failure, **destination_options(state))
    group = state.destinations.group_of(thing.label)
    fits = state.goal.intent != "cleanup" or (group is not None and among(fixture.label, group.fixtures))
    chores.settle(thing, "placed" if fits else "no_destination", candidate_fixture_id=chores.fixture_id(fixture))
    state.put_down(thing, result.position)
    return {"object_id": f"object_{thing.object_id}", "held_object_id": None} | _at(state, fixture)


def _work_door(state: State, wanted: given.Fixture, action: ArmAction) -> Json:
    require(state, action)
    chores, fixture = state.chores, _fixture(state, wanted)
    if not among(fixture.label, state.destinations.opens):
        step = chores.step_at(fixture) if chores.held else None
        raise Refusal("semantic_order", f"A {fixture.label} has no door that the robot works.", step)
    if not chores.is_at(fixture):
        raise Refusal("semantic_order", "Drive up to it first.", chores.step_at(fixture))
    if (fixture.object_id in chores.opened) == (action == "open"):
        step = chores.step_at(fixture) if chores.held else None
        raise Refusal("already_handled", f"It is {'open' if action == 'open' else 'closed'} already.", step)
    if failure := reach(state, action, fixture, FIXTURE_GAP_M).failure:
        _rule_out(state, fixture, misnamed=failure == "no_door")
        raise Refusal(
            "manipulation_failed",
            f"The door did not {action} ({failure}).",
            stage=failure,
            **destination_options(state),
        )
    if action == "open":
        chores.opened[fixture.object_id] = fixture
    else:
        del chores.opened[fixture.object_id]
    return _at(state, fixture) | {"open": action == "open"}


def _borne_out(state: State, fixture: SceneObject) -> SceneObject:
    """On the first visit, stop where it shows whole and look. A glimpse past other furniture gives a false box."""
    number, chores = fixture.object_id, state.chores
    if number in chores.checked or number in state.inventory.vouched or state.approach(fixture, VIEW_GAP_M, []):
        return fixture
    seen = state.look_again(fixture)
    if seen is not None and seen.label != fixture.label and seen.label_scores.get(fixture.label, 0) >= STILL_LIKELY:
        seen = fixture
    if seen is None or (seen.label != fixture.label and not (chores.held and chores.allows(chores.held, seen))):
        _rule_out(state, fixture, misnamed=True)
        raise Refusal(
            "stale_reference",
            f"Seen from near, it is no {fixture.label}. Choose another.",
            **destination_options(state),
        )
    chores.checked.add(number)
    return seen


def _fixture(state: State, wanted: given.Fixture) -> SceneObject:
    if wanted.wanted == "floor":
        return FLOOR
    # An open door, or a view from very near, may have changed what the scene graph makes of it.
    for fixture in (state.chores.at, *state.chores.opened.values()):
        if (
            fixture is not None
            and state.inventory.is_fixture(fixture)
            and fixture.object_id == number_of(wanted.wanted)
        ):
            return fixture
    fixture = state.known(wanted.wanted)
    if not state.inventory.is_fixture(fixture) and not among(fixture.label, DISHES):
        raise Refusal(
            "stale_reference", f"{wanted.wanted} is a {fixture.label}, not a fixture.", **destination_options(state)
        )
    return fixture


def _check_policy(state: State, fixture: SceneObject) -> None:
    held = state.chores.held
    if state.goal.intent != "cleanup" or held is None or fixture in state.chores.options(held):
        return
    if not state.chores.allows(held, fixture):
        hint = f"A {held.label} does not belong at this {fixture.label}. Choose from destination_options."
        raise Refusal("destination_policy_mismatch", hint, state.chores.next_step(), **destination_options(state))


def _set_down(state: State, thing: SceneObject) -> ArmResult:
    """A cleanup puts back what came from the floor. Else it goes beside the base, close to a wall or to furniture."""
    places = []
    if state.goal.intent == "cleanup" and thing.box.bottom <= FLOOR_M and not state.approach(thing, THING_GAP_M, []):
        places, state.chores.at = [thing.position[:2]], FLOOR
    pose, grid, turns = state.motion.pose(), state.grid(), np.arange(12) * math.tau / 12
    around = pose.xy + SET_DOWN_M * np.c_[np.cos(turns), np.sin(turns)]
    room = grid.sample(grid.clearance(), around) - max(thing.size[:2]) / 2
    places += around[np.argsort(np.where(room > 0, room, np.inf))].tolist()
    for x, y in places:
        if (result := state.motion.act(ArmCommand("place", Box((x, y, 0.0), (0.3, 0.3, 0.0))))).failure is None:
            break
    return result


def _rule_out(state: State, fixture: SceneObject, misnamed: bool = False) -> None:
    """A `misnamed` stand-in makes way for the next likeliest."""
    chores = state.chores
    if misnamed:
        state.inventory.refuted.add(fixture.object_id)
        state.inventory.refresh()
    if chores.held is None:
        chores.opened.pop(fixture.object_id, None)  # a door that will not shut must not block the run for ever
    else:
        chores.ruled_out.add((chores.held.object_id, fixture.object_id))


def _at(state: State, fixture: SceneObject) -> Json:
    chores = state.chores
    reply = chores.option(fixture) | {"fixture_id": chores.fixture_id(fixture)}
    if chores.held is not None or fixture.object_id in chores.opened:
        reply["required_next_tool"] = chores.step_at(fixture).tool
    return reply
