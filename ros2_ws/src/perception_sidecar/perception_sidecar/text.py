"""Embeddings of class names, kept on disk so that a model's text tower runs only for a new word."""

import hashlib
import io
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tokenize import TokenError

import numpy as np
from tokenizers import Tokenizer

from perception_sidecar.runtime import open_model
from xiao_hei_core.cache import MEND
from xiao_hei_core.errors import InputError
from xiao_hei_core.files import CannotWrite, write_atomically
from xiao_hei_core.geometry import Array

TEMPLATE = "a photo of a {}"  # a mean over several wordings does worse on real photos
KEPT_WORDS = 2048
UNIT_TOLERANCE = 1e-4


class TextEmbeddings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, Array] = {}  # the least recently asked for comes first
        self._lock = threading.Lock()

    def of(self, classes: Sequence[str]) -> Array:
        """A row of unit length for each."""
        with self._lock:
            known = self._known
            rows = {name: known.pop(name) if name in known else self._read(name) for name in dict.fromkeys(classes)}
            found = {name: row for name, row in rows.items() if row is not None}
            found |= self._encode([name for name in rows if name not in found])
            self._known = dict([*known.items(), *found.items()][-KEPT_WORDS:])
        return np.stack([found[name] for name in classes])

    def _path(self, name: str) -> Path:
        return self._folder / "embeddings" / f"{hashlib.sha256(TEMPLATE.format(name).encode()).hexdigest()[:24]}.npy"

    def _read(self, name: str) -> Array | None:
        """None where it is absent or damaged, as its length shows."""
        with suppress(OSError, ValueError, EOFError, SyntaxError, TokenError), np.errstate(all="ignore"):
            row: Array = np.load(self._path(name))
            if abs(np.linalg.norm(row) - 1) < UNIT_TOLERANCE:
                return row
        return None

    def _encode(self, names: Sequence[str]) -> dict[str, Array]:
        if not names:
            return {}
        # Loaded afresh each time: new words are rare, and the tower holds hundreds of megabytes.
        tower, file = open_model(self._folder / "text.onnx"), self._folder / "tokenizer.json"
        try:
            tokenizer = Tokenizer.from_file(str(file))
        except Exception:  # it raises nothing narrower
            raise InputError(f"the cached {file} does not load; {MEND}") from None
        rows = {}
        for name in names:
            rows[name] = tower.run(None, {"ids": np.array(tokenizer.encode(TEMPLATE.format(name)).ids)})[0]
            np.save(saved := io.BytesIO(), rows[name])
            with suppress(CannotWrite):  # a full disk costs only time
                write_atomically(self._path(name), saved.getvalue())
        return rows
