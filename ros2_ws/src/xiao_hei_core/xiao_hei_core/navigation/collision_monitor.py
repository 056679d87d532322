"""Watches the way that a base really takes, whoever planned it: slows it near people, and stops it before a hazard."""

import math
from collections import deque

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.navigation.hazards import Hazards
from xiao_hei_core.ports import Navigation, NavState

SLOW_M_S, SLOW_WITHIN_M = 0.15, 1.5  # near someone
PERSON_GAP_M, PERSON_SIDE_M = 0.5, 0.15  # kept from someone ahead, and from someone beside the way
WAIT_S = 10.0  # for them to move, before a way round is tried
STOPPING_S, STOPPING_M = 0.7, 0.12  # from seeing a hazard to standing still, and what is then left
SETTING_OFF_M = 0.3  # more than that must be clear, for a base that has been stopped to set off again
GRAZE_M = 0.04  # a cell that reaches only this far into the way may be noise
CHANCES, SAME_PLACE_M = 2, 1.0  # stops in one place after which the goal is sent again; at the next it has failed
MOTION_S, MOVING_M_S, FASTEST_M_S, SHARPEST_PER_M = 0.3, 0.04, 1.0, 3.0
AHEAD_RAD = math.radians(60)  # for a goal within this angle, a base that is at rest will set off straight
SOMEONE = "someone is in the way"


class CollisionMonitor:
    def __init__(self, radius: float) -> None:
        self.hazards = Hazards()
        self.people: Array = np.empty((0, 2))  # as of the last review
        self.speed_limit: float | None = None
        self._radius = radius
        self._poses: deque[tuple[float, Pose2D]] = deque(maxlen=100)  # which fills only while the clock stands
        self._waiting: tuple[float, Array] | None = None  # since when, and for which way to clear
        self._stops, self._stopped_at, self._has_waited = 0, Pose2D(math.inf, 0), False

    @property
    def hold(self) -> str | None:
        """Why the base must not be given a goal just now."""
        return SOMEONE if self._waiting else None

    @property
    def has_intervened(self) -> bool:
        """Whether the base has been stopped here, so that its planner is not to be trusted."""
        return self._stops > 0

    def review(self, pose: Pose2D, now: float, goal: Pose2D | None) -> Navigation | None:
        """Call it ten times a second, with the goal if one is being driven to. Returns how that ends, if it must."""
        speed, bend = self._motion(pose, now)
        if pose.distance_to(self._stopped_at) > SAME_PLACE_M:
            self._stops, self._has_waited = 0, False
        self.people = self.hazards.people(pose) if goal or self._waiting else np.empty((0, 2))
        near = np.linalg.norm(self.people - pose.xy, axis=1) < self._radius + SLOW_WITHIN_M
        self.speed_limit = SLOW_M_S if near.any() else None
        if self._waiting:
            self._wait(*self._waiting, now)
        if goal is None:
            return None
        if _within(self.hazards.drops, goal.xy, self._radius) and pose.distance_to(goal) > STOPPING_M:
            return Navigation(NavState.FAILED, "the goal is at a drop")
        left_m, stopping_m = pose.distance_to(goal), abs(speed) * STOPPING_S
        if not speed and left_m > STOPPING_M:
            # At rest there is no telling its way, unless it is being led, or has the goal before it and no cause to
            # go round. Without this, a base that is sent again and again would creep on.
            turn = abs(wrap_angle(pose.bearing_to(goal.xy) - pose.yaw))
            setting_off = pose._replace(yaw=pose.bearing_to(goal.xy))
            if self.has_intervened:
                pose, speed, stopping_m = setting_off, MOVING_M_S, SETTING_OFF_M
            elif turn < AHEAD_RAD and not self._has_waited:
                return self._mind_people(pose, _way(setting_off, 1, 0, min(left_m, PERSON_GAP_M)), now)
        if verdict := self._mind_people(pose, _way(pose, speed, bend, min(left_m, PERSON_GAP_M + stopping_m)), now):
            return verdict
        way = _way(pose, speed, bend, STOPPING_M + min(left_m, stopping_m))  # it may overshoot its goal
        if _meets(way, self.hazards.drops, self._radius - GRAZE_M):
            return self._stop(pose, "the base was heading for a drop")
        way = _way(pose, speed, bend, min(left_m, STOPPING_M + stopping_m))
        if _meets(way, self.hazards.obstacles, self._radius - GRAZE_M):
            return self._stop(pose, "the base was heading into something that only the camera sees")
        return None

    def _mind_people(self, pose: Pose2D, way: Array, now: float) -> Navigation | None:
        if not _meets(way, self.people, self._radius + PERSON_SIDE_M):
            return None
        if self._has_waited:
            return self._stop(pose, SOMEONE)
        self._waiting, self._stopped_at = (now, way), pose
        return Navigation(NavState.CANCELED, SOMEONE)

    def _wait(self, since: float, way: Array, now: float) -> None:
        self._has_waited = not 0 <= now - since < WAIT_S
        # Where they stood is an obstacle until a few pictures have shown it empty.
        gone = not _meets(way, self.people, self._radius + 2 * PERSON_SIDE_M)
        if self._has_waited or (gone and not _meets(way, self.hazards.obstacles, self._radius + PERSON_SIDE_M)):
            self._waiting = None

    def _stop(self, pose: Pose2D, reason: str) -> Navigation:
        self._stops, self._stopped_at = self._stops + 1, pose
        return Navigation(NavState.CANCELED if self._stops <= CHANCES else NavState.FAILED, reason)

    def _motion(self, pose: Pose2D, now: float) -> tuple[float, float]:
        """The speed along the base's heading, and the radians that it turns in a metre."""
        poses = self._poses
        poses.append((now, pose))
        while len(poses) > 2 and not 0 <= now - poses[1][0] < MOTION_S:
            poses.popleft()
        then, before = poses[0]
        metres = float((pose.xy - before.xy) @ [math.cos(pose.yaw), math.sin(pose.yaw)])
        if now <= then or abs(metres) < MOVING_M_S * max(now - then, MOTION_S):
            return 0.0, 0.0
        bend = float(np.clip(wrap_angle(pose.yaw - before.yaw) / metres, -SHARPEST_PER_M, SHARPEST_PER_M))
        return float(np.clip(metres / (now - then), -FASTEST_M_S, FASTEST_M_S)), bend


def _way(pose: Pose2D, speed: float, bend: float, metres: float) -> Array:
    """(n, 2): where the base's centre goes next, if it keeps on as it does."""
    steps = np.r_[0, np.full(10, np.sign(speed) * metres / 10)]
    headings = pose.yaw + bend * steps.cumsum()
    return np.asarray(pose.xy + (np.c_[np.cos(headings), np.sin(headings)] * steps[:, None]).cumsum(axis=0))


def _meets(way: Array, places: Array, reach_m: float) -> bool:
    """What the base is passing or leaving does not count, however near."""
    gaps = np.linalg.norm(places[np.abs(places - way[0]).max(axis=1, initial=0) < 2, None] - way, axis=-1)
    return bool((gaps.min(axis=1) < np.minimum(reach_m, gaps[:, 0] - GRAZE_M)).any())


def _within(places: Array, xy: Array, reach_m: float) -> bool:
    return bool((np.linalg.norm(places - xy, axis=1) < reach_m).any())
