"""The fail-safe: ten times a second, whatever else the node is busy with, halt the base if it must not move."""

import logging
import time
from collections.abc import Callable

from std_msgs.msg import Bool, Header
from std_srvs.srv import Trigger

from perception_sidecar.heartbeat import Heartbeat
from xiao_hei_app.checkpoint import Checkpoint
from xiao_hei_app.nodes.messages import to_header
from xiao_hei_app.nodes.outputs import Outputs
from xiao_hei_app.nodes.process import Process
from xiao_hei_app.nodes.robot import RosRobot
from xiao_hei_app.options import HALTED_TOPIC, SILENCE_HALTS_S

CHECK_S = 0.1
LATE_S = 0.8 * SILENCE_HALTS_S  # after such a pause of this process, the base may have halted by itself
REFRESH_S = 0.5  # between looks at the ROS graph, which are slow
HEALTH_S = 1.0  # between diagnostics, by ROS's convention; a new problem is published at once
QUIET_S = 3.0  # a problem that passes sooner, as at start-up, is not worth a line in the log
REMIND_S = 30.0

Status = tuple[str | None, dict[str, str]]  # why the host waits, if it does, and the values for /diagnostics

logger = logging.getLogger(__name__)


class Watch:
    """Its callbacks run on the process's background thread."""

    def __init__(
        self, process: Process, robot: RosRobot, outputs: Outputs, checkpoint: Checkpoint, stale_after_s: float
    ) -> None:
        self.status: Callable[[], Status] = lambda: ("starting", {"phase": "starting"})
        self.on_stop: Callable[[], None] = lambda: None
        self.heartbeat: Heartbeat | None = None  # until the detector has loaded, the sensors are left unread
        self._process, self._robot, self._outputs = process, robot, outputs
        self._checkpoint, self._stale_after_s = checkpoint, stale_after_s
        self._checked_at = time.monotonic()
        self._refresh_due = self._health_due = 0.0
        self._complaint_due: float | None = None
        self._complained = self._halted_before = False
        self._halted = process.node.create_publisher(Bool, HALTED_TOPIC, 1)
        robot.other_fault = self._other_fault
        process.node.create_service(Trigger, "xiao_hei/stop", self._on_stop)
        process.node.create_service(Trigger, "xiao_hei/resume", self._on_resume)
        process.every(CHECK_S, self._on_timer)

    @property
    def held(self) -> bool:
        return self._checkpoint.progress.stopped

    def stop(self) -> None:
        """Until `resume`. Any thread may call it."""
        with self._process.lock:
            self._robot.stop()  # before the disk is waited for
            self._checkpoint.note(stopped=True)
            self.on_stop()
            self.check(report=True)

    def resume(self) -> None:
        self._checkpoint.note(stopped=False)

    def header(self) -> Header:
        return to_header(self._robot.now(), self._robot.senses.placement.reported_frame)

    def check(self, report: bool = False) -> None:
        with self._process.lock:
            now, fault = time.monotonic(), self._robot.fault()
            if fault:
                self._robot.stop()
            self._halted.publish(Bool(data=bool(fault)))
            if report or bool(fault) != self._halted_before or now >= self._health_due:
                self._health_due = now + HEALTH_S - CHECK_S / 2
                waiting, values = self.status()
                self._outputs.health(fault or waiting, values, self.header())
                if self.heartbeat is not None:
                    self._log(fault or waiting, now)
            self._halted_before = bool(fault)

    def _other_fault(self) -> str | None:
        if self._process.interrupted:
            return f"shutting down on {self._process.interrupted}"
        if self.held:
            return "stopped on request"
        return "waiting for the detector" if self.heartbeat is None else self.heartbeat.fault(self._stale_after_s)

    def _on_timer(self) -> None:
        now = time.monotonic()
        late, self._checked_at = now - self._checked_at > LATE_S, now
        if late:  # the goal will be sent again, and the sensors judged once what they sent meanwhile has been read
            self._robot.stop()
        if self.heartbeat is not None and now >= self._refresh_due:
            self._refresh_due = now + REFRESH_S
            self._robot.senses.refresh()
        self._robot.check_path()
        if not late or now >= self._health_due + HEALTH_S:
            self.check()

    def _log(self, problem: str | None, now: float) -> None:
        if problem is None:
            if self._complained:
                logger.info("going on")
            self._complained, self._complaint_due = False, None
        elif self._complaint_due is None:
            self._complaint_due = now + QUIET_S
        elif now >= self._complaint_due:
            logger.warning("waiting: %s", problem)
            self._complained, self._complaint_due = True, now + REMIND_S

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self.stop()
        return Trigger.Response(success=True, message="stopped until resume")

    def _on_resume(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self.resume()
        return Trigger.Response(success=True, message="resumed")
