"""Drive along waypoints without stopping at each. One that cannot be reached is skipped."""

from collections import deque
from collections.abc import Iterable

from xiao_hei_core.navigation.supervisor import Waypoint
from xiao_hei_core.skills.control import Control, Steps
from xiao_hei_core.skills.explore import check_goal, send_goal

CLOSELY = ", more closely"
WELL_SHORT_M = 0.4  # a base that moves waypoints clear of obstacles may stop this far off, or further


def follow(control: Control, waypoints: Iterable[Waypoint]) -> Steps[str | None]:
    """Gives why the last one was not reached, if it was not."""
    left, failure = deque(waypoints), None
    try:
        while True:
            if control.problem is None:
                outcome = check_goal(control)
                last = outcome.waypoint if outcome and not outcome.failure else None
                failure = outcome.failure if outcome and not outcome.waypoint.reason.endswith(CLOSELY) else failure
                if last and last.beyond and control.world.pose.distance_to(last.pose) > WELL_SHORT_M:
                    left.appendleft(Waypoint(last.beyond, last.reason + CLOSELY))
                if control.base.waypoint is None:
                    if not left:
                        return failure
                    send_goal(control, left.popleft())
            yield
    finally:
        control.base.drop()
