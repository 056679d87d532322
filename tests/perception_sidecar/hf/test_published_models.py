"""Two published models on a real photo. `make test` fetches them."""

import pytest

from perception_sidecar.assets import load_detector
from perception_sidecar.client import open_detector
from perception_sidecar.server import serve_in_thread
from xiao_hei_core.settings import load_settings


@pytest.mark.parametrize("name", ["hf:google/owlvit-base-patch32", "hf:facebook/detr-resnet-50"])
def test_a_cup_is_found_by_another_name_on_the_mappers_scale(name, photo):
    frame, fit = photo("coffee")
    with (
        serve_in_thread(load_detector(load_settings(detector=name))) as url,
        open_detector(load_settings(perception_base_url=url)) as detector,
    ):
        found = detector.detect(frame, ["sofa", "mug", "television"])
    assert detector.name == name
    assert found[0].label == "mug" and found[0].score > 0.6 and fit(found[0]) > 0.6
    assert all(each.score < 0.35 for each in found if each.label != "mug")
