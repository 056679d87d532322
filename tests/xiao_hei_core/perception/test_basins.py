"""A sink in a row of units, which the detector boxes far along the worktop."""

import pytest

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.sensing.views import View
from xiao_hei_eval.mapping import compare
from xiao_hei_sim import open_world

GALLEY = """\
format: xiao_hei.home
version: 1
rooms: [{name: kitchen, bounds: [0, 0, 4.4, 3.6]}]
start: {at: [2.2, 2.0]}
objects:
  - {kind: kitchen-sink-1, at: [2.2, 0.38], facing_deg: 90}
  - {kind: kitchen-cabinet-1, at: [1.35, 0.38], facing_deg: 90}
  - {kind: kitchen-cabinet-1, at: [3.05, 0.38], facing_deg: 90}
"""
SINK = 1


@pytest.fixture(params=(0, 6, 8))  # with this noise, the detector calls the cabinets sinks too
def world(request, tmp_path, settings):
    (tmp_path / "galley.yaml").write_text(GALLEY)
    return open_world(str(tmp_path / "galley.yaml"), request.param, "rgbd", settings)


def test_a_sink_is_its_own_object_and_stands_where_its_hollow_is(world, detector):
    mapper, words, true = Mapper(), Vocabulary(), world.truth().by_id[SINK]
    for x, y in ((2.2, 1.6), (2.0, 1.7), (2.4, 1.5), (2.2, 1.8)):
        world.teleport(Pose2D(x, y, Pose2D(x, y).bearing_to(true.position)))
        world.drive(0, 0, 0.5)
        frame = world.capture()
        mapper.add(View.of(frame), words.labelled(detector.detect(frame, words.prompts)))
    scene = mapper.scene(OccupancyGrid(), detector.name)
    assert [each.label for each in scene.objects].count("sink") == 1
    found, iou = compare(scene, world.truth()).matches[SINK]
    assert iou > 0.4 and max(scene.by_id[found].size[:2]) < 1.2
