"""A camera that sends images with nothing in them."""

from collections import Counter

import numpy as np

from xiao_hei_core.sensing.frame import Frame

STRIDE_PX = 4
LEAST_DEPTH_SHARE = 0.01  # of the pixels
LEAST_CONTRAST = 10  # of 255: a covered sensor's noise is less
BLIND_SHARE = 0.9  # of the frames; a camera may well face a near wall, or a dark room, for a while


class BlankFrames:
    def __init__(self) -> None:
        self.frames = 0
        self._causes = Counter[str]()

    def add(self, frame: Frame) -> None:
        self.frames += 1
        if frame.depth and (frame.depth.metres[::STRIDE_PX, ::STRIDE_PX] > 0).mean() < LEAST_DEPTH_SHARE:
            self._causes["the depth images are empty; check the depth stream, and that nothing covers the camera"] += 1
        elif max(map(np.ptp, frame.image[::STRIDE_PX, ::STRIDE_PX].T)) < LEAST_CONTRAST:
            self._causes["the pictures are blank; check the colour stream, the light and the exposure"] += 1

    @property
    def cause(self) -> str | None:
        """Why nearly all frames so far show nothing, if that is so."""
        return self._causes.most_common(1)[0][0] if self._causes.total() > BLIND_SHARE * self.frames else None
