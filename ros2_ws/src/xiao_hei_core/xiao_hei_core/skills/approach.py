"""Stand by an object, facing it."""

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.stances import Stance, choose_stance
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted
from xiao_hei_core.skills.drive import drive

THING_GAP_M, FIXTURE_GAP_M = 0.65, 0.42  # from a footprint to the base's middle, for an arm that reaches 1 m
THERE_M = 0.15  # the base stops this far short of a goal
DRIVES = 2


def approach(
    control: Control, thing: SceneObject, gap_m: float, tried: list[Pose2D] | None = None, square: bool = False
) -> Steps[None]:
    """`gap_m` from it, and away from the places in `tried`, which grows."""
    world, tried = control.world, [] if tried is None else tried
    room = world.room_at(thing.position) if world.base_map else None
    wanted = Stance(thing.box, gap_m, room, world.objects.seen_from.get(thing.object_id), square)
    cause = "there is no free floor beside it" + " outside the keep-out zones" * bool(world.grid.keep_out)
    world.waypoints.leave()
    for _ in range(DRIVES):
        stances = (choose_stance(grid, world.pose, world.radius, wanted, tried) for grid in world.grids())
        if (stance := next(filter(None, stances), None)) is None:
            break
        tried.append(stance)
        if (failure := (yield from attempted(drive(control, stance, f"driving to the {thing.label}")))) is None:
            return
        cause = str(failure)
    raise Failure(f"the {thing.label} was not reached: {cause}", "unreachable", thing=thing)


def face_from(control: Control, place: Pose2D, thing: SceneObject) -> Steps[bool]:
    """Whether the base got there."""
    if control.world.pose.distance_to(place) <= THERE_M:
        return True
    control.world.waypoints.leave()
    stance = place._replace(yaw=place.bearing_to(thing.position))
    return not (yield from attempted(drive(control, stance, f"driving to the {thing.label}")))
