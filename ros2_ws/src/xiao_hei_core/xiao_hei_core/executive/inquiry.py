"""The way from a question to its answer and the drive that follows: explore, answer, drive."""

import math
from typing import Literal

from xiao_hei_core.executive.tick import Task
from xiao_hei_core.explorers import Explorer
from xiao_hei_core.language import Answer, Query, solve
from xiao_hei_core.navigation.supervisor import Waypoint
from xiao_hei_core.responders import Responder
from xiao_hei_core.skills.control import Control, Steps
from xiao_hei_core.skills.double_check import double_check
from xiao_hei_core.skills.explore import explore
from xiao_hei_core.skills.follow import follow
from xiao_hei_core.world.routes import plan_drive

Phase = Literal["exploring", "answering", "driving", "idle"]


class Inquiry:
    """With no query it only explores. Its deadlines are on the robot's clock."""

    def __init__(self, control: Control, query: Query | None, explorer: Explorer, responder: Responder) -> None:
        self.query = query
        self.phase: Phase = "exploring"
        self.answer: Answer | None = None
        self.explore_until = self.answer_by = math.inf
        self._control, self._responder, self._exploring = control, responder, Task(self._explore(explorer))

    def steps(self) -> Steps[None]:
        try:
            while (answer := self._step()) is None:
                if self.phase == "idle":
                    return
                yield
            self.stop_exploring("the question was answered")
            if waypoints := self._conclude(answer):
                self.phase = "driving"
                yield
                yield from follow(self._control, waypoints)
        finally:
            self._exploring.cancel()
            self.phase = "idle"

    def stop_exploring(self, reason: str) -> None:
        if self.phase == "exploring":
            self._exploring.cancel()
            self._control.trace.add("exploration_ended", reason=reason)
            self.phase = "idle" if self.query is None else "answering"

    def _explore(self, explorer: Explorer) -> Steps[str]:
        reason = yield from explore(self._control, explorer)
        if self.query is not None:
            yield from double_check(self._control, self.query)
        return reason

    def _step(self) -> Answer | None:
        control, query = self._control, self.query
        if control.robot.now() >= self.explore_until:
            self.stop_exploring("time ran out")
        self._exploring.step()
        if self._exploring.done:
            self.stop_exploring(self._exploring.result)
        if query is None:
            return None
        situation = control.situation
        answer = self._responder.answer(query, situation, self.phase == "answering") if situation else None
        if answer is None and control.robot.now() >= self.answer_by:
            return solve(query, control.world.scene()).model_copy(update={"answered_by": "fallback"})
        return answer

    def _conclude(self, answer: Answer) -> list[Waypoint]:
        situation, world, waypoints = self._control.situation, self._control.world, []
        if situation is not None and world.grid.layers.size:
            waypoints = plan_drive(answer, situation.scene, world.grid, situation.pose, world.radius)
        if answer.type == "instruction_following" and waypoints:
            places = [(round(waypoint.pose.x, 2), round(waypoint.pose.y, 2)) for waypoint in waypoints]
            answer = answer.model_copy(update={"waypoints": places})
        self.answer = answer
        self._control.trace.add("answer", answer=answer.shifted(world.perception.placement.offset).to_json())
        return waypoints
