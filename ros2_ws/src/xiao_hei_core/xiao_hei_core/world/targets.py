"""What on the floor plan is still worth a look."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_core.navigation.grid import FAINTEST_VIEW, OccupancyGrid
from xiao_hei_core.perception.doubts import Doubt
from xiao_hei_core.scene.box import Box

LOWEST_SURFACE_M = 0.25
TARGET_SPACING_M = 0.25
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
class Targets:
    """The doubts come first."""

    xy: Array
    worth: Array
    nearest: Array
    farthest: Array
    names: Array
    cell_xy: Array  # every cell of interest...
    cell_target: Array  # ...and the target that stands for it

    def only(self, kept: Array) -> "Targets":
        """The others are worth nothing, and no pose shows them."""
        return replace(self, worth=self.worth * kept, farthest=np.where(kept, self.farthest, -1))

    def cells_of(self, indices: Array) -> Array:
        return np.asarray(self.cell_xy[np.isin(self.cell_target, indices)])

    def near(self, grid: OccupancyGrid, box: Box, radius: float) -> Array:
        """Which are within `radius` of a thing's middle, and on its side of the walls."""
        offsets, reach = box.position[:2] - self.xy, math.hypot(*box.size[:2]) / 2
        near = (ranges := np.linalg.norm(offsets, axis=1)) < radius
        near[near] = grid.in_sight(self.xy[near], offsets[near] * (1 - reach / ranges[near, None].clip(min=reach)))
        return np.asarray(near)

    def worth_of(self, cells: Array) -> float:
        """What is still to be had of some cells (n, 2)."""
        among = np.isin(*(np.round(each * 100) @ [1, 2**24] for each in (self.cell_xy, cells)))
        return float(
            (self.worth / np.bincount(self.cell_target, minlength=len(self.worth)).clip(1))[
                self.cell_target[among]
            ].sum()
        )


def frontier_cells(grid: OccupancyGrid) -> Array:
    """Open floor next to the unknown. Gaps too narrow to enter do not count."""
    unknown = ndimage.binary_opening(~grid.layers["known"], np.ones((3, 3)))
    open_ = grid.layers["known"] & (grid.clearance() > 0.2) & (grid.zone_gaps() > 0)
    return np.asarray(open_ & ndimage.binary_dilation(unknown))


def note_tried(grid: OccupancyGrid, cells: Array, times: int = 1) -> None:
    """So that what a look does not reveal is not offered for ever."""
    rows, columns = grid.to_cell(cells).T
    grid.layers["tries"][rows, columns] = np.minimum(grid.layers["tries"][rows, columns] + times, MAX_TRIES)


def targets_of(grid: OccupancyGrid, doubts: Sequence[Doubt], with_floor: bool) -> Targets:
    layers, occupied, opaque = grid.layers, grid.occupied(), grid.opaque()
    nearness = ndimage.maximum_filter(layers["nearness"], size=3)
    low = occupied & ~opaque & (layers["top"] > LOWEST_SURFACE_M)
    masks = {
        FRONTIER: frontier_cells(grid),
        SURFACE: low & (nearness < 1 / (SURFACE.farthest_m + 0.2)),
        WALL: opaque & (nearness < 1 / (WALL.farthest_m + 0.2)),
        FLOOR: layers["known"] & ~occupied & (nearness <= FAINTEST_VIEW) & with_floor,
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
    return Targets(
        table[:, :2], table[:, 2], table[:, 3], table[:, 4], np.array(names), np.vstack(cell_xy), np.hstack(cell_target)
    )
