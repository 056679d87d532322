"""Which surfaces and floor the camera has seen, and few poses from which, between them, it would see the rest."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.navigation.grid import FREE, OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View

TARGET_M, SPOT_M, HEADINGS = 0.2, 0.35, 24
MAX_SPOTS = 250  # in one room; a hall is tried more sparsely
ELBOW_ROOM_M = 0.15  # beyond the base's radius
LOW_SURFACE_M = 0.45  # a seat or a coffee table
# From how far a view shows what is on furniture, and what is on the floor, which is larger.
FURNITURE_M, THINGS_M, SMALL_THINGS_M = (3.2, 3.2), (2.3, 3.2), (1.6, 2.6)
RANGE_SLACK_M = 0.15  # the base stops a little off its goal
FLOOR_M, LEVEL_SLOPE, BORDER = 0.15, 0.5, 0.06  # the last is of the image: a thing at its edge is cut off
OTHER_SPOT_M, SAME_VIEW = 0.6, 0.3  # a second view is worth this share from so near to the first
LEAST_BAND_M = 0.8  # between the nearest and farthest ranges, for a camera that barely looks down
OVER_FURNITURE_M = 1.3  # the most furniture that a line of sight crosses, since some of it will be tall
FRAMED = 0.45  # of the field of view, to each side: a thing at the very edge is cut off
SURFACE_WORTH, MIN_GAIN = 3.0, 15.0  # a patch of floor is worth 1; a waypoint must show a nightstand's worth
SAME_SPOT = 1.25  # a turn is cheaper than a drive
REMEMBERED_EYES = 400
_HEADINGS = wrap_angle(np.arange(HEADINGS) * math.tau / HEADINGS)
_ALONG = np.linspace(0.03, 0.97, 24)


@dataclass(frozen=True)
class Lens:
    """What a camera at rest takes in."""

    field_of_view: float
    height: float
    steepest: float  # the angle of the image's lower edge below the horizon
    ranges: tuple[float, float] = THINGS_M

    @classmethod
    def of(cls, frame: Frame) -> "Lens":
        assert isinstance(frame.camera, Pinhole)
        steepest = math.atan(frame.camera.height / 2 / frame.camera.fy) - math.asin(frame.pose[2, 2])
        return cls(frame.camera.horizontal_fov, float(frame.pose[2, 3]), max(steepest, 0.2))

    def nearest(self, height: float) -> float:
        """Nearer than this, a level surface is under the image."""
        return max(0.4, (self.height - height) / math.tan(self.steepest) + 0.1)


class Coverage:
    """When each patch of floor, and of furniture's tops, was last seen from within each range, or was tried."""

    def __init__(self) -> None:
        self.eyes: list[tuple[float, Pose2D]] = []  # when and from where the latest pictures were taken
        self._stamps: dict[Hashable, dict[int, float]] = {}

    def add(self, view: View) -> None:
        border = np.round(np.multiply(view.depth.shape, BORDER)).astype(int)
        points = view.points[border[0] : -border[0] : 3, border[1] : -border[1] : 4]
        steps, points = np.diff(points, axis=0), points[1:]
        level = np.abs(steps[..., 2]) < LEVEL_SLOPE * np.hypot(steps[..., 0], steps[..., 1])
        metres, raised = np.linalg.norm(points[..., :2] - view.eye[:2], axis=-1), points[..., 2] > FLOOR_M
        for ranges, shown in ((FURNITURE_M, True), (SMALL_THINGS_M, level)):
            near = (metres < np.where(raised, *ranges) + RANGE_SLACK_M) & shown
            self.mark(ranges, patches(points[near], raised[near]), view.frame.stamp)
        self.eyes = [*self.eyes[-REMEMBERED_EYES:], (view.frame.stamp, Pose2D(view.eye[0], view.eye[1], view.yaw))]

    def mark(self, how: Hashable, keys: Array, stamp: float) -> None:
        self._stamps.setdefault(how, {}).update(dict.fromkeys(np.unique(keys).tolist(), stamp))

    def marked(self, how: Hashable, keys: Array, since: float) -> Array:
        stamps = self._stamps.get(how, {})
        return np.array([stamps.get(key, -math.inf) >= since for key in keys.tolist()], bool)


