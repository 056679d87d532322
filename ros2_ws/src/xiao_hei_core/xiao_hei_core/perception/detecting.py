"""The detector off the tick's thread: one request at a time, in the order of their coming."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.perception.appearance import appearance
from xiao_hei_core.perception.close_look import CloseLook, Findings
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View

log = logging.getLogger(__name__)

IDLE_WAKE_S = 1.0
MOST_WAITING = 8  # frames; the base stops long before, unless someone else drives it
LOCKSTEP_PATIENCE_S, RETRY_S = 180.0, 0.5  # simulated time stands still meanwhile, so no deadline would end the wait

Detect = Callable[[], list[Detection]]


@dataclass(frozen=True, eq=False)
class Job:
    view: View
    vocabulary: Vocabulary
    recalled: bool = False  # a kept frame, looked at again
    closely: bool = False  # small things that the detector passes over are wanted too
    subject: Box | None = None  # what the camera was aimed at
    describing: bool = False  # its appearance is wanted

    @property
    def frame(self) -> Frame:
        return self.view.frame


@dataclass(frozen=True, eq=False)
class Detected:
    job: Job
    findings: Findings | None  # None if the detector was away
    seconds: float


class DetectorWorker:
    """In `lockstep` there is no thread: `offer` does the work, so one input gives one result."""

    def __init__(self, detector: Detector, lockstep: bool) -> None:
        self.problem: str | None = None
        self._detector, self._lockstep = detector, lockstep
        self._close_look = CloseLook(detector)
        self.backlog = 0  # jobs whose results have not been taken
        self._waiting: deque[Job] = deque()
        self._closed = False
        self._changed = threading.Condition()
        self._done: queue.Queue[Detected | Exception] = queue.Queue()
        if not lockstep:
            threading.Thread(target=self._serve, name="detector", daemon=True).start()

    @property
    def full(self) -> bool:
        return self.backlog > (0 if self.problem else MOST_WAITING)

    def offer(self, job: Job) -> None:
        self.backlog += 1
        if self._lockstep:
            self._done.put(self._run_patiently(job))
            return
        with self._changed:
            self._waiting.append(job)
            self._changed.notify()

    def results(self) -> list[Detected]:
        results = []
        while not self._done.empty():
            result, self.backlog = self._done.get_nowait(), self.backlog - 1
            if isinstance(result, Exception):
                raise result
            results.append(result)
        return results

    def close(self) -> None:
        self._closed = True

    def _serve(self) -> None:
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting, IDLE_WAKE_S)
                job = self._waiting.popleft() if self._waiting else None
            if job is not None:
                try:
                    self._done.put(self._run(job))
                except Exception as error:  # raised again on the tick's thread, whose way out stops the base
                    self._done.put(error)

    def _run_patiently(self, job: Job) -> Detected:
        deadline = time.monotonic() + LOCKSTEP_PATIENCE_S
        while (result := self._run(job)).findings is None:
            if time.monotonic() > deadline:
                raise InputError(
                    f"{self.problem}; gave up after {LOCKSTEP_PATIENCE_S:.0f} s, so start it and run again"
                )
            time.sleep(RETRY_S)
        return result

    def _run(self, job: Job) -> Detected:
        try:
            result = self._read(job)
        except DetectorUnavailable as error:
            if self.problem is None and not self._closed:
                log.warning("Waiting for the detector: %s", error)
            self.problem = str(error)
            return Detected(job, None, 0.0)
        if self.problem is not None:
            log.warning("The detector is back.")
        self.problem = None
        return result

    def _read(self, job: Job, detect: Detect | None = None) -> Detected:
        started = time.perf_counter()
        found = detect() if detect else self._detector.detect(job.frame, job.vocabulary.prompts)
        found = [each for each in found if job.frame.asks_about(each.box)]  # it may have read more
        if job.closely or job.subject is not None:
            findings = self._close_look.of(job.frame, found, job.vocabulary, job.subject, job.closely)
            if job.describing and (shown := findings.subject):
                findings = replace(findings, appearance=appearance(job.frame.image, shown.box, self._detector))
        else:
            findings = Findings(job.vocabulary.labelled(found))
        return Detected(job, findings, time.perf_counter() - started)
