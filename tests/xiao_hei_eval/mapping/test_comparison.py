import pytest

from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_eval.mapping import compare, summary


def scene(*things):
    return Scene(
        objects=[
            SceneObject(object_id=n, label=label, position=(x, 0, 0.5), size=(1, 1, 1))
            for n, (label, x) in enumerate(things)
        ]
    )


def test_a_match_needs_the_name_or_a_synonym_and_the_overlap():
    truth = scene(("sofa", 0), ("bed", 3), ("desk", 6), ("vase", 9), ("cup", 12), ("cup", 15), ("harp", 18))
    found = scene(("couch", 0.5), ("bench", 3), ("desk", 6.7), ("guitar", 18))
    comparison = compare(found, truth, seen={0, 1, 2, 4, 5}, detected={5})
    assert comparison.matches == {0: (0, pytest.approx(1 / 3, abs=1e-3))}
    assert list(comparison.misses.values()) == [
        "wrong label",
        "box off or merged",
        "never seen",
        "not detected",
        "dropped in fusion",
        "not in vocabulary",
    ]
    assert (comparison.precision, comparison.recall) == (1 / 4, 1 / 7)


def test_matching_is_one_to_one_and_scenes_are_pooled():
    doubled = compare(scene(("chair", 0), ("chair", 0.1)), scene(("chair", 0)))
    merged = compare(scene(("chair", 0.25)), scene(("chair", 0), ("chair", 0.5), ("chair", 9)))
    total = summary([doubled, merged])
    assert (total["precision"], total["recall"], total["duplicates"]) == (pytest.approx(2 / 3, abs=1e-3), 0.5, 1)
