"""The robot's brain, advanced one tick at a time."""

import math
from pathlib import Path

from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.inquiry import Mission, Phase
from xiao_hei_core.language import Answer, Query, solve
from xiao_hei_core.models.reading import Reading
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.guide import Guide
from xiao_hei_core.navigation.keep_out import keep_out_of
from xiao_hei_core.navigation.supervisor import Supervisor
from xiao_hei_core.perception.pipeline import Perception
from xiao_hei_core.ports import Detector, Robot
from xiao_hei_core.runs.folder import Run
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.scene.placing import reported
from xiao_hei_core.settings import Settings
from xiao_hei_core.strategies import check_question, choose_strategies, open_adviser
from xiao_hei_core.world.situation import Situation

ROUTE_RESERVES = 2  # a route must also be driven before the deadline
LAST_CALL_S = 2.0  # this long before the deadline, the solver answers whoever else is still thinking


class Agent:
    """For one thread. With `lockstep` a tick waits for the detector and Claude, so that one input gives one result."""

    def __init__(
        self, robot: Robot, detector: Detector, settings: Settings, out: Path | None = None, *, lockstep: bool = False
    ) -> None:
        self.problem: str | None = None  # why the base is being kept still
        self.refusal: InputError | None = None  # of the last question, where that came after `ask` had returned
        self.perception = Perception(detector, lockstep, settings.start_from)
        self.run = Run(out, settings, self.perception, robot.now)
        self.grid.keep_out = zones = keep_out_of(settings.keep_out_zones)
        base = Guide(robot, zones, settings.robot_radius_m, lambda: [self.grid])
        self._robot, self._settings, self._supervisor = robot, settings, Supervisor(base)
        self._adviser = open_adviser(settings, self.run.trace, robot.now, lockstep)
        self._strategies = choose_strategies(settings, self.run.trace, self._adviser)
        self._reading: Reading | None = None  # a question that Claude is turning into a query
        self._mission = Mission(None, *self._strategies, self._supervisor, self.run.trace)
        self._question: str | None = None
        self._explore_until = self._answer_by = math.inf
        self._held = self._closed = False

    def tick(self) -> None:
        self._finish_reading()
        situation = self._sense()
        self._check_health(situation)
        if self._reading is not None:  # the present question stands by, since the new one may be refused
            self._supervisor.pause()
            return
        mission = self._mission
        if self._robot.now() >= self._explore_until:
            mission.stop_exploring("time ran out")
        if situation is None or self.problem is not None:
            self._supervisor.pause()
        else:
            mission.move(situation)
        if situation is not None:
            mission.respond(situation)
        if mission.query is not None and mission.answer is None and self._robot.now() >= self._answer_by:
            answer = solve(mission.query, self.perception.scene())
            mission.conclude(answer.model_copy(update={"answered_by": "fallback"}), situation)
        self.run.update(self._robot.pose(), mission.answer, self.finished)

    def ask(self, question: str, deadline: float | None = None) -> None:
        """Take up a question, unless it repeats the present one. `deadline` is on the robot's clock."""
        if question == (self._question if self._reading is None else self._reading.question):
            return
        query = check_question(question, self._settings)
        if query is not None:
            self.take_up(query, deadline)
            self._question = question
        elif self._adviser is not None:
            self._supervisor.pause()
            deadline = self._deadline(deadline)
            self._reading, self.refusal = self._adviser.read(question, deadline), None
            self._finish_reading()
            if self.refusal is not None:
                refusal, self.refusal = self.refusal, None
                raise refusal

    def take_up(self, query: Query, deadline: float | None = None) -> None:
        """Start on a typed query afresh, even if it is the present one."""
        now, self._question = self._robot.now(), query.text
        deadline, self._reading, self.refusal = self._deadline(deadline), None, None
        reserve = self._settings.nav_task1_answer_reserve_s * (ROUTE_RESERVES if query.legs else 1)
        self._answer_by = deadline - LAST_CALL_S
        self._explore_until = deadline - min(reserve, max(0.0, deadline - now) / 2)
        if self._adviser is not None:
            self._adviser.new_question(self._explore_until, self._answer_by)
        self.run.begin(query)
        self.perception.look_for(query.nouns())
        self._mission = Mission(query, *self._strategies, self._supervisor, self.run.trace)

    def stop_exploring(self, reason: str) -> None:
        """Make do with what has been seen: the present question, if there is one, is answered from that."""
        self._mission.stop_exploring(reason)

    def hold(self) -> None:
        """Stop the base, and keep it still until `resume`."""
        self._held = True
        self._supervisor.pause()

    def resume(self) -> None:
        self._held = False

    def scene(self) -> Scene:
        """In the robot's own frame, or the levelled one that it names."""
        return reported(with_relations(self.perception.scene()), self.perception.placement)

    def close(self) -> None:
        """Stop the base and write the run folder."""
        if not self._closed:
            self._closed = True
            if self._adviser is not None:
                self._adviser.drop()
            try:
                self._robot.stop()
            finally:
                self.perception.close()
                self.run.close()

    @property
    def grid(self) -> OccupancyGrid:
        return self.perception.grid

    @property
    def phase(self) -> Phase:
        return self._mission.phase

    @property
    def answer(self) -> Answer | None:
        """In the frame of `scene`."""
        return self.run.answer

    @property
    def finished(self) -> bool:
        """The question is answered, and the drive that follows is over."""
        return self._mission.answer is not None and self.phase == "idle" and self._reading is None

    def _deadline(self, given: float | None) -> float:
        return self._robot.now() + self._settings.nav_task1_max_question_s if given is None else given

    def _finish_reading(self) -> None:
        reading = self._reading
        if reading is not None and reading.reply.done() and self._adviser is not None:
            try:
                self.take_up(reading.query(), reading.deadline)
                self._adviser.allowance.calls -= 1  # for the reading
            except InputError as refusal:
                self._reading, self.refusal = None, refusal
                self.run.trace.add("refused", reason=str(refusal))

    def _sense(self) -> Situation | None:
        for reading in self._robot.ranges():
            self.perception.atlas.add_ranges(reading)
        frame, pose = self._robot.frame(), self._robot.pose()
        self.perception.step(frame)
        if frame is None or pose is None or self.perception.atlas.moving:
            return None
        radius = self._settings.robot_radius_m
        return Situation(self._robot.now(), pose, frame, self.perception, self._mission.query, self.run.trail, radius)

    def _check_health(self, situation: Situation | None) -> None:
        problems = (
            "stopped on request" if self._held else None,
            self._robot.fault(),
            "Claude is reading the question" if self._reading else None,
            "moving the map to where the frames now put it" if self.perception.atlas.moving else None,
            "waiting for the camera and the pose" if situation is None else None,
            self.perception.problem,
            "looking through earlier frames for a new word" if self.perception.recalling else None,
        )
        problem = next(filter(None, problems), None)
        if (problem is None) != (self.problem is None):
            self.run.trace.add("waiting" if problem else "resumed", reason=problem or self.problem)
        self.problem = problem
