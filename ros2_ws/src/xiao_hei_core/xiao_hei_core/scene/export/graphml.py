"""GraphML, for networkx, Gephi and yEd."""

import io
import re

import networkx as nx

from xiao_hei_core.scene.export.flat import Columns, about, columns_of, given
from xiao_hei_core.scene.graph import scene_graph
from xiao_hei_core.scene.model import Scene

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def written(scene: Scene, _: str) -> bytes:
    graph, flat, file = scene_graph(scene), nx.MultiDiGraph(**_fit(about(scene))), io.BytesIO()
    ids = {node: _NOT_XML.sub("\ufffd", "{}:{}".format(*node)) for node in graph}
    for node, held in graph.nodes(data=True):
        flat.add_node(ids[node], layer=held["layer"], **_fit(columns_of(held["data"])))
    for number, (start, end, relation) in enumerate(graph.edges(keys=True)):
        flat.add_edge(ids[start], ids[end], f"e{number}", relation=relation)
    nx.write_graphml(flat, file, named_key_ids=True)
    return file.getvalue()


def _fit(columns: Columns) -> Columns:
    return {
        key: _NOT_XML.sub("\ufffd", each) if isinstance(each, str) else each for key, each in given(columns).items()
    }
