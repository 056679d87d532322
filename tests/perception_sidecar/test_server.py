"""The sidecar as any HTTP client meets it."""

import base64
import io

import httpx
import numpy as np
import pytest
from PIL import Image

from household_mcp_bridge.options import BridgeOptions
from perception_sidecar import DEFAULT_PORT
from perception_sidecar.protocol import MAX_BODY_BYTES, MAX_CLASS_CHARACTERS, MAX_CLASSES, MAX_PIXELS
from perception_sidecar.server import bind, serve_in_thread
from xiao_hei_core.errors import InputError


def encoded(image, form="PNG", **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return base64.b64encode(file.getvalue()).decode()


GREY = encoded(Image.new("RGB", (64, 48), "grey"))


@pytest.fixture
def http(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
        yield client


def test_health_names_the_detector(http):
    assert http.get("/healthz").json() == {"status": "ok", "detector": "red-things", "at_once": 1}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "elsewhere.invalid"}, 421),
        ({"Host": "localhost.elsewhere.invalid:80"}, 421),
        ({"Origin": "http://elsewhere.invalid"}, 403),
        ({"Origin": "http://127.0.0.1.elsewhere.invalid"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_web_page_is_turned_away_on_every_route(http, headers, status):
    for method, path in (("GET", "/healthz"), ("POST", "/detect"), ("POST", "/examine"), ("OPTIONS", "/other")):
        assert http.request(method, path, headers=headers).status_code == status


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:1", "[::1]:8766"])
def test_this_machine_is_served_by_any_of_its_names(http, host):
    assert http.get("/healthz", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_with_a_token_it_may_be_called_by_any_name(red_things):
    with serve_in_thread(red_things, token="sesame") as url:
        headers = {"Host": "elsewhere.invalid", "Authorization": "Bearer sesame"}
        assert httpx.get(f"{url}/healthz", headers=headers, trust_env=False).status_code == 200


def test_it_and_the_bridge_can_both_start_with_their_defaults():
    assert DEFAULT_PORT not in (BridgeOptions().mcp_port, 8770)


@pytest.mark.parametrize(("mode", "form"), [("RGB", "PNG"), ("RGBA", "PNG"), ("P", "PNG"), ("RGB", "JPEG")])
def test_an_image_and_classes_are_all_that_it_needs(http, frame, mode, form):
    image = encoded(Image.fromarray(frame.image).convert(mode), form)
    reply = http.post("/detect", json={"image": image, "classes": ["赤い箱", "cup"]}).json()
    (found,) = reply["detections"]
    assert (reply["detector"], found["scores"]) == ("red-things", {"赤い箱": 0.9})
    assert np.allclose(found["box"], (40, 16, 96, 64), atol=1)


def test_requests_at_the_limits_are_served(http, red_things):
    classes = [str(number).ljust(MAX_CLASS_CHARACTERS, "x") for number in range(MAX_CLASSES)]
    image = encoded(Image.new("1", (4096, MAX_PIXELS // 4096)))
    assert http.post("/detect", json={"image": image, "classes": classes}).json()["detections"] == []
    assert red_things.asked[1] == classes


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"classes": ["cup"] * (MAX_CLASSES + 1)}, f"at most {MAX_CLASSES}"),
        ({"classes": ["c" * (MAX_CLASS_CHARACTERS + 1)]}, f"at most {MAX_CLASS_CHARACTERS}"),
        ({"classes": []}, "at least 1"),
        ({"classes": "cup"}, "classes"),
        ({"labels": ["cup"]}, "labels"),
        ({"image": encoded(Image.new("1", (4097, MAX_PIXELS // 4096)))}, f"over {MAX_PIXELS} pixels"),
        ({"image": GREY[: len(GREY) // 8 * 4]}, "not a whole JPEG or PNG"),
        ({"image": encoded(Image.new("RGB", (8, 8)), "BMP")}, "not a whole JPEG or PNG"),
        ({"image": "kitchen.jpg"}, "in base64"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_refused_by_its_fault_and_the_next_is_served(http, change, said):
    good = {"image": GREY, "classes": ["cup"]}
    refusal = http.post("/detect", json=good | change)
    assert refusal.status_code == 422
    assert said in refusal.json()["detail"] and len(refusal.text) < 200
    assert http.post("/detect", json=good).status_code == 200


def test_a_body_that_is_too_long_or_no_json_is_refused(http):
    assert http.post("/detect", content=b"image=1").status_code == 422
    refusal = http.post("/detect", content=b" " * (MAX_BODY_BYTES + 1))
    assert refusal.status_code == 413 and str(MAX_BODY_BYTES) in refusal.text


def test_with_a_token_both_routes_need_it(red_things):
    with serve_in_thread(red_things, token="sesame") as url, httpx.Client(base_url=url, trust_env=False) as http:
        for token, status in (("", 401), ("Bearer other", 401), ("Bearer sesame", 200)):
            http.headers["authorization"] = token
            assert http.get("/healthz", timeout=120).status_code == status
            assert http.post("/detect", json={"image": GREY, "classes": ["cup"]}, timeout=120).status_code == status


def test_a_port_in_use_is_named(url):
    port = httpx.URL(url).port
    with pytest.raises(InputError, match=f"port {port} .*; choose another"):
        bind("127.0.0.1", port)
