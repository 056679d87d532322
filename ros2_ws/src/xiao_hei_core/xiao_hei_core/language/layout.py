"""A scene as arrays, with what the solver infers about it: rooms, walls, and which way things face."""

import weakref
from functools import cached_property

import numpy as np
import shapely

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.nouns import canonical, room_name
from xiao_hei_core.language.query import SURFACES
from xiao_hei_core.scene.model import Scene

MIN_EXTENT_M = 0.01  # a flat box still needs an area and a volume
AGAINST_WALL_M = 0.45  # furniture this close to a wall has its back to it, and is below what hangs there

MAX_WALL_WIDTH_M = 0.4  # a thicker "wall" is the box around several
MAX_WALLS = 100  # bounds the work on a huge scene

_layouts: dict[int, "Layout"] = {}


def layout_of(scene: Scene) -> "Layout":
    """The layout of a scene, made once and kept for as long as the scene lives."""
    if id(scene) not in _layouts:
        _layouts[id(scene)] = Layout(scene)
        weakref.finalize(scene, _layouts.pop, id(scene), None)
    return _layouts[id(scene)]


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


class Layout:
    """Row i of every array belongs to `objects[i]`."""

    def __init__(self, scene: Scene) -> None:
        self.objects, self.rooms, self.places = scene.objects, scene.rooms, scene.places
        self._floor_z = scene.floor_z
        self.robot_xy = np.array(scene.viewpoints[-1].position[:2]) if scene.viewpoints else None
        self.detected = scene.detector is not None or any(thing.label_scores for thing in scene.objects)
        self.center = np.array([thing.position for thing in self.objects], float).reshape(-1, 3)
        self.size = np.array([thing.size for thing in self.objects], float).reshape(-1, 3).clip(min=MIN_EXTENT_M)
        self.confidence = np.array([thing.confidence for thing in self.objects], float)
        self.xy = self.center[:, :2]
        self.bottom = self.center[:, 2] - self.size[:, 2] / 2
        self.top = self.center[:, 2] + self.size[:, 2] / 2
        self.area = self.size[:, 0] * self.size[:, 1]
        self.volume = self.area * self.size[:, 2]
        yaw = np.array([thing.yaw for thing in self.objects], float)
        # (n, 2, 2): each box's own x and y axes.
        self.axes = np.stack([np.c_[np.cos(yaw), np.sin(yaw)], np.c_[-np.sin(yaw), np.cos(yaw)]], axis=1)
        signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
        self.outline = self.xy[:, None] + (signs * self.size[:, None, :2]) @ self.axes
        self.footprint = shapely.polygons(self.outline)
        self.kind = np.array([canonical(thing.label) for thing in self.objects], object)
        self.is_surface = np.array([kind in SURFACES for kind in self.kind], bool)
        self.labels = {label for thing in self.objects for label in (thing.label, *thing.label_scores)}
        self.noun_fits: dict[tuple[str, bool, bool, bool], Array] = {}  # kept by `labels.noun_fit`

    def neighbours(self, rows: Array, others: Array, limit: int) -> Array:
        """(rows, at most `limit`): for each object, the indices into `others` of those nearest to it."""
        if len(others) <= limit:
            return np.broadcast_to(np.arange(len(others)), (len(rows), len(others)))
        from scipy.spatial import KDTree  # slow to import, and few homes hold so many of a kind

        return np.asarray(KDTree(self.center[others]).query(self.center[rows], k=limit)[1])

    def nearest_points(self, rows: Array, points: Array) -> Array:
        """The point of each footprint that is nearest to each point; `rows` broadcasts against `points[..., 0]`."""
        axes, half = self.axes[rows], self.size[rows, :2] / 2
        local = np.clip(((points - self.xy[rows])[..., None, :] * axes).sum(-1), -half, half)
        return np.asarray(self.xy[rows] + (local[..., None] * axes).sum(-2))

    def reach(self, rows: Array, directions: Array) -> Array:
        """How far each footprint extends from its centre along a unit direction."""
        along = np.abs((self.axes[rows] * directions[..., None, :]).sum(-1))
        return np.asarray((along * self.size[rows, :2]).sum(-1) / 2)

    def walled(self, a: Array, b: Array) -> Array:
        """Whether one of the scene's walls stands between the centres of objects `a` and `b`, which broadcast."""
        along, across, half_length, half_width, tall_enough = self._wall_frames
        clear = (np.abs(across) > half_width) & tall_enough  # a door or a window is in its wall, on neither side
        opposite = (across[a] * across[b] < 0) & clear[a] & clear[b]
        share = np.abs(across[a]) / np.maximum(np.abs(across[a] - across[b]), 1e-9)
        return np.asarray((opposite & (np.abs(along[a] + share * (along[b] - along[a])) < half_length)).any(axis=-1))

    @cached_property
    def _wall_frames(self) -> tuple[Array, Array, Array, Array, Array]:
        """(n, walls): where each object is along and across each wall; the walls' extents; and if they hide it."""
        rows = np.flatnonzero((self.kind == "wall") & (self.size[:, :2].min(axis=1) < MAX_WALL_WIDTH_M))[:MAX_WALLS]
        longer = self.size[rows, :2].argmax(axis=1)
        offsets = self.xy[:, None] - self.xy[rows]
        along, across = ((offsets * self.axes[rows, axis]).sum(-1) for axis in (longer, 1 - longer))
        hides = (self.center[:, 2, None] > self.bottom[rows]) & (self.center[:, 2, None] < self.top[rows])
        return along, across, self.size[rows, longer] / 2, self.size[rows, 1 - longer] / 2, hides

    @cached_property
    def floor_height(self) -> float:
        """Where the lower things end, since not every scene has its floor at zero."""
        return self._floor_z if self.detected or self._floor_z else float(np.percentile(self.bottom, 10))

    @cached_property
    def room_shapes(self) -> Array:
        """The outline of each room or, in a scene without rooms, one rectangle around everything."""
        if self.rooms:
            return np.array([shapely.Polygon(room.outline) for room in self.rooms])
        corners = self.outline.reshape(-1, 2)
        upright = shapely.box(*corners.min(axis=0), *corners.max(axis=0))
        turned = shapely.oriented_envelope(shapely.multipoints(corners))
        return np.array([turned if turned.area < 0.9 * upright.area else upright])

    @cached_property
    def room_index(self) -> Array:
        """For each object, its row in `room_shapes`."""
        nearest = shapely.distance(shapely.points(self.xy)[:, None], self.room_shapes).argmin(axis=1)
        listed = {room.room_id: index for index, room in enumerate(self.rooms)}
        return np.array(
            [listed.get(thing.room or "", guess) for thing, guess in zip(self.objects, nearest, strict=True)]
        )

    @cached_property
    def room_names(self) -> list[str | None]:
        """For each object, the name of its room, where the scene tells."""
        if self.rooms:
            return [room_name(self.rooms[index].name) for index in self.room_index]
        return [room_name(thing.room) if thing.room else None for thing in self.objects]

    @cached_property
    def room_center(self) -> Array:
        """(n, 2): the middle of each object's room."""
        return np.asarray(shapely.get_coordinates(shapely.centroid(self.room_shapes))[self.room_index])

    @cached_property
    def walls(self) -> Array:
        """(k, 2, 2): the ends of each wall, from the scene's walls and its rooms' outlines."""
        rows = np.flatnonzero(self.kind == "wall")[:MAX_WALLS]
        longer = self.size[rows, :2].argmax(axis=1)
        half = self.axes[rows, longer] * self.size[rows, longer, None] / 2
        ends = [np.stack([self.xy[rows] - half, self.xy[rows] + half], axis=1)]
        for shape in self.room_shapes:
            ring = shapely.get_coordinates(shape.simplify(0.2))
            ends.append(np.stack([ring[:-1], ring[1:]], axis=1))
        return np.concatenate(ends)

    @cached_property
    def wall_gaps(self) -> Array:
        """(n, k): from each footprint to each wall."""
        return np.asarray(shapely.distance(self.footprint[:, None], shapely.linestrings(self.walls)))

    @cached_property
    def front(self) -> Array:
        """(n, 2): where each object's front points. Unless the scene says, away from its wall or into its room."""
        inward = unit(self.room_center - self.xy)
        along = unit(self.walls[:, 1] - self.walls[:, 0])
        normals = np.c_[-along[:, 1], along[:, 0]]
        rows = np.arange(len(self.xy))
        # In a corner, the back is on the wall that the object is shallower against; a bed is the exception.
        depth = self.reach(rows[:, None], normals[None]) * np.where(self.kind == "bed", -1, 1)[:, None]
        backed = self.wall_gaps < AGAINST_WALL_M
        wall = np.where(backed, self.wall_gaps + depth, np.inf).argmin(axis=1)
        off_wall = ((self.xy - self.walls[wall, 0]) * normals[wall]).sum(axis=1)
        # What is set into a wall may have its centre on either side of the wall's line.
        side = np.where(np.abs(off_wall) > 0.15, off_wall, (inward * normals[wall]).sum(axis=1))
        front = np.where(backed.any(axis=1, keepdims=True), normals[wall] * np.where(side < 0, -1, 1)[:, None], inward)
        for row, thing in enumerate(self.objects):
            if thing.facing is not None:
                front[row] = np.cos(thing.facing), np.sin(thing.facing)
        return front
