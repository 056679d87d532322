"""The one monitor that every subtask goes through, and the household tools as something that it can watch."""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import NamedTuple, Protocol

from household_mcp_bridge.horizon.robot import Failure, Halt, Robot
from xiao_hei_core.threads import in_background

STOP_S = 60.0  # for a call that was cut short to come back
INTERRUPT_EVERY_S = 0.2


class Status(NamedTuple):
    running: bool
    text: str
    failure: Failure | None = None


class Watched(Protocol):
    """A rollout. Any method may raise `Failure`."""

    def start(self) -> None: ...

    def status(self, after_s: float) -> Status:
        """After so many seconds, or sooner if it is over."""

    def stop(self) -> None: ...

    def reset(self) -> None: ...


def monitor(rollout: Watched, timeout_s: float, poll_interval_s: float) -> Status:
    """Run a rollout to its end. If it fails or its time runs out, it is stopped and then reset."""
    deadline, status = time.monotonic() + timeout_s, Status(True, "not started")
    try:
        rollout.start()
        while True:
            status = rollout.status(max(0.0, min(poll_interval_s, deadline - time.monotonic())))
            if not status.running or time.monotonic() >= deadline:
                break
    except Failure as failure:
        status = Status(False, status.text, failure)
    except BaseException:  # Ctrl-C too: stop, but make no further move
        stop_quietly(rollout)
        raise
    if status.running:
        status = Status(False, status.text, Failure(f"timed out after {timeout_s:g} s"))
    return status._replace(failure=recover(rollout, status.failure)) if status.failure else status


def recover(rollout: Watched, failure: Failure) -> Failure:
    """Stop, then reset. Where that fails the robot's state is unknown, so nothing more is tried."""
    try:
        rollout.stop()
        rollout.reset()
    except Failure as further:
        return Failure(f"{failure}; then the reset failed: {further}", final=True)
    return failure


def stop_quietly(rollout: Watched) -> None:
    try:
        rollout.stop()
    except (Failure, Halt):
        return


class ToolRollout:
    """An errand, on a thread of its own."""

    def __init__(self, robot: Robot, errand: Callable[[], str], reset: Callable[[], None]) -> None:
        self._robot, self._errand, self.reset = robot, errand, reset
        self._work: Future[str] | None = None

    def start(self) -> None:
        self._work = in_background(self._errand)

    def status(self, after_s: float) -> Status:
        assert self._work is not None
        if not wait([self._work], after_s).done:
            return Status(True, f"running {self._robot.doing}")
        try:
            return Status(False, self._work.result())
        except Failure as failure:
            return Status(False, f"failed at {self._robot.doing}", failure)

    def stop(self) -> None:
        robot, deadline = self._robot, time.monotonic() + STOP_S
        robot.called_off.set()
        while self._work is not None and not self._work.done():
            if time.monotonic() > deadline:
                raise Halt(f"{robot.doing} does not stop")
            robot.link.interrupt()
            wait([self._work], INTERRUPT_EVERY_S)
        robot.called_off.clear()
        robot.must("stop")
