"""The brain and the embedded simulator in one process, in lockstep."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from perception_sidecar.client import open_detector
from xiao_hei_core.agent import Agent
from xiao_hei_core.files import save_all
from xiao_hei_core.language import Answer
from xiao_hei_core.settings import Settings
from xiao_hei_eval.mapping import Witness
from xiao_hei_eval.mapping.comparison import in_vocabulary
from xiao_hei_sim import World
from xiao_hei_sim.arm import SimArm
from xiao_hei_sim.labels import SimLabels
from xiao_hei_sim.record import save_record
from xiao_hei_sim.robot import SimRobot

DRIVE_S = 240.0  # allowed after a question's deadline, for the drive that follows the answer
CHORE_S = 86_400.0

Watcher = Callable[["Episode"], None]


@dataclass(frozen=True)
class Episode:
    world: World
    robot: SimRobot
    agent: Agent
    settings: Settings
    watch: Watcher  # called after every tick
    witness: Witness | None = None

    def explore(self) -> None:
        """Explore with no question, for as long as a question would allow."""
        limit = self.settings.nav_task1_max_question_s - self.settings.nav_task1_answer_reserve_s
        self.run_until(lambda: self.agent.phase == "idle", limit)
        self.agent.stop_exploring("time ran out")

    def ask(self, question: str, *, explore: bool = True, drive: bool = True, photos: Sequence[Path] = ()) -> Answer:
        """Put a question, and run until it is answered and the robot has driven where the answer leads."""
        if (at_once := self.agent.ask(question, anew=True, photos=photos)) is not None:
            return at_once
        if not explore:
            self.agent.stop_exploring("the home has been explored before")
        limit = self.settings.nav_task1_max_question_s + DRIVE_S
        self.run_until(lambda: self.agent.finished if drive else self.agent.answer is not None, limit)
        if self.agent.answer is None:  # a question has its deadline, and a chore's subtasks have theirs
            self.run_until(lambda: self.agent.finished, CHORE_S)
        assert self.agent.answer is not None
        return self.agent.answer

    def run_until(self, done: Callable[[], bool], limit_s: float) -> None:
        deadline = self.world.time + limit_s
        while not done() and self.world.time < deadline:
            self.agent.tick()
            self.robot.advance(1 / self.settings.vlm_tick_hz)
            self.watch(self)


@contextmanager
def open_episode(
    world: World,
    settings: Settings,
    out: Path | None = None,
    watch: Watcher = lambda _: None,
    *,
    witnessed: bool = False,
    lockstep: bool = True,
) -> Iterator[Episode]:
    """However the block ends, the base is stopped and the run folder is written."""
    with ExitStack() as stack:
        detector = (
            SimLabels(world) if settings.detector == "sim-labels" else stack.enter_context(open_detector(settings))
        )
        robot, witness = SimRobot(world), Witness(detector, in_vocabulary(world.truth())) if witnessed else None
        arm = SimArm(world) if world.body.has_arm else None
        agent = Agent(robot, witness or detector, settings, out, lockstep=lockstep, arm=arm)
        if out is not None:
            stack.callback(save_all, lambda: save_record(world, out))
        stack.callback(agent.close)
        yield Episode(world, robot, agent, settings, watch, witness)
