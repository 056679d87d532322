"""One attempt at one subtask: a monitored rollout, then a look at the world."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Literal, NamedTuple

from household_mcp_bridge.horizon.errands import Errands
from household_mcp_bridge.horizon.looking import Full, Unusable
from household_mcp_bridge.horizon.memory import Spot
from household_mcp_bridge.horizon.monitor import ToolRollout, Watched, monitor, recover
from household_mcp_bridge.horizon.policy import PolicyRollout
from household_mcp_bridge.horizon.robot import Failure
from household_mcp_bridge.horizon.verifying import Verifier
from xiao_hei_core.executive.plan import Subtask
from xiao_hei_core.executive.record import Begun, now
from xiao_hei_core.user_files import Json

INTERRUPTED = "the run was interrupted"


class Attempt(NamedTuple):
    status_text: str
    verification_result: Literal["passed", "failed", "not_run"]
    failure: Failure | None = None

    def record(self, subtask: Subtask, begun: Begun) -> Json:
        return {
            "subtask_id": subtask.subtask_id,
            "attempt_index": begun.attempt_index,
            "prompt": subtask.prompt,
            "parameters": subtask.parameters(),
            "started_at": begun.started_at,
            "finished_at": now(),
            "status_text": self.status_text,
            "verification_result": self.verification_result,
            "failure_reason": self.failure and str(self.failure),
        }


class Worker:
    def __init__(self, errands: Errands, verify: bool, note: Callable[[str, str | None, str], None]) -> None:
        """`note` hears of resets and changes of plan."""
        self.errands, self.verifier, self._verify, self._note = errands, Verifier(errands), verify, note

    def check_safety(self) -> str:
        """Before any motion. Returns the detector's name, or raises `Failure` or `Halt`."""
        robot, memory = self.errands.robot, self.errands.memory
        robot.must("stop")
        self.errands.search.read_map()
        detector = str(robot.must("observe")["detector"])
        if robot.held is not None and self.errands.hands.held is None and robot.held["category"] == "object":
            raise Failure("the hand holds something that the robot does not know")
        if memory.start is None:
            memory.start, memory.start_room = robot.xy, robot.room
        return detector

    def check_policy(self, subtask: Subtask) -> None:
        """That its server answers and can be stopped. Raises `Halt`."""
        with closing(PolicyRollout(subtask, self.errands.robot.link)) as rollout:
            rollout.check()

    def retries(self, subtask: Subtask) -> int:
        """A subtask with several things has its retries for each."""
        things = max(1, len(self.errands.memory.owned_by(subtask.subtask_id)))
        return (subtask.max_retries or 0) * things if self._verify else 0

    def attempt(self, subtask: Subtask) -> Attempt:
        with self._rollout(subtask) as rollout:
            status = monitor(rollout, subtask.timeout_s or 0, subtask.poll_interval_s)
            if status.failure is not None:
                self._note("reset", subtask.subtask_id, "stopped, and reset to a safe state")
                return Attempt(status.text, "not_run", status.failure)
            if not self._verify:
                self.errands.hands.shut_doors(False)
                return Attempt(status.text, "not_run")
            attempt = self.verdict(subtask, status.text, ours=subtask.policy is None)
            if attempt.failure is not None:
                self._note("reset", subtask.subtask_id, "stopped, and reset to a safe state")
                return attempt._replace(failure=recover(rollout, attempt.failure))
            if subtask.reset_after:
                try:
                    rollout.reset()
                except Failure as failure:
                    return attempt._replace(failure=Failure(f"the reset after it failed: {failure}", final=True))
            return attempt

    def after_interruption(self, subtask: Subtask) -> Attempt:
        """A policy may still be running. An errand that had not got far is not worth a look."""
        verb = subtask.check.verb
        if subtask.policy is not None:
            with self._rollout(subtask) as rollout:
                attempt = Attempt(INTERRUPTED, "not_run", recover(rollout, Failure(INTERRUPTED)))
            if attempt.failure is not None and attempt.failure.final:
                return attempt
        elif verb in ("go", "wait", "find", "tidy") or self.verifier.is_unbegun(subtask.subtask_id, subtask.check):
            return Attempt(INTERRUPTED, "not_run", Failure(INTERRUPTED))
        attempt = self.verdict(subtask, INTERRUPTED, ours=subtask.policy is None)
        return attempt._replace(failure=attempt.failure and Failure(f"{INTERRUPTED}, and {attempt.failure}"))

    def verdict(self, subtask: Subtask, status_text: str, ours: bool) -> Attempt:
        fault = self.verifier.fault(subtask.subtask_id, subtask.check, ours)
        return Attempt(status_text, "failed", Failure(fault)) if fault else Attempt(status_text, "passed")

    def make_safe(self, keep_hold: bool = False) -> None:
        """The base still, the hand empty, and the doors as they were found."""
        hands = self.errands.hands
        if not keep_hold and hands.held is not None:
            hands.free()
        hands.shut_doors(self._verify)
        self.errands.robot.must("stop")

    @contextmanager
    def _rollout(self, subtask: Subtask) -> Iterator[Watched]:
        robot = self.errands.robot
        if subtask.policy is not None:
            robot.changes += 1
            with closing(PolicyRollout(subtask, robot.link)) as rollout:
                yield rollout
        else:
            yield ToolRollout(robot, partial(self._errand, subtask), partial(self._reset, subtask))

    def _errand(self, subtask: Subtask) -> str:
        """A full counter costs no retry: the thing stays in the hand while the others are tried, once each."""
        full: list[Spot] = []
        while True:
            try:
                return self.errands.run(subtask.subtask_id, subtask.order)
            except Unusable as unusable:
                self.errands.replan(unusable)
                self._note("replan", subtask.subtask_id, f"another {unusable.spot.category} is sought: {unusable}")
                if not (self._verify and isinstance(unusable, Full)) or any(map(unusable.spot.is_same, full)):
                    raise
                full.append(unusable.spot)

    def _reset(self, subtask: Subtask) -> None:
        """What the plan means the hand to hold stays in it."""
        held = self.errands.hands.held
        self.make_safe(
            keep_hold=held is not None and (held.owner != subtask.subtask_id or subtask.order.verb == "hold")
        )
