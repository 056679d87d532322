"""OWL-ViT as transformers runs it, which ours is measured against."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import OwlViTForObjectDetection, OwlViTProcessor

from perception_sidecar.decoding import decode
from perception_sidecar.owlvit.detector import MIN_SCORE
from perception_sidecar.owlvit.text import TEMPLATES
from perception_sidecar.owlvit.towers import MODEL
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame


class TransformersOwlVit:
    name = "transformers"

    def __init__(self) -> None:
        self._processor = OwlViTProcessor.from_pretrained(MODEL)
        self._model = OwlViTForObjectDetection.from_pretrained(MODEL).eval()

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        texts = [[TEMPLATES[0].format(name) for name in classes]]
        with torch.inference_mode():
            output = self._model(**self._processor(text=texts, images=frame.image, return_tensors="pt"))
        boxes = output.pred_boxes[0].numpy() * np.tile(frame.image.shape[1::-1], 2)
        return decode(boxes, output.logits[0].sigmoid().numpy(), classes, frame.image.shape, MIN_SCORE)
