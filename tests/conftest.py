import json
import os

import pytest

from perception_sidecar.client import open_detector
from xiao_hei_core.settings import load_settings

# Neither the developer's settings nor a key may reach a test; only where the caches are carries over.
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "OPENAI_", "XIAO_HEI_")) and name not in (
        "XIAO_HEI_CACHE_DIR",
        "XIAO_HEI_FURNITURE_DIR",
    ):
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


# The robot starts facing the table. The cup, the apple and the book are out of place; the pillow is not.
BEDSIT = """\
format: xiao_hei.home
version: 1
rooms:
  - {name: kitchen, bounds: [0, 0, 4.4, 3.6]}
  - {name: study, bounds: [4.4, 0, 7, 3.6]}
doorways:
  - {at: [4.4, 1.9], width: 1.1}
start: {at: [2.3, 2.0], facing_deg: 180}
objects:
  - {kind: coffee-table-1, id: table, at: [0.5, 2.0]}
  - {kind: cup-1, on: table, at: [0.6, 2.3], color: red}
  - {kind: apple-1, on: table, at: [0.6, 1.7]}
  - {kind: kitchen-sink-1, at: [1.9, 0.38], facing_deg: 90}
  - {kind: refrigerator-3, at: [3.2, 0.4], facing_deg: 90}
  - {kind: sofa-5, id: sofa, at: [6.5, 1.9], facing_deg: 180}
  - {kind: pillow-1, on: sofa, at: [6.5, 2.4], color: blue}
  - {kind: book-1, on: sofa, at: [6.35, 1.5], color: green}
  - {kind: bookshelf-2, at: [2.9, 3.38], facing_deg: -90}
"""


@pytest.fixture
def bedsit(tmp_path):
    path = tmp_path / "bedsit.yaml"
    path.write_text(BEDSIT)
    return path


@pytest.fixture(scope="session")
def sim_labels(settings):
    return settings.model_copy(update={"detector": "sim-labels"})


TASK = """\
---
format: xiao_hei.task
version: 1
id: {name}
components: {{embodiment: {{name: {robot}}}, scene: {{name: nook}}, task: {{name: errand}}}}
max_steps: 30
{rules}
layout:
  rooms:
  - {{name: kitchen, bounds: [0, 0, 4.4, 3.6]}}
  - {{name: study, bounds: [4.4, 0, 7, 3.6]}}
  doorways: [{{at: [4.4, 1.9], width: 1.1}}]
  start: {{at: [2.0, 2.0], facing_deg: 180}}
  objects:
  - {{id: table, kind: coffee-table-1, at: [0.5, 2.0]}}
  - {{id: cup, kind: cup-1, on: table, at: [0.65, 2.35], color: red}}
  - {{id: plate, kind: plate-1, on: table, at: [0.55, 2.0]}}
  - {{id: apple, kind: apple-1, on: table, at: [0.65, 1.65]}}
  - {{id: sink, kind: kitchen-sink-1, at: [1.9, 0.38], facing_deg: 90}}
  - {{id: fridge, kind: refrigerator-3, at: [3.2, 0.4], facing_deg: 90}}
  - {{id: sofa, kind: sofa-5, at: [6.5, 1.9], facing_deg: 180}}
---
{body}
"""


@pytest.fixture
def write_task(tmp_path):
    """Writes a task in two small rooms, where the robot faces a table. By default the cup is to be found."""

    def write(
        rules="goals: [{type: answer, obj: cup}]",
        solution='robo observe\nrobo done "There." --object "$(robo resolve_target_query cup --id)"',
        body="Find the cup.",
        name="errand",
        robot="manipulator",
    ):
        (folder := tmp_path / "tasks" / name).joinpath("oracle").mkdir(parents=True, exist_ok=True)
        (folder / "task.md").write_text(TASK.format(name=name, robot=robot, rules=rules, body=body))
        (folder / "oracle/solve.sh").write_text(f"set -e\n{solution}\n")
        return folder

    return write


@pytest.fixture
def xiao_hei(capfd):
    """Runs a command, and gives its status, the JSON lines or else the text that it printed, and its stderr."""
    from xiao_hei.cli import main

    def run(*words):
        status, (out, err) = main(list(map(str, words))), capfd.readouterr()
        return status, [json.loads(line) for line in out.splitlines()] if out.startswith("{") else out, err

    return run
