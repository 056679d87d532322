"""Spark-DSG, Hydra's format, by its own library. Viewpoints are its places, and an object's parent is a place."""

import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from xiao_hei_core.errors import InputError
from xiao_hei_core.scene.export.flat import about, columns_of, given
from xiao_hei_core.scene.graph import scene_graph
from xiao_hei_core.scene.lessons import middle_of
from xiao_hei_core.scene.model import Room, Scene, SceneObject, Viewpoint

ROOM_HEIGHT_M = 2.5


def written(scene: Scene, suffix: str) -> bytes:
    try:
        import spark_dsg as dsg
    except ImportError:
        raise InputError("Spark-DSG is written by its own library; run `pip install spark-dsg`") from None
    ours, graph = scene_graph(scene), dsg.DynamicSceneGraph()
    graph.metadata.add(given(about(scene)))
    layers = {
        "object": (dsg.DsgLayers.OBJECTS, "O", sorted({each.label for each in scene.objects})),
        "room": (dsg.DsgLayers.ROOMS, "R", sorted({each.name for each in scene.rooms})),
        "viewpoint": (dsg.DsgLayers.PLACES, "p", []),
    }
    for layer, _, labels in filter(lambda each: each[2], layers.values()):
        key = graph.get_layer_key(layer)
        graph.set_labelspace(dsg.Labelspace(dict(enumerate(labels))), key.layer, key.partition)
    symbols, rooms = {}, [each.room_id for each in scene.rooms]
    for node, held in ours.nodes(data=True):
        layer, letter, labels = layers[node[0]]
        symbols[node] = dsg.NodeSymbol(letter, rooms.index(node[1]) if node[0] == "room" else node[1] % 2**56)
        graph.add_node(layer, symbols[node], _attributes(dsg, held["data"], labels, scene.floor_z))
    for start, end, relation in sorted(_edges(ours), key=lambda each: each[2] == "near"):  # a pair has one edge
        info = dsg.EdgeAttributes()
        info.metadata.add({"relation": relation, "from": str(symbols[start])})
        graph.insert_edge(symbols[start], symbols[end], info)
    with tempfile.TemporaryDirectory() as folder:
        graph.save(str(file := Path(folder, f"graph{suffix}")), include_mesh=False)
        return file.read_bytes()


def _edges(ours: Any) -> list[tuple[Any, Any, str]]:
    """An object hangs from the nearest place in its room, as Hydra's do; or from the room, if that has none."""
    edges = [each for each in ours.edges(keys=True) if each[0][0] == each[1][0] or each[0][0] == "viewpoint"]
    for node, room, _ in (each for each in ours.edges(keys=True) if (each[0][0], each[1][0]) == ("object", "room")):
        places, at = (
            [each for each in ours.predecessors(room) if each[0] == "viewpoint"],
            ours.nodes[node]["data"].position,
        )
        parent = min(places, key=lambda each: math.dist(ours.nodes[each]["data"].position, at), default=room)
        edges.append((node, parent, "in" if parent is room else "beside"))
    return edges


def _attributes(dsg: Any, record: SceneObject | Room | Viewpoint, labels: list[str], floor_z: float) -> Any:
    if isinstance(record, SceneObject):
        made = dsg.ObjectNodeAttributes()
        made.name, made.semantic_label, made.position = record.label, labels.index(record.label), record.position
        made.bounding_box = dsg.BoundingBox(record.size, record.position, record.yaw)
        made.world_R_object = dsg.Quaternion(math.cos(record.yaw / 2), 0, 0, math.sin(record.yaw / 2))
        made.color = np.array(record.color_rgb or (128, 128, 128), np.uint8)
    elif isinstance(record, Room):
        made, (low, high) = dsg.RoomNodeAttributes(), np.reshape(shapely.Polygon(record.outline).bounds, (2, 2))
        made.name, made.semantic_label = record.name, labels.index(record.name)
        made.position = (*middle_of(record)[:2], z := floor_z + ROOM_HEIGHT_M / 2)
        made.bounding_box = dsg.BoundingBox((*(high - low), ROOM_HEIGHT_M), (*(low + high) / 2, z))
    else:
        made = dsg.PlaceNodeAttributes()
        made.position = record.position
    made.metadata.add(given(columns_of(record)))
    return made
