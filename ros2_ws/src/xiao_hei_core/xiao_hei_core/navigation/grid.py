"""The floor plan as the robot has seen it."""

import copy
import logging

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from xiao_hei_core.geometry import Array, invert, transform_points
from xiao_hei_core.navigation.beams import free_ends
from xiao_hei_core.navigation.drops import Drops, find_drops
from xiao_hei_core.navigation.keep_out import KeepOut
from xiao_hei_core.sensing.frame import Scan, Terrain
from xiao_hei_core.sensing.views import OBSTACLE_WIDTH_PX, View

UNKNOWN, FREE, OCCUPIED = -1, 0, 100
RESOLUTION_M = 0.05
MOST_CELLS, COARSEST_M = 4_000_000, 0.8  # 100 m square; a grid that must hold more takes cells of twice the size
STRAY_M = 100.0  # a reading this far beyond the grid comes from a broken pose
GROWTH_CELLS = 20
HIT, PASS, MOST, LEAST = 4, -1, 12, -3  # a chair's leg is hit by few of the beams that cross its cell
HEADROOM_M = 1.4  # what is higher does not stop the base
CEILING_M = 2.3
CAMERA_RANGE_M = 4.0  # beyond this, depth is too noisy to tell a shoe from the floor
STEP_M, STEP_PER_M = 0.03, 0.012  # the lowest obstacle that depth shows, growing with range
LOW_M, FRINGE_M = 0.2, 0.15  # part of so low a thing may pass for floor, as the toe of a shoe does
TERRAIN_STEP_M = 0.12
SEEN_THROUGH_M = 0.2
BODY_M, FEET_M = 1.0, 0.2  # the least height of what has feet, and how far they stand out
LEAST_RETURNS = 0.75  # a laser with a smaller share of returns needs the camera's help to find the free floor
OPAQUE_M = 1.15  # about the height of a camera
SIGHT_STEP_M = 0.06
FAINTEST_VIEW = 0.01  # a nearness: seen, but from much too far to count

_CELL = np.dtype(
    [
        ("odds", "i1"),  # from the laser or the terrain map; above 0 is occupied
        ("known", "?"),
        ("raised", "i1"),  # evidence from depth of something that a laser may pass over or under
        ("hit_point", "f4", 3),  # a point on that thing: seeing through it shows that the thing has gone
        ("drop", "i1"),  # evidence from depth that the floor is missing
        ("floor", "?"),  # whether depth has shown the floor itself
        ("top", "f4"),  # the highest thing seen
        ("nearness", "f4"),  # one over the shortest range from which the camera saw the cell
        ("tries", "u1"),  # how often an explorer went to look at it
    ],
    align=True,
)

logger = logging.getLogger(__name__)


