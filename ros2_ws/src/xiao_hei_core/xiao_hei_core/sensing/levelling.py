"""Placing the working frame on the floor that the frames show, and placing it anew if that was wrong."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import Array, rigid, transform_points
from xiao_hei_core.sensing import up as ups
from xiao_hei_core.sensing.consistency import SET_SCALE, apart
from xiao_hei_core.sensing.floor import BELOW_M, FACING_UP, HIGHEST_CAMERA_M, LOWEST_CAMERA_M, TOPS_M, Floor, find_floor
from xiao_hei_core.sensing.placement import Placement
from xiao_hei_core.sensing.surfaces import Surface

KEPT_SURFACES, POINTS = 128, 30_000
REFIT_EVERY = 16  # new views, after the 1st, 2nd, 4th and 8th
FARTHEST_M, NEAR_ENOUGH = 6.0, 3.0  # points count up to this range, or up to so many times the typical one
LEVEL_RAD = math.radians(2.5)  # real scans that were levelled by hand measure up to 1.8 degrees
# Seen one way only, a badly mounted camera looks like a tilted world; and a real scan's corner may sag by 3.5 degrees.
GLIMPSED_LEVEL_RAD = math.radians(4.5)
ENOUGH_VIEWS, ENOUGH_AHEAD = 80, 24  # to be more than a glimpse: live, and where a replay has read all that it can
ALL_ROUND = 0.95  # the length of the mean heading, below which the camera has looked in enough directions
ON_FLOOR_M = 0.05
REVISED_RAD, REVISED_M = math.radians(0.7), 0.025  # a smaller change is not worth fusing everything again
FLOOR_AT_ZERO_BONUS = 0.6  # a plane that lies at z = 0 is seldom a wall by chance
NO_FLOOR_COST = 0.15
CEILING_COST = 0.8  # for the share of points by which ceilings outnumber floors and tops, as they do upside down
SAME_AXIS_COSINE = math.cos(math.radians(25))
FAR_M, ORIGIN_STEP_M = 1000.0, 100.0  # float32 keeps a tenth of a millimetre at the first
IMPLAUSIBLE_HEIGHT_M, IMPLAUSIBLE_RANGE_M = 3.0, 7.0  # of a camera over the floor, and of the median depth
UNSEEN_FLOOR_M = 1.0  # below the camera at least, where no floor has been seen


@dataclass(frozen=True, eq=False)
class _Cloud:
    points: Array
    normals: Array
    poses: Array

    def floor(self, matrix: Array) -> Floor:
        points, normals = transform_points(matrix, self.points), self.normals @ matrix[:3, :3].T
        return find_floor(points, normals, float(np.median(self.eyes(matrix)[:, 2])))

    def eyes(self, matrix: Array) -> Array:
        return transform_points(matrix, self.poses[:, :3, 3])


class Levelling:
    def __init__(self) -> None:
        self.placement = Placement()
        self._floor: Floor | None = None
        self._camera_height = self._range_m = 0.0
        self._surfaces: deque[Surface] = deque(maxlen=KEPT_SURFACES)
        self._count, self._enough, self._due, self._sure = 0, ENOUGH_VIEWS, False, False

    def add(self, surface: Surface, fixed_frame: str) -> None:
        matrix = self.placement.matrix
        eye = transform_points(matrix, surface.eye)
        if np.abs(eye).max() > FAR_M and not self._count:
            origin = np.where(np.abs(eye) > FAR_M, np.round(eye / ORIGIN_STEP_M) * ORIGIN_STEP_M, 0)
            self.placement = Placement(rigid(-origin) @ matrix, fixed_frame)
        elif fixed_frame != self.placement.fixed_frame:
            self.placement = Placement(matrix, fixed_frame)
        if not (self._sure or surface.empty) and (not self._surfaces or apart(self._surfaces[-1].pose, surface.pose)):
            self._surfaces.append(surface)
            self._count += 1
            self._due |= self._count in (1, 2, 4, 8) or self._count % REFIT_EVERY == 0

    def move(self, jump: Array) -> None:
        """The fixed frame has jumped, and may have the floor elsewhere now."""
        self._surfaces = deque((each.moved(jump) for each in self._surfaces), maxlen=KEPT_SURFACES)
        self._due, self._sure = True, False

    def implausible(self) -> str | None:
        """Why the depth unit must be wrong, judging by the room's size alone."""
        floor = self._floor
        if floor is None or (floor.level is not None and not self.placement.matrix[2, 3]):
            return None  # the poses put the floor where depth does
        if self._camera_height > IMPLAUSIBLE_HEIGHT_M:
            return f"depth puts the floor {self._camera_height:.3g} m below the camera; {SET_SCALE}"
        if self._range_m > IMPLAUSIBLE_RANGE_M and floor.level is None:
            return f"depth is typically {self._range_m:.3g} m, which is implausible indoors; {SET_SCALE}"
        return None

    def notices(self) -> list[str]:
        guessed = self._floor is not None and self._floor.level is None and not self.placement.plain
        return list(filter(None, [self.placement.notice(), "no floor was seen, so its height is a guess" * guessed]))

    def check(self, force: bool = False) -> None:
        if not (self._surfaces and (self._due or force)):
            return
        cloud, present = self._cloud(), self.placement.matrix
        headings = cloud.poses[:, :3, 2]
        up = _find_up(cloud)
        headings = headings - np.outer(headings @ up, up)
        all_round = np.linalg.norm(headings.sum(axis=0)) < ALL_ROUND * np.linalg.norm(headings, axis=1).sum()
        # A world that is level along one of its own axes is taken at its word.
        axis = np.eye(3)[np.abs(up).argmax()] * np.sign(up[np.abs(up).argmax()])
        self._enough = ENOUGH_AHEAD if force else self._enough
        well_seen = all_round and self._count >= self._enough
        if up @ axis > math.cos(LEVEL_RAD if well_seen else GLIMPSED_LEVEL_RAD):
            taken = axis
        else:
            taken = present[2, :3] if up @ present[2, :3] > math.cos(REVISED_RAD) else up
        same = bool(np.allclose(taken, present[2, :3], atol=1e-9))
        matrix = _near_origin(_turn_up(taken), cloud, present if same else None)
        floor = cloud.floor(matrix)
        height = _floor_height(floor, cloud.eyes(matrix), matrix[:3, :3] @ up, -present[2, 3] if same else None)
        matrix[2, 3] = 0.0 - height
        if not np.allclose(matrix, present, rtol=0, atol=1e-6):
            self.placement = replace(self.placement, matrix=matrix)
        self._floor, self._camera_height = floor, float(np.median(cloud.eyes(matrix)[:, 2]))
        self._range_m = float(np.median([each.typical_range for each in self._surfaces]))
        self._due, self._sure = False, floor.sure and bool(all_round) and self._count >= KEPT_SURFACES

    def _cloud(self) -> _Cloud:
        points, normals = [], []
        for surface in self._surfaces:
            local, facing = surface.smooth
            near = np.flatnonzero(local[:, 2] < max(FARTHEST_M, NEAR_ENOUGH * surface.typical_range))
            near = near[:: len(near) * len(self._surfaces) // POINTS + 1]
            points.append(transform_points(surface.pose, local[near].astype(float)))
            normals.append(facing[near] @ surface.pose[:3, :3].T)
        return _Cloud(np.vstack(points), np.vstack(normals), np.array([each.pose for each in self._surfaces]))


def _find_up(cloud: _Cloud) -> Array:
    some = _Cloud(cloud.points[::5], cloud.normals[::5], cloud.poses)

    def score(up: Array) -> float:
        floor = some.floor(_turn_up(up))
        at_zero = up[2] > math.cos(GLIMPSED_LEVEL_RAD) and (own := some.floor(rigid())).level is not None
        bonus = FLOOR_AT_ZERO_BONUS * (at_zero and abs(own.height) < 2 * ON_FLOOR_M)
        facing = some.normals @ up
        overhead = max(0.0, float((facing < -FACING_UP).mean() - (facing > FACING_UP).mean()))
        cost = NO_FLOOR_COST * (floor.level is None) + CEILING_COST * overhead
        return ups.likelihood(up, cloud.poses[:, :3, :3]) + bonus - cost

    tried = [ups.refined(each, some.normals) for each in (np.eye(3)[2], *ups.room_axes(some.normals))]
    best = max(tried, key=score)
    # The score says which axis of the room is up, and only the surfaces say exactly where that lies.
    alike = [each for each in tried if each @ best > SAME_AXIS_COSINE]
    return ups.refined(max(alike, key=lambda each: ups.squareness(each, some.normals)), cloud.normals)


def _turn_up(up: Array) -> Array:
    """The least turn that takes a direction to z."""
    axis = np.cross(up, [0, 0, 1])
    sine = float(np.linalg.norm(axis))
    turn = math.atan2(sine, up[2]) * (axis / sine if sine > 1e-9 else np.eye(3)[0])
    return rigid(turn=Rotation.from_rotvec(turn).as_matrix())


def _near_origin(turn: Array, cloud: _Cloud, present: Array | None) -> Array:
    if present is not None and np.abs(cloud.eyes(present)[-1, :2]).max() < 2 * FAR_M:
        return rigid([*present[:2, 3], 0], present[:3, :3])
    eye = cloud.eyes(turn)[-1, :2]
    return rigid([*np.where(np.abs(eye) > FAR_M, -np.round(eye / ORIGIN_STEP_M) * ORIGIN_STEP_M, 0), 0]) @ turn


def _floor_height(floor: Floor, eyes: Array, true_up: Array, present: float | None) -> float:
    """Zero or the present height where they may be right, and else the height that was found."""
    eye = np.median(eyes, axis=0)
    for height, tolerance in ((0.0, ON_FLOOR_M), *([] if present is None else [(present, REVISED_M)])):
        possible = LOWEST_CAMERA_M < eye[2] - height < HIGHEST_CAMERA_M and floor.lowest > height - BELOW_M
        if floor.level is None:
            if possible:
                return height
            continue
        # A camera that is mounted a little askew tilts the floor about its own foot.
        under_camera = floor.height - (eye[:2] - floor.level.points[:, :2].mean(axis=0)) @ true_up[:2]
        on_it = min(floor.height, under_camera) - tolerance < height < max(floor.height, under_camera) + tolerance
        if on_it or (possible and not floor.likely and floor.height - height > TOPS_M[0]):
            return height
    return round(floor.height if floor.level else min(floor.height, eye[2] - UNSEEN_FLOOR_M), 3)
