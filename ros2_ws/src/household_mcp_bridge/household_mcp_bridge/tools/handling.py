"""The chain: go to a thing and pick it up; go to a fixture, open, place, close."""

from household_mcp_bridge import worklist
from household_mcp_bridge.contract import Refusal, Step
from household_mcp_bridge.session import FLOOR, Session, number_of
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.worklist import ARM_TRIES, destination_options, step_at
from xiao_hei_core.language.limits import DISHES
from xiao_hei_core.ports import ArmAction
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills import door, pick, place
from xiao_hei_core.skills.approach import FIXTURE_GAP_M, THERE_M, THING_GAP_M, approach
from xiao_hei_core.skills.control import Failure, Steps, attempted
from xiao_hei_core.skills.identify import identify, identify_support
from xiao_hei_core.skills.put_down import on_floor, put_down
from xiao_hei_core.skills.verify import fallen, verify
from xiao_hei_core.user_files import Json
from xiao_hei_core.world import tidiness
from xiao_hei_core.world.destinations import among


def navigate_to_object(session: Session, wanted: given.Thing) -> Steps[Json]:
    control, objects, thing = session.control, session.objects, _loose(session, wanted.object_id)
    by_its_word = thing.object_id in session.drawn or session.goal.lane == "camera-raw-fpv"  # the agent has looked
    try:
        seen = thing if by_its_word or not objects.is_portable(thing) else (yield from _still_there(session, thing))
        if seen is not None and session.cleaning:
            yield from identify_support(control, seen)
        if seen is not None and not THERE_M < session.world.gap_to(seen) <= THING_GAP_M + THERE_M:
            yield from approach(control, seen, THING_GAP_M)
    except Failure as failure:
        session.settle(thing, "unreachable")
        raise Refusal.of(failure, "Do not retry it.") from None
    if seen is None:
        session.settle(thing, "not_there")
        raise Refusal("stale_reference", f"Seen from near, there is no {thing.label} there. Do not retry it.")
    session.at = thing = _loose(session, f"object_{seen.object_id}")
    may_pick = session.can("pick") and session.world.held is None and session.goal.request != "ask"
    if may_pick and objects.is_portable(thing):
        session.follow_up = Step("pick", {"object_id": f"object_{thing.object_id}"})
    return session.whereabouts() | {"object_id": f"object_{thing.object_id}", "category": thing.label}


def _still_there(session: Session, thing: SceneObject) -> Steps[SceneObject | None]:
    if not session.objects.is_confirmed(thing):
        return (yield from identify(session.control, thing))
    return None if (yield from verify(session.control, thing)).status == "absent" else thing


def pick_up(session: Session, wanted: given.Thing) -> Steps[Json]:
    session.require("pick")
    if (held := session.world.held) is not None:
        raise Refusal("already_holding", f"The hand holds object_{held.object_id}.")
    thing = _loose(session, wanted.object_id)
    arguments = {"object_id": f"object_{thing.object_id}"}
    if not session.objects.is_portable(thing):
        raise Refusal("not_pickupable", f"A {thing.label} like this cannot be carried. Do not retry it.")
    if not session.is_at(thing):
        raise Refusal("semantic_order", "Drive up to it first.", Step("navigate_to_object", arguments))
    failure = yield from attempted(pick.pick(session.control, thing))
    session.observations.clear()
    if failure is not None:
        session.failures[thing.object_id] += 1
        if failure.code in pick.SLIPS and session.failures[thing.object_id] < ARM_TRIES:
            raise Refusal.of(failure, "Try again.", Step("pick", arguments))
        gone = failure.code == "nothing_there"
        session.settle(thing, "not_there" if gone else "not_pickupable", stage=failure.code, cause=str(failure))
        raise Refusal.of(failure, "Do not retry it.", reason="stale_reference" if gone else "not_pickupable")
    session.at, group = None, session.objects.destinations.group_of(thing.label)
    session.outcomes.pop(thing.object_id, None)
    policy = group.to_json() if group else {"preferred_fixture_categories": [], "acceptable_fixture_categories": []}
    reply = {"category": thing.label, "held_object_id": arguments["object_id"], "destination_policy": policy}
    return arguments | reply | destination_options(session)


def navigate_to_receptacle(session: Session, wanted: given.Fixture) -> Steps[Json]:
    control, named = session.control, _fixture(session, wanted)
    _check_policy(session, named)
    fixture: SceneObject | None = named
    try:
        if named is not FLOOR and not session.objects.is_confirmed(named):
            fixture = yield from identify(control, named)
        if fixture is None:
            raise Failure(f"seen from near, it is no {named.label}", "not_there")
        if fixture is not FLOOR:
            yield from approach(control, fixture, FIXTURE_GAP_M)
    except Failure as failure:
        raise _ruled_out(session, named, failure) from None
    session.at = fixture
    return session.whereabouts() | _at(session, fixture)


def open_receptacle(session: Session, wanted: given.Fixture) -> Steps[Json]:
    return _work_door(session, wanted, "open")


def close_receptacle(session: Session, wanted: given.Fixture) -> Steps[Json]:
    return _work_door(session, wanted, "close")


def place_on(session: Session, wanted: given.Fixture) -> Steps[Json]:
    return _put(session, wanted, "place")


def place_inside(session: Session, wanted: given.Fixture) -> Steps[Json]:
    return _put(session, wanted, "place_inside")


