"""A transformers model as a `Detector`."""

from collections.abc import Sequence

from perception_sidecar.decoding import decode
from perception_sidecar.hf.families import family_of
from perception_sidecar.hf.files import model_folder, refusal
from perception_sidecar.hf.loading import load_model
from perception_sidecar.hf.scale import rescaled
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.settings import HF_PREFIX

MIN_SCORE = 0.04  # faint sightings still add up across views
MIN_SHARE_OF_EVEN = 0.4  # a model's own score that is less than this of its even score comes to about 0.1


class TransformersDetector:
    def __init__(self, name: str) -> None:
        """`name` is a folder or a model on the hub."""
        self.name = HF_PREFIX + name
        self._model = load_model(name, model_folder(name))
        family = family_of(self._model)
        if family is None:
            cause = f"the zero-shot family {self._model.network.config.model_type} is not supported"
            raise refusal(name, cause, "name an OWL-ViT, OWLv2, Grounding DINO or OmDet")
        self._candidates, self._even_score = family.candidates, family.even_score

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        boxes, scores = self._candidates(self._model, frame.image, classes)
        if self._even_score is None:
            return decode(boxes, scores, classes, frame.image.shape, MIN_SCORE)
        found = decode(boxes, scores, classes, frame.image.shape, MIN_SHARE_OF_EVEN * self._even_score)
        return [Detection(each.box, rescaled(each.scores, self._even_score)) for each in found]
