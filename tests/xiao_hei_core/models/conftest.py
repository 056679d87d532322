import pytest

from xiao_hei_core.saved import SavedHome
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.settings import load_settings

from .server import KEY, Api

# The sofa is behind the robot's back and behind a wall, so it has to be searched for.
FLAT = """
format: xiao_hei.home
version: 1
rooms:
  - {name: kitchen, bounds: [0, 0, 3, 3]}
  - {name: living room, bounds: [3, 0, 6, 3]}
doorways:
  - {at: [3, 0.8], width: 1.1}
start: {at: [2.3, 1.5], facing_deg: 180}
objects:
  - {kind: chair, at: [0.45, 1.9], facing_deg: 0}
  - {kind: floor plant, at: [0.45, 1.0]}
  - {kind: sofa, at: [4.5, 2.4], facing_deg: -90}
"""


def answer_from_scene(question, scene, settings):
    return SavedHome(scene, settings.model_copy(update={"responder": "scene_claude"})).ask(question)


@pytest.fixture
def api():
    api = Api()
    yield api
    api.close()
    assert api.broken_rules == []


@pytest.fixture
def settings_for(api):
    """Settings that can reach only the stand-in."""

    def settings_for(**chosen):
        ours = {"anthropic_api_key": KEY, "anthropic_base_url": api.url, "nav_vlm_request_timeout_s": 300}
        return load_settings(**ours | {"detector": "sim-labels"} | chosen)

    return settings_for


@pytest.fixture
def flat(tmp_path):
    (tmp_path / "flat.yaml").write_text(FLAT)
    return str(tmp_path / "flat.yaml")


@pytest.fixture
def scene():
    things = [
        (1, "table", (0, 0, 0.375), (1.2, 0.8, 0.75), None),
        (2, "cup", (0.2, 0, 0.8), (0.1, 0.1, 0.1), (200, 20, 20)),
        (3, "cup", (3, 2, 0.05), (0.1, 0.1, 0.1), (20, 40, 200)),
        (4, "sofa", (4, 0, 0.4), (2, 0.9, 0.8), None),
    ]
    fields = ("object_id", "label", "position", "size", "color_rgb")
    return Scene(objects=tuple(SceneObject(**dict(zip(fields, thing, strict=True))) for thing in things))
