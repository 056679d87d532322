"""A scene as a layered graph of rooms, objects and viewpoints."""

from collections.abc import Iterator, Sequence

import networkx as nx
import shapely

from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import Relation, Scene, SceneObject
from xiao_hei_core.scene.vocabulary import kind_of

NEAR_M = 0.5  # between footprints
MOST_NEAR = 4
RESTING_M = 0.1  # how far above its support's top an object's bottom may seem to be
COVERED = 0.5  # of an object's footprint, by its support's


def scene_graph(scene: Scene) -> nx.MultiDiGraph:
    """Nodes are ("room", id), ("object", id) and ("viewpoint", id), with their `layer` and their record as `data`.

    An edge's key is its relation: "on", "in" (a room or a container), "near" or "seen_from".
    """
    graph = nx.MultiDiGraph()
    for room in scene.rooms:
        graph.add_node(("room", room.room_id), layer="room", data=room)
    for viewpoint in scene.viewpoints:
        graph.add_node(("viewpoint", viewpoint.viewpoint_id), layer="viewpoint", data=viewpoint)
    for thing in scene.objects:
        graph.add_node(("object", thing.object_id), layer="object", data=thing)
    edges = [(("viewpoint", each.viewpoint_id), ("room", each.room), "in") for each in scene.viewpoints]
    for thing in scene.objects:
        node = ("object", thing.object_id)
        edges.append((node, ("room", thing.room), "in"))
        edges += [(node, ("viewpoint", viewpoint_id), "seen_from") for viewpoint_id in thing.viewpoints]  # type: ignore[misc]
    edges += [(("object", one), ("object", other), relation) for one, other, relation in _relations(scene.objects)]  # type: ignore[misc]
    graph.add_edges_from((start, end, key, {}) for start, end, key in edges if end in graph)
    return graph


def with_relations(scene: Scene) -> Scene:
    """The scene with each object's edges to other objects written into it."""
    graph = scene_graph(scene)

    def related(thing: SceneObject) -> SceneObject:
        edges = graph.out_edges(("object", thing.object_id), keys=True)
        relations = (Relation(relation=key, object_id=end) for _, (layer, end), key in edges if layer == "object")
        return thing.model_copy(update={"relations": tuple(relations)})

    return scene.model_copy(update={"objects": tuple(map(related, scene.objects))})


def _relations(objects: Sequence[SceneObject]) -> Iterator[tuple[int, int, str]]:
    tree = shapely.STRtree([thing.box.footprint for thing in objects])
    for thing in objects:
        around = (objects[index] for index in tree.query(thing.box.footprint, "dwithin", NEAR_M))
        others = [other for other in around if other is not thing and other.room == thing.room]
        support = max(
            (other for other in others if _holds(other.box, thing.box)), key=lambda o: o.box.bottom, default=None
        )
        if support is not None:
            inside = thing.box.top < support.box.top and kind_of(support.label).contains
            yield thing.object_id, support.object_id, "in" if inside else "on"
        beside = [other for other in others if other is not support and not _holds(thing.box, other.box)]
        for other in sorted(beside, key=lambda o: o.box.footprint.distance(thing.box.footprint))[:MOST_NEAR]:
            yield thing.object_id, other.object_id, "near"


def _holds(support: Box, thing: Box) -> bool:
    if not support.bottom + RESTING_M / 2 < thing.bottom < support.top + RESTING_M:
        return False
    area = thing.footprint.area
    return bool(
        support.footprint.area > 0.7 * area and support.footprint.intersection(thing.footprint).area > COVERED * area
    )
