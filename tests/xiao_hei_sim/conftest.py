import pytest

from xiao_hei_sim import open_world

TWO_ROOMS = """\
format: xiao_hei.home
version: 1
rooms:
  - {name: living room, bounds: [0, 0, 5, 4]}
  - {name: kitchen, bounds: [5, 0, 8, 4], floor: slate}
doorways:
  - {at: [5, 3], width: 1.0}
start: {at: [1, 2], facing_deg: 0}
objects:
  - {kind: dining-table-1, id: table, at: [3.5, 1], facing_deg: 90}
  - {kind: cup-1, on: table, color: red}
  - {kind: refrigerator, at: [7.5, 1], facing_deg: 180}
  - {kind: picture, at: [4.93, 1.2], height: 1.2, facing_deg: 180}
"""


@pytest.fixture
def two_rooms(tmp_path):
    """A home file: a table with a cup ahead and to the right of the robot, and a refrigerator behind a wall."""
    path = tmp_path / "two_rooms.yaml"
    path.write_text(TWO_ROOMS)
    return path


@pytest.fixture
def small_world(two_rooms, settings):
    return open_world(str(two_rooms), 0, "rgbd", settings)
