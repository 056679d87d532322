"""The routes over real HTTP, before a robot that is ticked by hand."""

import base64
import json
from types import SimpleNamespace

import httpx
import numpy as np
import pytest
from pydantic import SecretStr

from xiao_hei_console.access import check_serving
from xiao_hei_console.desk import MOST_WAITING, Desk
from xiao_hei_console.server import MAX_COMMAND_BYTES, serving
from xiao_hei_console.views import rectangles
from xiao_hei_core.errors import InputError
from xiao_hei_core.world.drawn_zones import drawn_zones
from xiao_hei_eval.episode import open_episode
from xiao_hei_sim import open_world

TOKEN = "correct horse battery"
ROUTES = [("GET", path) for path in ("", "page/main.js", "plotly.js", "api/state", "api/camera.jpg", "api/objects/0")]
ROUTES += [("POST", f"api/{path}") for path in ("stop", "resume", "command", "photos", "speech")]


class Brake:
    held = False

    def stop(self):
        self.held = True

    def resume(self):
        self.held = False


@pytest.fixture
def idle(settings):
    """A desk that no robot attends."""
    with (
        serving(desk := Desk(settings, Brake()), "127.0.0.1", 0) as url,
        httpx.Client(base_url=url, trust_env=False) as http,
    ):
        yield desk, http


@pytest.fixture(scope="module")
def robot(sim_labels, den, tmp_path_factory):
    settings = sim_labels.model_copy(update={"memory": tmp_path_factory.mktemp("memory")})
    desk, world = Desk(settings, Brake()), open_world(den, 0, "rgbd", settings)
    with (
        serving(desk, "127.0.0.1", 0) as url,
        httpx.Client(base_url=url, trust_env=False) as http,
        open_episode(world, settings, watch=lambda now: desk.attend(now.agent)) as episode,
    ):

        def state(part):
            return http.get("api/state").json()[part][1]

        def order(do, **fields):
            assert http.post("api/command", json={"do": do, **fields}).status_code == 202
            desk.attend(episode.agent)
            episode.run_until(lambda: episode.agent.phase == "idle", 200)
            return state("chat")[-1]

        def find(label):
            return next(each["id"] for each in state("objects") if each["label"] == label)

        episode.explore()
        order("cancel")
        yield SimpleNamespace(http=http, state=state, order=order, find=find, world=world, settings=settings)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "rebound.example"}, 421),
        ({"host": "127.0.0.1.example"}, 421),
        ({"host": "x@127.0.0.1"}, 421),
        ({"origin": "http://elsewhere.example"}, 403),
        ({"origin": "http://127.0.0.1:9"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site", "sec-fetch-dest": "image"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"}, 403),
    ],
)
def test_no_route_serves_another_page(idle, headers, status):
    desk, http = idle
    assert {http.request(*route, headers=headers).status_code for route in ROUTES} == {status}
    assert not desk.brake.held


def test_another_host_needs_a_token_and_then_every_route_does(settings):
    for token in (None, SecretStr("short")):
        with pytest.raises(InputError, match="XIAO_HEI_CONSOLE_TOKEN"):
            check_serving("127.0.0.2", 0, token)
    desk = Desk(settings.model_copy(update={"console_token": SecretStr(TOKEN)}), Brake())
    with serving(desk, "127.0.0.2", 0) as url, httpx.Client(base_url=url, trust_env=False) as http:
        assert {http.request(*route).status_code for route in ROUTES} == {401}
        bearer = {"authorization": f"Bearer {TOKEN}"}
        assert http.get("api/state", headers=bearer).status_code == 200
        assert http.get("api/state", headers=bearer | {"host": "rebound.example"}).status_code == 421
        assert "set-cookie" not in http.post("", data={"token": "wrong"}).headers
        assert TOKEN not in http.post("", data={"token": TOKEN}).headers["set-cookie"]
        assert http.get("api/state").status_code == 200


