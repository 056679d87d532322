from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from perception_sidecar.client import SidecarClient
from perception_sidecar.second_look import LOOKS_A_FRAME, MOST_SAVED, SecondLooks
from perception_sidecar.server import serve_in_thread
from xiao_hei_core.errors import DetectorUnavailable
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import DepthImage

BOXES = [Detection((10 + 48 * n, 30, 54 + 48 * n, 90), {"cup": 0.9 - 0.1 * n}) for n in range(3)]


def with_depth(frame, x=0.0):
    pose = frame.pose.copy()
    pose[0, 3] += x
    return replace(frame, pose=pose, depth=DepthImage(np.full((120, 160), 2, np.float32), frame.camera, pose))


def looked_at(looks, frame):
    return [n for n, each in enumerate(looks.add_to(frame, BOXES, ["cup"])) if each.second_opinion]


def test_each_thing_gets_a_look_before_any_gets_many_and_a_still_camera_soon_costs_nothing(frame):
    looks = SecondLooks(lambda *_: {"cup": 1.0})
    taken = [looked_at(looks, with_depth(frame)) for _ in range(30)]
    assert set(taken[0] + taken[1]) == {0, 1, 2}
    assert not any(taken[15:])


def test_ever_new_things_get_no_more_looks_than_the_budget(frame):
    looks = SecondLooks(lambda *_: {"cup": 1.0})
    taken = sum(len(looked_at(looks, with_depth(frame, x=10 * n))) for n in range(50))
    assert 50 * LOOKS_A_FRAME <= taken <= 50 * LOOKS_A_FRAME + MOST_SAVED


def test_the_client_shows_the_sidecar_a_crop_and_keeps_its_opinion(red_things, frame):
    def examine(image, _):
        return {"bowl": float((image[..., 2] < 60).mean()), "cup": 1e-5}

    with serve_in_thread(red_things, examine=examine) as url, closing(SidecarClient(url)) as client:
        (found,) = client.detect(with_depth(frame), ["cup", "bowl"])
    assert found.second_opinion == pytest.approx({"bowl": 0.8}, abs=0.1)


def test_a_sidecar_with_no_second_model_is_not_asked_and_says_so(url, frame):
    with closing(SidecarClient(url)) as client:
        assert not client.detect(with_depth(frame), ["cup"])[0].second_opinion
        with pytest.raises(DetectorUnavailable, match="no second opinions"):
            client.examine(frame.image, ["cup"])


@pytest.mark.parametrize(("name", "word"), [("coffee", "cup"), ("chelsea", "cat")])
def test_the_second_model_names_real_photos(detector, photo, name, word):
    shares = detector.examine(photo(name)[0].image, Vocabulary().prompts)
    assert max(shares, key=shares.get) == word
