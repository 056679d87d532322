import numpy as np
import pytest

from perception_sidecar.decoding import LABELS_KEPT, MAX_DETECTIONS, SAME_REGION_IOU, decode
from xiao_hei_core.sensing.detection import box_ious

SHAPE = (480, 640, 3)


def test_overlapping_boxes_become_one_with_the_evidence_of_all():
    boxes = np.array([[100, 100, 40, 40], [102, 100, 40, 40], [630, 300, 60, 20], [300, 300, 50, 50.0]])
    scores = np.array([[0.5, 0.1], [0.2, 0.4], [0.0, 0.3], [0.05, 0.0]])
    found = decode(boxes, scores, ["cup", "bowl"], SHAPE, min_score=0.1)
    assert [each.box for each in found] == [(80, 80, 120, 120), (600, 290, 640, 310)]
    assert found[0].scores == {"cup": 0.5, "bowl": 0.4} and found[1].label == "bowl"


def test_nothing_above_the_threshold_gives_nothing():
    assert decode(np.ones((5, 4)), np.zeros((5, 2)), ["cup", "bowl"], SHAPE, min_score=0.1) == []


@pytest.mark.parametrize("seed", range(5))
def test_detections_are_few_apart_and_within_the_image(seed):
    rng = np.random.default_rng(seed)
    boxes, classes = rng.uniform([-50, -50, 0, 0], [700, 530, 300, 300], (400, 4)), list("abcdefghijklmnop")
    found = decode(boxes, rng.random((400, len(classes))) ** 8, classes, SHAPE, min_score=0.2)
    kept = np.array([each.box for each in found])
    assert 0 < len(found) <= MAX_DETECTIONS
    assert all(len(each.scores) <= LABELS_KEPT and each.score >= 0.2 for each in found)
    assert (kept >= 0).all() and (kept <= (640, 480, 640, 480)).all() and (kept[:, 2:] > kept[:, :2]).all()
    assert np.triu(box_ious(kept, kept), 1).max() <= SAME_REGION_IOU + 0.01
