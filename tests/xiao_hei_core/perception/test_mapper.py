"""Lift and fuse on rendered frames with sensor noise, with true image boxes in place of a detector's."""

import math
from dataclasses import replace

import pytest

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.scene.graph import scene_graph
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.views import View
from xiao_hei_eval.mapping import compare
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels

SOFA, PICTURE, TABLE, VASE, CHAIR = range(1, 6)
STANDS = (2.9, 2.2), (3.4, 2.6), (2.4, 2.4), (3.7, 2.1)


@pytest.fixture
def world(den, settings):
    return open_world(den, 0, "rgbd", settings)


def look(mapper, world, *targets, detect=lambda found: found, stands=STANDS):
    for x, y in stands:
        for target in targets:
            world.teleport(Pose2D(x, y, Pose2D(x, y).bearing_to(target)))
            world.drive(0, 0, 0.5)
            frame = world.capture()
            labels = [piece.label for piece in world.home.pieces]
            mapper.add(View.of(frame), detect(SimLabels(world).detect(frame, labels)))
    return mapper.scene(OccupancyGrid(), "sim-labels")


def place(world, object_id):
    return world.truth().by_id[object_id].position


def named(scene, label):
    return [thing for thing in scene.objects if thing.label == label]


def test_each_object_is_found_once_with_its_box_colour_and_support(world):
    mapper, targets = Mapper(), [place(world, each) for each in (SOFA, TABLE, CHAIR)]
    scene = look(mapper, world, *targets)
    matches = compare(scene, world.truth()).matches
    assert set(matches) >= {SOFA, PICTURE, TABLE, VASE, CHAIR}
    assert len(matches) == len(scene.objects)
    assert min(matches[each][1] for each in (SOFA, TABLE, CHAIR)) > 0.6
    assert named(scene, "sofa")[0].color == "green"
    assert scene_graph(scene).has_edge(("object", matches[VASE][0]), ("object", matches[TABLE][0]), "on")

    later = compare(look(mapper, world, *targets), world.truth()).matches
    assert {true: found for true, (found, _) in later.items()} == {true: found for true, (found, _) in matches.items()}


def test_what_is_taken_away_leaves_and_what_is_moved_is_not_counted_twice(world):
    mapper, table, chair = Mapper(), place(world, TABLE), place(world, CHAIR)
    assert named(look(mapper, world, table, chair), "vase")
    world.remove(VASE)
    world.move(CHAIR, (1.5, 0.6, 0.0))
    scene = look(mapper, world, table, chair, (1.5, 0.6))
    assert not named(scene, "vase")
    assert named(scene, "coffee table")
    (moved,) = named(scene, "chair")
    assert math.dist(moved.position[:2], (1.5, 0.6)) < 0.2


def test_a_later_mapper_keeps_the_ids_of_a_saved_scene_and_corrects_it(world):
    table, sofa = place(world, TABLE), place(world, SOFA)
    earlier = look(Mapper(), world, table, sofa)
    world.remove(VASE)
    later = look(Mapper(earlier), world, table)
    kept = {(thing.object_id, thing.label) for thing in earlier.objects if thing.label != "vase"}
    assert {(thing.object_id, thing.label) for thing in later.objects} == kept


def test_size_overrules_a_slightly_wrong_name(world):
    def confused(found):
        return [replace(each, scores={"armchair": 0.5, "sofa": 0.35}) for each in found if each.label == "sofa"]

    (thing,) = look(Mapper(), world, place(world, SOFA), detect=confused).objects
    assert thing.label == "sofa"


def test_a_part_that_is_boxed_on_its_own_is_no_second_object(world):
    def with_arm(found):
        (sofa,) = (each for each in found if each.label == "sofa")
        left, top, right, bottom = sofa.box
        return [sofa, Detection((left, top, (2 * left + right) / 3, bottom), {"armchair": 0.4, "sofa": 0.15})]

    assert [thing.label for thing in look(Mapper(), world, place(world, SOFA), detect=with_arm).objects] == ["sofa"]


def test_one_stray_detection_is_outweighed_by_the_views_without_it(world):
    strays = [Detection((200, 20, 260, 90), {"clock": 0.5})]
    scene = look(Mapper(), world, place(world, SOFA), detect=lambda found: found + [strays.pop() for _ in strays])
    assert named(scene, "sofa")
    assert not named(scene, "clock")


@pytest.mark.parametrize(("aside", "armchairs"), [(1.0, 1), (0.1, 0)])
def test_furniture_seen_whole_from_two_sides_is_not_named_as_a_larger_kind(settings, tmp_path, aside, armchairs):
    (tmp_path / "home.yaml").write_text(
        "format: xiao_hei.home\nversion: 1\nrooms: [{name: den, bounds: [0, 0, 4.5, 4]}]\nstart: {at: [3, 2]}\n"
        "objects: [{kind: armchair-1, at: [0.6, 2]}]"
    )
    world = open_world("home.yaml", 0, "rgbd", settings)

    def confused(found):
        return [replace(each, scores={"sofa": 0.5, "armchair": 0.15}) for each in found]

    stands = [(x, 2 + side * aside) for x in (2.8, 3.2) for side in (-1, 1)]
    scene = look(Mapper(), world, (0.6, 2), detect=confused, stands=stands)
    assert len(named(scene, "armchair")) == armchairs, "from one side, it may be the end of a sofa"
