"""The way from a question to its answer and the drive that follows: look, answer, drive."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import shapely

from xiao_hei_core.executive.looking import begin_looking, look_for_answer, sweep
from xiao_hei_core.executive.tick import Task
from xiao_hei_core.explorers import Explorer
from xiao_hei_core.language import Answer, Query, best_guess
from xiao_hei_core.language.areas import areas_named
from xiao_hei_core.language.talk.going import place_words
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.language.talk.wording import the_room
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.navigation.supervisor import Waypoint
from xiao_hei_core.responders import Responder
from xiao_hei_core.skills.control import Control, Halt, Steps
from xiao_hei_core.skills.follow import follow
from xiao_hei_core.skills.look_again import look_again
from xiao_hei_core.world.routes import out_of_reach, plan_drive

Phase = Literal["exploring", "answering", "driving", "idle"]
# From the responder's answer, and whether the looking was cut short, to what is said. None means not yet.
Wording = Callable[[Answer, bool], Answer | None]
OUTLINE_M = 0.15  # a room's outline runs into its walls and doorways


class Job:
    """What a sentence sets going. This one has its answer from the start."""

    def __init__(self, text: str | None = None, answer: Answer | None = None) -> None:
        self.text, self.answer = text, answer
        self.query: Query | None = None
        self.phase: Phase = "idle"

    def steps(self) -> Steps[None]:
        yield from ()

    def stop_exploring(self, reason: str) -> None:
        pass

    def checklist(self) -> list[tuple[str, bool]]:
        """The parts of a plan, and whether each is done."""
        return []


class Exploration(Job):
    """With no question."""

    def __init__(self, control: Control, explorer: Explorer) -> None:
        super().__init__()
        self.phase, self._control, self._looking = "exploring", control, Task(sweep(control, explorer))

    def steps(self) -> Steps[None]:
        try:
            while self._look():
                yield
        finally:
            self._looking.cancel()
            self.phase = "idle"

    def stop_exploring(self, reason: str) -> None:
        if self.phase == "exploring":
            self._looking.cancel()
            self._control.trace.add("exploration_ended", reason=reason)
            self.phase = "idle" if self.query is None else "answering"

    def _look(self) -> bool:
        self._looking.step()
        if self._looking.done:
            self.stop_exploring(self._looking.result)
        return self.phase == "exploring"


class Inquiry(Exploration):
    """Its deadlines are on the robot's clock. A `guess` is given once, and driven to as far as the base gets."""

    def __init__(
        self, control: Control, request: Request, strategies: tuple[Explorer, Responder], word: Wording, guess: bool
    ) -> None:
        super().__init__(control, strategies[0])
        self.text, self.query = request.text, request.query
        self.explore_until = self.answer_by = math.inf
        self._request, (self._explorer, self._responder), self._word, self._guess = request, strategies, word, guess
        self._began, self._was_in = control.robot.now(), dict[str, bool]()
        self._moves, self._has_looked = control.moves, False  # whether the answer came of a look made for it
        self._begin()

    def steps(self) -> Steps[None]:
        control = self._control
        try:
            while True:
                while (answer := self._step()) is None:
                    yield
                self.stop_exploring("the question was answered")
                if not (yield from self._drive(answer)) or not (yield from self._is_gone(answer)):
                    return
                self.answer = None
                self._begin()
        finally:
            self._looking.cancel()
            control.bar(())
            self.phase = "idle"

    def _begin(self) -> None:
        control, query = self._control, self.query
        assert query is not None
        begin_looking(control.world, self._request, self._began)
        self.phase, self._looking = "exploring", Task(look_for_answer(control, self._explorer, self._request, query))

    def _step(self) -> Answer | None:
        control, query = self._control, self.query
        assert query is not None
        self._bar_rooms()
        if control.robot.now() >= self.explore_until:
            self.stop_exploring("time ran out")
        self._look()
        situation = control.situation
        answer = self._responder.answer(query, situation, self.phase == "answering") if situation else None
        if answer is None and control.robot.now() >= self.answer_by:
            answer = best_guess(query, control.world.scene()).changed(answered_by="fallback")
        return answer and self._word(
            answer, control.world.swept_at is None and (self._looking.result is None or control.is_barred)
        )

    def _bar_rooms(self) -> None:
        """As soon as they are known. The base may leave one in which it finds itself."""
        world, names = self._control.world, [step.room for step in getattr(self.query, "avoid", ()) if step.room]
        areas = [area for name in (*names, *self._request.shunned) for area in areas_named(name, world.scene())]
        shapes = [area.shape.buffer(-OUTLINE_M, join_style="mitre") for area in areas]
        here = shapely.Point(world.pose.xy)
        self._control.bar([shape for shape in shapes if shape.distance(here) > OUTLINE_M])
        for area, shape in zip(areas, shapes, strict=True):
            self._was_in.setdefault(area.name, shape.contains(here) and self._control.robot.now() > self._began)

    def _drive(self, answer: Answer) -> Steps[bool]:
        """Says whether the base got there."""
        answer, waypoints = self._planned(answer)
        for name in (name for name, was_in in self._was_in.items() if was_in):
            answer = answer.adding(f"I was in {the_room(name)} before I knew which room it was.")
        self._give(answer)
        if not waypoints:
            return False
        self.phase, self._has_looked = "driving", self._control.moves > self._moves or self._looking.result is None
        yield
        driving = Task(follow(self._control, waypoints))
        try:
            while not driving.done:
                self._bar_rooms()
                driving.step()
                yield from [None] * (not driving.done)
        finally:
            driving.cancel()
        if driving.result and not self._guess:
            self._give(answer.adding(f"But I didn't get there: {driving.result}.", arrived=False))
        return not driving.result

    def _planned(self, answer: Answer) -> tuple[Answer, list[Waypoint]]:
        control, world = self._control, self._control.world
        leads_somewhere = answer.legs or (answer.box and self._request.kind in ("find", "where"))
        if control.situation is None or not world.grid.layers.size or not leads_somewhere:
            return answer, []
        scene = world.knowledge(control.robot.now()).scene
        if not self._guess and (leg := out_of_reach(answer, scene, Paths(world.grid, world.pose, world.radius))):
            rooms = (*(each.room for each in answer.avoid if each.room), *self._request.shunned)
            shunned = " and ".join(map(the_room, rooms))
            without = shunned or "the keep-out zones" * bool(world.grid.keep_out)
            say = f"I know no way to {place_words(leg, scene)}{f' that stays out of {without}' * bool(without)}"
            if answer.legs:
                return answer.changed(type="cannot", say=f"{say}, so I am staying here.", legs=(), sure=False), []
            return answer.adding(f"{say}.", arrived=False), []
        waypoints = plan_drive(answer, scene, world.grid, world.pose, world.radius)
        places = [(round(waypoint.pose.x, 2), round(waypoint.pose.y, 2)) for waypoint in waypoints]
        return answer.changed(waypoints=places) if answer.legs and places else answer, waypoints

    def _is_gone(self, answer: Answer) -> Steps[bool]:
        """What was fresh enough to name at once may have been moved all the same. The robot is there now."""
        control, world = self._control, self._control.world
        if self._guess or answer.object_id is None or self._has_looked or control.robot.now() >= self.explore_until:
            return False
        world.fresh_from, number = self._began, answer.object_id
        with suppress(Halt):
            yield from look_again(control, lambda: filter(None, [world.scene().by_id.get(number)]))
        alike = (each for each in world.scene().objects if each.label == answer.label)
        if number in world.scene().by_id or any(answer.box and answer.box.iou(each.box) for each in alike):
            return False
        control.trace.add("gone", object_id=number)
        self._began, world.swept_at = control.robot.now(), -math.inf
        return True

    def _give(self, answer: Answer) -> None:
        self.answer, offset = answer, self._control.world.perception.placement.offset
        self._control.trace.add("answer", answer=answer.shifted(offset).to_json())
