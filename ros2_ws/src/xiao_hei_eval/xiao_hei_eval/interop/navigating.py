"""robouse's navigation suite, by our grid, planner and follower.

It has no camera to detect with: an agent is told the target's bearing and distance, and is shown from above what the
base can see. That picture is read as a laser's sweep, and the pose is reckoned from the commands.
"""

import base64
import io
import math

import numpy as np
from PIL import Image

from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.navigation.follower import LOOK_AHEAD_M, check_clearance, pursue, remaining
from xiao_hei_core.navigation.grid import FREE, OCCUPIED, OccupancyGrid
from xiao_hei_core.navigation.planner import MARGIN_M, Paths
from xiao_hei_core.sensing.frame import Scan
from xiao_hei_eval.interop.episode import request

STEP_S, RADIUS_M, MAX_SPEED, MAX_TURN = 0.1, 0.25, 0.5, 0.8  # of its base
RANGE_M, BEAM_DEG, FLOOR_RGB, UNSEEN_RGB = 6.0, 3, (235, 232, 225), (40, 40, 44)  # of its picture
ARRIVED_M = 0.85  # a metre counts
SCAN_STEPS, PLAN_STEPS = 3, 15
BEYOND_M = 1.5  # of unknown floor round the map, which is taken to be free


def navigate() -> None:
    """Until the base has arrived. Raises `Over` if its steps are spent first."""
    grid, pose, path, planned_at = OccupancyGrid(), Pose2D(0.0, 0.0), None, 0
    tried: list[Array] = []
    state, step = request("observe")["state"], 0
    while not (goal := state["goal"])["arrived"]:
        if step % SCAN_STEPS == 0:
            picture = request("observe", inline={"format": "png"})["images"]["local"]
            grid.add_ranges(scan_of(Image.open(io.BytesIO(base64.b64decode(picture))), pose, step * STEP_S))
        bearing = pose.yaw + math.radians(goal["bearing_deg"])
        target = pose.xy + goal["distance_m"] * np.array([math.cos(bearing), math.sin(bearing)])
        if path is not None and pose.distance_to(path[-1]) < MARGIN_M:
            tried.append(path[-1])  # something is between
            path = None
        is_barred = path is not None and grid.sample(grid.clearance(), path[8:]).min(initial=1) < RADIUS_M
        if path is None or step - planned_at >= PLAN_STEPS or (is_barred and step % SCAN_STEPS == 0):
            path, planned_at = _plan(grid, pose, target, tried), step
        speed, turn = 0.0, MAX_TURN  # with no way known, new beams may open one
        if path is not None:
            slack, blocked = check_clearance(grid, pose, RADIUS_M - MARGIN_M / 2)
            path = remaining(path, pose)
            speed, turn = pursue(path, pose, MAX_SPEED * (not blocked), MAX_TURN, LOOK_AHEAD_M * slack)
        state, step = request("act", action=[speed, 0.0, math.degrees(turn)])["state"], step + 1
        yaw = pose.yaw + turn * STEP_S
        pose = Pose2D(pose.x + speed * STEP_S * math.cos(yaw), pose.y + speed * STEP_S * math.sin(yaw), yaw)


def scan_of(picture: Image.Image, pose: Pose2D, stamp: float) -> Scan:
    """The picture is a fan of beams, with ahead at the top, and with marks and names drawn over it."""
    image, angles = np.asarray(picture.convert("RGB")), np.radians(np.arange(0, 360, BEAM_DEG))
    middle = len(image) / 2
    along = np.arange(0, middle - 1, 0.5)
    rows = (middle - np.cos(angles)[:, None] * along).astype(int)
    columns = (middle - np.sin(angles)[:, None] * along).astype(int)
    is_floor, is_unseen = ((image == colour).all(axis=2) for colour in (FLOOR_RGB, UNSEEN_RGB))
    # A beam that grazes a corner is a sliver, which a line of pixels may miss.
    is_beyond = np.logical_and.reduce(
        [is_unseen[rows + down, columns + across] for down in (-1, 0, 1) for across in (-1, 0, 1)]
    )
    lit = is_floor[rows, columns] & ~np.logical_or.accumulate(is_beyond, axis=1)
    last = np.where(lit, np.arange(len(along)), 0).max(axis=1)
    is_covered = np.where(is_beyond.any(axis=1), is_beyond.argmax(axis=1), len(along)) - last > 8  # by a mark
    ranges, turned = along[last] * RANGE_M / middle, angles + pose.yaw
    ends = pose.xy + ranges[:, None] * np.c_[np.cos(turned), np.sin(turned)]
    return Scan(stamp, pose.xy, ends[~is_covered], (ranges < RANGE_M - 0.2)[~is_covered])


def _plan(seen: OccupancyGrid, pose: Pose2D, target: Array, tried: list[Array]) -> Array | None:
    """To the nearest place from which the target would be in sight, through whatever is not known to be taken."""
    occupied = seen.to_world(np.argwhere(seen.occupied()))
    extent = np.r_[occupied, [pose.xy, target]]
    origin = seen.origin + seen.resolution * np.floor((extent.min(axis=0) - BEYOND_M - seen.origin) / seen.resolution)
    cells = np.full(((extent.max(axis=0) + BEYOND_M - origin) / seen.resolution).astype(int)[::-1], FREE)
    cells[tuple(((occupied - origin) / seen.resolution).astype(int).T[::-1])] = OCCUPIED
    grid = OccupancyGrid.from_cells(cells, origin, seen.resolution)
    paths = Paths(grid, pose, RADIUS_M - MARGIN_M / 2)
    gaps = np.linalg.norm(paths.points - target, axis=1)
    near = np.flatnonzero(gaps < ARRIVED_M)
    near = near[grid.in_sight(paths.points[near], target - paths.points[near])]
    for place in tried:
        near = near[np.linalg.norm(paths.points[near] - place, axis=1) > 2 * RADIUS_M]
    if not len(near):  # the target's nearest point will be another from there
        near = np.argsort(gaps)[:1]
    return paths.path_to(int(near[paths.costs[near].argmin()])) if len(near) else None