def _put(session: Session, wanted: given.Fixture, action: ArmAction) -> Steps[Json]:
    session.require(action)
    control, fixture, thing = session.control, _fixture(session, wanted), session.world.held
    if thing is None:
        raise Refusal("not_holding", "The hand is empty. Pick something up first.")
    _check_policy(session, fixture)
    if (step := step_at(session, fixture)).tool != action:
        raise Refusal("semantic_order", f"The {fixture.label} takes {step.tool} now.", step)
    back_on_the_floor = session.cleaning and tidiness.on_the_floor(thing)
    session.observations.clear()
    try:
        to_the_floor = put_down if back_on_the_floor else on_floor
        lying = yield from (to_the_floor(control) if fixture is FLOOR else place.place(control, fixture))
    except Failure as failure:
        raise _ruled_out(session, fixture, failure) from None
    where, session.answered = {"candidate_fixture_id": session.public_id(fixture)}, True
    if session.cleaning and not tidiness.belongs_at(session.world, thing, fixture):
        session.settle(lying or thing, "no_destination", cause="no place where it belongs would take it", **where)
    else:
        session.settle(lying or thing, "placed", **where)
        if session.cleaning and lying is not None and session.goal.lane != "camera-raw-fpv":
            yield from _look_at_it(session, lying, fixture)
    return {"object_id": f"object_{(lying or thing).object_id}", "held_object_id": None} | _at(session, fixture)


def _look_at_it(session: Session, thing: SceneObject, fixture: SceneObject) -> Steps[None]:
    """A cleanup takes nothing on the arm's word."""
    verdict = yield from verify(session.control, thing, search_floor=True)
    if verdict.fallen_to and not tidiness.carries(fixture, fallen(thing, verdict.fallen_to), 0):
        del session.outcomes[thing.object_id]
        session.objects.confirm(fallen(thing, verdict.fallen_to), session.world.pose)
        raise Refusal("manipulation_failed", f"The {thing.label} has fallen to the floor.", stage="failed")
    if verdict.status != "seen":
        session.settle(thing, "not_verified", cause=f"a look did not show it at the {fixture.label}, where it was put")


def _work_door(session: Session, wanted: given.Fixture, action: ArmAction) -> Steps[Json]:
    session.require(action)
    world, fixture, opening = session.world, _fixture(session, wanted), action == "open"
    onwards = step_at(session, fixture) if world.held else None
    if not session.objects.destinations.has_door(fixture.label):
        raise Refusal("semantic_order", f"A {fixture.label} has no door that the robot works.", onwards)
    if not session.is_at(fixture):
        raise Refusal("semantic_order", "Drive up to it first.", step_at(session, fixture))
    if (fixture.object_id in world.open_doors) == opening:
        raise Refusal("already_handled", f"It is {'open' if opening else 'closed'} already.", onwards)
    session.observations.clear()
    failure = yield from attempted(door.work_door(session.control, fixture, opening))
    if not (failure or opening) and session.cleaning and (yield from door.is_open(session.control, fixture)):
        failure = Failure(f"the {fixture.label} is still open", "failed")
    if failure is not None:
        raise _ruled_out(session, fixture, failure)
    return _at(session, fixture) | {"open": opening}


def _loose(session: Session, public_id: str) -> SceneObject:
    """The thing that an id names, if this run may act on it. In a cleanup it has the name that it is listed under."""
    number, held = number_of(public_id), session.world.held
    if held is not None and number == held.object_id:
        raise Refusal("already_holding", "It is in the hand.")
    if not session.cleaning:
        return session.known(public_id)
    if number in session.outcomes:
        raise Refusal("already_handled", f"It has been dealt with ({session.outcomes[number or 0]['state']}). Skip it.")
    for lead in worklist.mess(session):
        if lead.thing.object_id == number and not tidiness.may_be_an_ornament(session.world, lead.thing):
            return lead.thing
    hint = f"The {session.known(public_id).label} is not cleanup-recommended: it is in its place, or has none."
    raise Refusal("not_pickupable", f"{hint} Do not retry it.", cleanup_recommended=False)


def _fixture(session: Session, wanted: given.Fixture) -> SceneObject:
    """One that is offered as a destination has the name that it is offered under."""
    world = session.world
    offered = worklist.fitting(session, world.held) if world.held else []
    if wanted.wanted == "floor":
        return FLOOR
    for fixture in (*world.open_doors.values(), *offered):
        if fixture.object_id == number_of(wanted.wanted):
            return fixture
    fixture = session.known(wanted.wanted)
    if not session.objects.is_fixture(fixture) and not among(fixture.label, DISHES):
        hint = f"{wanted.wanted} is a {fixture.label}, not a fixture."
        raise Refusal("stale_reference", hint, **destination_options(session))
    return fixture


def _check_policy(session: Session, fixture: SceneObject) -> None:
    held = session.world.held
    if not session.cleaning or held is None or fixture in worklist.options(session, held):
        return
    if not tidiness.belongs_at(session.world, held, fixture):
        hint = f"A {held.label} does not belong at this {fixture.label}. Choose from destination_options."
        raise Refusal("destination_policy_mismatch", hint, **destination_options(session))


def _ruled_out(session: Session, fixture: SceneObject, failure: Failure) -> Refusal:
    if (held := session.world.held) is None:
        session.failures[fixture.object_id] += 1  # a door that will not shut must not block the run for ever
    else:
        session.refused_by.add((held.object_id, fixture.object_id))
    return Refusal.of(failure, "Choose another of destination_options." if held else "", **destination_options(session))


def _at(session: Session, fixture: SceneObject) -> Json:
    if session.world.held is not None or fixture.object_id in session.world.open_doors:
        session.follow_up = step_at(session, fixture)
    return worklist.option(session, fixture) | {"fixture_id": session.public_id(fixture)}