class OccupancyGrid:
    """Rows run along y and columns along x. It grows to hold whatever it is shown."""

    def __init__(self, resolution: float = RESOLUTION_M) -> None:
        self.resolution = resolution
        self.origin: Array = np.zeros(2)  # the corner of cell [0, 0]
        self.layers: Array = np.zeros((0, 0), _CELL)
        self.keep_out: KeepOut | None = None  # which no path may touch, though the camera sees across it
        self.personal_space: KeepOut | None = None  # around people: crossed only where there is no other way
        self._ranged = self._overrun = False
        self._clearance: Array | None = None

    @classmethod
    def from_cells(cls, cells: Array, origin: Array, resolution: float) -> "OccupancyGrid":
        grid = cls(resolution)
        grid.origin, grid.layers = np.array(origin, float), np.zeros(cells.shape, _CELL)
        grid.layers["known"] = cells != UNKNOWN
        grid.layers["odds"] = np.where(cells == OCCUPIED, MOST, 0)
        return grid

    def moved(self, motion: Array) -> "OccupancyGrid":
        """A copy, in the frame to which a nearly level motion leads."""
        grid, turn, shift = copy.copy(self), motion[:2, :2], motion[:2, 3]
        grid.origin, grid.layers, grid._clearance = self.origin + shift, self.layers.copy(), None
        if self.layers.size and not np.allclose(turn, np.eye(2)):
            corners = self.to_world(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * self.layers.shape) @ turn.T + shift
            grid.origin, back = np.floor(corners.min(axis=0)), invert(motion)
            cells = np.moveaxis(np.indices((grid.to_cell(corners.max(axis=0)) + 1).tolist()), 0, -1)
            grid.layers = self.sample(self.layers, grid.to_world(cells) @ back[:2, :2].T + back[:2, 3])
        grid.layers["hit_point"] = transform_points(motion, grid.layers["hit_point"].astype(float))
        return grid

    def forget_views(self) -> None:
        """So that an explorer looks at everything again. What can be seen over stays known."""
        nearness = self.layers["nearness"]
        self.layers["nearness"], self.layers["tries"] = np.minimum(nearness, FAINTEST_VIEW) * self.occupied(), 0

    def cells(self) -> Array:
        return np.where(self.occupied(), OCCUPIED, np.where(self.layers["known"], FREE, UNKNOWN)).astype(np.int8)

    def occupied(self) -> Array:
        return np.asarray((self.layers["odds"] > 0) | (self.layers["raised"] > 0) | (self.layers["drop"] > 0))

    def opaque(self) -> Array:
        """Obstacles that the camera cannot see over, or has yet to see."""
        unseen = (self.layers["nearness"] == 0) & (self.layers["drop"] == 0)
        return np.asarray(self.occupied() & ((self.layers["top"] > OPAQUE_M) | unseen))

    def in_sight(self, starts: Array, offsets: Array) -> Array:
        """Which of the lines (n, 2) cross nothing opaque."""
        opaque, lengths, clear = self.opaque(), np.hypot(*offsets.T), np.ones(len(starts), bool)
        for along in np.arange(SIGHT_STEP_M, lengths.max(initial=0), SIGHT_STEP_M):
            active = np.flatnonzero(clear & (lengths > along + SIGHT_STEP_M))
            clear[active] = ~self.sample(opaque, starts[active] + offsets[active] * (along / lengths[active, None]))
        return clear

    def clearance(self) -> Array:
        """Metres from each cell to the nearest occupied one, or to the fringe of something low or of a drop."""
        if self._clearance is None:
            occupied, top = self.occupied(), self.layers["top"]
            low = (self.layers["raised"] > 0) & (top < LOW_M)
            if low.any():
                low &= ~ndimage.maximum_filter(occupied & ~low, size=5)  # not the foot of something taller
            if (low := low | (self.layers["drop"] > 0)).any():
                occupied |= ndimage.binary_dilation(low, iterations=round(FRINGE_M / self.resolution) or 1)
            cells = ndimage.distance_transform_edt(~occupied) if occupied.any() else np.full(occupied.shape, np.inf)
            self._clearance = cells * self.resolution
        return self._clearance

    def zone_gaps(self) -> Array:
        """Metres from each cell to the nearest keep-out zone; below 0 inside one."""
        if self.keep_out is None:
            return np.full(self.layers.shape, np.inf)
        return self.keep_out.layer(self.origin, self.layers.shape, self.resolution)

    def to_cell(self, xy: Array) -> Array:
        """(..., 2) as row and column, which may lie outside the grid."""
        return np.floor((np.asarray(xy)[..., :2] - self.origin) / self.resolution).astype(int)[..., ::-1]

    def to_world(self, cell: Array) -> Array:
        return np.asarray((np.asarray(cell)[..., ::-1] + 0.5) * self.resolution + self.origin)

    def sample(self, layer: Array, xy: Array) -> Array:
        """The values of a grid-shaped array at points (..., 2); the edge's for points outside."""
        cell = self.to_cell(xy).clip(0, np.subtract(layer.shape, 1))
        return np.asarray(layer[cell[..., 0], cell[..., 1]])

    @property
    def has_floor(self) -> bool:
        """A panorama can come before the first terrain. Until then, everything in reach seems to have been seen."""
        return bool(self.layers["known"].any())

    def add_ranges(self, reading: Scan | Terrain) -> None:
        self._ranged = isinstance(reading, Terrain) or reading.hit.sum() > LEAST_RETURNS * len(reading.hit)
        if isinstance(reading, Terrain):
            self._add_terrain(reading)
        elif len(ends := free_ends(reading)) > 1 and self._make_room(np.r_[ends, reading.origin[None]]):
            self._weigh(self._fan(reading.origin, ends), self._index(ends[reading.hit]))

    def add_view(self, view: View, searched: bool = True, range_m: float = CAMERA_RANGE_M) -> None:
        """Note a depth camera's obstacles and drops, and if the view was `searched` for objects, what has been seen."""
        step = max(1, view.camera.width // OBSTACLE_WIDTH_PX)
        points = view.points[::step, ::step]
        ranges = np.hypot(points[..., 0] - view.eye[0], points[..., 1] - view.eye[1])
        drops = find_drops(points, view.eye)
        usable = (ranges < range_m) & (points[..., 2] < CEILING_M) & ~drops.below
        shown = np.r_[points[usable, :2], drops.places]
        if not len(shown) or not self._make_room(np.r_[shown, view.eye[None, :2]]):
            return
        index, flat = self._index(points[usable]), self.layers.reshape(-1)
        np.maximum.at(flat["top"], index, points[usable, 2].astype(np.float32))
        nearness = 1 / ranges[usable].clip(min=0.1) if searched else FAINTEST_VIEW
        np.maximum.at(flat["nearness"], index, np.asarray(nearness, np.float32))
        if view.frame.depth is not None:
            step_m = STEP_M + STEP_PER_M * ranges
            blocking = usable & (points[..., 2] > step_m) & (points[..., 2] < HEADROOM_M)
            self._add_obstacles(view, points[blocking])
            self._add_drops(drops, index[(np.abs(points[..., 2]) <= step_m)[usable]])
            flat["known"][index] = True
            if not self._ranged and usable.any():
                self._clear_up_to_obstacles(view, points, np.where(usable, ranges, 0), blocking)

    def note_searched(self, view: View) -> None:
        """The detector has read a view that was added before."""
        step = max(1, view.camera.width // OBSTACLE_WIDTH_PX)
        points = view.points[::step, ::step]
        ranges = np.hypot(points[..., 0] - view.eye[0], points[..., 1] - view.eye[1])
        usable = (ranges < CAMERA_RANGE_M) & (points[..., 2] < CEILING_M)
        cells = self.to_cell(points[usable])
        inside = ((cells >= 0) & (cells < self.layers.shape)).all(axis=1)
        nearness = (1 / ranges[usable][inside].clip(min=0.1)).astype(np.float32)
        np.maximum.at(self.layers.reshape(-1)["nearness"], cells[inside] @ [self.layers.shape[1], 1], nearness)

    def _add_obstacles(self, view: View, points: Array) -> None:
        flat = self.layers.reshape(-1)
        earlier = np.flatnonzero(flat["raised"] > 0)
        _, beyond = view.look_up(flat["hit_point"][earlier])
        flat["raised"][faded := earlier[beyond > SEEN_THROUGH_M]] -= 1
        self._forget_feet(faded[(flat["raised"][faded] == 0) & (flat["hit_point"][faded, 2] > BODY_M)])
        index, first, counts = np.unique(self._index(points), return_index=True, return_counts=True)
        solid = counts > 1  # a lone point is a flying pixel at an edge
        flat["raised"][index[solid]] = np.minimum(flat["raised"][index[solid]] + 2, 6)
        flat["hit_point"][index[solid]] = points[first[solid]]

    def _forget_feet(self, gone: Array) -> None:
        """Someone who has walked off took their feet along, though that floor may now be under the image."""
        if len(gone):
            layers, near = self.layers, np.zeros(self.layers.shape, bool)
            near.flat[gone] = True
            near = ndimage.maximum_filter(near, 2 * round(FEET_M / self.resolution) + 1)
            layers["raised"][near & layers["floor"] & (layers["hit_point"][..., 2] < LOW_M)] = 0

    def _add_drops(self, drops: Drops, floor: Array) -> None:
        """A drop whose edge is under the image is taken to begin at the last floor that has been seen."""
        flat = self.layers.reshape(-1)
        flat["floor"][floor] = True
        strips = self._index(drops.strips.reshape(-1, 2)).reshape(drops.strips.shape[:2])
        missing = np.r_[self._index(drops.places), strips[~np.logical_or.accumulate(flat["floor"][strips], axis=1)]]
        before = flat["drop"][missing]
        flat["drop"][floor] = np.maximum(flat["drop"][floor] - 2, 0)
        flat["drop"][missing], flat["known"][missing] = np.minimum(before + 2, 6), True

    def _clear_up_to_obstacles(self, view: View, points: Array, ranges: Array, blocking: Array) -> None:
        """With no laser, each image column is free as far as its nearest obstacle or its farthest floor."""
        rows = np.where(blocking.any(axis=0), np.where(blocking, ranges, np.inf).argmin(axis=0), ranges.argmax(axis=0))
        columns = np.flatnonzero(ranges.any(axis=0))
        self.layers.reshape(-1)["known"][self._fan(view.eye[:2], points[rows[columns], columns, :2])] = True

    def _add_terrain(self, terrain: Terrain) -> None:
        if not len(terrain.points) or not self._make_room(terrain.points):
            return
        ground, open_ = np.zeros(self.layers.shape, bool), self.layers["odds"] <= 0
        hit = self._index(terrain.points[terrain.heights > TERRAIN_STEP_M])
        ground.flat[self._index(terrain.points[terrain.heights <= TERRAIN_STEP_M])] = True
        open_.flat[hit] = False
        # Samples lie further apart than cells; but only a sample of its own clears a cell, or walls would wear away.
        self._weigh(np.flatnonzero(ndimage.binary_dilation(ground, np.ones((3, 3)), iterations=2, mask=open_)), hit)

    def _weigh(self, passed: Array, hit: Array) -> None:
        flat = self.layers.reshape(-1)
        before = flat["odds"][hit]
        flat["odds"][passed] = np.maximum(flat["odds"][passed] + PASS, LEAST)
        flat["odds"][hit] = np.minimum(before + HIT, MOST)
        flat["known"][passed] = flat["known"][hit] = True

    def _fan(self, origin: Array, ends: Array) -> Array:
        """Flat indices of the cells between `origin` and the ends of a sweep."""
        mask = Image.new("1", self.layers.shape[::-1])
        ImageDraw.Draw(mask).polygon(self.to_cell(np.r_[origin[None], ends])[:, ::-1].ravel().tolist(), fill=1)
        return np.flatnonzero(np.asarray(mask))

    def _index(self, xy: Array) -> Array:
        cell = self.to_cell(xy)
        return np.asarray(cell[:, 0] * self.layers.shape[1] + cell[:, 1])

    def _make_room(self, xy: Array) -> bool:
        if not np.isfinite(xy).all():
            return False
        if not self.layers.size:
            self.origin = np.floor(xy.min(axis=0).astype(float))
        low, high = self.to_cell(np.array([xy.min(axis=0), xy.max(axis=0)], float))
        lacking = np.array([1 - low, high + 2 - self.layers.shape])
        before, after = np.where(lacking > 0, lacking + GROWTH_CELLS, 0)
        shape = before + self.layers.shape + after
        stray = self.layers.size and lacking.max() * self.resolution > STRAY_M
        if stray or (shape.astype(float).prod() > MOST_CELLS and (before + after).any()):
            if not stray and self.layers.size and self.resolution < COARSEST_M:
                self._coarsen()
                return self._make_room(xy)
            if not self._overrun:
                logger.warning("readings too far from the rest are left out of the floor plan, but not of the scene")
            self._overrun = True
            return False
        if before.any() or after.any():
            grown, (rows, columns) = np.zeros(shape, _CELL), self.layers.shape
            grown[before[0] : before[0] + rows, before[1] : before[1] + columns] = self.layers
            self.layers, self.origin = grown, self.origin - before[::-1] * self.resolution
        self._clearance = None
        return True

    def _coarsen(self) -> None:
        rows, columns = (side // 2 * 2 for side in self.layers.shape)  # an odd last one is only margin
        parts = [self.layers[row:rows:2, column:columns:2] for row in (0, 1) for column in (0, 1)]
        self.layers, self.resolution = parts[0].copy(), 2 * self.resolution
        for part in parts[1:]:
            higher = part["raised"] > self.layers["raised"]
            self.layers["hit_point"][higher] = part["hit_point"][higher]
            for name in ("odds", "known", "raised", "drop", "floor", "top", "nearness", "tries"):
                self.layers[name] = np.maximum(self.layers[name], part[name])
        logger.warning("the floor plan has grown so large that its cells are now %g m", self.resolution)
