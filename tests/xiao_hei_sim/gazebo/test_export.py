"""The exported files, read back without Gazebo."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
import trimesh
import yaml

from xiao_hei.cli import main
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.files import load_scene
from xiao_hei_sim.gazebo.export import Export, name_of
from xiao_hei_sim.homes import load_home


def numbers(element, path):
    return [float(word) for word in element.findtext(path).split()]


def models_of(world_file):
    return {model.get("name"): model for model in ElementTree.parse(world_file).iter("model")}


@pytest.fixture(scope="module")
def export(settings, tmp_path_factory):
    export = Export(tmp_path_factory.mktemp("export"), load_home("studio", 1001, settings, untidy=True), "manipulator")
    export.write()
    return export


def test_every_piece_is_where_the_home_has_it_with_textures_and_a_collision(export):
    models = models_of(export.folder / "world.sdf")
    for piece in export.home.pieces:
        model = models[name_of(piece)]
        assert numbers(model, "pose") == pytest.approx([*piece.base, 0, 0, piece.yaw], abs=1e-4)
        assert model.find("link/collision/geometry") is not None
        scene = trimesh.load(export.folder / model.findtext("link/visual/geometry/mesh/uri"))
        assert scene.extents == pytest.approx(piece.size, abs=1e-3)
        for mesh in scene.geometry.values():
            assert mesh.visual.material.baseColorTexture is not None and mesh.visual.material.metallicFactor == 0
    loose = [model for model in models.values() if model.findtext("static") == "false"]
    assert loose and all(numbers(model, "pose")[2] == 0 < numbers(model, "link/inertial/mass")[0] for model in loose)


def test_the_walls_are_solid_all_round_the_floor_and_open_in_the_doorways(export):
    boxes = [
        Box(tuple(numbers(wall, "pose")[:3]), tuple(numbers(wall, "geometry/box/size")), numbers(wall, "pose")[5])
        for wall in ElementTree.parse(export.folder / "world.sdf").iter("collision")
        if wall.get("name").startswith("wall")
    ]
    walls, floor = shapely.union_all([box.footprint for box in boxes if box.bottom < 1]), export.home.floor()
    assert export.home.doorways and walls.intersection(floor).area < 1e-3
    assert floor.buffer(0.02).boundary.difference(walls.buffer(1e-3)).length < 1e-6


def test_a_rooms_faces_are_wound_towards_the_room(export):
    for mesh in trimesh.load(export.folder / "meshes" / "room_1.glb", process=False).geometry.values():
        assert (np.einsum("ij,ij->i", mesh.face_normals, mesh.vertex_normals[mesh.faces[:, 0]]) > 0.99).all()


def test_the_urdf_is_one_tree_with_the_frames_that_the_sensors_name(export):
    robot = ElementTree.parse(export.folder / "robot.urdf")
    links = {link.get("name") for link in robot.iterfind("link")}
    parents = {joint.find("child").get("link"): joint.find("parent").get("link") for joint in robot.iterfind("joint")}
    assert links - parents.keys() == {"base_link"} and set(parents.values()) <= links
    assert {frame.text for frame in robot.iter("gz_frame_id")} == {"laser", "camera_optical_frame"} <= links


def test_the_command_writes_a_world_that_loads_from_any_folder(two_rooms, tmp_path, capsys):
    two_rooms.write_text(two_rooms.read_text().replace("living room", "'<den> & \"snug\"'"))
    assert main(["export-gazebo", "--home", str(two_rooms), "--out", "a & b", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"world": str(tmp_path / "a & b" / "world.sdf"), "objects": 4}
    folder = tmp_path / "a & b"
    uris = [uri.text for uri in ElementTree.parse(folder / "world.sdf").iter("uri")]
    assert str(folder / "robot.urdf") in uris and all((folder / uri).is_file() for uri in uris)
    assert len(load_scene(folder / "truth.json").objects) == 4
    bridged = {entry["ros_topic_name"] for entry in yaml.safe_load((folder / "ros_gz_bridge.yaml").read_text())}
    assert bridged >= {"/clock", "camera/color/image_raw", "camera/depth/camera_info", "scan", "odom", "tf", "cmd_vel"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--robot", "panorama", "--out", "x"], "use one of: rgbd, manipulator"),
        (["--out", "file"], "cannot write"),
    ],
)
def test_what_cannot_be_exported_is_refused(arguments, message, two_rooms, tmp_path, capsys):
    (tmp_path / "file").write_text("mine")
    assert main(["export-gazebo", "--home", str(two_rooms), *arguments]) == 2
    assert message in capsys.readouterr().err and (tmp_path / "file").read_text() == "mine"
