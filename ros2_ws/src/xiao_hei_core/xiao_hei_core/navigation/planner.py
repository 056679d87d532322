"""Least-cost paths over the free floor, from one place to everywhere."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.keep_out import ZONE_MARGIN_M

MARGIN_M = 0.07  # beyond the base's radius: half a cell, localisation error and the follower's corner cutting
COMFORT_M = 0.35  # beyond the radius; nearer to obstacles than this, a step costs more
CRAMPED_COST = 4.0
UNSEEN_COST = 0.6  # floor that only the laser has crossed may hold something low
ESCAPE_M = 0.5  # a base that finds itself too near an obstacle may leave through cells no worse than its own
ESCAPE_COST = 20.0
AVOIDED_COST = 40.0  # dear but not barred: the base may start in such a zone
_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))


class Paths:
    """Every way from `start` for a round base, on the grid as it is now."""

    def __init__(
        self, grid: OccupancyGrid, start: Pose2D, radius: float, avoid: Sequence[shapely.Geometry] = ()
    ) -> None:
        clearance = grid.clearance()
        home = tuple(grid.to_cell(start.xy).clip(0, np.subtract(clearance.shape, 1)))
        close = np.zeros(clearance.shape, bool)
        reach = round(ESCAPE_M / grid.resolution)
        close[tuple(slice(max(0, centre - reach), centre + reach + 1) for centre in home)] = True
        safe = grid.layers["known"] & (clearance >= radius + MARGIN_M)
        passable = safe.copy()
        if not safe[home]:
            passable |= close & (clearance >= min(clearance[home], radius + MARGIN_M))
        if grid.keep_out is not None:
            gaps = grid.zone_gaps()
            allowed = gaps >= radius + ZONE_MARGIN_M
            safe &= allowed
            passable &= allowed | _way_out(gaps, home, radius + ESCAPE_M, grid.resolution)
            clearance = np.minimum(clearance, gaps.clip(min=0))
        cramped = np.clip(1 - (clearance[passable] - radius) / COMFORT_M, 0, 1)
        unseen = ~ndimage.binary_dilation(grid.layers["nearness"] > 0)[passable]
        cost = 1 + CRAMPED_COST * cramped**2 + UNSEEN_COST * unseen + ESCAPE_COST * ~safe[passable]
        if grid.personal_space is not None:
            gaps = grid.personal_space.layer(grid.origin, clearance.shape, grid.resolution)
            intrusion = (radius + ZONE_MARGIN_M - gaps).clip(min=0)
            cost += AVOIDED_COST * intrusion[passable] / ZONE_MARGIN_M
            safe &= intrusion == 0
        self._all_points = grid.to_world(np.argwhere(passable))
        for zone in avoid:
            cost += AVOIDED_COST * shapely.contains_xy(zone, *self._all_points.T)
        nodes = np.full(clearance.shape, -1)
        nodes[passable] = np.arange(len(cost))
        self._graph = graph = _graph(nodes, cost * grid.resolution)
        costs, self._previous = dijkstra(graph, directed=False, indices=nodes[home], return_predecessors=True)
        self._nodes = np.flatnonzero(np.isfinite(costs) & safe[passable])
        self.points: Array = self._all_points[self._nodes]  # (n, 2): everywhere that the base can get to and stand
        self.costs: Array = costs[self._nodes]  # metres, weighted
        self.clearances: Array = clearance[passable][self._nodes]

    def costs_from(self, index: int) -> Array:
        """As `costs`, but from one of the points."""
        return np.asarray(dijkstra(self._graph, directed=False, indices=self._nodes[index])[self._nodes])

    def nearest(self, xy: Array) -> int | None:
        """The index of the reachable point nearest to `xy`."""
        return int(np.linalg.norm(self.points - xy, axis=1).argmin()) if len(self.points) else None

    def path_to(self, index: int) -> Array:
        """(n, 2), from the start to `points[index]`."""
        nodes = [self._nodes[index]]
        while self._previous[nodes[-1]] >= 0:
            nodes.append(self._previous[nodes[-1]])
        return np.asarray(self._all_points[nodes[::-1]])


def _way_out(gaps: Array, home: tuple[int, ...], beyond_m: float, resolution: float) -> Array:
    """Where a base that is in or beside a keep-out zone may go: near by, and never deeper in."""
    rows, columns = np.indices(gaps.shape)
    near = np.hypot(rows - home[0], columns - home[1]) * resolution <= beyond_m - 2 * min(0.0, gaps[home])
    return np.asarray(near & (gaps >= gaps[home]))


def _graph(nodes: Array, cost: Array) -> sparse.csr_matrix:
    padded = np.pad(nodes, 1, constant_values=-1)
    rows, columns = np.nonzero(padded >= 0)
    neighbours = np.stack([padded[rows + down, columns + across] for down, across in _STEPS], axis=1)
    linked = neighbours >= 0
    weights = (cost[:, None] + cost[neighbours]) / 2 * np.linalg.norm(_STEPS, axis=1)
    starts = np.r_[0, linked.sum(axis=1).cumsum()]
    return sparse.csr_matrix((weights[linked], neighbours[linked], starts), shape=(len(cost), len(cost)))
