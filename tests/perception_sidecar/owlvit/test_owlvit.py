from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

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
    whole, span = cut(image, budget)
    part, _ = cut(image, budget, tuple(np.sort(rng.random((2, 2)), axis=0).ravel()))
    for patches in (whole, part):
        assert len(set(patches.places)) == len(patches.patches) <= len(whole.patches) <= budget
        assert np.exp(patches.log_weights).sum() == pytest.approx(GRID**2 * width * height / span.prod())


def test_a_region_and_its_surround_keep_their_patches_and_the_rest_a_quarter():
    image = np.random.default_rng(0).integers(0, 256, (480, 480, 3), np.uint8)
    patches, _ = cut(image, GRID**2, (0.5, 0.0, 1.0, 0.25))
    rows, columns = np.divmod(patches.places, GRID)
    assert np.array_equal(patches.log_weights == 0, (rows < 10) & (columns >= 8))
    assert len(patches.places) == 160 + (GRID**2 - 160) // 4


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


def test_a_thing_is_found_by_its_region_alone(detector, sofa_in_view):
    frame, true = sofa_in_view
    region = (true[0] / np.tile(frame.image.shape[1::-1], 2) + [-0.08, -0.08, 0.08, 0.08]).clip(0, 1)
    whole, part = (
        max(detector.detect(each, ["sofa"]), key=lambda found: found.score)
        for each in (frame, replace(frame, region=tuple(region.tolist())))
    )
    assert box_ious(np.array([part.box]), true).item() > 0.8
    assert 0.7 * whole.score < part.score != whole.score


def test_frames_read_together_give_exactly_what_they_give_one_by_one(detector, den, settings):
    world, frames = open_world(den, 0, "rgbd", settings), []
    for _ in range(3):
        frames.append(world.capture())
        world.drive(0, 0.4, 0.5)
    detector.forget_looks()
    one_by_one = [detector.detect(frame, Vocabulary().prompts) for frame in frames]
    detector.forget_looks()
    calls = [detector.in_turn(frame, Vocabulary().prompts) for frame in frames]
    with ThreadPoolExecutor(len(calls)) as pool:
        together = [pool.submit(call) for call in reversed(calls)]
    assert [each.result() for each in reversed(together)] == one_by_one
    assert any(each.second_opinion for found in one_by_one for each in found)
