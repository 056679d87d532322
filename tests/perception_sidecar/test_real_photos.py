"""The default detector on real photos."""

import pytest

from xiao_hei_core.perception.fuse import NEW_TRACK_SCORE
from xiao_hei_core.scene.vocabulary import Vocabulary


@pytest.mark.parametrize(("name", "label"), [("coffee", "cup"), ("astronaut", "person"), ("chelsea", "cat")])
def test_the_subject_is_named_and_boxed_surely_enough_to_be_mapped(detector, photo, name, label):
    (frame, fit), vocabulary = photo(name), Vocabulary([label])
    found = vocabulary.labelled(detector.detect(frame, vocabulary.prompts))
    best = max(found, key=lambda each: each.scores.get(label, 0))
    assert best.label == label
    assert fit(best) > 0.6
    assert best.strength >= NEW_TRACK_SCORE
