"""The way from a question to its answer and the drive that follows: explore, answer, drive."""

from collections import deque
from typing import Literal

from xiao_hei_core.language import Answer, Query
from xiao_hei_core.navigation.supervisor import Outcome, Supervisor, Waypoint
from xiao_hei_core.ports import Explorer, Responder
from xiao_hei_core.trace import Trace
from xiao_hei_core.world.routes import plan_drive
from xiao_hei_core.world.situation import Finished, Situation

WELL_SHORT_M = 0.4  # a base that moves waypoints clear of obstacles may stop this far off, or further

Phase = Literal["exploring", "answering", "driving", "idle"]


class Mission:
    """With no query it only explores."""

    def __init__(
        self, query: Query | None, explorer: Explorer, responder: Responder, supervisor: Supervisor, trace: Trace
    ) -> None:
        self.query = query
        self.phase: Phase = "exploring"
        self.answer: Answer | None = None
        self._explorer, self._responder, self._supervisor, self._trace = explorer, responder, supervisor, trace
        self._drive: deque[Waypoint] = deque()
        supervisor.drop()
        explorer.restart()

    def move(self, situation: Situation) -> None:
        """Keep the base going."""
        outcome = self._supervisor.check(situation.pose)
        if outcome is not None:
            self._note(outcome, situation)
        if self.phase == "exploring":
            self._explore(situation)
        elif self.phase == "driving" and self._supervisor.waypoint is None:
            if self._drive:
                self._go(self._drive.popleft(), situation)
            else:
                self.phase = "idle"

    def respond(self, situation: Situation) -> None:
        if self.query is not None and self.answer is None:
            answer = self._responder.answer(self.query, situation, explored=self.phase == "answering")
            if answer is not None:
                self.conclude(answer, situation)

    def stop_exploring(self, reason: str) -> None:
        if self.phase == "exploring":
            self._supervisor.drop()
            self._trace.add("exploration_ended", reason=reason)
            self.phase = "idle" if self.query is None else "answering"

    def conclude(self, answer: Answer, situation: Situation | None) -> None:
        self.stop_exploring("the question was answered")
        if situation is not None and situation.grid.layers.size:
            self._drive.extend(plan_drive(answer, situation.scene, situation.grid, situation.pose, situation.radius))
        if answer.type == "instruction_following" and self._drive:
            places = [(round(waypoint.pose.x, 2), round(waypoint.pose.y, 2)) for waypoint in self._drive]
            answer = answer.model_copy(update={"waypoints": places})
        self.answer, self.phase = answer, "driving" if self._drive else "idle"
        offset = situation.perception.placement.offset if situation else ()
        self._trace.add("answer", answer=answer.shifted(offset).to_json())

    def _explore(self, situation: Situation) -> None:
        step: Waypoint | Finished | None = self._explorer.satisfied(situation)
        if step is None and self._supervisor.waypoint is None:
            step = self._explorer.propose(situation)
        if isinstance(step, Finished):
            self.stop_exploring(step.reason)
        elif step is not None:
            self._go(step, situation)

    def _go(self, waypoint: Waypoint, situation: Situation) -> None:
        sent = situation.perception.placement.to_goal_frame(waypoint.pose)
        self._trace.add("waypoint", pose=[round(value, 2) for value in sent], reason=waypoint.reason)
        self._supervisor.start(waypoint, situation.pose)

    def _note(self, outcome: Outcome, situation: Situation) -> None:
        if outcome.failure is None:
            self._trace.add("reached")
        else:
            self._trace.add("skipped", reason=outcome.failure)
        if self.phase == "exploring":
            self._explorer.report(outcome, situation)
        waypoint = outcome.waypoint
        if waypoint.beyond and outcome.failure is None and situation.pose.distance_to(waypoint.pose) > WELL_SHORT_M:
            self._drive.appendleft(Waypoint(waypoint.beyond, f"{waypoint.reason}, more closely"))
