"""Open or close a refrigerator, and see whether it is open."""

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.perception import evidence
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.views import View
from xiao_hei_core.skills.approach import FIXTURE_GAP_M, face_from
from xiao_hei_core.skills.control import Control, Failure, Steps
from xiao_hei_core.skills.look import fresh_frame, turn_to
from xiao_hei_core.skills.reach import reach

ASIDE_M = 0.5  # from before the middle of a door, the camera still sees in
DOOR_HEIGHT_M = 0.9  # where the camera aims


def work_door(control: Control, fixture: SceneObject, open_: bool) -> Steps[None]:
    world = control.world
    if (known := world.door_stances.get(fixture.object_id)) is not None:
        yield from face_from(control, known, fixture)
    if failure := (yield from reach(control, "open" if open_ else "close", fixture, FIXTURE_GAP_M)).failure:
        cause = f"the {fixture.label} did not {'open' if open_ else 'close'} ({failure.replace('_', ' ')})"
        raise Failure(cause, failure, thing=fixture)
    world.door_stances[fixture.object_id] = world.pose
    _note(control, fixture, open_)


def is_open(control: Control, fixture: SceneObject) -> Steps[bool | None]:
    """None if it cannot be seen. From the side it looks shut, so each free side is tried unless the front is known."""
    known, verdict = control.world.door_stances.get(fixture.object_id), None
    stances = _before_its_sides(control, fixture)
    if known is not None:
        front = min(stances, key=known.distance_to, default=known)
        stances = [known, *[front] * (fixture.object_id in control.world.open_doors)]
    for stance in stances:
        if (yield from face_from(control, stance, fixture)):
            yield from turn_to(control, (*fixture.position[:2], min(DOOR_HEIGHT_M, fixture.box.top)))
            control.actions += 1
            view = View.of((yield from fresh_frame(control)))
            if evidence.is_taken(view, fixture.box, evidence.PROUD_M) and (
                verdict := evidence.shows_inside(view, fixture.box)
            ):
                break
    if verdict is not None:
        _note(control, fixture, verdict)
    return verdict


def _note(control: Control, fixture: SceneObject, open_: bool) -> None:
    control.world.open_doors.pop(fixture.object_id, None)
    if open_:
        control.world.open_doors[fixture.object_id] = fixture


def _before_its_sides(control: Control, fixture: SceneObject) -> list[Pose2D]:
    """For each side that has any, the free floor nearest to the place before it."""
    world, stances = control.world, []
    paths, room = Paths(world.grids()[0], world.pose, world.radius), world.room_at(fixture.position)
    for front in evidence.fronts(fixture.box):
        if (nearest := paths.nearest(front.xy)) is not None and front.distance_to(paths.points[nearest]) <= ASIDE_M:
            stances.append(Pose2D(*paths.points[nearest].tolist()))
    return sorted((each for each in stances if world.room_at(each) == room), key=world.pose.distance_to)
