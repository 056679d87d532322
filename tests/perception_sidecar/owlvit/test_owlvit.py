import numpy as np
import pytest

from perception_sidecar.owlvit.patches import GRID, cut
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.sensing.detection import box_ious
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels


@pytest.mark.parametrize("seed", range(8))
def test_patches_keep_to_the_budget_and_stand_for_the_whole_image(seed):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(30, 900, 2)
    image, budget = rng.integers(0, 256, (height, width, 3), np.uint8), rng.integers(144, 577)
    patches, span = cut(image, budget)
    assert len(set(patches.places)) == len(patches.patches) <= budget
    assert np.exp(patches.log_weights).sum() == pytest.approx(GRID**2 * width * height / span.prod())


@pytest.fixture(scope="module")
def sofa_in_view(den, settings):
    world = open_world(den, 0, "rgbd", settings)
    frame = world.capture()
    return frame, np.array([each.box for each in SimLabels(world).detect(frame, ["sofa"])])


def test_the_household_list_finds_the_sofa_and_little_else(detector, sofa_in_view):
    frame, true = sofa_in_view
    found = detector.detect(frame, Vocabulary().prompts)
    sofa = max(found, key=lambda each: each.scores.get("sofa", 0))
    assert sofa.label in ("sofa", "couch")
    assert box_ious(np.array([sofa.box]), true).item() > 0.8
    assert len(Vocabulary().labelled(found)) < 15


def test_a_word_outside_the_list_finds_its_object_and_an_absent_one_finds_nothing(detector, sofa_in_view):
    frame, true = sofa_in_view
    settee = max(detector.detect(frame, ["green settee"]), key=lambda each: each.score)
    assert box_ious(np.array([settee.box]), true).item() > 0.8
    assert all(each.score < 0.1 for each in detector.detect(frame, ["toilet", "giraffe"]))
