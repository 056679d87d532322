"""Drive to a pose."""

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.navigation.supervisor import Waypoint
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted

SHIFT_M = 0.6  # from a viewpoint that proves to be taken, the view is still much the same


def drive(control: Control, goal: Pose2D, doing: str) -> Steps[None]:
    world, base = control.world, control.base
    yield from control.aim(0.0, 0.0)
    yield from control.until()
    control.actions, control.moves = control.actions + 1, control.moves + 1
    base.start(Waypoint(goal, doing), world.pose)
    try:
        while (outcome := base.check(world.pose)) is None:
            control.doing = f"{doing}: {world.pose.distance_to(goal):.1f} m to go"
            yield
            yield from control.until()
    finally:
        base.drop()
    if outcome.failure:
        raise Failure(outcome.failure, "unreachable")


def drive_near(control: Control, goal: Pose2D, doing: str) -> Steps[None]:
    """Or to the nearest place that the base can get to, since the mess itself may lie on a viewpoint."""
    if (failure := (yield from attempted(drive(control, goal, doing)))) is None:
        return
    world, grid = control.world, control.world.grids()[0]
    paths = Paths(grid, world.pose, world.radius) if grid.layers.size else None
    if (
        paths is None
        or (nearest := paths.nearest(goal.xy)) is None
        or goal.distance_to(paths.points[nearest]) > SHIFT_M
    ):
        raise failure
    x, y = paths.points[nearest].tolist()
    yield from drive(control, Pose2D(x, y, goal.yaw), doing)
