import pytest

from perception_sidecar.hf.names import same_meaning
from perception_sidecar.hf.scale import rescaled


@pytest.mark.parametrize(
    ("known", "answers"),
    [
        ("couch", ["sofa", "couch"]),
        ("tvmonitor", ["television"]),
        ("Monitor/TV", ["television", "computer monitor"]),
        ("pottedplant", ["houseplant"]),
        ("cell phone", ["telephone"]),
        ("Hair_Drier", ["hair drier"]),
        ("N/A", []),
    ],
)
def test_a_class_answers_for_the_names_of_its_kind(known, answers):
    asked = ["sofa", "couch", "television", "computer monitor", "houseplant", "telephone", "hair drier", "chair"]
    assert [name for name, same in zip(asked, same_meaning([known], asked)[0], strict=True) if same] == answers


def test_a_lone_score_rises_through_a_half_at_the_even_score():
    results = [rescaled({"cup": score}, 0.15)["cup"] for score in (0, 0.1, 0.15, 0.2, 0.4, 1)]
    assert results == pytest.approx([0, 0.28, 0.5, 0.67, 0.93, 1], abs=0.005)


def test_kinds_share_a_box_and_the_names_of_one_kind_do_not():
    assert rescaled({"sofa": 0.15, "couch": 0.15}, 0.15) == {"sofa": 0.5, "couch": 0.5}
    assert rescaled({"sofa": 0.15, "bed": 0.15}, 0.15) == {"sofa": 0.3333, "bed": 0.3333}
