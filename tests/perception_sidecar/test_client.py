from contextlib import closing
from dataclasses import replace

import httpx
import numpy as np
import pytest

from perception_sidecar import client as client_module
from perception_sidecar.client import SidecarClient, open_detector
from perception_sidecar.protocol import MAX_CLASSES, MAX_PIXELS
from perception_sidecar.server import serve_in_thread
from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.settings import load_settings


@pytest.fixture(autouse=True)
def _no_patience(monkeypatch):
    monkeypatch.setattr(client_module, "NAMED_START_S", 0.0)


def refusal_of(**settings):
    with pytest.raises(InputError) as caught, open_detector(load_settings(**settings)):
        pass
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_a_frame_arrives_whole_and_its_detections_come_back(url, frame, red_things):
    with open_detector(load_settings(perception_base_url=url + "/")) as detector:
        assert detector.name == "red-things"
        (found,) = detector.detect(replace(frame, region=(0.1, 0, 0.75, 0.6)), ["box", "cup"])
    assert (found.label, found.box) == ("box", (40, 16, 96, 64))
    arrived, classes = red_things.asked
    assert (arrived.stamp, arrived.camera, classes) == (frame.stamp, frame.camera, ["box", "cup"])
    assert np.array_equal(arrived.pose, frame.pose) and arrived.region == (0.1, 0, 0.75, 0.6)


def test_what_is_past_the_limits_is_refused_before_it_is_sent(dead_port, frame):
    with closing(SidecarClient(f"http://127.0.0.1:{dead_port}")) as client:
        with pytest.raises(InputError, match=f"from 1 to {MAX_CLASSES}"):
            client.detect(frame, list(map(str, range(MAX_CLASSES + 1))))
        with pytest.raises(InputError, match=f"over {MAX_PIXELS} pixels"):
            client.detect(replace(frame, image=np.zeros((4000, 4000, 3), np.uint8)), ["cup"])


def test_one_absurd_name_is_left_out_with_one_warning(url, frame, caplog):
    with closing(SidecarClient(url)) as client:
        for _ in range(2):
            assert client.detect(frame, ["z" * 200, "cup"])[0].label == "cup"
    assert caplog.text.count("Not looking for") == 1


def test_an_unreachable_sidecar_gives_the_cause_and_the_cure(dead_port):
    said = refusal_of(perception_base_url=f"http://127.0.0.1:{dead_port}")
    assert f"127.0.0.1:{dead_port} cannot be reached" in said and "refused" in said
    assert "`xiao-hei sidecar`" in said and "unset XIAO_HEI_PERCEPTION_BASE_URL" in said


def test_a_wrong_address_is_named(url):
    assert "answers 404" in refusal_of(perception_base_url=url + "/v1")
    assert "http://host:port" in refusal_of(perception_base_url="http://127.0.0.1:port")


def test_a_token_is_sent_and_a_wrong_one_is_named(red_things, frame):
    with serve_in_thread(red_things, token="sesame") as url:
        assert "set XIAO_HEI_PERCEPTION_TOKEN" in refusal_of(perception_base_url=url, perception_token="other")
        with open_detector(load_settings(perception_base_url=url, perception_token="sesame\n")) as detector:
            assert detector.detect(frame, ["cup"])


def test_a_detector_that_fails_counts_as_away(url, frame, red_things):
    red_things.detect = lambda *_: 1 / 0
    with closing(SidecarClient(url)) as client, pytest.raises(DetectorUnavailable, match="answers 500"):
        client.detect(frame, ["cup"])


def test_a_sidecar_that_comes_back_is_used_again(red_things, frame):
    with serve_in_thread(red_things) as url:
        client = SidecarClient(url)
        before = client.detect(frame, ["cup"])
    with closing(client):
        with pytest.raises(DetectorUnavailable, match="cannot be reached"):
            client.detect(frame, ["cup"])
        with serve_in_thread(red_things, httpx.URL(url).port):
            assert client.detect(frame, ["cup"]) == before
