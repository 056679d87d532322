"""Grounding DINO as a `Detector`."""

import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import numpy as np

from perception_sidecar.decoding import decode
from perception_sidecar.dino.captions import write_captions
from perception_sidecar.dino.files import bert_folder, weights_file
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.settings import Settings

MIN_SCORE = 0.25  # its authors' threshold for a word; not tuned here


class Network(Protocol):
    def tokenize(self, text: str) -> Sequence[str]: ...

    def run(self, image: Array, caption: str) -> tuple[Array, Array]:
        """Boxes (centre and size, as shares of the image) and their logits for each token of the caption."""


class GroundingDino:
    name = "groundingdino"

    def __init__(self, network: Network) -> None:
        self._network = network

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        boxes, scores = [], []
        for caption in write_captions(classes, self._network.tokenize):
            shares, logits = self._network.run(frame.image, caption.text)
            boxes.append(shares * np.tile(frame.image.shape[1::-1], 2))
            scores.append(caption.scores(logits, len(classes)))
        # An object that several captions found becomes one detection, with the scores of all.
        return decode(np.vstack(boxes), np.vstack(scores), classes, frame.image.shape, MIN_SCORE) if boxes else []


def create(settings: Settings) -> GroundingDino:
    weights, bert = weights_file(settings), bert_folder(settings)
    from perception_sidecar.dino.model import TorchNetwork

    return GroundingDino(TorchNetwork(weights, bert))


def prepare(settings: Settings, thorough: bool) -> None:
    weights_file(settings, thorough)
    bert_folder(settings, thorough)


def python(settings: Settings) -> Path:
    if settings.dino_python is None and find_spec("groundingdino"):
        return Path(sys.executable)
    found = (settings.dino_python or Path(sys.prefix).with_name(".venv-dino") / "bin" / "python").expanduser()
    if not (found.is_file() and os.access(found, os.X_OK)):
        raise InputError(f"Grounding DINO needs the Python {found}; run `make setup-dino`, or set XIAO_HEI_DINO_PYTHON")
    return found.absolute()
