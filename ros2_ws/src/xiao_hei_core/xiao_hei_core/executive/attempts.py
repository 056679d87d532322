"""One attempt at one subtask: a rollout with a time limit, then a look at the world."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Literal, NamedTuple, Protocol

from xiao_hei_core.executive.bindings import Bindings, Order
from xiao_hei_core.executive.plan import Rollout, Subtask
from xiao_hei_core.executive.record import Begun, now
from xiao_hei_core.executive.tick import Task
from xiao_hei_core.skills.control import Failure, Steps, attempted
from xiao_hei_core.user_files import Json

INTERRUPTED = "the run was interrupted"

Perform = Callable[[Order], Steps[str | None]]


class Policy(Protocol):
    """An outside policy. Any method may raise `Failure` or `Halt`."""

    text: str  # its latest status

    def run(self) -> Steps[str]:
        """It keeps to `timeout_s` itself, and asks once more how things stand before it gives up."""

    def reset(self, stop: bool) -> None: ...


OpenPolicy = Callable[[Subtask], AbstractContextManager[Policy]]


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
    def __init__(self, perform: Perform, open_policy: OpenPolicy, note: Callable[[str, str | None, str], None]) -> None:
        """`note` hears of resets."""
        self._perform, self._open_policy, self._note = perform, open_policy, note

    def attempt(self, subtask: Subtask, verify: bool) -> Steps[Attempt]:
        with self._policy(subtask) as policy:
            try:
                text = yield from (policy.run() if policy else self._carry_out(subtask))
            except Failure as failure:
                text = policy.text if policy else "failed"
                return Attempt(text, "not_run", (yield from self._recover(subtask, policy, failure)))
            attempt = (yield from self.verdict(subtask, text, not policy)) if verify else Attempt(text, "not_run")
            if attempt.failure is not None:
                return attempt._replace(failure=(yield from self._recover(subtask, policy, attempt.failure)))
            if subtask.reset_after and (further := (yield from attempted(self._reset(subtask, policy, stop=False)))):
                return attempt._replace(failure=Failure(f"the reset after it failed: {further}", final=True))
            return attempt

    def after_interruption(self, subtask: Subtask, memory: Bindings) -> Steps[Attempt]:
        """A policy may still be running. An errand that had not got as far as the arm is not worth a look."""
        cut_off = Attempt(INTERRUPTED, "not_run", Failure(INTERRUPTED))
        if subtask.policy is not None:
            with self._policy(subtask) as policy:
                if (failure := (yield from self._recover(subtask, policy, Failure(INTERRUPTED)))).final:
                    return cut_off._replace(failure=failure)
        elif subtask.check.verb in ("tidy", "clear") or not memory.has_used_the_arm(subtask.subtask_id):
            return cut_off
        attempt = yield from self.verdict(subtask, INTERRUPTED, ours=subtask.policy is None)
        return attempt._replace(failure=attempt.failure and Failure(f"{INTERRUPTED}, and {attempt.failure}"))

    def verdict(self, subtask: Subtask, status_text: str, ours: bool) -> Steps[Attempt]:
        order = Order(action="check", subtask_id=subtask.subtask_id, aim=subtask.check, ours=ours)
        fault = yield from self._perform(order)
        return Attempt(status_text, "failed", Failure(fault)) if fault else Attempt(status_text, "passed")

    def _carry_out(self, subtask: Subtask) -> Steps[str]:
        steps = self._perform(Order(action="carry_out", subtask_id=subtask.subtask_id, aim=subtask.order))
        deadline, task = time.monotonic() + (subtask.timeout_s or 0), Task(steps)
        with closing(steps):
            task.step()
            while not task.done:
                if time.monotonic() >= deadline:
                    raise timed_out(subtask)
                yield
                task.step()
        return task.result or ""

    def _policy(self, subtask: Subtask) -> AbstractContextManager[Policy | None]:
        return nullcontext() if subtask.policy is None else self._open_policy(subtask)

    def _recover(self, subtask: Subtask, policy: Policy | None, failure: Failure) -> Steps[Failure]:
        """Where the reset fails the robot's state is unknown, so nothing more is tried."""
        further = yield from attempted(self._reset(subtask, policy, stop=True))
        self._note("reset", subtask.subtask_id, "stopped, and reset to a safe state")
        return Failure(f"{failure}; then the reset failed: {further}", final=True) if further else failure

    def _reset(self, subtask: Subtask, policy: Policy | None, stop: bool) -> Steps[None]:
        if policy is not None:
            return policy.reset(stop)
        yield from self._perform(Order(action="make_safe", subtask_id=subtask.subtask_id, aim=subtask.order))


def timed_out(rollout: Rollout) -> Failure:
    return Failure(f"timed out after {rollout.timeout_s:g} s")
