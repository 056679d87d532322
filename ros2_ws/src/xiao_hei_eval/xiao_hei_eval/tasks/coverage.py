"""How much of a home the camera has been pointed at."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_sim.homes import Home

SPOT_M = 0.3
RANGE_M = 3.5  # beyond this a cup is a few pixels
TALL_M = 1.2  # furniture that is higher hides what lies behind it
COVERED, ROOM_COVERED = 0.9, 0.6  # the shares of the home, and of each room, that a search must have seen


class Look(NamedTuple):
    pose: Pose2D  # of the camera
    field_of_view: float


class Coverage:
    """Of spots on the floor and on low furniture."""

    def __init__(self, home: Home) -> None:
        tall = [piece.box.footprint for piece in home.pieces if piece.base[2] == 0 and piece.size[2] > TALL_M]
        self._open = home.floor().difference(shapely.union_all(tall))
        shapely.prepare(self._open)
        left, bottom, right, top = self._open.bounds
        spots = np.mgrid[left + SPOT_M / 2 : right : SPOT_M, bottom + SPOT_M / 2 : top : SPOT_M].reshape(2, -1).T
        self.spots = spots[shapely.contains_xy(self._open, *spots.T)]
        self._rooms = {room.room_id: shapely.contains_xy(room.interior, *self.spots.T) for room in home.rooms}

    def in_sight(self, eye: Array, among: Array) -> Array:
        """Which of the spots that `among` marks show from a point, in whatever direction."""
        shown = among & (np.linalg.norm(self.spots - eye, axis=1) <= RANGE_M)
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(eye, self.spots[shown]), axis=1))
        shown[shown] = shapely.covers(self._open, lines)
        return np.asarray(shown)

    def framed(self, look: Look) -> Array:
        x, y = (self.spots - look.pose.xy).T
        return np.asarray(np.abs(wrap_angle(np.arctan2(y, x) - look.pose.yaw)) <= look.field_of_view / 2)

    def seen(self, looks: Iterable[Look]) -> Array:
        seen = np.zeros(len(self.spots), bool)
        for look in looks:
            seen |= self.in_sight(look.pose.xy, self.framed(look) & ~seen)
        return seen

    def lack(self, seen: Array, spare: float = 0.0) -> str | None:
        """Why this is not yet the whole home, with so much to spare."""
        if seen.mean() < COVERED + spare:
            return f"only {seen.mean():.0%} of the home was seen"
        for room, inside in self._rooms.items():
            if inside.any() and seen[inside].mean() < ROOM_COVERED + 3 * spare:
                return f"only {seen[inside].mean():.0%} of the {room} was seen"
        return None
