import socket

import numpy as np
import pytest
import skimage.data

from perception_sidecar.server import serve_in_thread
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.detection import Detection, box_ious
from xiao_hei_core.sensing.frame import Frame


class RedThings:
    """Finds what is red, and calls it by the first of the classes."""

    name = "red-things"

    def detect(self, frame, classes):
        self.asked = frame, classes
        rows, columns = np.nonzero((frame.image[..., 0] > 200) & (frame.image[..., 2] < 60))
        if not len(rows):
            return []
        return [Detection((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1), {classes[0]: 0.9})]


@pytest.fixture
def red_things():
    return RedThings()


@pytest.fixture
def url(red_things):
    with serve_in_thread(red_things) as url:
        yield url


@pytest.fixture
def frame():
    """With a red box from (40, 16) to (96, 64)."""
    image, pose = np.full((120, 160, 3), 128, np.uint8), np.eye(4)
    image[16:64, 40:96], pose[:3, 3] = (255, 0, 0), (1.0, 2.0, 0.5)
    return Frame(12.5, image, Pinhole.from_fov(160, 120, 1.0), pose)


@pytest.fixture
def dead_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


# Photos in scikit-image's wheel, and the box of what each shows (model-labelled).
PHOTOS = {"coffee": (170, 18, 412, 308), "astronaut": (20, 15, 365, 512), "chelsea": (0, 0, 400, 300)}


@pytest.fixture(scope="session")
def photo():
    """Gives a real photo as a frame, and a function that tells how well a detection's box fits its subject."""

    def load(name):
        image, true = getattr(skimage.data, name)(), np.array([PHOTOS[name]])
        frame = Frame(0.0, image, Pinhole.from_fov(*image.shape[1::-1], 1.0), np.eye(4))
        return frame, lambda detection: box_ious(np.array([detection.box]), true).item()

    return load
