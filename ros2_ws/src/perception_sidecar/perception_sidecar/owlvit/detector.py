"""OWL-ViT as a `Detector`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from perception_sidecar.decoding import decode
from perception_sidecar.devices import on_gpu
from perception_sidecar.owlvit.head import Corrections, Head
from perception_sidecar.owlvit.patches import GRID, Patches, cut
from perception_sidecar.runtime import Model, at_once
from perception_sidecar.text import TextEmbeddings
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame

MIN_SCORE = 0.004  # the mapper passes over the faintest, but a client that ranks boxes wants them

Tower = Callable[[Patches], Sequence[Array]]


class OwlVit:
    name = "owlvit"

    def __init__(self, folder: Path, patch_budget: int) -> None:
        tower = on_gpu(_tried_on_cuda)
        self._tower, self._budget = (tower, GRID * GRID) if tower else (onnx_tower(folder), patch_budget)
        self.at_once = 1 if tower else at_once()
        self._head = Head(TextEmbeddings(folder).of, Corrections.load())

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        patches, span = cut(frame.image, self._budget, frame.region)
        boxes, features, offsets = self._tower(patches)
        boxes, scores = self._head.read(boxes, features, offsets, classes)
        return decode(boxes * np.tile(span, 2), scores, classes, frame.image.shape, MIN_SCORE)


def onnx_tower(folder: Path) -> Tower:
    model = Model(folder / "image.onnx")
    return lambda patches: model.run(patches._asdict())


def torch_tower(device: str) -> Tower:
    import torch

    from perception_sidecar.owlvit.towers import ImageTower, load_model

    tower = ImageTower(load_model()).to(device)

    def run(patches: Patches) -> list[Array]:
        with torch.inference_mode():
            return [output.cpu().numpy() for output in tower(*(torch.from_numpy(part).to(device) for part in patches))]

    return run


def _tried_on_cuda() -> Tower:
    """So that a GPU with too little free memory fails now."""
    tower = torch_tower("cuda")
    tower(cut(np.zeros((GRID, GRID, 3), np.uint8), GRID * GRID)[0])
    return tower
