"""How each family of models is asked, and how its output is read.

Each function gives boxes (centre and size, in pixels) and their scores (boxes, classes).
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from perception_sidecar.dino.captions import write_captions
from perception_sidecar.hf.loading import Model
from perception_sidecar.hf.names import same_meaning
from xiao_hei_core.geometry import Array

OWL_PROMPT = "a photo of a {}"
OMDET_TOKENS = 77  # its text encoder's length; the task is cut there, but each class is also encoded alone

Candidates = tuple[Array, Array]
_same_meaning = lru_cache(maxsize=4)(same_meaning)  # every frame of a run asks for the same names


def owl(model: Model, image: Array, classes: Sequence[str]) -> Candidates:
    config = model.network.config
    prompts = [OWL_PROMPT.format(name) for name in classes]
    output = model.run(image, **_tokens(model, prompts, config.text_config.max_position_embeddings))
    # OWLv2 pads the image to a square, below or to the right, and its boxes are shares of that.
    padded = config.model_type == "owlv2" and model.image_processor.do_pad
    return output["pred_boxes"] * (max(image.shape[:2]) if padded else _sides(image)), expit(output["logits"])


def _grounding_dino(model: Model, image: Array, classes: Sequence[str]) -> Candidates:
    boxes, scores = [np.empty((0, 4))], [np.empty((0, len(classes)))]
    for caption in write_captions(classes, model.tokenizer.tokenize):
        output = model.run(image, **model.tokenizer(caption.text, return_tensors="pt"))
        boxes.append(output["pred_boxes"] * _sides(image))
        scores.append(caption.scores(output["logits"], len(classes)))
    return np.vstack(boxes), np.vstack(scores)


def _omdet(model: Model, image: Array, classes: Sequence[str]) -> Candidates:
    # Written out, since OmDet's own processor needs torchvision.
    texts = {"tasks": [f"Detect {', '.join(classes)}."], "classes": list(classes)}
    inputs = {
        f"{part}_{key}": value
        for part, text in texts.items()
        for key, value in _tokens(model, text, OMDET_TOKENS).items()
    }
    output = model.run(image, classes_structure=inputs["tasks_input_ids"].new_tensor([len(classes)]), **inputs)
    return output["decoder_coord_logits"] * _sides(image), expit(output["decoder_class_logits"])


def _closed_set(model: Model, image: Array, classes: Sequence[str]) -> Candidates:
    config, output = model.network.config, model.run(image)
    logits = output["logits"]
    if logits.shape[1] > config.num_labels:
        # The last class is "no object". Training weighed it down, which leaves the others too sure by that factor.
        doubt = -math.log(getattr(config, "eos_coefficient", 1.0))
        scores = softmax(np.c_[logits[:, :-1], logits[:, -1] + doubt], axis=1)[:, :-1]
    else:
        scores = expit(logits)
    known = tuple(config.id2label.get(index, "") for index in range(config.num_labels))
    answering = _same_meaning(known, tuple(classes)).T
    asked = np.stack([scores[:, which].max(axis=1, initial=0) for which in answering], axis=1)
    return output["pred_boxes"] * _sides(image), asked


def _tokens(model: Model, texts: list[str], length: int) -> dict:
    tokens = model.tokenizer(texts, padding="max_length", max_length=length, truncation=True, return_tensors="pt")
    return {key: tokens[key] for key in ("input_ids", "attention_mask")}


def _sides(image: Array) -> Array:
    return np.tile(image.shape[1::-1], 2)


class Family(NamedTuple):
    candidates: Callable[[Model, Array, Sequence[str]], Candidates]
    # The score at which a box is as likely an object as not: about the threshold that the family is run at.
    # None where the scores are already one distribution over the classes and "no object".
    even_score: float | None


_SOFTMAX, _SIGMOID = Family(_closed_set, None), Family(_closed_set, 0.4)
_FAMILIES = {
    "owlvit": Family(owl, 0.15),
    "owlv2": Family(owl, 0.25),
    "grounding-dino": Family(_grounding_dino, 0.3),
    "mm-grounding-dino": Family(_grounding_dino, 0.3),
    "omdet-turbo": Family(_omdet, 0.3),
    "detr": _SOFTMAX,
    "yolos": _SOFTMAX,
    "table-transformer": _SOFTMAX,
}


def family_of(model: Model) -> Family | None:
    """None for a zero-shot model of a new family, each of which takes its text in its own way."""
    return _FAMILIES.get(model.network.config.model_type, None if model.tokenizer else _SIGMOID)
