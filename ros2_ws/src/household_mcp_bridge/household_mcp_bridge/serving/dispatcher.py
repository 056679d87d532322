"""Between the server's thread and the robot's: one call at a time, and any may be cut short."""

import queue
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from household_mcp_bridge.contract import Goal, Refusal, Step
from household_mcp_bridge.household import Caller, Household
from household_mcp_bridge.tools.table import tools_for
from xiao_hei_core.terminal import printable

HAND_BACK_S = 40.0  # many clients give up on a call after 60 s
IDLE_S = 0.2  # how soon an idle host notices that it should end


@dataclass(eq=False)
class Job:
    work: Callable[[Household, Caller], Any]
    occupies: str | None = None  # the tool's name, if other calls are refused while it runs
    caller: Caller = field(default_factory=Caller)
    outcome: Future[Any] = field(default_factory=Future)  # None if the host ended first


class Dispatcher:
    """It takes calls before the household exists, since a simulator or a detector may be slow to start."""

    def __init__(self, goal: Goal, resources: bool = True) -> None:
        self.goal, self.tools = goal, tools_for(goal)
        self.resources = resources  # whether the map and the scene graph are offered beside the tools
        self.closed = threading.Event()
        self._household: Household | None = None
        self._queue: queue.Queue[Job] = queue.Queue()
        self._open: list[Job] = []
        self._lock = threading.Lock()

    def call(self, name: str, arguments: Mapping[str, Any]) -> Job:
        """Calls that only read wait their turn behind each other. Behind any other, all but `stop` are refused."""
        name = printable(name)  # it is sent back, and half a character cannot be
        if name == "stop":
            self.cancel()
        occupies = name in self.tools and self.tools[name].effect not in ("reads", "writes", "ends") and name != "stop"
        job = Job(lambda household, caller: household.call(name, arguments, caller), name if occupies else None)
        job.caller.deadline = time.monotonic() + HAND_BACK_S
        with self._lock:
            running = next((each for each in self._open if each.occupies and not each.caller.cancelled.is_set()), None)
            if running is not None:
                hint = f"{running.occupies} is still running. Wait for its reply, or stop it."
                refusal = Refusal("busy", hint, Step("stop", {}))
                job = Job(lambda household, _: household.refuse(name, refusal))
                if self._household is not None:
                    job.outcome.set_result(job.work(self._household, job.caller))
                    return job
            return self._enqueue(job)

    @property
    def starting(self) -> bool:
        return self._household is None

    def read(self, reader: Callable[[Household], Any]) -> Job:
        with self._lock:
            return self._enqueue(Job(lambda household, _: reader(household)))

    def cancel(self) -> None:
        with self._lock:
            for job in self._open:
                job.caller.cancelled.set()

    def close(self) -> None:
        """The client is gone, or the host is ending."""
        self.closed.set()
        self.cancel()

    def serve_next(self, household: Household, wait_s: float = IDLE_S) -> None:
        """On the robot's thread: do the next job, if one comes in time."""
        self._household = household
        try:
            job = self._queue.get(timeout=wait_s)
        except queue.Empty:
            return
        try:
            result = job.work(household, job.caller)
        except BaseException:  # the host's way out stops the base and writes the run folder
            job.outcome.set_result(None)
            raise
        finally:
            with self._lock:
                self._open.remove(job)
        job.outcome.set_result(result)

    def _enqueue(self, job: Job) -> Job:
        job.caller.progress = "starting" if self._household is None else "working"
        self._open.append(job)
        self._queue.put(job)
        return job
