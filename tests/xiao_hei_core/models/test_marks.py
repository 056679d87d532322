"""What the pictures mark is what the text names."""

import io

import numpy as np
import pytest
from PIL import Image

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.models.frontiers import Frontier, Numbers
from xiao_hei_core.models.pictures import crop_picture, marks_in_view
from xiao_hei_core.models.snapshot import Snapshot
from xiao_hei_core.perception.portraits import Portraits
from xiao_hei_eval.episode import open_episode
from xiao_hei_sim import open_world


def test_a_place_keeps_its_number_and_no_other_gets_it():
    def given(*xs):
        places = [Frontier("", np.array([x, 0.0]), np.zeros((0, 2)), Pose2D(0, 0), 0) for x in xs]
        return [each.number for each in numbers.given_to(places)]

    numbers = Numbers()
    assert [given(0, 3, 6), given(6.2, 9, 0.1), given(3, 3.3)] == [[1, 2, 3], [3, 4, 1], [2, 5]]


@pytest.mark.parametrize("robot", ["rgbd", "panorama"])
def test_ids_are_on_what_is_in_sight(sim_labels, flat, robot):
    with open_episode(world := open_world(flat, 0, robot, sim_labels), sim_labels) as episode:
        episode.explore()
        world.teleport(Pose2D(2.3, 2.0, np.pi))
        episode.run_until(lambda: False, 2)
        snapshot = Snapshot.of(episode.agent.control.situation)
    marked = {snapshot.scene.by_id[number].label: pixel for number, pixel in marks_in_view(snapshot).items()}
    assert "chair" in marked and "sofa" not in marked  # which is behind a wall
    assert abs(marked["chair"][0] / snapshot.frame.image.shape[1] - 0.5) < 0.1


def test_a_crop_shows_its_object_and_outlasts_the_run(sim_labels, bedsit, tmp_path):
    with open_episode(open_world(str(bedsit), 0, "manipulator", sim_labels), sim_labels, tmp_path / "run") as episode:
        episode.explore()
        snapshot = Snapshot.of(episode.agent.control.situation)
    kept = Portraits.load(tmp_path / "run").by_id
    for label, channel in (("pillow", 2), ("book", 1)):  # blue and green, side by side on a sofa
        (thing,) = (each for each in snapshot.scene.objects if each.label == label)
        crop = np.asarray(crop_picture(snapshot, thing).image).astype(int)
        rows, columns = np.nonzero(np.abs(crop - (255, 106, 26)).max(axis=2) < 40)
        inside = crop[rows.min() + 4 : rows.max() - 4, columns.min() + 4 : columns.max() - 4]
        assert (inside[..., channel] > inside[..., 0] + 20).mean() > 0.1
        assert (np.asarray(Image.open(io.BytesIO(kept[thing.object_id].jpeg))) == crop).all()
