"""What one thing looks like, to tell it from others of its kind."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image
from pydantic import BaseModel

from xiao_hei_core.geometry import Array

SIDE_PX, HUES = 32, 12
COLOR_WEIGHT = 0.5  # the rest is the second model's, which alone tells only six in ten of three mugs apart


class Appearance(BaseModel, frozen=True, allow_inf_nan=False):
    colors: tuple[float, ...]  # the share of each hue and of no hue, each as dark, middling and light
    embedding: tuple[float, ...] = ()  # of unit length


def appearance(image: Array, box: Sequence[float], detector: Any) -> Appearance:
    picture = Image.fromarray(image).crop(tuple(box))  # type: ignore[arg-type]
    embedding = detector.embed(np.asarray(picture)) if getattr(detector, "examines", False) else ()
    return Appearance(colors=_colors(picture).round(4).tolist(), embedding=np.round(embedding, 4).tolist())


def likeness(ones: Sequence[Appearance], others: Sequence[Appearance]) -> float:
    """Up to 1, for the two pictures that are most alike."""
    return max((_likeness(one, other) for one in ones for other in others), default=0.0)


def _likeness(one: Appearance, other: Appearance) -> float:
    if len(one.colors) != len(other.colors):
        return 0.0
    colors = float(np.sqrt(np.multiply(one.colors, other.colors)).sum())
    if not one.embedding or len(one.embedding) != len(other.embedding):
        return colors
    return COLOR_WEIGHT * colors + (1 - COLOR_WEIGHT) * float(np.dot(one.embedding, other.embedding))


def _colors(picture: Image.Image) -> Array:
    """The middle counts most, since the corners show what is behind."""
    hsv = np.asarray(picture.resize((SIDE_PX, SIDE_PX), Image.Resampling.BOX).convert("HSV"), float) / 255
    hue, saturation, value = np.moveaxis(hsv, -1, 0)
    bell = np.exp(-(np.linspace(-1, 1, SIDE_PX) ** 2) / 0.4)
    weights = np.outer(bell, bell) / bell.sum() ** 2
    colored = np.clip((saturation - 0.12) / 0.2, 0, 1) * np.clip((value - 0.1) / 0.1, 0, 1)
    turns = np.abs((hue[..., None] * HUES - np.arange(HUES) + HUES / 2) % HUES - HUES / 2)
    shades = (1 - np.abs(value.clip(0.15, 0.85)[..., None] - (0.15, 0.5, 0.85)) / 0.35).clip(0)
    hues = np.concatenate([colored[..., None] * (1 - turns).clip(0), 1 - colored[..., None]], axis=-1)
    return np.asarray(np.einsum("yx,yxh,yxs->hs", weights, hues, shades).ravel())
