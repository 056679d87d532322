"""Reading a recording: several frames at once, while the depth of later ones is fused."""

import math
import queue
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

from xiao_hei_core.errors import DetectorUnavailable
from xiao_hei_core.perception.detecting import Detect, Detected, DetectorWorker, Job
from xiao_hei_core.ports import Detector

LAG = 8  # frames


class BatchWorker(DetectorWorker):
    """A result is given `LAG` frames after its own, however long it took, so one input gives one result."""

    def __init__(self, detector: Detector, frames: Callable[[], int]) -> None:
        super().__init__(detector, lockstep=True)
        self.ended = False  # whether no more frames will come, so that all results are due
        self._frames = frames
        self._open: deque[tuple[int, Job, Future[Detected]]] = deque()
        self._unread: queue.Queue[tuple[Job, Detect | None, Future[Detected]] | None] = queue.Queue()
        self._readers = 2 * getattr(detector, "at_once", 1) - 1  # some are always encoding or awaiting their turn
        for _ in range(self._readers):
            threading.Thread(target=self._serve, name="detector", daemon=True).start()

    def offer(self, job: Job) -> None:
        in_turn, result = getattr(self._detector, "in_turn", None), Future[Detected]()
        self._unread.put((job, in_turn and in_turn(job.frame, job.vocabulary.prompts), result))
        self._open.append((self._frames() + LAG, job, result))

    def results(self) -> list[Detected]:
        results, now = [], math.inf if self.ended else self._frames()
        try:
            while self._open and self._open[0][0] <= now:
                _, job, result = self._open.popleft()
                away = isinstance(result.exception(), DetectorUnavailable)  # the detector's deadline ends this wait
                results.append(self._run_patiently(job) if away else result.result())
        except BaseException:
            self._open.clear()
            raise
        return results

    def close(self) -> None:
        super().close()
        for _ in range(self._readers):
            self._unread.put(None)

    def _serve(self) -> None:
        while (taken := self._unread.get()) is not None and not self._closed:
            job, detect, result = taken
            try:
                result.set_result(self._read(job, detect))
            except Exception as error:  # raised again where the result is taken
                result.set_exception(error)
