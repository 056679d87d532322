"""Each export, read back by the library that its users would use."""

import csv
import json
import struct
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import trimesh

from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.scene.model import Room, Scene, SceneObject, Viewpoint

ODD = ["=1+1", "@SUM(A1)", "007", "TRUE", "March 3", 'a "b", c', "x;=2", "杯子 <&>\x07"]
TABLE = SceneObject(object_id=1, label="table", position=(2, 1, 0.35), size=(1.6, 0.8, 0.7), yaw=0.5, room="den_1")
CUP = TABLE.changed(
    object_id=2, label="cup", position=(2, 1, 0.75), size=(0.1,) * 3, color_rgb=(200, 0, 0), viewpoints=(0,)
)
OTHERS = [
    SceneObject(object_id=10 + n, label=each, position=(9 + 3 * n, 0, 0), size=(0, 1, 1)) for n, each in enumerate(ODD)
]
SCENE = Scene(
    objects=(TABLE, CUP, *OTHERS),
    rooms=[Room(room_id="den_1", name="den", outline=[(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)])],
    viewpoints=[Viewpoint(viewpoint_id=0, position=(1, 1, 1.2), yaw=0, stamp=1, room="den_1")],
    detector="owlvit",
)


@pytest.fixture
def exported(xiao_hei):
    def export(name, scene=SCENE):
        save_scene(scene, Path("scene.json"))
        status, _, said = xiao_hei("export", "scene.json", "--to", name)
        assert status == 0, said
        return name

    return export


def test_graphml(exported):
    graph = nx.read_graphml(exported("out/home.GraphML"), force_multigraph=True)
    assert (graph.nodes["object:2"]["label"], graph.nodes["object:2"]["z"], graph.graph["detector"]) == (
        "cup",
        0.75,
        "owlvit",
    )
    relations = {(end, held["relation"]) for _, end, held in graph.out_edges("object:2", data=True)}
    assert relations == {("object:1", "on"), ("room:den_1", "in"), ("viewpoint:0", "seen_from")}
    assert graph.nodes["object:17"]["label"].startswith("杯子 <&>")


@pytest.mark.parametrize("suffix", ["sparkdsg", "json"])
def test_spark_dsg(exported, suffix):
    import spark_dsg as dsg

    graph = dsg.DynamicSceneGraph.load(exported(f"home.{suffix}"))
    table, cup = (graph.get_node(dsg.NodeSymbol("O", number)) for number in (1, 2))
    assert graph.get_layer(dsg.DsgLayers.OBJECTS).num_nodes() == len(SCENE.objects)
    assert graph.get_labelspace(2, 0).get_node_category(cup) == cup.attributes.name == "cup"
    corners = np.array(table.attributes.bounding_box.corners())
    assert np.linalg.norm(corners[:, None] - TABLE.box.corners(), axis=2).min(axis=0).max() < 1e-4
    assert graph.get_node(graph.get_node(cup.get_parent()).get_parent()).attributes.name == "den"
    assert graph.get_edge(cup.id, table.id).info.metadata.get()["relation"] == "on"


def test_gltf(exported):
    model = trimesh.load(file := exported("home.glb"))
    placed, name = model.graph["table 1"]
    x, y, z = trimesh.transform_points(model.geometry[name].vertices, placed).T
    assert np.linalg.norm(np.c_[x, -z, y][:, None] - TABLE.box.corners(), axis=2).min(axis=0).max() < 1e-4
    assert model.geometry["den (den_1)"].area == pytest.approx(12)
    content = Path(file).read_bytes()
    nodes = json.loads(content[20 : 20 + struct.unpack("<I", content[12:16])[0]])["nodes"]
    assert next(each for each in nodes if each["name"] == "cup 2")["extras"]["object_id"] == 2


def test_csv_keeps_labels_as_text_and_numbers_as_numbers(exported):
    with Path(exported("home.csv")).open(encoding="utf-8-sig", newline="") as file:
        table, cup, *others = csv.DictReader(file)
    assert (cup["on"], cup["room"], float(table["size_x"]), cup["color_rgb"]) == ("1", "den", 1.6, "#c80000")
    assert [row["label"] for row in others] == [*(f"'{each}" for each in ODD[:5]), ODD[5], "x;'=2", ODD[7]]


@pytest.mark.parametrize("suffix", ["graphml", "sparkdsg", "csv"])
def test_an_empty_scene(exported, suffix):
    assert Path(exported(f"home.{suffix}", Scene())).stat().st_size


@pytest.mark.parametrize(
    ("to", "cause"), [("scene.json", "itself"), ("other.json", "would be lost"), ("a.obj", ".glb")]
)
def test_no_scene_is_written_over_and_an_unknown_suffix_is_named(xiao_hei, to, cause):
    for name in ("scene.json", "other.json"):
        save_scene(SCENE, Path(name))
    before = {file: file.read_bytes() for file in Path().iterdir()}
    status, _, said = xiao_hei("export", ".", "--to", to)
    assert status == 2 and cause in said and before == {file: file.read_bytes() for file in Path().iterdir()}
