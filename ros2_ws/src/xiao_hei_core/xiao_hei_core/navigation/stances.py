"""Where the base should stand to look at something, or to reach it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from xiao_hei_core.geometry import Pose2D, rotation_2d, wrap_angle
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import Room

# Costs, in metres of being at the wrong distance.
DRIVE_COST, SIDE_COST, CRAMPED_COST, TRIED_COST, WALL_COST, ASKEW_COST = 0.01, 0.15, 1.5, 1.0, 3.0, 2.0
COMFORT_M = 0.15  # beyond the base's radius
TRIED_M = 0.9  # a second try stands this far from the first, if it can
MAX_MISS_M = 0.9  # further off than this, there is no place to stand


@dataclass(frozen=True)
class Stance:
    """What to stand by, and how."""

    box: Box
    gap_m: float  # from its footprint
    room: Room | None = None
    seen_from: Pose2D | None = None  # that side of it is known to be open
    square: bool = False  # before the middle of a side: from a corner, a shelf's own wall hides its boards


def choose_stance(
    grid: OccupancyGrid, start: Pose2D, radius: float, stance: Stance, tried: Sequence[Pose2D]
) -> Pose2D | None:
    if not grid.layers.size:
        return None
    paths, middle = Paths(grid, start, radius), np.array(stance.box.position[:2])
    near = np.linalg.norm(paths.points - middle, axis=1) < max(stance.box.size[:2]) + stance.gap_m + MAX_MISS_M
    points = paths.points[near]
    miss = np.abs(shapely.distance(stance.box.footprint, shapely.points(points)) - stance.gap_m)
    offsets = points - middle
    # Nearness to the centre puts the base at the middle of a long side.
    cost = miss + 0.3 * np.linalg.norm(offsets, axis=1) + DRIVE_COST * paths.costs[near]
    cost += CRAMPED_COST * np.maximum(0, radius + COMFORT_M - paths.clearances[near])
    if stance.room is not None:
        cost += WALL_COST * ~shapely.contains_xy(shapely.Polygon(stance.room.outline).buffer(0.1), *points.T)
    if stance.seen_from is not None:
        open_side = stance.seen_from.bearing_to(middle) + np.pi
        cost += SIDE_COST * np.abs(wrap_angle(np.arctan2(offsets[:, 1], offsets[:, 0]) - open_side))
    if stance.square:
        cost += ASKEW_COST * (miss + np.abs(offsets @ rotation_2d(stance.box.yaw)).min(axis=1))
    for pose in tried:
        cost += TRIED_COST * np.maximum(0, 1 - np.linalg.norm(points - pose.xy, axis=1) / TRIED_M)
    if not (miss <= MAX_MISS_M).any():
        return None
    there = Pose2D(*points[np.where(miss <= MAX_MISS_M, cost, np.inf).argmin()].tolist())
    return there._replace(yaw=there.bearing_to(middle))
