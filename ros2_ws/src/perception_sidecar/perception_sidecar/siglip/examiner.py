"""SigLIP, which names a picture of one thing."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.special import softmax

from perception_sidecar.runtime import Model
from perception_sidecar.text import TextEmbeddings
from xiao_hei_core.geometry import Array

GRID, PATCH_PX = 10, 16
LOGIT_SCALE = 117.3  # the model's own


class Siglip:
    def __init__(self, folder: Path) -> None:
        self._tower, self._text = Model(folder / "image.onnx"), TextEmbeddings(folder)

    def __call__(self, image: Array, classes: Sequence[str]) -> dict[str, float]:
        shares = softmax(LOGIT_SCALE * self._text.of(classes) @ self.embed(image))
        return dict(zip(classes, shares.tolist(), strict=True))

    def embed(self, image: Array) -> Array:
        return np.asarray(self._tower.run({"pixels": pixels_of(image)})[0])


def pixels_of(image: Array) -> Array:
    square = Image.fromarray(image).resize((GRID * PATCH_PX,) * 2, Image.Resampling.BICUBIC)
    return np.asarray(square, np.float32).transpose(2, 0, 1) / 127.5 - 1
