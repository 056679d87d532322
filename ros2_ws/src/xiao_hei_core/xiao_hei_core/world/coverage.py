"""Inspection waypoints: few poses from which, between them, the camera sees a room's surfaces and its floor."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.navigation.grid import FREE, OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.ports import BaseMap
from xiao_hei_core.scene.model import Room
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import Frame

TARGET_M, SPOT_M, HEADINGS = 0.2, 0.35, 24
MAX_SPOTS = 250  # in one room; a hall is tried more sparsely
ELBOW_ROOM_M = 0.15  # beyond the base's radius
LOW_SURFACE_M = 0.45  # a seat or a coffee table
SURFACE_RANGE_M, FLOOR_RANGE_M = 2.3, 3.2  # what lies on furniture is smaller than what lies on the floor
MESS_RANGE_M = 1.6  # beyond this the detector misses a remote that lies flat
LEAST_BAND_M = 0.8  # between the nearest and farthest ranges, for a camera that barely looks down
OVER_FURNITURE_M = 1.3  # the most furniture that a line of sight crosses, since some of it will be tall
FRAMED = 0.45  # of the field of view, to each side: a thing at the very edge is cut off
SURFACE_WORTH, MIN_GAIN = 3.0, 15.0  # a patch of floor is worth 1; a waypoint must show a nightstand's worth
SAME_SPOT = 1.25  # a turn is cheaper than a drive
_ALONG = np.linspace(0.03, 0.97, 24)


@dataclass(frozen=True)
class Lens:
    """What a camera at rest takes in."""

    field_of_view: float
    height: float
    steepest: float  # the angle of the image's lower edge below the horizon
    surface_range: float = SURFACE_RANGE_M

    @classmethod
    def of(cls, frame: Frame, for_mess: bool = False) -> "Lens":
        assert isinstance(frame.camera, Pinhole)
        steepest = math.atan(frame.camera.height / 2 / frame.camera.fy) - math.asin(frame.pose[2, 2])
        reach = MESS_RANGE_M if for_mess else SURFACE_RANGE_M
        return cls(frame.camera.horizontal_fov, float(frame.pose[2, 3]), max(steepest, 0.2), reach)

    def nearest(self, height: float) -> float:
        """Nearer than this, a level surface is under the image."""
        return max(0.4, (self.height - height) / math.tan(self.steepest) + 0.1)


def plan_waypoints(base: BaseMap, start: Pose2D, lens: Lens, radius: float) -> list[tuple[Room, list[Pose2D]]]:
    """The rooms that can be reached, and their waypoints, in the order of a short tour."""
    paths = Paths(base.grid, start, radius)
    roomy = paths.points[paths.clearances >= radius + ELBOW_ROOM_M]
    planned = [(room, _cover(base.grid, shapely.Polygon(room.outline), roomy, lens)) for room in base.rooms]
    left, tour, here = [each for each in planned if each[1]], [], start
    while left:
        nearest = min(left, key=lambda each: min(_effort(here, pose) for pose in each[1]))
        left.remove(nearest)
        room, poses = nearest
        tour.append((room, list[Pose2D]()))
        while poses:
            here = poses.pop(int(np.argmin([_effort(here, pose) for pose in poses])))
            tour[-1][1].append(here)
    return tour


def _effort(start: Pose2D, end: Pose2D) -> float:
    return start.distance_to(end) + 0.3 * float(abs(wrap_angle(end.yaw - start.yaw)))


def _cover(grid: OccupancyGrid, room: shapely.Polygon, standing: Array, lens: Lens) -> list[Pose2D]:
    """Greedily: again and again, the pose that shows most of what is still unseen."""
    spots = _spread(grid, standing[shapely.contains_xy(room, *standing.T)], room.area)
    left, bottom, right, top = room.bounds
    targets = np.mgrid[left + TARGET_M / 2 : right : TARGET_M, bottom + TARGET_M / 2 : top : TARGET_M].reshape(2, -1).T
    targets = targets[shapely.contains_xy(room, *targets.T)]
    if not len(spots) or not len(targets):
        return []
    taken = grid.cells() != FREE
    furniture = grid.sample(taken, targets)
    offsets = targets - spots[:, None]
    ranges = np.linalg.norm(offsets, axis=-1)
    near, far = np.where(
        furniture, [[lens.nearest(LOW_SURFACE_M)], [lens.surface_range]], [[lens.nearest(0.0)], [FLOOR_RANGE_M]]
    )
    spot, target = np.nonzero((ranges >= near) & (ranges <= np.maximum(far, near + LEAST_BAND_M)))
    lines = spots[spot, None] + offsets[spot, target, None] * _ALONG[:, None]
    crossed = grid.sample(taken, lines).mean(axis=1) * ranges[spot, target]
    clear = crossed <= np.where(furniture[target], OVER_FURNITURE_M, 0.0)
    if room.area < 0.98 * room.convex_hull.area:
        clear &= shapely.contains_xy(room, lines[..., 0], lines[..., 1]).all(axis=1)
    spot, target = spot[clear], target[clear]
    headings = wrap_angle(np.arange(HEADINGS) * math.tau / HEADINGS)
    bearings = np.arctan2(offsets[spot, target, 1], offsets[spot, target, 0])
    pair, heading = np.nonzero(np.abs(wrap_angle(bearings[:, None] - headings)) <= FRAMED * lens.field_of_view)
    look, shown = spot[pair] * HEADINGS + heading, target[pair]

    worth, favour = np.where(furniture, SURFACE_WORTH, 1.0), np.ones((len(spots), HEADINGS))
    poses: list[Pose2D] = []
    while (gains := np.bincount(look, worth[shown], favour.size)).max() >= MIN_GAIN or not poses:
        best = int((gains * favour.ravel() * (gains >= min(MIN_GAIN, gains.max()))).argmax())
        x, y = spots[best // HEADINGS].round(2).tolist()
        poses.append(Pose2D(x, y, round(float(headings[best % HEADINGS]), 3)))
        worth[shown[look == best]], favour[best // HEADINGS] = 0, SAME_SPOT
    return poses


def _spread(grid: OccupancyGrid, points: Array, area: float) -> Array:
    """The roomiest of the points in each patch of floor."""
    points = points[np.argsort(-grid.sample(grid.clearance(), points), kind="stable")]
    patches = np.floor(points / max(SPOT_M, math.sqrt(area / MAX_SPOTS)))
    return np.asarray(points[np.unique(patches, axis=0, return_index=True)[1]])
