"""The camera's picture, and an object's best photos, as JPEG."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image

from xiao_hei_console.glance import Survey
from xiao_hei_core.perception.keyframes import KeyFrame
from xiao_hei_core.perception.portraits import marked_photo
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.frame import Frame

CAMERA_PX, MOST_PHOTOS = 640, 3


@lru_cache(maxsize=1)
def camera_picture(frame: Frame) -> bytes:
    image, file = Image.fromarray(frame.image), io.BytesIO()
    image.thumbnail((CAMERA_PX, CAMERA_PX))
    image.save(file, "JPEG", quality=80)
    return file.getvalue()


def photos_of(thing: SceneObject, survey: Survey) -> list[bytes]:
    """The best first, each with the object marked. The best kept frame is most often the portrait's own."""
    others, portrait = _from_frames(thing.box, tuple(survey.key_frames)), survey.portraits.get(thing.object_id)
    return [portrait.jpeg, *others[1:]] if portrait else others


@lru_cache(maxsize=16)
def _from_frames(box: Box, frames: tuple[KeyFrame, ...]) -> list[bytes]:
    outlines = {each: (each.outline_of(box) / np.tile((each.camera.width, each.camera.height), 2)) for each in frames}
    within = (each for each, outline in outlines.items() if (outline[:2] < 1).all() and (outline[2:] > 0).all())
    shown = {frame: frame.shows(box) for frame in within}
    best = sorted(filter(shown.get, shown), key=shown.__getitem__, reverse=True)[:MOST_PHOTOS]
    return [marked_photo(frame.image(), outlines[frame].clip(0, 1)) for frame in best]
