"""Decoding, on logits that are known. The model itself is in real_model.py."""

import re

import numpy as np
import pytest
from scipy.special import logit

from perception_sidecar.detectors.groundingdino import GroundingDino
from perception_sidecar.dino.captions import MAX_TOKENS, write_captions


def tokenize(text):
    """As BERT does: marks stand alone, and a long word comes in pieces."""
    return re.findall(r"\w{1,6}|[^\w\s]", text)


class KnownLogits:
    """Each box gives each token of a caption the probability that is written down for it, and else 0.01."""

    tokenize = staticmethod(tokenize)

    def __init__(self, *boxes):
        self.boxes, self.captions = boxes, []

    def run(self, image, caption):
        self.captions.append(caption)
        tokens = ["[CLS]", *tokenize(caption), "[SEP]"][:MAX_TOKENS]
        logits = np.full((len(self.boxes), MAX_TOKENS), -np.inf)
        logits[:, : len(tokens)] = [[logit(said.get(token, 0.01)) for token in tokens] for _, said in self.boxes]
        return np.array([box for box, _ in self.boxes]), logits


LEFT, RIGHT = (0.25, 0.5, 0.25, 0.5), (0.75, 0.25, 0.1, 0.1)


def test_a_class_scores_the_mean_of_its_own_tokens(frame):
    network = KnownLogits((LEFT, {"table": 0.8, "coffee": 0.2}), (RIGHT, {"refrig": 0.7, "erator": 0.5}))
    table, fridge = GroundingDino(network).detect(frame, ["Coffee Table", "refrigerator", "table"])
    assert network.captions == ["coffee table . refrigerator . table ."]
    assert table.scores == pytest.approx({"table": 0.8, "Coffee Table": 0.5, "refrigerator": 0.01})
    assert table.box == (20, 30, 60, 90)
    assert (fridge.label, fridge.score, fridge.box) == ("refrigerator", pytest.approx(0.6), (112, 24, 128, 36))


def test_neighbouring_words_never_merge_into_a_label(frame):
    (found,) = GroundingDino(KnownLogits((LEFT, {"car": 0.6, "taxi": 0.5}))).detect(frame, ["car", "taxi"])
    assert found.scores == pytest.approx({"car": 0.6, "taxi": 0.5})


def test_full_stops_and_faint_boxes_are_no_objects(frame):
    network = KnownLogits((LEFT, {".": 0.9, "[CLS]": 0.9, "[SEP]": 0.9}), (RIGHT, {"cup": 0.1}))
    assert GroundingDino(network).detect(frame, ["cup", "t.v."]) == []
    assert GroundingDino(network).detect(frame, ["?", " "]) == []
    assert network.captions == ["cup . t v ."]


def test_a_long_vocabulary_is_split_and_an_object_keeps_the_scores_of_every_part(frame):
    classes = [f"w{number}" for number in range(400)]
    network = KnownLogits((LEFT, {"w3": 0.4, "w399": 0.7}), (RIGHT, {"w127": 0.5}))
    first, second = GroundingDino(network).detect(frame, classes)
    assert len(network.captions) == 4
    assert (first.label, first.scores["w3"], second.label) == ("w399", pytest.approx(0.4), "w127")
    assert {*first.scores, *second.scores} <= set(classes)


@pytest.mark.parametrize("seed", range(10))
def test_every_class_is_whole_in_one_caption_that_fits(seed):
    rng = np.random.default_rng(seed)
    classes = ["a" + "".join(rng.choice(list("abcdefg -'"), rng.integers(0, 63))) for _ in range(200)]
    captions = write_captions(classes, tokenize)
    assert [which for caption in captions for which in caption.spans] == list(range(200))
    for caption in captions:
        tokens = ["[CLS]", *tokenize(caption.text), "[SEP]"]
        assert len(tokens) <= MAX_TOKENS
        assert all(tokens[span] == tokenize(classes[which]) for which, span in caption.spans.items())
