"""Detect, lift, fuse: frames go in, and the scene graph and the grid grow."""

import math
import time
from collections import deque
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from xiao_hei_core.language import Description, rank
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.atlas import Atlas
from xiao_hei_core.perception.detecting import Detected, DetectorWorker, Job
from xiao_hei_core.perception.keyframes import KeyFrame, KeyFrames
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.perception.timing import Timing
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.scene.vocabulary import Vocabulary, household
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.placement import Placement
from xiao_hei_core.sensing.views import PANORAMA_STEP, View, cut_view

VIEWS_PER_PANORAMA = math.ceil(math.tau / PANORAMA_STEP)
MOVING_S = 0.25  # of each tick, for moving the map
SAME_NOUN = 0.8
RECALL_SHARE = 0.5  # in a frame looked at again, a new noun must score this share of the best label to count


class Perception:
    def __init__(
        self, detector: Detector, lockstep: bool, start_from: Path | None = None, journalled: bool = True
    ) -> None:
        """`start_from` and `journalled` are the atlas's."""
        self.atlas, self._moving_s = Atlas(start_from, journalled), math.inf if lockstep else MOVING_S
        self.vocabulary = Vocabulary(track.belief.label for track in self.mapper.believed())
        self.timing = Timing()
        self.detecting = True  # while False, new frames are passed over and the scene stays as it is
        self._detector = detector
        self._worker = DetectorWorker(detector, lockstep)
        self._offered: tuple[float, int] = (math.nan, 0)  # the newest frame's stamp, and how many views it has given
        self._view_yaw = 0.0
        self._to_recall: deque[KeyFrame] = deque()
        self._new_nouns: set[str] = set()
        self._recalling = False

    @property
    def mapper(self) -> Mapper:
        return self.atlas.mapper

    @property
    def grid(self) -> OccupancyGrid:
        return self.atlas.grid

    @property
    def key_frames(self) -> KeyFrames:
        return self.atlas.key_frames

    @property
    def placement(self) -> Placement:
        """Where the working frame, which all here is in, lies in the robot's own."""
        return self.atlas.placement

    @property
    def problem(self) -> str | None:
        """Why nothing is being detected, if so."""
        return self._worker.problem

    @property
    def recalling(self) -> bool:
        """Whether kept frames are still being looked at again for new nouns."""
        return bool(self._to_recall)

    def look_for(self, nouns: Iterable[str]) -> None:
        """Add nouns to the vocabulary, and look for them in what has been seen already."""
        known = self.vocabulary
        self.vocabulary = known.with_nouns(filter(_is_new, nouns))
        if added := set(self.vocabulary.added) - set(known.added):
            self._new_nouns = added | (self._new_nouns if self._to_recall else set())
            self._to_recall, self._recalling = deque(self.key_frames), False

    def step(self, frame: Frame | None) -> None:
        """Offer the detector something to look at, and fuse what it has finished."""
        if frame is not None and frame.settled is not None:
            self.atlas.follow(frame.settled)
        if self._to_recall:
            if not self._recalling:
                self._recalling = True
                self._worker.offer(Job(self._to_recall[0].frame(), self.vocabulary, recalled=True))
        elif self.detecting and frame is not None and (view := self._next_view(frame)) is not None:
            self._worker.offer(Job(view, self.vocabulary))
        for result in self._worker.results():
            if result.job.recalled:
                self._fuse_recalled(result)
            elif result.detections is not None:
                self._fuse(result.job, result.detections, result.seconds)
        self.atlas.work(self._moving_s)

    def scene(self) -> Scene:
        return self.mapper.scene(self.grid, self._detector.name)

    def close(self) -> None:
        self._worker.close()

    def _next_view(self, frame: Frame) -> Frame | None:
        given = self._offered[1] if frame.stamp == self._offered[0] else 0
        self._offered = frame.stamp, given + 1
        if not isinstance(frame.camera, Panorama):
            return None if given else frame
        if given >= VIEWS_PER_PANORAMA:
            return None
        self._view_yaw = (self._view_yaw + PANORAMA_STEP) % math.tau
        return cut_view(frame, self._view_yaw)

    def _fuse(self, job: Job, found: list[Detection], detect_s: float) -> None:
        detections = job.vocabulary.labelled(found)
        started = time.perf_counter()
        self.atlas.add_view(View.of(job.frame), detections)
        self.timing.add(detect_s, time.perf_counter() - started, job.frame.stamp)

    def _fuse_recalled(self, result: Detected) -> None:
        self._recalling = False
        if result.detections is None or result.job.vocabulary.added != self.vocabulary.added or not self._to_recall:
            return
        self._to_recall.popleft()
        news = showing(self._new_nouns, self.vocabulary.labelled(result.detections))
        self.atlas.add_view(View.of(result.job.frame), news, recalled=True)


def showing(nouns: set[str], detections: Iterable[Detection]) -> list[Detection]:
    """Those detections of a frame looked at again that may be one of the new nouns."""
    return [each for each in detections if any(each.scores.get(noun, 0) >= RECALL_SHARE * each.score for noun in nouns)]


@lru_cache
def _is_new(noun: str) -> bool:
    """Whether no household label answers to a noun, as "sofa" does to "couch" and "desk" to "table"."""
    labels = enumerate(household())
    one_of_each = [SceneObject(object_id=n, label=label, position=(n, 0, 1), size=(1, 1, 1)) for n, label in labels]
    ranking = rank(Description(noun=noun), Scene(objects=tuple(one_of_each)))
    return not ranking or ranking[0].score < SAME_NOUN
