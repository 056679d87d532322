"""Follow an explorer until it has seen enough."""

from dataclasses import replace

from xiao_hei_core.explorers import Explorer
from xiao_hei_core.navigation.supervisor import Outcome, Waypoint
from xiao_hei_core.skills.control import Control, Steps
from xiao_hei_core.world.situation import Finished


def explore(control: Control, explorer: Explorer) -> Steps[str]:
    """Gives why it ended. It waits out any fault, since a question has a deadline of its own."""
    base, perception, reading = control.base, control.world.perception, False
    explorer.restart()
    try:
        while True:
            if (situation := control.situation) is not None and control.problem is None:
                if (outcome := check_goal(control)) is not None:
                    explorer.report(outcome, situation)
                    perception.insist(situation.frame)
                    control.world.take_in(None, None)  # in lockstep no tick need pass
                    situation, reading = replace(situation), True
                reading = reading and perception.busy  # what it came to see counts in the next choice
                step: Waypoint | Finished | None = explorer.satisfied(situation)
                if step is None and base.waypoint is not None and explorer.outdated(situation):
                    control.trace.add("replanned")
                    base.drop()
                if step is None and base.waypoint is None and not reading and situation.grid.has_floor:
                    step = explorer.propose(situation)
                if isinstance(step, Finished):
                    return step.reason
                if step is not None:
                    send_goal(control, step)
            yield
    finally:
        base.drop()


def send_goal(control: Control, waypoint: Waypoint) -> None:
    sent = control.world.perception.placement.to_goal_frame(waypoint.pose)
    control.trace.add("waypoint", pose=[round(value, 2) for value in sent], reason=waypoint.reason)
    control.actions, control.moves = control.actions + 1, control.moves + 1
    control.base.start(waypoint, control.world.pose)


def check_goal(control: Control) -> Outcome | None:
    outcome = control.base.check(control.world.pose)
    if outcome is not None:
        control.trace.add("skipped", reason=outcome.failure) if outcome.failure else control.trace.add("reached")
    return outcome
