"""Which inspection waypoints there are, and how far the robot has got with them."""

import math
from dataclasses import dataclass, field

import numpy as np
import shapely

from xiao_hei_core.geometry import Pose2D, wrap_angle
from xiao_hei_core.scene.model import Room
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.base_map import BaseMap
from xiao_hei_core.world.coverage import Lens, RoomViews, effort, standing_room

AT_M = 0.35  # from where the base arrived: it is still at the waypoint
MAX_FAILURES = 2  # drives or turns that fail before a waypoint is given up
OTHER_ROOM_M = 3.0  # roughly what a wall adds to the way
WHOLE_HOME = "home"  # the room of waypoints that exploration finds
HEADINGS = frozenset(range(4))


@dataclass(eq=False)
class Stop:
    """An inspection waypoint."""

    waypoint_id: str
    room_id: str
    pose: Pose2D
    all_round: bool = False  # in the camera lanes, it is to be observed at four headings
    headings: set[int] = field(default_factory=set)  # quarter turns from `pose` at which it has been observed
    failures: int = 0

    @property
    def given_up(self) -> bool:
        return self.failures >= MAX_FAILURES

    def quarter(self, yaw: float) -> int:
        return round(wrap_angle(yaw - self.pose.yaw) / (math.pi / 2)) % 4

    def to_json(self) -> Json:
        return {"waypoint_id": self.waypoint_id, "room_id": self.room_id, "x": self.pose.x, "y": self.pose.y}


class Waypoints:
    """A base map's are all known at once. Without one, or beyond it, each observation may bring the next."""

    def __init__(self) -> None:
        self.stops: dict[str, Stop] = {}
        self._arrival: tuple[Stop, Pose2D] | None = None

    def plan(self, base: BaseMap, here: Pose2D, lens: Lens, radius: float) -> None:
        """For the rooms that can be reached, in the order of a short tour."""
        standing, left = standing_room(base.grid, here, radius), {}
        for room in base.rooms:
            views = RoomViews(base.grid, shapely.Polygon(room.outline), standing, lens)
            everything = np.ones(len(views.targets))
            if planned := views.cover(everything) or views.cover(everything, 1)[:1]:
                left[room] = [pose for pose, _ in planned]
        while left:
            room = min(left, key=lambda each: min(effort(here, pose) for pose in left[each]))
            poses, middle = left.pop(room), shapely.Polygon(room.outline).centroid.coords[0]
            central = min(poses, key=lambda each: each.distance_to(middle))
            while poses:
                here = poses.pop(int(np.argmin([effort(here, pose) for pose in poses])))
                self.add(here, room.room_id).all_round = here is central

    def arrive(self, stop: Stop, pose: Pose2D) -> None:
        self._arrival = stop, pose

    def leave(self) -> None:
        self._arrival = None

    def here(self, pose: Pose2D) -> Stop | None:
        return self._arrival[0] if self._arrival and pose.distance_to(self._arrival[1]) <= AT_M else None

    def unvisited(self) -> list[Stop]:
        return [stop for stop in self.stops.values() if not stop.headings and not stop.given_up]

    def lacking_headings(self) -> list[Stop]:
        return [
            stop for stop in self.stops.values() if stop.all_round and stop.headings < HEADINGS and not stop.given_up
        ]

    def nearest(self, stops: list[Stop], pose: Pose2D, room: Room | None) -> Stop:
        def way(stop: Stop) -> float:
            elsewhere = room is not None and stop.room_id != room.room_id
            turn = float(abs(wrap_angle(stop.pose.yaw - pose.yaw)))
            return pose.distance_to(stop.pose) + OTHER_ROOM_M * elsewhere + 0.1 * turn

        here = self.here(pose)
        return here if here is not None and here in stops else min(stops, key=way)

    def budget(self) -> Json:
        stops = self.stops.values()
        return {
            "waypoint_count": len(stops),
            "observed_waypoint_count": sum(bool(stop.headings) for stop in stops),
            "unvisited_waypoint_ids": [stop.waypoint_id for stop in self.unvisited()],
            "unreachable_waypoint_ids": [stop.waypoint_id for stop in stops if stop.given_up and not stop.headings],
        }

    def add(self, pose: Pose2D, room_id: str = WHOLE_HOME) -> Stop:
        stop = Stop(f"wp_{len(self.stops) + 1}", room_id, Pose2D(round(pose.x, 2), round(pose.y, 2), pose.yaw))
        self.stops[stop.waypoint_id] = stop
        return stop
