import pytest

from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_eval.questions.meaning import Meaning, UnclearError
from xiao_hei_eval.questions.phrases import Clause, Phrase


def meant(relation, *others):
    """The ids of the chairs in that relation to a bed at the origin, among metre cubes at the given x."""
    objects = [
        SceneObject(object_id=number, label=label, position=(x, 0, 0.5), size=(1, 1, 1))
        for number, (label, x) in enumerate([("bed", 0), *others])
    ]
    phrase = Phrase("chair", clauses=(Clause(relation, (Phrase("bed"),)),))
    return [thing.object_id for thing in Meaning(Scene(objects=objects)).resolve(phrase)]


@pytest.mark.parametrize(("relation", "ids"), [("near", [1]), ("closest", [1]), ("farthest", [2]), ("on", [])])
def test_clear_cases(relation, ids):
    assert meant(relation, ("chair", 1.3), ("chair", -4)) == ids


@pytest.mark.parametrize(
    ("relation", "other"),
    [("near", ("chair", -2)), ("closest", ("chair", -1.5)), ("near", ("armchair", -1.3)), ("near", ("bed", 9))],
    ids=["in the margin", "too narrow a lead", "might be called a chair", "two of the anchor"],
)
def test_what_people_could_differ_on_is_not_asked(relation, other):
    with pytest.raises(UnclearError):
        meant(relation, ("chair", 1.3), other)
