"""Class names as the captions that Grounding DINO reads, and its logits for each token as scores for each class."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from xiao_hei_core.geometry import Array

MAX_TOKENS = 256  # the model drops the rest of a caption unasked; [CLS] and [SEP] count
_NO_SEPARATORS = str.maketrans(".?", "  ")  # the model takes either for the end of a phrase


@dataclass(frozen=True)
class Caption:
    text: str
    spans: Mapping[int, slice]  # the tokens of each class, by its place in the vocabulary

    def scores(self, logits: Array, class_count: int) -> Array:
        """(boxes, classes) from (boxes, tokens); 0 for a class that is in another caption."""
        scores = np.zeros((len(logits), class_count), np.float32)
        for which, span in self.spans.items():
            # The mean, since by its best token "coffee table" would score on any table.
            scores[:, which] = expit(logits[:, span]).mean(axis=1)
        return scores


def write_captions(classes: Sequence[str], tokenize: Callable[[str], Sequence[str]]) -> list[Caption]:
    """As few as hold every class whole. BERT splits at spaces first, so a name has the same tokens anywhere."""
    phrases = [" ".join(name.lower().translate(_NO_SEPARATORS).split()) for name in classes]
    groups: list[dict[int, slice]] = []
    start = MAX_TOKENS
    for which, phrase in enumerate(phrases):
        length = len(tokenize(phrase))
        if not 0 < length <= MAX_TOKENS - 3:
            continue
        if start + length + 2 > MAX_TOKENS:  # with its full stop, and [SEP]
            groups.append({})
            start = 1
        groups[-1][which] = slice(start, start + length)
        start += length + 1
    return [Caption(" ".join(f"{phrases[which]} ." for which in spans), spans) for spans in groups]