def test_a_stop_gets_through_while_orders_pile_up(idle):
    desk, http = idle
    statuses = [http.post("api/command", json={"do": "explore"}).status_code for _ in range(MOST_WAITING + 1)]
    assert statuses == [202] * MOST_WAITING + [429]
    assert http.post("api/stop").status_code == 204 and desk.brake.held


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("command", "{", 422, "JSON"),
        ("command", "[" * 20_000, 422, "JSON"),
        ("command", '{"do": "fly"}', 422, "fly"),
        ("command", '{"do": "say", "text": " "}', 422, "text"),
        ("command", json.dumps({"do": "say", "text": "a" * 1001}), 422, "1000"),
        ("command", '{"do": "go", "at": [NaN, 0]}', 422, "at"),
        ("command", '{"do": "name_room", "room_id": "a", "name": "a\\nb"}', 422, "one line"),
        ("command", "x" * (MAX_COMMAND_BYTES + 1), 413, "32,000"),
        ("photos", json.dumps({"text": "this is my mug", "photos": ["AA=="] * 4}), 422, "3"),
        ("speech", "x" * 1_000_000, 413, "960,000"),
        ("speech", "x", 422, "16-bit"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_bad_input_is_named(idle, path, body, status, cause):
    reply = idle[1].post(f"api/{path}", content=body)
    assert reply.status_code == status and cause in reply.json()["detail"]


def test_silence_is_no_words(idle):
    assert idle[1].post("api/speech", content=bytes(64_000)).json() == {"text": ""}


def test_a_page_is_sent_only_what_it_lacks(robot):
    tags = {name: tag for name, (tag, _) in robot.http.get("api/state").json().items()}
    assert robot.http.get("api/state", params=tags).json() == {}
    robot.order("name", object_id=robot.find("vase"), name="Gran's vase")
    assert {*robot.http.get("api/state", params=tags).json()} == {"objects", "chat"}
    assert robot.order("say", text="Which room is Gran's vase in?")["marked"] == [robot.find("vase")]


def test_it_goes_to_an_object_and_a_room_but_not_into_a_zone_or_the_unknown(robot):
    assert "refrigerator" in robot.order("go", object_id=robot.find("refrigerator"))["text"]
    assert robot.world.true_pose.distance_to((7, 2)) < 1.6
    (room,) = (each for each in robot.state("rooms")["rooms"] if each["name"] == "living room")
    robot.order("go", room_id=room["id"])
    assert (pose := robot.world.true_pose).x < 4.5
    assert robot.order("go", at=[30, 30])["kind"] == "cannot"
    robot.order("draw_zone", corners=[[4.2, 0], [4.8, 0], [4.8, 4], [4.2, 4]])
    assert "keep-out" in robot.order("go", at=[6, 3])["text"] and robot.world.true_pose == pose
    assert len(drawn_zones(robot.settings)) == 1
    robot.order("delete_zone", zone_id=robot.state("zones")[0]["id"])
    assert robot.order("go", at=[6, 3])["kind"] == "instruction_following" and robot.world.true_pose.x > 5


def test_what_cannot_be_done_is_said_and_changes_nothing(robot):
    assert "crosses itself" in robot.order("draw_zone", corners=[[0, 0], [1, 1], [1, 0], [0, 1]])["text"]
    assert "no longer" in robot.order("label", object_id=9999, name="kettle")["text"]
    assert "gone already" in robot.order("delete_zone", zone_id="0")["text"]
    assert not robot.state("zones")
    reply = robot.http.post("api/photos", json={"text": "this is my mug", "photos": [base64.b64encode(b"no").decode()]})
    assert reply.json()["detail"].startswith("cannot read the photo number 1")


def test_an_object_has_photos_and_an_age(robot):
    about = robot.http.get(f"api/objects/{robot.find('sofa')}").json()
    assert about["photos"] and about["seen"] and "living room" in about["place"]
    assert robot.http.get(f"api/objects/{robot.find('sofa')}/0.jpg").content.startswith(b"\xff\xd8")
    assert robot.http.get(f"api/objects/{robot.find('sofa')}/-1.jpg").status_code == 404


def test_a_damaged_file_of_zones_is_never_taken_for_none(settings, tmp_path):
    (tmp_path / "zones.json").write_text('{"zones": [[[0, 0], [1, 1]]]}')
    with pytest.raises(InputError, match=r"zones\.json"):
        drawn_zones(settings.model_copy(update={"memory": tmp_path}))


@pytest.mark.parametrize("seed", range(10))
def test_rectangles_cover_each_cell_of_a_mask_once(seed):
    mask = np.random.default_rng(seed).random((12, 17)) < seed / 9
    covered = np.zeros(mask.shape, int)
    for left, first, right, past in rectangles(mask):
        covered[first:past, left:right] += 1
    assert (covered == mask).all()
