"""Observations: a picture is taken, its boxes are found or given, and the scene graph takes them in."""

import io
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from household_mcp_bridge.contract import Refusal
from xiao_hei_core.errors import DetectorUnavailable
from xiao_hei_core.geometry import invert, transform_points
from xiao_hei_core.perception.pipeline import Perception, showing
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.box import Box
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View

RECENT = 8  # observations that boxes may still be drawn on
JPEG_QUALITY = 85


@dataclass(eq=False)
class Observation:
    observation_id: str
    frame: Frame
    waypoint_id: str | None
    shown: set[int] = field(default_factory=set)  # the objects that were found in it
    drawn: set[tuple[str, tuple[float, ...]]] = field(default_factory=set)  # the agent's categories and boxes
    labelled: bool = False  # whether the detector has named all that it could
    detections: Sequence[Detection] = ()

    def jpeg(self) -> bytes:
        file = io.BytesIO()
        Image.fromarray(self.frame.image).save(file, "JPEG", quality=JPEG_QUALITY)
        return file.getvalue()

    def bbox(self, box: Box) -> list[int]:
        """x, y, width and height of a box in the image."""
        camera, corners = self.frame.camera, transform_points(invert(self.frame.pose), box.corners())
        corners[:, 2] = corners[:, 2].clip(min=0.05)
        pixels = camera.project(corners).clip(0, (camera.width, camera.height))
        return [round(value) for value in np.r_[pixels.min(axis=0), np.ptp(pixels, axis=0)].tolist()]


class Sight:
    def __init__(self, perception: Perception, detector: Detector) -> None:
        self.count = 0
        self.recent: dict[str, Observation] = {}
        self._perception, self._detector = perception, detector
        self._at_waypoints: dict[str, Observation] = {}  # kept, to be searched for words that are heard later
        self._unsearched: list[Observation] = []
        self._new_nouns: set[str] = set()

    def observe(self, frame: Frame, waypoint_id: str | None, only: frozenset[str] | None = None) -> Observation:
        """Detect and fuse a frame. With `only`, things of other labels are left for the agent to find."""
        if frame.settled is not None:
            self._perception.atlas.follow(frame.settled)
        started, frame = time.perf_counter(), self._perception.atlas.current(frame)
        detections = [each for each in self.detect(frame) if only is None or each.label in only]
        detected, view = time.perf_counter(), View.of(frame)
        self.count += 1
        observation = Observation(f"obs_{self.count}", frame, waypoint_id, labelled=only is None, detections=detections)
        observation.shown = self._fuse(view, detections, recalled=only is not None)
        self._perception.grid.add_view(view)
        self._perception.key_frames.consider(view, detections)
        self._perception.timing.add(detected - started, time.perf_counter() - detected, view.frame.stamp)
        self.recent = dict([*self.recent.items(), (observation.observation_id, observation)][-RECENT:])
        if waypoint_id is not None:
            self._at_waypoints.setdefault(waypoint_id, observation)
        return observation

    def add(self, observation: Observation, detections: Sequence[Detection]) -> set[int]:
        """Fuse more boxes of an earlier observation. Returns the objects that they turned out to be."""
        found = self._fuse(View.of(self._perception.atlas.current(observation.frame)), detections, recalled=True)
        observation.shown |= found
        return found

    def detect(self, frame: Frame) -> list[Detection]:
        vocabulary = self._perception.vocabulary
        try:
            found = self._detector.detect(frame, vocabulary.prompts)
        except DetectorUnavailable as error:
            raise Refusal("robot_unavailable", f"The detector is away: {error}. Call again when it is back.") from None
        return vocabulary.labelled(found)

    def learn(self, nouns: Iterable[str]) -> None:
        """Add to the detector's vocabulary. `search_again` then has the waypoints' pictures to go through."""
        known = set(self._perception.vocabulary.added)
        self._perception.look_for(nouns)
        if added := set(self._perception.vocabulary.added) - known:
            self._new_nouns = added | (self._new_nouns if self._unsearched else set())
            self._unsearched = list(self._at_waypoints.values())

    def search_again(self) -> Observation | None:
        """Look for the new nouns in one more of the kept pictures, if any is left."""
        if not self._unsearched:
            return None
        news = showing(self._new_nouns, self.detect(self._unsearched[-1].frame))
        self.add(observation := self._unsearched.pop(), news)
        return observation

    def _fuse(self, view: View, detections: Sequence[Detection], recalled: bool) -> set[int]:
        mapper = self._perception.mapper
        before = {track.object_id: track.sightings for track in mapper.tracks}
        mapper.add(view, detections, recalled=recalled)
        return {track.object_id for track in mapper.tracks if track.sightings > before.get(track.object_id, 0)}
