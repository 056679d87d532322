"""Embeddings of class names, kept on disk so that a model's text tower runs only for a new word."""

import hashlib
import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from perception_sidecar.runtime import open_model
from xiao_hei_core.files import write_atomically
from xiao_hei_core.geometry import Array

TEMPLATE = "a photo of a {}"  # a mean over several wordings does worse on real photos
KEPT_WORDS = 2048


class TextEmbeddings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._load = lru_cache(KEPT_WORDS)(lambda name: np.load(self._path(name)))

    def of(self, classes: Sequence[str]) -> Array:
        """A row of unit length for each."""
        self._encode([name for name in classes if not self._path(name).exists()])
        return np.stack([self._load(name) for name in classes])

    def _path(self, name: str) -> Path:
        return self._folder / "embeddings" / f"{hashlib.sha256(TEMPLATE.format(name).encode()).hexdigest()[:24]}.npy"

    def _encode(self, names: Sequence[str]) -> None:
        if not names:
            return
        # Loaded afresh each time: new words are rare, and the tower holds hundreds of megabytes.
        tower, tokenizer = open_model(self._folder / "text.onnx"), Tokenizer.from_file(f"{self._folder}/tokenizer.json")
        for name in names:
            saved = io.BytesIO()
            np.save(saved, tower.run(None, {"ids": np.array(tokenizer.encode(TEMPLATE.format(name)).ids)})[0])
            write_atomically(self._path(name), saved.getvalue())
