"""What is still worth a look, and the pose from which a look gains most for the time that it takes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.perception.doubts import Doubt

LOWEST_SURFACE_M = 0.25
TARGET_SPACING_M, CANDIDATE_SPACING_M = 0.25, 0.45
MAX_CANDIDATES = 320
ELBOW_ROOM_M = 0.06  # more than the tightest that the base may pass: no look is worth a squeeze
HEADINGS = 16
SPEED_M_S, TURN_RAD_S, STOP_S = 0.45, 0.9, 2.5
MAX_TRIES = 2


@dataclass(frozen=True)
class _Interest:
    name: str
    worth: float  # of a cell
    nearest_m: float
    farthest_m: float


# The worths are set so that a doorway's frontier, half a small table and a doubtful object count about the same.
FRONTIER = _Interest("a frontier", 8.0, 0.0, 1.6)
SURFACE = _Interest("furniture not yet seen closely", 1.0, 0.7, 1.7)  # nearer, a low top is under the image
WALL = _Interest("a wall not yet seen", 1.5, 0.8, 3.0)
FLOOR = _Interest("floor not yet seen", 0.15, 1.5, 3.2)
DOUBT = "a second look at an object"
MIN_GAIN = 50.0


@dataclass(frozen=True, eq=False)
class Look:
    pose: Pose2D
    reason: str
    cells: Array  # (n, 2) map points that it should show
    doubts: tuple[Doubt, ...]


@dataclass(frozen=True, eq=False)
class _Targets:
    xy: Array
    worth: Array
    nearest: Array
    farthest: Array
    names: Array
    cell_xy: Array  # every cell of interest...
    cell_target: Array  # ...and the target that stands for it


def frontier_cells(grid: OccupancyGrid) -> Array:
    """Open floor next to the unknown. Gaps too narrow to enter do not count."""
    unknown = ndimage.binary_opening(~grid.layers["known"], np.ones((3, 3)))
    open_ = grid.layers["known"] & (grid.clearance() > 0.2) & (grid.zone_gaps() > 0)
    return np.asarray(open_ & ndimage.binary_dilation(unknown))


def note_tried(grid: OccupancyGrid, cells: Array, times: int = 1) -> None:
    """So that what a look does not reveal is not offered for ever."""
    rows, columns = grid.to_cell(cells).T
    grid.layers["tries"][rows, columns] = np.minimum(grid.layers["tries"][rows, columns] + times, MAX_TRIES)


def unseen_near(grid: OccupancyGrid, xy: Sequence[float], radius: float) -> bool:
    """Whether something may yet be found within `radius` of a point. Any open frontier may lead there."""
    targets = _targets(grid, (), with_floor=True)
    matters = (np.linalg.norm(targets.xy - xy, axis=1) < radius) | (targets.names == FRONTIER.name)
    return bool(targets.worth @ matters >= MIN_GAIN)


def best_look(
    grid: OccupancyGrid, paths: Paths, pose: Pose2D, field_of_view: float, doubts: Sequence[Doubt]
) -> Look | None:
    """None when nothing that can be got to is worth the trip."""
    all_round = field_of_view >= math.tau
    targets = _targets(grid, doubts, with_floor=not all_round)
    if not len(targets.xy) or not len(paths.points):
        return None
    for spots, costs in _candidates(paths, pose):
        offsets = targets.xy[None] - spots[:, None]
        ranges = np.hypot(offsets[..., 0], offsets[..., 1])
        spot, target = np.nonzero((ranges >= targets.nearest) & (ranges <= targets.farthest))
        clear = grid.in_sight(spots[spot], offsets[spot, target])
        spot, target = spot[clear], target[clear]
        bearings = np.arctan2(offsets[spot, target, 1], offsets[spot, target, 0])
        worth = targets.worth[target] * _novelty(bearings, target, doubts)
        headings = np.arange(1 if all_round else HEADINGS) * math.tau / HEADINGS
        framed = np.abs(wrap_angle(bearings[:, None] - headings)) <= (math.pi if all_round else 0.4 * field_of_view)
        gains = np.stack([np.bincount(spot, worth * column, len(spots)) for column in framed.T], axis=1)
        seconds = _seconds(pose, spots, costs, headings, turning=not all_round)
        rates = np.where(gains >= MIN_GAIN, np.sqrt(gains) / seconds, 0)
        if not rates.any():
            continue
        best, heading = np.unravel_index(rates.argmax(), rates.shape)
        shown = target[(spot == best) & framed[:, heading]]
        reason = max(
            sorted(set(targets.names[shown])), key=lambda name: targets.worth[shown] @ (targets.names[shown] == name)
        )
        return Look(
            Pose2D(float(spots[best, 0]), float(spots[best, 1]), float(wrap_angle(headings[heading]))),
            str(reason),
            targets.cell_xy[np.isin(targets.cell_target, shown)],
            tuple(doubts[index] for index in shown if index < len(doubts)),
        )
    return None


def _targets(grid: OccupancyGrid, doubts: Sequence[Doubt], with_floor: bool) -> _Targets:
    layers, occupied, opaque = grid.layers, grid.occupied(), grid.opaque()
    nearness = ndimage.maximum_filter(layers["nearness"], size=3)
    low = occupied & ~opaque & (layers["top"] > LOWEST_SURFACE_M)
    masks = {
        FRONTIER: frontier_cells(grid),
        SURFACE: low & (nearness < 1 / (SURFACE.farthest_m + 0.2)),
        WALL: opaque & (nearness < 1 / (WALL.farthest_m + 0.2)),
        FLOOR: layers["known"] & ~occupied & (nearness == 0) & with_floor,
    }
    # A wall is looked at by way of the open floor beside it, which tells its two faces apart.
    beside = ndimage.distance_transform_edt(~layers["known"] | ndimage.binary_dilation(opaque), return_indices=True)[1]
    rows: list[tuple[float, ...]] = [(*doubt.xy, doubt.worth, doubt.nearest_m, doubt.farthest_m) for doubt in doubts]
    names, cell_xy, cell_target = [DOUBT] * len(doubts), [], []
    for interest, mask in masks.items():
        cells = np.argwhere(mask & (layers["tries"] < MAX_TRIES))
        xy = grid.to_world(beside[:, cells[:, 0], cells[:, 1]].T if interest is WALL else cells)
        blocks = np.floor(xy / TARGET_SPACING_M) @ [1, 4096]
        _, first, block = np.unique(blocks, return_index=True, return_inverse=True)
        worth = np.bincount(block, interest.worth * 0.3 ** layers["tries"][cells[:, 0], cells[:, 1]].astype(float))
        cell_xy.append(grid.to_world(cells))
        cell_target.append(block + len(rows))
        rows += [
            (*xy[at], value, interest.nearest_m, interest.farthest_m) for at, value in zip(first, worth, strict=True)
        ]
        names += [interest.name] * len(first)
    table = np.array(rows, float).reshape(-1, 5)
    return _Targets(
        table[:, :2], table[:, 2], table[:, 3], table[:, 4], np.array(names), np.vstack(cell_xy), np.hstack(cell_target)
    )


def _candidates(paths: Paths, pose: Pose2D) -> list[tuple[Array, Array]]:
    """The present spot and the roomiest of each patch of floor, with their costs, in batches from near to far."""
    roomiest_first = np.argsort(-paths.clearances, kind="stable")
    patches = np.floor(paths.points[roomiest_first] / CANDIDATE_SPACING_M) @ [1, 4096]
    chosen = roomiest_first[np.unique(patches, return_index=True)[1]]
    chosen = chosen[paths.clearances[chosen] >= paths.clearances.min() + ELBOW_ROOM_M]
    chosen = chosen[np.argsort(paths.costs[chosen], kind="stable")]
    spots, costs = np.r_[pose.xy[None], paths.points[chosen]], np.r_[0.0, paths.costs[chosen]]
    return [
        (spots[at : at + MAX_CANDIDATES], costs[at : at + MAX_CANDIDATES])
        for at in range(0, len(spots), MAX_CANDIDATES)
    ]


def _novelty(bearings: Array, target: Array, doubts: Sequence[Doubt]) -> Array:
    """A doubtful object is better seen from a side that it has not been seen from."""
    novelty, doubted = np.ones(len(target)), target < len(doubts)
    earlier = np.array([doubt.bearing for doubt in doubts])[target[doubted]]
    novelty[doubted] = np.clip(0.6 + np.abs(wrap_angle(bearings[doubted] - earlier)), 0, 1.3)
    return novelty


def _seconds(pose: Pose2D, spots: Array, costs: Array, headings: Array, turning: bool) -> Array:
    travel = np.where(costs > 0, np.arctan2(spots[:, 1] - pose.y, spots[:, 0] - pose.x), pose.yaw)[:, None]
    turns = np.abs(wrap_angle(travel - pose.yaw)) + np.abs(wrap_angle(headings - travel))
    return np.asarray(STOP_S + costs[:, None] / 1.4 / SPEED_M_S + turning * turns / TURN_RAD_S)
