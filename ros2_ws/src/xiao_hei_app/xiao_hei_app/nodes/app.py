"""The app node: the agent between a robot's topics and the user's."""

import logging
import time
from contextlib import closing

from xiao_hei_app.nodes.host import Host, open_host
from xiao_hei_app.nodes.outputs import Outputs
from xiao_hei_app.nodes.process import Process, run_node
from xiao_hei_app.nodes.questions import Questions
from xiao_hei_app.nodes.watch import Status
from xiao_hei_app.options import AppOptions, for_profile
from xiao_hei_core.agent import Agent
from xiao_hei_core.files import write_atomically
from xiao_hei_core.language import Answer
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.terminal import one_line

FRAME_GRACE = 1.4  # periods that a tick waits for a frame before it runs without one
PROGRESS_S = 15.0  # between lines in the log while there is work under way

logger = logging.getLogger(__name__)


class App:
    def __init__(self, process: Process, host: Host, agent: Agent, questions: Questions) -> None:
        self._process, self._host, self._agent, self._questions = process, host, agent, questions
        self._published: Answer | None = None
        self._progress_due = time.monotonic() + PROGRESS_S
        host.watch.status = self._status

    def run(self, options: AppOptions, period: float) -> None:
        while self._process.running() and not (options.once and self._agent.finished):
            began, seen = time.monotonic(), self._host.robot.frame()
            self.tick()
            # Each frame brings its own tick, since a timer would beat against the camera and miss some.
            # A panorama is good for several ticks, so there the timer rules.
            if options.profile == "challenge":
                self._process.spin(began + period)
            else:
                self._await_frame(seen, FRAME_GRACE * period)

    def tick(self) -> None:
        agent, host = self._agent, self._host
        self._questions.hand_to(agent)
        agent.tick()
        question = self._questions.present or None
        is_ours = agent.is_reading or agent.job.text in (None, question)  # or the console has set another task
        idle = not is_ours or (agent.finished if question else agent.phase == "idle")
        host.checkpoint.note(question=question, deadline=self._questions.deadline, idle=idle)
        answer, now = agent.answer, time.monotonic()
        answered = answer is not None and answer is not self._published
        host.share(agent, at_once=answered)
        if answer is not None and answered:
            self._published = answer
            host.outputs.answer(answer, host.watch.header())
            logger.info("answer: %s", one_line(answer.say))
        if now >= self._progress_due and agent.problem is None and agent.phase != "idle":
            self._progress_due, seen = now + PROGRESS_S, agent.world.perception
            logger.info(
                "%s: %d objects from %d frames", agent.phase, len(seen.scene().objects), seen.timing.frames_fused
            )

    def _await_frame(self, seen: Frame | None, timeout_s: float) -> None:
        self._process.spin(time.monotonic() + timeout_s, lambda: self._host.robot.frame() is not seen)

    def _status(self) -> Status:
        return self._agent.problem, {
            "phase": self._agent.phase,
            "question": self._questions.present,
            "frames": str(self._host.robot.senses.frames),
            "frames_skipped": str(self._host.robot.senses.skipped),
            "frames_fused": str(self._agent.world.perception.timing.frames_fused),
            "frames_detected": str(self._agent.world.perception.timing.frames_detected),
        }


def main() -> None:
    run_node("xiao_hei", _work, AppOptions)


def _work(process: Process) -> None:
    settings, options, outputs = process.settings(), process.options(AppOptions), Outputs(process.node)
    settings = for_profile(settings, options)
    questions = Questions(process, options, settings, outputs)  # first, to hear one asked while the detector loads
    with open_host(process, options, settings, outputs) as host, closing(_agent(host)) as agent:
        if host.checkpoint.inherited:
            questions.take_up(host.checkpoint.inherited)
        if not options.drive:
            agent.stop_exploring("this node does not drive")
        elif not (options.profile == "challenge" if options.explore is None else options.explore):
            agent.stop_exploring("nothing has been asked")
            if options.question is None:
                logger.info("standing still until a question comes on challenge_question; explore:=true would set off")
        app = App(process, host, agent, questions)
        try:
            app.run(options, 1 / settings.vlm_tick_hz)
        finally:
            host.halt()
        if questions.hand_over_last(agent):
            app.tick()
        outputs.flush()


def _agent(host: Host) -> Agent:
    """One that takes up a finished question's run leaves its answer in the folder, and the base where it is."""
    file, earlier = host.checkpoint.folder / "answer.json", host.checkpoint.progress
    answer = file.read_bytes() if earlier.idle and file.exists() else None
    agent = Agent(host.robot, host.detector, host.settings, host.checkpoint.folder)
    if earlier.idle:
        agent.stop_exploring("it had ended before the restart")
    if answer is not None:
        write_atomically(file, answer)
    return agent


if __name__ == "__main__":
    main()
