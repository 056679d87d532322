"""A bounded set of frames that between them show the home, kept for the report and for words heard later."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from xiao_hei_core.geometry import Array, invert, transform_points, wrap_angle
from xiao_hei_core.scene.box import Box
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import WHOLE, DepthImage, Frame, Region
from xiao_hei_core.sensing.placement import Settled
from xiao_hei_core.sensing.views import View

MAX_KEY_FRAMES = 80  # 16 MB, and 40 s of the detector's time to look through again
APART_M, APART_RAD = 1.2, 0.8  # two frames nearer than this in both show much the same


@dataclass(frozen=True, eq=False)
class KeyFrame:
    stamp: float
    jpeg: bytes
    camera: Pinhole
    pose: Array
    yaw: float
    depth: Array  # float16
    detections: Sequence[Detection] | None  # None where only the depth is kept
    settled: Settled | None = None
    region: Region = WHOLE

    @classmethod
    def of(cls, view: View, detections: Sequence[Detection] | None) -> "KeyFrame":
        frame, file = view.frame, io.BytesIO()
        assert isinstance(frame.camera, Pinhole)
        if detections is not None:
            Image.fromarray(frame.image).save(file, "JPEG", quality=90)
        depth, jpeg = view.depth.astype(np.float16), file.getvalue()
        return cls(
            frame.stamp, jpeg, frame.camera, frame.pose, view.yaw, depth, detections, frame.settled, frame.region
        )

    @property
    def richness(self) -> float:
        return sum(detection.score for detection in self.detections or ())

    def image(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg))

    def depth_image(self) -> DepthImage:
        return DepthImage(self.depth.astype(np.float32), self.camera.resized(*self.depth.shape[::-1]), self.pose)

    def frame(self) -> Frame:
        image = (
            np.asarray(self.image()) if self.jpeg else np.zeros((self.camera.height, self.camera.width, 3), np.uint8)
        )
        return Frame(
            self.stamp, image, self.camera, self.pose, self.depth_image(), settled=self.settled, region=self.region
        )

    def outline_of(self, box: Box) -> Array:
        """Left, top, right and bottom of a box in the image, not cut to its borders; NaN if it reaches behind."""
        pixels = self.camera.project(transform_points(invert(self.pose), box.corners()))
        return np.asarray(np.r_[pixels.min(axis=0), pixels.max(axis=0)])

    def shows(self, box: Box) -> float:
        """How many depth pixels lie on an object, less for one that the image cuts off."""
        camera = self.camera.resized(*self.depth.shape[::-1])
        points = transform_points(self.pose, (camera.rays() * self.depth[..., None])[::3, ::3].reshape(-1, 3))
        outline = self.outline_of(box)
        whole = (outline[:2] >= 0).all() and (outline[2:] <= (self.camera.width, self.camera.height)).all()
        return float(box.contains(points, margin=0.01).sum() * (1 if whole else 0.3))


class KeyFrames:
    def __init__(self) -> None:
        self._kept: list[KeyFrame] = []

    def __iter__(self) -> Iterator[KeyFrame]:
        return iter(self._kept)

    def best_of(self, box: Box) -> KeyFrame | None:
        """The frame that shows an object best, if any shows it."""
        shown = {kept: kept.shows(box) for kept in self._kept}
        return max((kept for kept in shown if shown[kept]), key=shown.__getitem__, default=None)

    def consider(self, view: View, detections: Sequence[Detection]) -> None:
        """Keep the view if it shows something new, or more than the kept frame that is most like it."""
        unlike = [
            max(np.linalg.norm(kept.pose[:3, 3] - view.eye) / APART_M, abs(wrap_angle(kept.yaw - view.yaw)) / APART_RAD)
            for kept in self._kept
        ]
        rival = self._kept[int(np.argmin(unlike))] if unlike and min(unlike) < 1 else None
        if rival is None and len(self._kept) >= MAX_KEY_FRAMES:
            rival = min(self._kept, key=lambda kept: kept.richness)
        if rival is not None:
            if sum(detection.score for detection in detections) <= rival.richness:
                return
            self._kept.remove(rival)
        self._kept.append(KeyFrame.of(view, detections))
