"""What a cleanup has yet to deal with, where each thing may go, and the next call towards that."""

from household_mcp_bridge.contract import Step
from household_mcp_bridge.entries import waypoint_for
from household_mcp_bridge.session import FLOOR, Session
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import UNNAMED
from xiao_hei_core.user_files import Json
from xiao_hei_core.world import tidiness
from xiao_hei_core.world.leads import STRONG, Lead, leads
from xiao_hei_core.world.objects import LISTED

MAX_OPTIONS = 4
ARM_TRIES = 4  # at one thing or door, before it is given up


def still_looking(session: Session) -> bool:
    """Whether the run is bound to bring more observations."""
    waypoints, by_camera = session.world.waypoints, session.goal.lane != "world-public-labels"
    return session.goal.intent != "open-ended" and bool(
        waypoints.unvisited() or (by_camera and waypoints.lacking_headings())
    )


def mess(session: Session) -> list[Lead]:
    """What has been seen in this run, and may lie out of place. The nearest is first."""
    world, objects = session.world, session.objects
    found = leads(objects, lambda label: tidiness.has_a_place(world, label))
    found = [each for each in found if each.thing.object_id in objects.seen_from.keys() - session.outcomes.keys()]
    found = [each for each in found if tidiness.out_of_place(world, each.thing)]
    return sorted(found, key=lambda each: (not session.is_at(each.thing), world.pose.distance_to(each.thing.position)))


def pending(session: Session) -> list[tuple[SceneObject, SceneObject | None]]:
    """Each thing with its destination, if it is to be fetched now. A weak lead waits for the end of the sweep."""
    if not (session.cleaning and session.can("pick")):
        return []
    world, patient, found = session.world, still_looking(session), []
    for thing, odds, _ in mess(session):
        if (patient and odds < STRONG) or tidiness.may_be_an_ornament(world, thing):
            continue
        # What it lies on may yet turn out to be its place, until that has been seen.
        placed = not patient or tidiness.on_the_floor(thing) or tidiness.supports(world, thing)
        if (place := next(iter(fitting(session, thing) if placed else ()), None)) or patient:
            found.append((thing, place))
    return sorted(found, key=lambda each: each[1] is None)


def fitting(session: Session, thing: SceneObject) -> list[SceneObject]:
    """The known fixtures that the policy allows, best first. Doubtful ones wait for the end of the sweep."""
    patient = still_looking(session)
    found = [
        fixture
        for fixture, odds, _ in tidiness.places_for(session.world, thing)
        if (thing.object_id, fixture.object_id) not in session.refused_by
        if odds >= STRONG or not patient or session.is_at(fixture)
    ]
    return sorted(found, key=lambda fixture: not session.is_at(fixture))


def options(session: Session, thing: SceneObject) -> list[SceneObject]:
    """Where the held thing may go. With no fitting fixture left to find: back where it was, or else the floor."""
    if (found := fitting(session, thing)) or still_looking(session):
        return found
    under = [] if tidiness.on_the_floor(thing) else tidiness.supports(session.world, thing)[:1]
    usable = (o for o in under if o.confidence >= LISTED and (thing.object_id, o.object_id) not in session.refused_by)
    return [*usable, FLOOR]


def option(session: Session, fixture: SceneObject) -> Json:
    return {
        "candidate_fixture_id": session.public_id(fixture),
        "candidate_fixture_category": fixture.label,
        "recommended_tool": session.objects.destinations.placing_tool(fixture.label),
    }


def destination_options(session: Session) -> Json:
    if (held := session.world.held) is None:
        return {}
    found = [option(session, each) for each in options(session, held)[:MAX_OPTIONS]]
    way_on = {} if found else {"note": "No destination has been seen yet: go on with the sweep, or call put_down."}
    return {"destination_options": found} | way_on


def candidate(session: Session, thing: SceneObject, place: SceneObject | None, state: str = "pending") -> Json:
    entry = {"object_id": f"object_{thing.object_id}", "category": thing.label, "state": state}
    entry |= {"source_waypoint_id": waypoint_for(session, thing) or ""}
    return entry | (option(session, place) if place else {})


def left(session: Session) -> list[Json]:
    """What is surely out of place, and is not going to be put away."""
    waiting, cause = {thing.object_id for thing, _ in pending(session)}, "no_destination"
    found = [thing for thing, odds, _ in mess(session) if odds >= STRONG and thing.object_id not in waiting]
    states = ("may_be_an_ornament" if tidiness.may_be_an_ornament(session.world, o) else cause for o in found)
    return [
        candidate(session, thing, None, state if session.can("pick") else "blocked_capability")
        for thing, state in zip(found, states, strict=True)
    ]


def unnamed(session: Session) -> list[SceneObject]:
    things = session.world.scene().objects if session.cleaning else ()
    return [each for each in things if each.label == UNNAMED and tidiness.on_the_floor(each)]


def doors_to_shut(session: Session) -> list[SceneObject]:
    return [door for number, door in session.world.open_doors.items() if session.failures[number] < ARM_TRIES]


def step_at(session: Session, fixture: SceneObject) -> Step:
    """The next call of the chain that puts the held thing at a fixture, and leaves its door shut."""
    arguments, destinations = {"fixture_id": session.public_id(fixture)}, session.objects.destinations
    if not session.is_at(fixture):
        return Step("navigate_to_receptacle", arguments)
    if session.world.held is None:
        return Step("close_receptacle", arguments)
    if destinations.has_door(fixture.label) and fixture.object_id not in session.world.open_doors:
        return Step("open_receptacle", arguments)
    return Step(destinations.placing_tool(fixture.label), arguments)
