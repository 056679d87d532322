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
