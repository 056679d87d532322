"""The places that a model may choose among, and where to stand to see something."""

import copy
import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.models.snapshot import Snapshot
from xiao_hei_core.navigation.follower import length
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.world.targets import MAX_TRIES, frontier_cells, note_tried, targets_of
from xiao_hei_core.world.viewpoints import next_look

MAX_OPENINGS, MAX_LOOKS = 8, 5
MIN_OPENING_CELLS = 8  # a shorter edge is the shadow of a chair's leg
OPENING_RANGE_M, OUT_OF_REACH_M = 0.6, 1.5
COST_PER_M_OFF, HIDDEN_M = 12.0, 2.0  # metres of driving worth a metre of range; the range that a blocked view is worth
NEAREST_SPOTS = 2500
SAME_PLACE_M = 0.8


@dataclass(frozen=True, eq=False)
class Frontier:
    what: str
    centre: Array  # of what it would show
    cells: Array  # (n, 2) map points
    pose: Pose2D  # where to stand
    drive_m: float
    number: int = 0


class Numbers:
    """A place keeps its number from call to call, and no other place ever gets it."""

    def __init__(self) -> None:
        self._places: dict[int, Array] = {}

    def given_to(self, frontiers: list[Frontier]) -> list[Frontier]:
        gaps = [(math.dist(f.centre, xy), at, n) for at, f in enumerate(frontiers) for n, xy in self._places.items()]
        numbers: dict[int, int] = {}
        for gap, at, number in sorted(gaps):
            if gap < SAME_PLACE_M and at not in numbers and number not in numbers.values():
                numbers[at] = number
        for at, frontier in enumerate(frontiers):
            self._places[numbers.setdefault(at, len(self._places) + 1)] = frontier.centre
        return [replace(each, number=numbers[at]) for at, each in enumerate(frontiers)]


def find_frontiers(snapshot: Snapshot) -> list[Frontier]:
    """Openings into unmapped space, then what is mapped but not yet seen by the camera. All can be reached."""
    grid = copy.deepcopy(snapshot.grid)
    paths = Paths(grid, snapshot.pose, snapshot.radius)
    if not len(paths.points):
        return []
    edges = frontier_cells(grid) & (grid.layers["tries"] < MAX_TRIES)
    labels, count = ndimage.label(ndimage.binary_dilation(edges, iterations=3))
    openings = sorted((np.argwhere(edges & (labels == label)) for label in range(1, count + 1)), key=len, reverse=True)
    found: list[Frontier] = []
    for cells in (grid.to_world(cells) for cells in openings if len(cells) >= MIN_OPENING_CELLS):
        centre = _middle(cells)
        pose = viewing_pose(centre, 0.0, OPENING_RANGE_M, paths, grid)
        visible = grid.in_sight(pose.xy[None], (centre - pose.xy)[None])[0]  # the gap behind a cupboard is not
        if visible and pose.distance_to(centre) <= OUT_OF_REACH_M and len(found) < MAX_OPENINGS:
            what = f"unmapped space, behind an edge {np.linalg.norm(np.ptp(cells, axis=0)):.1f} m wide"
            found.append(Frontier(what, centre, cells, pose, _drive_m(paths, pose)))
    grid.layers["tries"][edges] = MAX_TRIES
    for _ in range(MAX_LOOKS):
        angle = snapshot.frame.camera.horizontal_fov
        look = next_look(grid, paths, snapshot.pose, angle, targets_of(grid, (), with_floor=angle < math.tau))
        if look is None:
            break
        found.append(Frontier(look.reason, _middle(look.cells), look.cells, look.pose, _drive_m(paths, look.pose)))
        note_tried(grid, look.cells, MAX_TRIES)
    return found


def viewing_pose(xy: Array, extent_m: float, range_m: float, paths: Paths, grid: OccupancyGrid) -> Pose2D:
    """A reachable pose that faces `xy` from about `range_m`, with a clear view up to `extent_m` from it."""
    ranges = np.linalg.norm(xy - paths.points, axis=1).clip(min=0.01)
    near = np.argsort(np.abs(ranges - range_m), kind="stable")[:NEAREST_SPOTS]
    sight = (xy - paths.points[near]) * (1 - extent_m / ranges[near, None]).clip(min=0)
    off = np.abs(ranges[near] - range_m) + HIDDEN_M * ~grid.in_sight(paths.points[near], sight)
    off += np.maximum(0, 0.35 - paths.clearances[near])
    spot = Pose2D(*paths.points[near[(COST_PER_M_OFF * off + paths.costs[near].clip(max=30)).argmin()]].tolist())
    return spot._replace(yaw=spot.bearing_to(xy))


def _middle(cells: Array) -> Array:
    """The mean of a curved edge lies off it."""
    return np.asarray(cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()])


def _drive_m(paths: Paths, pose: Pose2D) -> float:
    return length(paths.path_to(paths.nearest(pose.xy) or 0))
