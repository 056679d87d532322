"""The app node: the agent between a robot's topics and the user's."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from std_msgs.msg import Header
from std_srvs.srv import Trigger

from perception_sidecar.client import START_S, SidecarClient, open_detector
from xiao_hei_app.nodes.messages import to_header
from xiao_hei_app.nodes.outputs import Outputs
from xiao_hei_app.nodes.process import Process, run_node
from xiao_hei_app.nodes.questions import Questions
from xiao_hei_app.nodes.robot import RosRobot, open_robot
from xiao_hei_app.options import AppOptions, new_run_folder
from xiao_hei_core.agent import Agent
from xiao_hei_core.language import Answer
from xiao_hei_core.ports import Detector
from xiao_hei_core.settings import Settings

HEALTH_S = 1.0  # between diagnostics, by ROS's convention
WORLD_S = 3.0  # between scene graphs and maps, which take tens of milliseconds to make
FRAME_GRACE = 1.4  # periods that a tick waits for a frame before it runs without one
CATCH_UP_S = 1.0  # after a slow tick, the most time spent on getting to the newest messages
QUIET_S = 3.0  # a problem that passes sooner, as at start-up, is not worth a line in the log
REMIND_S = 30.0
PROGRESS_S = 15.0  # between lines in the log while there is work under way

logger = logging.getLogger(__name__)


class App:
    def __init__(self, process: Process, robot: RosRobot, agent: Agent, questions: Questions, outputs: Outputs) -> None:
        self._process, self._robot, self._agent = process, robot, agent
        self._questions, self._outputs = questions, outputs
        self._published: Answer | None = None
        self._health_due = self._world_due = 0.0
        self._complaint_due = time.monotonic() + QUIET_S
        self._complained = False
        self._progress_due = time.monotonic() + PROGRESS_S
        process.node.create_service(Trigger, "xiao_hei/stop", self._on_stop)
        process.node.create_service(Trigger, "xiao_hei/resume", self._on_resume)

    def run(self, options: AppOptions, period: float) -> None:
        while self._process.running() and not (options.once and self._agent.finished):
            began = time.monotonic()
            self.tick()
            # Each frame brings its own tick, since a timer would beat against the camera and miss some.
            # A panorama is good for several ticks, so there the timer rules.
            if options.profile == "challenge":
                self._process.spin(began + period)
            else:
                self._await_frame(FRAME_GRACE * period)
            self._process.catch_up(CATCH_UP_S)

    def tick(self) -> None:
        self._robot.senses.refresh()
        self._questions.hand_to(self._agent)
        self._agent.tick()
        answer, now = self._agent.answer, time.monotonic()
        answered = answer is not None and answer is not self._published
        if answered or now >= self._world_due:
            self._world_due = now + WORLD_S
            self._outputs.world(self._agent.scene(), self._agent.grid, self._header())
        if answer is not None and answered:
            self._published = answer
            self._outputs.answer(answer, self._header())
            logger.info("answer: %s", answer.rationale)
        if now >= self._health_due:
            self._health_due = max(self._health_due + HEALTH_S, now)
            self._report_health(now)
        if now >= self._progress_due and self._agent.problem is None and self._agent.phase != "idle":
            self._progress_due = now + PROGRESS_S
            self._report_progress()

    def _report_progress(self) -> None:
        seen = self._agent.perception
        logger.info(
            "%s: %d objects from %d frames", self._agent.phase, len(seen.scene().objects), seen.timing.frames_fused
        )

    def _await_frame(self, timeout_s: float) -> None:
        seen = self._robot.frame()
        self._process.spin(time.monotonic() + timeout_s, lambda: self._robot.frame() is not seen)

    def _report_health(self, now: float) -> None:
        agent = self._agent
        values = {
            "phase": agent.phase,
            "question": self._questions.present,
            "frames": str(self._robot.senses.frames),
            "frames_fused": str(agent.perception.timing.frames_fused),
        }
        self._outputs.health(agent.problem, values, self._header())
        if agent.problem is None:
            if self._complained:
                logger.info("going on")
            self._complained, self._complaint_due = False, now + QUIET_S
        elif now >= self._complaint_due:
            logger.warning("waiting: %s", agent.problem)
            self._complained, self._complaint_due = True, now + REMIND_S

    def _header(self) -> Header:
        return to_header(self._robot.now(), self._robot.senses.map_frame)

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._agent.hold()
        self._robot.stop()
        return Trigger.Response(success=True, message="stopped until resume")

    def _on_resume(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._agent.resume()
        return Trigger.Response(success=True, message="resumed")


def main() -> None:
    run_node("xiao_hei", _work)


def _work(process: Process) -> None:
    settings, options = process.settings(), process.options(AppOptions)
    out = options.out or new_run_folder()
    outputs = Outputs(process.node)
    questions = Questions(process, options, settings, outputs)  # first, to hear one asked while the detector loads
    bag = (options.bag or out / "bag") if options.record else None
    with (
        reach_detector(settings) as detector,
        open_robot(process, options, settings, bag) as robot,
        closing(Agent(robot, detector, settings, out)) as agent,
    ):
        logger.info("ready, with the detector %s; the run folder is %s", detector.name, out)
        if not options.drive:
            agent.stop_exploring("this node does not drive")
        app = App(process, robot, agent, questions, outputs)
        try:
            app.run(options, 1 / settings.vlm_tick_hz)
        finally:
            robot.halt()
        if questions.hand_over_last(agent):
            app.tick()
        outputs.flush()


@contextmanager
def reach_detector(settings: Settings) -> Iterator[Detector]:
    if settings.detector == "sim-labels" and settings.perception_base_url:
        with closing(SidecarClient(settings.perception_base_url)) as simulator:
            simulator.wait_until_ready(START_S)  # it is started with this node, and has a home to build first
    with open_detector(settings) as detector:
        yield detector


if __name__ == "__main__":
    main()
