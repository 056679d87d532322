"""Embeddings of class names, kept on disk so that the text encoder runs only for a new word."""

import hashlib
import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from xiao_hei_core.files import write_atomically
from xiao_hei_core.geometry import Array

TEMPLATES = ("a photo of a {}", "a {} in a room", "{}")
MAX_TOKENS = 16  # the length of the encoder's position table
KEPT_WORDS = 2048


class TextEmbeddings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._load = lru_cache(KEPT_WORDS)(lambda name: np.load(self._path(name)))

    def of(self, classes: Sequence[str]) -> Array:
        """(classes, 512), each of unit length."""
        self._encode([name for name in classes if not self._path(name).exists()])
        return np.stack([self._load(name) for name in classes])

    def _path(self, name: str) -> Path:
        return self._folder / "embeddings" / f"{hashlib.sha256(repr((TEMPLATES, name)).encode()).hexdigest()[:24]}.npy"

    def _encode(self, names: Sequence[str]) -> None:
        if not names:
            return
        # Loaded afresh each time: new words are rare, and the encoder holds 250 MB.
        encoder = onnxruntime.InferenceSession(self._folder / "text.onnx", providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        for name in names:
            prompts = (tokenizer.encode(template.format(name)).ids for template in TEMPLATES)
            total = np.sum([encoder.run(None, {"ids": np.array(ids)})[0] for ids in prompts], axis=0)
            saved = io.BytesIO()
            np.save(saved, total / np.linalg.norm(total))
            write_atomically(self._path(name), saved.getvalue())
