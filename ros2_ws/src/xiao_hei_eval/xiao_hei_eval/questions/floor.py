"""The floor that the base can reach, as a graph, to make sure that a route can be driven."""

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from xiao_hei_core.geometry import Array

CELL_M = 0.1  # how far apart the given points are
MAX_POCKET_M2 = 0.1  # an avoided region may cut off no more floor than this, since the robot may start anywhere


class Floor:
    def __init__(self, reachable: Array) -> None:
        # Only points with all four neighbours: a route must not hang on a squeeze that a careful robot would refuse.
        inner = reachable[KDTree(reachable).query_ball_point(reachable, 1.1 * CELL_M, return_length=True) == 5]
        tree = KDTree(inner)
        graph = sparse.csr_array(tree.sparse_distance_matrix(tree, 1.5 * CELL_M))
        main = _largest_part(graph)
        self.xy, self._graph = inner[main], graph[main][:, main]
        self.points = shapely.points(self.xy)

    def within(self, shape: shapely.Geometry, reach: float) -> Array:
        return np.asarray(shapely.dwithin(shape, self.points, reach))

    def covers(self, line: shapely.LineString) -> bool:
        samples = shapely.get_coordinates(line.segmentize(CELL_M))
        return bool(KDTree(self.xy).query(samples)[0].max() < 0.8 * CELL_M)

    def survives(self, forbidden: Array) -> bool:
        """Whether the rest stays in one piece."""
        allowed = ~forbidden
        return bool(
            allowed.any() and (~_largest_part(self._graph[allowed][:, allowed])).sum() * CELL_M**2 <= MAX_POCKET_M2
        )

    def shortest_way(self, stops: list[Array]) -> Array:
        """The indices of the points on the way from the first set of points to the nearest of each next set."""
        way: list[int] = []
        sources = np.flatnonzero(stops[0])
        for stop in stops[1:]:
            costs, previous, _ = dijkstra(self._graph, indices=sources, min_only=True, return_predecessors=True)
            leg = [int(np.where(stop, costs, np.inf).argmin())]
            while previous[leg[-1]] >= 0:
                leg.append(int(previous[leg[-1]]))
            way += leg[::-1]
            sources = np.array(leg[:1])
        return np.array(way, int)


def _largest_part(graph: sparse.csr_array) -> Array:
    _, parts = connected_components(graph, directed=False)
    return np.asarray(parts == np.bincount(parts, minlength=1).argmax())
