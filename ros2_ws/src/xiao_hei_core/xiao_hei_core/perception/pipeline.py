"""Frames go in, and the grid and the scene graph grow: every frame by its depth, and a few through the detector."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.association import Expected, expect
from xiao_hei_core.perception.atlas import Atlas
from xiao_hei_core.perception.attention import Attention
from xiao_hei_core.perception.batching import BatchWorker
from xiao_hei_core.perception.close_look import Findings
from xiao_hei_core.perception.detecting import Detected, DetectorWorker, Job
from xiao_hei_core.perception.keyframes import KeyFrame, KeyFrames
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.perception.portraits import Portraits
from xiao_hei_core.perception.timing import Timing
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.scene.vocabulary import Vocabulary, kind_of
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import WHOLE, Frame, Region
from xiao_hei_core.sensing.placement import Placement
from xiao_hei_core.sensing.views import PANORAMA_STEP, View, cut_view

VIEWS_PER_PANORAMA = math.ceil(math.tau / PANORAMA_STEP)
MOVING_S = 0.25  # of each tick, for moving the map
BEHIND = 3  # pictures that the detector owes, at which the base waits for it
PAR_S, CHOOSIEST = 0.8, 1.25  # a detector that takes this long reads from a worth of 1, and a quicker one from less
SEEKING = 0.55  # the same, while a small thing is sought, which one picture in passing may well miss
RECORDED = 0.65  # the same for a recording, which cannot go back for a second look
RECALL_SHARE = 0.5  # in a frame looked at again, a new noun must score this share of the best label to count


@dataclass(eq=False)
class Picture:
    """A frame that has been fused."""

    view: View
    findings: Findings
    shown: set[int] = field(default_factory=set)  # the ids of what was found in it


class Perception:
    def __init__(self, detector: Detector, lockstep: bool, start_from: Path | None = None) -> None:
        self.atlas, self._moving_s = Atlas(start_from), math.inf if lockstep else MOVING_S
        self.vocabulary = Vocabulary(track.belief.label for track in self.mapper.believed())
        self.timing, self.attention = Timing(), Attention()
        self._least = 1.0 if lockstep else None  # the worth from which a frame is read, unless the speed sets it
        self._in_parts = not lockstep  # a simulator that waits for the detector loses no time by a whole picture
        self.portraits = Portraits.load(start_from)
        self.every_frame = False  # whether the detector gets all that it can keep up with, whatever their worth
        self.sought: set[str] = set()  # the labels that the latest question may mean
        self.detecting = True  # while False, new frames are passed over and the scene stays as it is
        self.closely = False  # whether small things that the detector passes over are sought too
        self.keeps: Callable[[str], bool] = lambda _: True  # the labels that are fused
        self.outdated_before = -math.inf  # an earlier frame shows things where they no longer are
        self.picture: Picture | None = None  # the one that `request` asked for, once it has come
        self.in_view: tuple[View, Sequence[Expected]] | None = None  # the newest, and the known objects in it
        self._requested: Job | None = None
        self._detector = detector
        self._worker = DetectorWorker(detector, lockstep)
        self._offered: tuple[float, int] = (math.nan, 0)  # the newest frame's stamp, and how many views it has given
        self._view_yaw = 0.0
        self._fused: View | None = None  # the newest
        self._unread: View | None = None  # the same, if the detector did not get it
        self._insisted = 0  # coming views that it gets in any case
        self._behind = False
        self._to_recall: deque[KeyFrame] = deque()
        self._new_nouns: set[str] = set()
        self._awaited: Job | None = None  # a requested or recalled one that is with the worker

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

    @property
    def busy(self) -> bool:
        """Whether the detector still has a frame to read."""
        return self._worker.backlog > 0

    @property
    def behind(self) -> bool:
        """From when the detector owes several pictures, until it has nearly caught up."""
        return self._behind

    @contextmanager
    def of_recording(self) -> Iterator[BatchWorker]:
        """For frames that steer no robot. The last results come once the worker is told that they have `ended`."""
        self._least, self._in_parts, self.atlas.watched = RECORDED, True, False
        self._worker = worker = BatchWorker(self._detector, lambda: self.timing.frames_fused)
        with closing(worker):
            yield worker

    def insist(self, frame: Frame) -> None:
        """Have the present view read, whatever its worth; of a panorama, the next round of views."""
        if isinstance(frame.camera, Panorama):
            self._insisted = VIEWS_PER_PANORAMA - 1
        elif self._unread is not None and self.detecting:
            self._read(self._unread)

    def look_for(self, nouns: Iterable[str]) -> None:
        """Add nouns to the vocabulary, and look for them in what has been seen already."""
        known = self.vocabulary
        self.vocabulary = known.with_nouns(nouns)
        if added := set(self.vocabulary.added) - set(known.added):
            self._new_nouns = added | (self._new_nouns if self._to_recall else set())
            self._to_recall = deque(self.key_frames)

    def request(self, frame: Frame, subject: Box | None, describing: bool = False) -> None:
        """Have a frame read, whatever its worth."""
        view, self.picture = View.of(frame), None
        if (
            self._fused is None
            or frame.stamp != self._fused.frame.stamp
            or (frame.pose != self._fused.frame.pose).any()
        ):
            self._fuse_depth(view)
        self.attention.note_read(view)
        self._requested = Job(view, self.vocabulary, closely=self.closely, subject=subject, describing=describing)

    def step(self, frame: Frame | None) -> list[Picture]:
        """Fuse a frame's depth, offer it to the detector if it is worth that, and fuse what that has finished."""
        if frame is not None and frame.settled is not None:
            self.atlas.follow(frame.settled)
        pictures = self._collect()
        if self._awaited is None and (self._requested or self._to_recall):
            self._awaited = self._requested or Job(View.of(self._to_recall[0].frame()), self.vocabulary, recalled=True)
            self._worker.offer(self._awaited)
        if self.detecting and frame is not None and (shot := self._next_view(frame)) is not None:
            self._consider(View.of(shot))
        pictures += self._collect()
        self._behind = self._worker.backlog >= (BEHIND - 1 if self._behind else BEHIND)
        self.atlas.work(self._moving_s)
        return pictures

    def add(self, picture: Picture, detections: Sequence[Detection]) -> set[int]:
        """Fuse more boxes of an earlier picture. Gives the ids of what they turned out to be."""
        shown = self.atlas.add_view(picture.view, detections, recalled=True)
        picture.shown |= shown
        return shown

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

    def _fuse_depth(self, view: View) -> Sequence[Expected]:
        self._fused, self._unread = view, None
        expected = self.atlas.add_depth(view)
        self.in_view = view, expected or ()
        if expected is not None:
            self.timing.add_fused(view.frame.stamp)
        return expected or ()

    def _consider(self, view: View) -> None:
        expected, self._unread = self._fuse_depth(view), view
        if self._worker.full or self._awaited is not None or (self.every_frame and self.busy):
            return
        # In lockstep the machine's speed must not show in the result.
        least = self._least or min(CHOOSIEST, max(0.1, self.timing.detect_s / PAR_S) * (1 + self.busy))
        if not self.busy and any(kind_of(label).may_be_small for label in self.sought):
            least = min(least, SEEKING)
        if self.every_frame or self._insisted or self.problem:
            self._read(view)
        elif region := self.attention.choose(view, expected, self.sought, least):
            self._read(view, region if self._in_parts and not self.closely else WHOLE)

    def _read(self, view: View, region: Region = WHOLE) -> None:
        if region == WHOLE:
            self._unread, self._insisted = None, max(0, self._insisted - 1)
        else:
            view = replace(view, frame=replace(view.frame, region=region))
        self.attention.note_read(view)
        self._worker.offer(Job(view, self.vocabulary, closely=self.closely))

    def _collect(self) -> list[Picture]:
        return [picture for result in self._worker.results() if (picture := self._take(result))]

    def _take(self, result: Detected) -> Picture | None:
        job, findings, started = result.job, result.findings, time.perf_counter()
        if job is self._awaited:
            self._awaited = None
        if findings is None:
            self.attention.forget()  # or what it was to read would pass for known
            return None
        detections = [each for each in findings.detections if self.keeps(each.label)]
        if job.recalled:
            if job.vocabulary.added != self.vocabulary.added or not self._to_recall:
                return None
            self._to_recall.popleft()
            detections = _showing(self._new_nouns, detections)
        elif job.frame.stamp < self.outdated_before and job is not self._requested:
            return None
        picture = Picture(job.view, findings)
        picture.shown = self.atlas.add_view(picture.view, detections, job.recalled)
        if job.frame.settled is not None and job.frame.settled is not self.atlas.settled:
            picture = replace(picture, view=View.of(self.atlas.current(job.frame)))
        if not self.atlas.moving:
            self._note_found(picture, is_newest=self._fused is job.view)
        if job is self._requested:
            self.picture, self._requested = picture, None
        if not job.recalled:
            self.timing.add_detected(result.seconds, time.perf_counter() - started)
        return picture

    def _note_found(self, picture: Picture, is_newest: bool) -> None:
        tracks = {each.object_id: each for each in self.mapper.tracks}
        found = expect(picture.view, [tracks[number] for number in sorted(picture.shown) if number in tracks])
        self.portraits.consider(picture.view, found)
        if len(self.portraits.by_id) > 2 * len(tracks):
            self.portraits.keep_only(tracks)
        if is_newest:
            self.in_view = picture.view, found


def _showing(nouns: set[str], detections: Iterable[Detection]) -> list[Detection]:
    """Those detections of a frame looked at again that may be one of the new nouns."""
    return [each for each in detections if any(each.scores.get(noun, 0) >= RECALL_SHARE * each.score for noun in nouns)]
