import os

import pytest

from perception_sidecar.client import open_detector
from xiao_hei_core.settings import load_settings

# Neither the developer's settings nor a key may reach a test; only where the caches are carries over.
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "XIAO_HEI_")) and name not in ("XIAO_HEI_CACHE_DIR", "XIAO_HEI_FURNITURE_DIR"):
        del os.environ[name]
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"  # nor may a test's goal reach a real robot


@pytest.fixture(autouse=True)
def _away_from_dotenv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("settings"))
        return load_settings()


@pytest.fixture(scope="session")
def detector(settings):
    """The real detector, in a sidecar."""
    with open_detector(settings) as client:
        yield client


@pytest.fixture(scope="session")
def sidecar_url(detector):
    return detector.url


DEN = """
format: xiao_hei.home
version: 1
rooms:
  - {name: living room, bounds: [0, 0, 4.5, 4]}
  - {name: kitchen, bounds: [4.5, 0, 7.5, 4]}
doorways:
  - {at: [4.5, 2.9]}
start: {at: [2.6, 2.2], facing_deg: 180}
objects:
  - {kind: sofa, at: [0.55, 2], color: green}
  - {kind: picture, at: [0.07, 2], height: 1.3}
  - {kind: coffee table, id: table, at: [3, 0.6], facing_deg: 70}
  - {kind: vase, on: table}
  - {kind: chair, at: [1.6, 3.5], facing_deg: -90}
  - {kind: chair, at: [6.8, 0.6], facing_deg: 135}
  - {kind: refrigerator, at: [7, 2], facing_deg: 180}
"""


@pytest.fixture(scope="session")
def den(tmp_path_factory):
    """The file of a home with two small rooms and seven objects."""
    path = tmp_path_factory.mktemp("den") / "den.yaml"
    path.write_text(DEN)
    return str(path)


@pytest.fixture(scope="session")
def sim_labels(settings):
    return settings.model_copy(update={"detector": "sim-labels"})
