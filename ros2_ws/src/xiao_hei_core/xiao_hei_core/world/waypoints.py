"""Which inspection waypoints there are, and how far the robot has got with them."""

import math
from dataclasses import dataclass, field

import shapely

from xiao_hei_core.explorers.frontier import FrontierExplorer
from xiao_hei_core.geometry import Pose2D, wrap_angle
from xiao_hei_core.navigation.supervisor import Outcome, Waypoint
from xiao_hei_core.ports import BaseMap
from xiao_hei_core.scene.model import Room
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.base_map import has_open_edge
from xiao_hei_core.world.coverage import Lens, plan_waypoints
from xiao_hei_core.world.situation import Situation

AT_M = 0.35  # from where the base arrived: it is still at the waypoint
MAX_FAILURES = 2  # drives or turns that fail before a waypoint is given up
MAX_EXPLORED = 150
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


class Sweep:
    """A base map's waypoints are all known at once. Without one, or beyond it, each observation may bring the next."""

    def __init__(self) -> None:
        self.stops: dict[str, Stop] = {}
        self.base: BaseMap | None = None
        self._partial = False  # the base map has open edges
        self._arrival: tuple[Stop, Pose2D] | None = None
        self._explorer = FrontierExplorer()
        self._proposed: Waypoint | None = None

    def plan(self, base: BaseMap | None, pose: Pose2D, lens: Lens, radius: float) -> None:
        tour = [] if base is None else plan_waypoints(base, pose, lens, radius)
        for room, poses in tour:
            middle = shapely.Polygon(room.outline).centroid.coords[0]
            central = min(poses, key=lambda each: each.distance_to(middle))
            for each in poses:
                self._add(room.room_id, each).all_round = each is central
        if tour:
            self.base, self._partial = base, base is not None and has_open_edge(base.grid, pose, radius)
        else:
            self._add(WHOLE_HOME, pose)

    def outgrow(self) -> bool:
        """Set a partial base map aside once its waypoints are dealt with. Says whether that has happened now."""
        outgrown = self._partial and not self.unvisited()
        if outgrown:
            self.base, self._partial = None, False
        return outgrown

    def explore(self, situation: Situation) -> None:
        """Without a base map: once every waypoint is dealt with, add the next place that is worth a look."""
        if self.base is not None or self.unvisited() or len(self.stops) >= MAX_EXPLORED:
            return
        if self._proposed is not None:
            reached = list(self.stops.values())[-1].headings
            self._explorer.report(Outcome(self._proposed, None if reached else "unreachable"), situation)
        proposal = self._explorer.propose(situation)
        self._proposed = proposal if isinstance(proposal, Waypoint) else None
        if self._proposed is not None:
            self._add(WHOLE_HOME, self._proposed.pose)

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
        def effort(stop: Stop) -> float:
            elsewhere = room is not None and stop.room_id != room.room_id
            turn = float(abs(wrap_angle(stop.pose.yaw - pose.yaw)))
            return pose.distance_to(stop.pose) + OTHER_ROOM_M * elsewhere + 0.1 * turn

        here = self.here(pose)
        return here if here is not None and here in stops else min(stops, key=effort)

    def budget(self) -> Json:
        stops = self.stops.values()
        return {
            "waypoint_count": len(stops),
            "observed_waypoint_count": sum(bool(stop.headings) for stop in stops),
            "unvisited_waypoint_ids": [stop.waypoint_id for stop in self.unvisited()],
            "unreachable_waypoint_ids": [stop.waypoint_id for stop in stops if stop.given_up and not stop.headings],
        }

    def _add(self, room_id: str, pose: Pose2D) -> Stop:
        stop = Stop(f"wp_{len(self.stops) + 1}", room_id, Pose2D(round(pose.x, 2), round(pose.y, 2), pose.yaw))
        self.stops[stop.waypoint_id] = stop
        return stop
