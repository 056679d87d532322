"""What the camera and the detector made of each true object, noted on the side for the grader."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.sensing.detection import Detection, box_ious
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View

STRIDE = 2  # of the view's depth pixels
SEEN_SHARE = 1 / 1200  # of the image: 16 by 16 pixels in 640 by 480
DETECTED_IOU, DETECTED_SCORE = 0.4, 0.08
VIEWS = 2  # one glimpse is too little to blame anyone for
RANGE_M = 6.0


class Witness:
    """A `Detector` that passes another's detections on unchanged."""

    def __init__(self, detector: Detector, truth: Scene) -> None:
        self.truth, self._detector = truth, detector
        self._seen, self._detected = Counter[int](), Counter[int]()

    @property
    def name(self) -> str:
        return self._detector.name

    @property
    def seen(self) -> set[int]:
        return {object_id for object_id, views in self._seen.items() if views >= VIEWS}

    @property
    def detected(self) -> set[int]:
        return {object_id for object_id, views in self._detected.items() if views >= VIEWS}

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        detections = self._detector.detect(frame, classes)
        view = View.of(frame)
        grid = view.points[::STRIDE, ::STRIDE]
        origin = np.array(frame.settled.placement.offset if frame.settled else (0, 0, 0))  # in the truth's frame
        points, scale = grid.reshape(-1, 3) + origin, frame.image.shape[1] / grid.shape[1]
        boxes = np.array([each.box for each in detections if each.score >= DETECTED_SCORE]).reshape(-1, 4)
        for thing in self.truth.objects:
            offset = np.subtract(thing.position, view.eye + origin)
            behind = offset @ frame.pose[:3, 2] < -max(thing.size)
            if behind or np.linalg.norm(offset) > RANGE_M or self._detected[thing.object_id] >= VIEWS:
                continue
            rows, columns = np.divmod(np.flatnonzero(thing.box.contains(points, margin=0.01)), grid.shape[1])
            if len(rows) >= SEEN_SHARE * len(points):
                shown = scale * np.array([[columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]])
                self._seen[thing.object_id] += 1
                self._detected[thing.object_id] += bool((box_ious(shown, boxes) >= DETECTED_IOU).any())
        return detections
