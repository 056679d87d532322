"""OWL-ViT as transformers runs it, which ours is measured against."""

import hashlib
import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import transformers

from perception_sidecar.decoding import decode
from perception_sidecar.hf.families import OWL_PROMPT, owl
from perception_sidecar.hf.files import OWLVIT, model_folder
from perception_sidecar.hf.loading import load_model
from xiao_hei_core.files import CannotWrite, write_atomically
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame

MODEL = OWLVIT
MIN_SCORE = 0.04  # well below the 0.1 that transformers cuts at, which would cost it average precision


class PlainOwlVit:
    """Its boxes and scores are the model's own. Only boxes of one region are merged, as for every detector."""

    name = "plain OWL-ViT"

    def __init__(self, cache: Path | None = None) -> None:
        """With a `cache` folder, the model reads an image only once for the same names."""
        self._folder, self._cache = model_folder(MODEL), cache
        self._model = load_model(MODEL, self._folder)

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        rows = self.candidates(frame.image, classes)
        return decode(rows[:, :4], rows[:, 4:], classes, frame.image.shape, MIN_SCORE)

    def candidates(self, image: Array, classes: Sequence[str]) -> Array:
        """A row for each patch: its box's centre and size, and a score for each class."""
        if self._cache is None:
            return np.hstack(owl(self._model, image, classes))
        asked = (self._folder.name, transformers.__version__, OWL_PROMPT, list(classes), image.shape)
        file = self._cache / f"{hashlib.sha256(repr(asked).encode() + image.tobytes()).hexdigest()}.npy"
        with suppress(OSError, ValueError, EOFError):  # absent or damaged
            return np.load(file)
        rows, content = np.hstack(owl(self._model, image, classes)), io.BytesIO()
        np.save(content, rows)
        with suppress(CannotWrite):  # a full disk costs only time
            write_atomically(file, content.getvalue())
        return rows
