"""The best photo so far of each object, cut from a picture in which the detector found it, with its box drawn."""

import io
import math
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw
from pydantic import BaseModel, ConfigDict, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.geometry import Array
from xiao_hei_core.keys import fault_text
from xiao_hei_core.perception.association import Expected
from xiao_hei_core.scene.box import Vector
from xiao_hei_core.sensing.views import View
from xiao_hei_core.text_files import read_limited

FILE, MAX_BYTES = "photos.json", 200_000_000
MARK, WIDTH_PX = "#ff6a1a", 384
CONTEXT, LEAST_SHARE = 1.8, 0.3  # a photo is so many times its object, and at least this much of the picture
AMPLE_SHARE, CUT_OFF = 0.5, 0.3  # of the picture's side, past which larger is no better; the worth of one cut off
SHOWN_SHARE = 0.25  # of an object's points, for it to be made out
BETTER, MOVED_M = 1.2, 0.4


class Portrait(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    jpeg: bytes
    worth: float
    position: Vector  # of the object, then


class Portraits(BaseModel):
    format: Literal["xiao_hei.photos"] = "xiao_hei.photos"
    version: Literal[1] = 1
    by_id: dict[int, Portrait] = {}

    @classmethod
    def load(cls, folder: Path | None) -> "Portraits":
        if folder is None or not (file := folder / FILE).exists():
            return cls()
        try:
            return cls.model_validate_json(read_limited(file, MAX_BYTES))
        except ValidationError as error:
            raise InputError(f"{file}: {fault_text(error)}; remove it, which loses only the photos") from None

    def save(self, folder: Path, object_ids: Collection[int]) -> None:
        kept = Portraits(by_id={number: each for number, each in self.by_id.items() if number in object_ids})
        write_atomically(folder / FILE, kept.model_dump_json() + "\n")

    def keep_only(self, object_ids: Collection[int]) -> None:
        self.by_id = {number: each for number, each in self.by_id.items() if number in object_ids}

    def consider(self, view: View, found: Iterable[Expected]) -> None:
        for each in found:
            outline, position = outline_in(view, each), each.track.belief.box.position
            is_whole = outline.min() > 0 and outline.max() < 1
            side = min(AMPLE_SHARE, math.sqrt((outline[2:] - outline[:2]).prod()))
            worth = side * float(each.visible.mean()) * (1 if is_whole else CUT_OFF)
            had = self.by_id.get(each.track.object_id)
            if worth and (had is None or worth > BETTER * had.worth or math.dist(position, had.position) > MOVED_M):
                jpeg = marked_photo(Image.fromarray(view.frame.image), outline)
                self.by_id[each.track.object_id] = Portrait(jpeg=jpeg, worth=worth, position=position)


def outlines_in(view: View, expected: Iterable[Expected]) -> dict[int, Array]:
    """By id, of the known objects that can be made out in a view."""
    return {each.track.object_id: outline_in(view, each) for each in expected if each.visible.mean() > SHOWN_SHARE}


def outline_in(view: View, expected: Expected) -> Array:
    """Left, top, right and bottom, as shares of the picture's sides."""
    return np.asarray(expected.box / np.tile((view.camera.width, view.camera.height), 2)).clip(0, 1)


def marked_photo(image: Image.Image, outline: Array) -> bytes:
    """A JPEG of what is in and round an outline, which is given as `outline_in` gives it."""
    half = np.clip(CONTEXT * (outline[2:] - outline[:2]).max(), LEAST_SHARE, 1) / 2
    corner = np.clip((outline[:2] + outline[2:]) / 2, half, 1 - half) - half
    size = WIDTH_PX, round(WIDTH_PX * image.height / image.width)
    window = (np.r_[corner, corner + 2 * half].clip(0, 1) * np.tile(image.size, 2)).tolist()
    photo, file = image.convert("RGB").resize(size, Image.Resampling.BICUBIC, box=tuple(window)), io.BytesIO()
    corners = (outline - np.tile(corner, 2)) / (2 * half) * np.tile(size, 2) + (-5, -5, 5, 5)
    ImageDraw.Draw(photo).rectangle(corners.clip(1, np.tile(size, 2) - 2).tolist(), outline=MARK, width=3)
    photo.save(file, "JPEG", quality=80)
    return file.getvalue()