def patches(places: Array, raised: Array) -> Array:
    return np.asarray(np.floor(places[:, :2] / TARGET_M).astype(np.int64) @ [2, 2**22] + raised)


def standing_room(grid: OccupancyGrid, start: Pose2D, radius: float) -> Array:
    paths = Paths(grid, start, radius)
    return np.asarray(paths.points[paths.clearances >= radius + ELBOW_ROOM_M])


def effort(start: Pose2D, end: Pose2D) -> float:
    return start.distance_to(end) + 0.3 * float(abs(wrap_angle(end.yaw - start.yaw)))


class RoomViews:
    """Every pose in a room, and the patches of it that each would show."""

    def __init__(self, grid: OccupancyGrid, room: shapely.Polygon, standing: Array, lens: Lens) -> None:
        self._spots = _spread(grid, standing[shapely.contains_xy(room, *standing.T)], room.area)
        left, bottom, right, top = room.bounds
        targets = np.mgrid[left + TARGET_M / 2 : right : TARGET_M, bottom + TARGET_M / 2 : top : TARGET_M]
        self.targets: Array = (targets := targets.reshape(2, -1).T)[shapely.contains_xy(room, *targets.T)]
        self.raised: Array = grid.sample(grid.cells() != FREE, self.targets)
        self._look, self._shown = _sight_lines(grid, room, self._spots, self.targets, self.raised, lens)

    def cover(self, unseen: Array, least: float = MIN_GAIN, shun: Sequence[Pose2D] = ()) -> list[tuple[Pose2D, Array]]:
        """Greedily: again and again, the pose that shows most of what is still unseen, with the targets it adds."""
        worth, favour = np.where(self.raised, SURFACE_WORTH, 1.0) * unseen, np.ones((len(self._spots), HEADINGS))
        for pose in shun:
            favour[np.linalg.norm(self._spots - pose.xy, axis=1) < OTHER_SPOT_M] = SAME_VIEW
        views = []
        while (gains := np.bincount(self._look, worth[self._shown], favour.size)).max(initial=0) >= least:
            best = int((gains * favour.ravel() * (gains >= least)).argmax())
            x, y = self._spots[best // HEADINGS].round(2).tolist()
            shown = self._shown[self._look == best]
            views.append((Pose2D(x, y, round(float(_HEADINGS[best % HEADINGS]), 3)), shown[worth[shown] > 0]))
            worth[shown], favour[best // HEADINGS] = 0, SAME_SPOT
        return views


def _sight_lines(
    grid: OccupancyGrid, room: shapely.Polygon, spots: Array, targets: Array, furniture: Array, lens: Lens
) -> tuple[Array, Array]:
    """Pairs of a pose's number and a target that it shows."""
    taken = grid.cells() != FREE
    offsets = targets - spots[:, None]
    ranges = np.linalg.norm(offsets, axis=-1)
    near, far = np.where(
        furniture, [[lens.nearest(LOW_SURFACE_M)], [lens.ranges[0]]], [[lens.nearest(0.0)], [lens.ranges[1]]]
    )
    spot, target = np.nonzero((ranges >= near) & (ranges <= np.maximum(far, near + LEAST_BAND_M)))
    lines = spots[spot, None] + offsets[spot, target, None] * _ALONG[:, None]
    crossed = grid.sample(taken, lines).mean(axis=1) * ranges[spot, target]
    clear = crossed <= np.where(furniture[target], OVER_FURNITURE_M, 0.0)
    if room.area < 0.98 * room.convex_hull.area:
        clear &= shapely.contains_xy(room, lines[..., 0], lines[..., 1]).all(axis=1)
    spot, target = spot[clear], target[clear]
    bearings = np.arctan2(offsets[spot, target, 1], offsets[spot, target, 0])
    pair, heading = np.nonzero(np.abs(wrap_angle(bearings[:, None] - _HEADINGS)) <= FRAMED * lens.field_of_view)
    return spot[pair] * HEADINGS + heading, target[pair]


def _spread(grid: OccupancyGrid, points: Array, area: float) -> Array:
    """The roomiest of the points in each patch of floor."""
    points = points[np.argsort(-grid.sample(grid.clearance(), points), kind="stable")]
    patches = np.floor(points / max(SPOT_M, math.sqrt(area / MAX_SPOTS)))
    return np.asarray(points[np.unique(patches, axis=0, return_index=True)[1]])
