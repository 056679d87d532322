"""The robot's brain, advanced one tick at a time: a world, an executive that runs skills in it, and a run folder."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import shapely

from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.chore import Chore
from xiao_hei_core.executive.inquiry import Exploration, Inquiry, Job, Phase
from xiao_hei_core.executive.plan import plan_goal
from xiao_hei_core.executive.replying import SOLVED, Replier
from xiao_hei_core.executive.tick import Executive
from xiao_hei_core.executive.trip import Trip
from xiao_hei_core.language import Answer, Conversation, Query
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.language.talk.request import Request, request_of
from xiao_hei_core.models.reading import Reading, is_for_model
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.ports import Arm, Detector, Robot
from xiao_hei_core.responders.perception import PerceptionResponder
from xiao_hei_core.runs.folder import Run
from xiao_hei_core.runs.home import kept, recalling
from xiao_hei_core.scene.lessons import Lesson
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.skills.control import Control
from xiao_hei_core.strategies import check_question, choose_strategies, open_adviser
from xiao_hei_core.world.destinations import Destinations
from xiao_hei_core.world.showing import Shown, remember, study
from xiao_hei_core.world.world import World
from xiao_hei_core.zones import Outline

ROUTE_RESERVES = 2  # a route must also be driven before the deadline
LAST_CALL_S = 2.0  # this long before the deadline, the solver answers whoever else is still thinking


class Agent:
    """For one thread. With `lockstep` a tick waits for the detector and a model, so that one input gives one result."""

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
        self.may_handle = True  # whether a sentence may set the arm going
        with ExitStack() as stack:
            stack.enter_context(kept(settings.memory))
            self.world = World(detector, recalling(settings), lockstep, destinations)
            self.run = Run(out, settings, self.world, robot.now)
            self._adviser = open_adviser(settings, self.run.trace, robot.now, lockstep)
            self._memory_lock = stack.pop_all()
        self.control = Control(self.world, robot, arm, self.run.trace)
        self.executive = Executive(self.control)
        self._robot, self.detector, self._settings = robot, detector, settings
        self._strategies = choose_strategies(settings, self.run.trace, self._adviser)
        self._conversation = Conversation(self.world.learn)
        self._reading: Reading | None = None  # a question that a model is reading
        self._job: Job = Exploration(self.control, self._strategies[0])
        self._closed = False
        self._task = self.executive.start(self._job.steps())

    def tick(self) -> None:
        self._finish_reading()
        # The present question stands by meanwhile, since the new one may be refused.
        self.executive.tick(f"{self._reading.reader} is reading the question" if self._reading else None)
        self.run.update(self._job.answer, self.finished)

    def ask(
        self, question: str, deadline: float | None = None, *, anew: bool = False, photos: Sequence[Path] = ()
    ) -> Answer | None:
        """Take up a sentence, unless it repeats the present one. `deadline` is on the robot's clock.

        Gives the answer where that takes no looking. Whatever is under way then goes on, unless it was told to stop.
        """
        if question == (self._reading.question if self._reading else self._job.text) and not anew:
            return None
        if photos:
            return self._reply(question, self.show(study(question, photos, self.detector)))
        request = None if self._settings.guess else self._conversation.read(question, self._knowledge())
        if request is None and (query := check_question(question, self._settings)) is not None:
            request = request_of(query)
        elif request is None or is_for_model(request, self._settings):
            return self._have_read(question, request, deadline)
        return self._take(request, deadline)

    def take_up(self, query: Query, deadline: float | None = None) -> None:
        """Start on a typed query afresh, even if it is the present one."""
        self._inquire(request_of(query), deadline)

    def go_to(self, area: shapely.Geometry, where: str) -> None:
        """`area` is in the working frame, and `where` names it."""
        self._start(Trip(self.control, area, where))

    def explore(self) -> None:
        """Look through the whole home again, with no question."""
        self.world.grid.forget_views()
        self._start(Exploration(self.control, self._strategies[0]))

    def teach(self, lesson: Lesson) -> None:
        self.world.learn(lesson)
        self.run.save_map()

    def show(self, shown: Shown | Answer) -> Answer:
        """What `showing.study` made of some photos."""
        answer = remember(shown, self.world.memory, self.world.scene(), self.world.learn)
        self.run.save_memory()
        return answer

    def draw_zones(self, zones: Sequence[Outline]) -> None:
        """In place of those drawn before, and in the frame of goals."""
        self.world.drawn_zones = tuple(zones)
        self.control.fence()
        self.run.save_map()

    def stop_exploring(self, reason: str) -> None:
        """Make do with what has been seen: the present question, if there is one, is answered from that."""
        self._job.stop_exploring(reason)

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
                with self._memory_lock:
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
    def job(self) -> Job:
        """The present or the latest."""
        return self._job

    @property
    def is_reading(self) -> bool:
        """Whether a model has been asked what the latest sentence means."""
        return self._reading is not None

    @property
    def phase(self) -> Phase:
        return "idle" if self._task.done else self._job.phase

    @property
    def answer(self) -> Answer | None:
        """In the frame of `scene`."""
        return self.run.answer

    @property
    def finished(self) -> bool:
        """The question is answered, and the drive that follows is over."""
        return self._job.answer is not None and self.phase == "idle" and self._reading is None

    def _knowledge(self) -> Knowledge:
        if self.world.start is None and (pose := self._robot.pose()) is not None:
            self.world.take_in(pose, None)
        return self.world.knowledge(self._robot.now())

    def _start(self, job: Job) -> None:
        self._job, self._reading, self.refusal = job, None, None
        if job.text is not None:
            self.run.begin(job.text, job.query)
        self._task = self.executive.start(job.steps(), job.query)

    def _reply(self, question: str, answer: Answer) -> Answer:
        if answer.type == "noted":
            self.run.save_memory()
        task = self.executive.task  # which may be a tool's
        is_busy = self.phase != "idle" and (self._job.text is not None or self.control.moves)
        if is_busy or (task is not None and task is not self._task and not task.done):
            self.run.trace.add("aside", text=question, answer=answer.to_json())
            return answer.shifted(self.world.perception.placement.offset)
        self._start(Job(question, answer))
        self.run.trace.add("answer", answer=answer.to_json())
        self.run.update(answer, finished=False)
        return self.run.answer or answer

    def _inquire(self, request: Request, deadline: float | None) -> None:
        settings, query, deadline = self._settings, request.query, self._deadline(deadline)
        assert query is not None
        self.executive.cancel()
        self.world.look_for(query.nouns())
        replier = Replier(self.control, self._conversation, request, settings.guess, self._adviser)
        explorer, responder = self._strategies
        strategies = explorer, responder if request.kind in SOLVED else PerceptionResponder()
        inquiry = Inquiry(self.control, request, strategies, replier, settings.guess)
        reserve = settings.nav_task1_answer_reserve_s * (ROUTE_RESERVES if request.route else 1)
        inquiry.answer_by = deadline - LAST_CALL_S
        inquiry.explore_until = deadline - min(reserve, max(0.0, deadline - self._robot.now()) / 2)
        if self._adviser is not None:
            self._adviser.new_question(inquiry.explore_until, inquiry.answer_by)
        self._start(inquiry)

    def _take(self, request: Request, deadline: float | None) -> Answer | None:
        may_look = request.answer is None or (request.kind == "looks" and self._settings.talks_with_model)
        if request.query is not None and may_look:
            self._inquire(request, deadline)
            return None
        if request.kind == "stop":
            self.cancel()
        answer = self._conversation.answer(request, self._knowledge())
        if answer.type != "chore":
            return self._reply(request.text, answer)
        self._start(Chore(self.control, request.text, answer, plan_goal(request.name), self.may_handle))
        return None

    def _have_read(self, question: str, grammars: Request | None, deadline: float | None) -> Answer | None:
        """By the model. In lockstep it has finished when this returns."""
        assert self._adviser is not None
        self.control.base.pause()
        self._reading, self.refusal = self._adviser.read(question, grammars, self._deadline(deadline)), None
        self._finish_reading()
        refusal, self.refusal = self.refusal, None
        if refusal is not None and grammars is None:
            raise refusal
        return refusal and self._reply(question, Answer(type="cannot", say=str(refusal)))

    def _deadline(self, given: float | None) -> float:
        return self._robot.now() + self._settings.nav_task1_max_question_s if given is None else given

    def _finish_reading(self) -> None:
        reading = self._reading
        if reading is not None and reading.reply.done() and self._adviser is not None:
            try:
                self._reading = None
                if (at_once := self._take(reading.request(), reading.deadline)) and self._job.text != reading.question:
                    raise InputError(at_once.say)  # only a chore that cannot be done needs no looking
                self._adviser.allowance.calls -= 1  # for the reading
            except InputError as refusal:
                self.refusal = refusal
                self.run.trace.add("refused", reason=str(refusal))
