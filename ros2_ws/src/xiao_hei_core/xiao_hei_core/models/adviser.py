"""A language model as the tick may use it: off the tick's thread, and within one question's calls and time."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.models.engine import Engine
from xiao_hei_core.models.messages import CallFailed, Prompt, SomeTool
from xiao_hei_core.models.reading import Reading, reading_prompt
from xiao_hei_core.settings import Settings
from xiao_hei_core.threads import in_background
from xiao_hei_core.trace import Trace

ANSWER_TRIES = 3
DRAWING_S = 30.0  # allowed beyond a call's own deadline, in lockstep, for making its prompt on a busy machine

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Allowance:
    """What one question may still spend. Times are on the robot's clock."""

    calls: int
    explore_until: float = math.inf
    answer_by: float = math.inf
    waited_s: float = 0.0  # in lockstep that clock stands still during a call, which must be paid for all the same
    over: threading.Event = field(default_factory=threading.Event)


class Adviser:
    """With `lockstep`, a future is done by the time that it is returned."""

    def __init__(self, settings: Settings, trace: Trace, clock: Callable[[], float], lockstep: bool) -> None:
        self.allowance = Allowance(settings.nav_vlm_max_calls)
        self._engine = Engine(settings, trace)
        self.name = self._engine.name
        self.signature = "claude" if settings.llm_base_url is None else "model"  # as an answer's `answered_by`
        self._settings, self._clock, self._lockstep = settings, clock, lockstep
        self._kept = min(ANSWER_TRIES, settings.nav_vlm_max_calls // 2) if settings.responder == "scene_claude" else 0

    @property
    def moves_left(self) -> int:
        return self.allowance.calls - self._kept

    def new_question(self, explore_until: float, answer_by: float) -> None:
        self.drop()
        self.allowance = Allowance(self._settings.nav_vlm_max_calls, explore_until, answer_by)

    def drop(self) -> None:
        """No reply that is still to come is wanted."""
        self.allowance.over.set()

    def steer(self, build: Callable[[], Prompt[SomeTool]]) -> Future[SomeTool]:
        """A call that leaves calls and time for the answer. `build` runs off the caller's thread."""
        return self._start(build, self.allowance, self.allowance.explore_until, self._kept)

    def answer(self, build: Callable[[], Prompt[SomeTool]]) -> Future[SomeTool]:
        return self._start(build, self.allowance, self.allowance.answer_by)

    def read(self, question: str, grammars: Request | None, deadline: float) -> Reading:
        """One call, which leaves the present question alone: the new one may yet be refused."""
        reply = self._start(lambda: reading_prompt(question), Allowance(1), deadline)
        return Reading(question, grammars, deadline, self.name, reply)

    def _start(
        self, build: Callable[[], Prompt[SomeTool]], allowance: Allowance, until: float, keep: int = 0
    ) -> Future[SomeTool]:
        left_s, started = until - self._clock() - allowance.waited_s, time.monotonic()
        if allowance.calls <= keep:
            return _failed(
                f"the cap on calls is reached (XIAO_HEI_NAV_VLM_MAX_CALLS={self._settings.nav_vlm_max_calls})"
            )
        if left_s <= 0:
            return _failed("the question has no time left for a call")
        allowance.calls -= 1

        def call() -> SomeTool:
            try:
                prompt = build()
                within_s = left_s - (time.monotonic() - started)
                return self._engine.call_tool(
                    prompt.system,
                    prompt.tool,
                    prompt.text,
                    prompt.images,
                    within_s=within_s,
                    dropped=allowance.over,
                    needs_images=prompt.needs_images,
                )
            except CallFailed:
                raise
            except Exception as error:  # whatever goes wrong here, the solver can still answer
                logger.exception("a call to %s could not be made", self.name)
                raise CallFailed(f"the call could not be made ({type(error).__name__})", lasting=True) from None

        future = in_background(call)
        if self._lockstep:
            wait([future], min(left_s, self._settings.nav_vlm_request_timeout_s) + DRAWING_S)
            allowance.waited_s += time.monotonic() - started
        return future


def _failed(reason: str) -> Future[SomeTool]:
    future: Future[SomeTool] = Future()
    future.set_exception(CallFailed(reason, lasting=True))
    return future
