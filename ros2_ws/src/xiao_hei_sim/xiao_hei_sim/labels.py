"""The `sim-labels` detector: true names and boxes, to try the rest of the stack without a model's mistakes."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from xiao_hei_core.scene.vocabulary import household, kind_of
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_sim.world import World

STRIDE_PX = 2  # a quarter of the rays, for boxes that are right to within a pixel or two
MIN_VISIBLE_PX = 40  # less than this is a speck that nobody could name


class SimLabels:
    name = "sim-labels"

    def __init__(self, world: World) -> None:
        self._world = world

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        """The visible part of each object whose label is one of `classes`, from the frame's camera and pose."""
        assert isinstance(frame.camera, Pinhole), "panoramas are cut into views first"
        camera = frame.camera.resized(frame.camera.width // STRIDE_PX, frame.camera.height // STRIDE_PX)
        labels = {piece.object_id: _as_asked(piece.label, classes) for piece in self._world.home.pieces}
        ids = self._world.render_ids(camera, frame.pose)
        pixels = np.bincount(ids.ravel()) * STRIDE_PX**2
        detections = []
        for object_id, region in enumerate(ndimage.find_objects(ids), start=1):
            if pixels[object_id] >= MIN_VISIBLE_PX and labels.get(object_id):
                rows, columns = region
                left, top, right, bottom = (
                    float(STRIDE_PX * at) for at in (columns.start, rows.start, columns.stop, rows.stop)
                )
                detections.append(
                    Detection((left, top, right, bottom), dict.fromkeys(labels[object_id], 1 / len(labels[object_id])))
                )
        return detections


def _as_asked(label: str, classes: Sequence[str]) -> list[str]:
    """The vocabulary asks for some labels by other words, such as "television" for "tv". A drawn "table" may be any."""
    own = [name for name in (label, *kind_of(label).prompts) if name in classes]
    kin = (kind.label for kind in household().values() if kind.family == label and label not in household())
    return own[:1] or [name for name in kin if name in classes]
