"""Grounding DINO as a `Detector`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from perception_sidecar.decoding import decode
from perception_sidecar.dino.captions import write_captions
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame

MIN_SCORE = 0.25  # its authors' threshold for a word; not tuned here


class Network(Protocol):
    def tokenize(self, text: str) -> Sequence[str]: ...

    def run(self, image: Array, caption: str) -> tuple[Array, Array]:
        """Boxes (centre and size, as shares of the image) and their logits for each token of the caption."""


class GroundingDino:
    name = "groundingdino"

    def __init__(self, network: Network) -> None:
        self._network = network

    @classmethod
    def load(cls, weights: Path, bert: Path) -> "GroundingDino":
        from perception_sidecar.dino.model import TorchNetwork

        return cls(TorchNetwork(weights, bert))

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        boxes, scores = [], []
        for caption in write_captions(classes, self._network.tokenize):
            shares, logits = self._network.run(frame.image, caption.text)
            boxes.append(shares * np.tile(frame.image.shape[1::-1], 2))
            scores.append(caption.scores(logits, len(classes)))
        # An object that several captions found becomes one detection, with the scores of all.
        return decode(np.vstack(boxes), np.vstack(scores), classes, frame.image.shape, MIN_SCORE) if boxes else []
