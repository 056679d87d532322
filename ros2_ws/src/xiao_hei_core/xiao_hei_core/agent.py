"""The robot's brain, advanced one tick at a time: a world, an executive that runs skills in it, and a run folder."""

from pathlib import Path

from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.inquiry import Inquiry, Phase
from xiao_hei_core.executive.tick import Executive
from xiao_hei_core.language import Answer, Query
from xiao_hei_core.models.reading import Reading
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.ports import Arm, Detector, Robot
from xiao_hei_core.runs.folder import Run
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.skills.control import Control
from xiao_hei_core.strategies import check_question, choose_strategies, open_adviser
from xiao_hei_core.world.destinations import Destinations
from xiao_hei_core.world.world import World

ROUTE_RESERVES = 2  # a route must also be driven before the deadline
LAST_CALL_S = 2.0  # this long before the deadline, the solver answers whoever else is still thinking


class Agent:
    """For one thread. With `lockstep` a tick waits for the detector and Claude, so that one input gives one result."""

    def __init__(
        self,
        robot: Robot,
        detector: Detector,
        settings: Settings,
        out: Path | None = None,
        *,
        lockstep: bool = False,
        arm: Arm | None = None,
        destinations: Destinations | None = None,
    ) -> None:
        self.refusal: InputError | None = None  # of the last question, where that came after `ask` had returned
        self.world = World(detector, settings, lockstep, destinations)
        self.run = Run(out, settings, self.world, robot.now)
        self.control = Control(self.world, robot, arm, self.run.trace)
        self.executive = Executive(self.control)
        self._robot, self._settings = robot, settings
        self._adviser = open_adviser(settings, self.run.trace, robot.now, lockstep)
        self._strategies = choose_strategies(settings, self.run.trace, self._adviser)
        self._reading: Reading | None = None  # a question that Claude is turning into a query
        self._inquiry = Inquiry(self.control, None, *self._strategies)
        self._closed = False
        self._task = self.executive.start(self._inquiry.steps())

    def tick(self) -> None:
        self._finish_reading()
        # The present question stands by meanwhile, since the new one may be refused.
        self.executive.tick("Claude is reading the question" if self._reading else None)
        self.run.update(self._inquiry.answer, self.finished)

    def ask(self, question: str, deadline: float | None = None, *, anew: bool = False) -> None:
        """Take up a question, unless it repeats the present one. `deadline` is on the robot's clock."""
        present = self._reading.question if self._reading else self._inquiry.query and self._inquiry.query.text
        if question == present and not anew:
            return
        query = check_question(question, self._settings)
        if query is not None:
            self.take_up(query, deadline)
        elif self._adviser is not None:
            self.control.base.pause()
            self._reading, self.refusal = self._adviser.read(question, self._deadline(deadline)), None
            self._finish_reading()
            if self.refusal is not None:
                refusal, self.refusal = self.refusal, None
                raise refusal

    def take_up(self, query: Query, deadline: float | None = None) -> None:
        """Start on a typed query afresh, even if it is the present one."""
        deadline, self._reading, self.refusal = self._deadline(deadline), None, None
        reserve = self._settings.nav_task1_answer_reserve_s * (ROUTE_RESERVES if query.legs else 1)
        self._inquiry = inquiry = Inquiry(self.control, query, *self._strategies)
        inquiry.answer_by = deadline - LAST_CALL_S
        inquiry.explore_until = deadline - min(reserve, max(0.0, deadline - self._robot.now()) / 2)
        if self._adviser is not None:
            self._adviser.new_question(inquiry.explore_until, inquiry.answer_by)
        self.run.begin(query)
        self.world.look_for(query.nouns())
        self._task = self.executive.start(inquiry.steps(), query)

    def stop_exploring(self, reason: str) -> None:
        """Make do with what has been seen: the present question, if there is one, is answered from that."""
        self._inquiry.stop_exploring(reason)

    def hold(self) -> None:
        """Stop the base, and keep it still until `resume`."""
        self.executive.held = True
        self.control.base.pause()

    def resume(self) -> None:
        self.executive.held = False

    def cancel(self) -> None:
        """Give up whatever is under way, and stop the base and the arm."""
        self._reading = None
        self.executive.cancel()
        self.control.halt()

    def scene(self) -> Scene:
        """In the robot's own frame, or the levelled one that it names."""
        return self.world.reported()

    def close(self) -> None:
        """Stop the base and write the run folder."""
        if not self._closed:
            self._closed = True
            if self._adviser is not None:
                self._adviser.drop()
            try:
                self.control.halt()
            finally:
                self.world.perception.close()
                self.run.close()

    @property
    def grid(self) -> OccupancyGrid:
        return self.world.grid

    @property
    def problem(self) -> str | None:
        """Why the base is being kept still."""
        return self.control.problem

    @property
    def phase(self) -> Phase:
        return "idle" if self._task.done else self._inquiry.phase

    @property
    def answer(self) -> Answer | None:
        """In the frame of `scene`."""
        return self.run.answer

    @property
    def finished(self) -> bool:
        """The question is answered, and the drive that follows is over."""
        return self._inquiry.answer is not None and self.phase == "idle" and self._reading is None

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
