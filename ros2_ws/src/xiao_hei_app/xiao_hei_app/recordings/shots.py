"""What the folder layouts share: a list of posed pictures becomes a thinned stream of frames."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xiao_hei_app.sensors.assembler import Thinner
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame
from xiao_hei_core.settings import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Shot:
    """A picture that is decoded only if it is wanted. Depth is registered to colour, at any size."""

    stamp: float
    pose: Array  # map from optical; not finite where tracking was lost
    camera: Pinhole
    color: Callable[[], Array]
    metres: Callable[[], Array]

    def frame(self) -> Frame:
        image, metres = self.color(), self.metres()
        depth = DepthImage(metres, self.camera.resized(*metres.shape[::-1]), self.pose)
        return Frame(self.stamp, image, self.camera.resized(*image.shape[1::-1]), self.pose, depth)


def frames_of(path: Path, shots: Iterable[Shot], settings: Settings) -> Iterator[Frame]:
    thinner, built, skipped, reason = Thinner(settings.vlm_tick_hz), 0, 0, "it holds no images"
    for shot in shots:
        if not np.isfinite(shot.pose).all():
            skipped, reason = skipped + 1, "they have no pose, as when tracking is lost"
        elif thinner.keeps(shot.stamp):
            try:
                frame = shot.frame()
            except InputError as error:
                skipped, reason = skipped + 1, str(error)
                continue
            built += 1
            yield frame
    if not built:
        raise InputError(f"{path} gives no frame: {reason}")
    if skipped:
        logger.warning("%d images in %s were skipped: %s", skipped, path, reason)
