"""Judging a goal from poses alone, for a base that takes waypoints and reports nothing."""

from xiao_hei_core.geometry import Pose2D, wrap_angle
from xiao_hei_core.ports import Navigation, NavState

NEAR_M = 1.2  # the base moves a waypoint up to about a metre, to be clear of obstacles
THERE_M = 0.3  # nearer than this it has no reason to set off at all
STILL_M, STILL_RAD = 0.04, 0.1  # less is the jitter of localisation
REST_S = 0.8
SETTING_OFF_S = 2.0  # how long a base that has not yet moved may be thinking
GIVE_UP_S = 4.0  # far from the goal it may only be pausing


class ArrivalJudge:
    def __init__(self) -> None:
        self._status = Navigation()
        self._goal = self._rest_pose = Pose2D(0, 0)
        self._rest_since = 0.0
        self._has_moved = False

    def start(self, goal: Pose2D, pose: Pose2D, now: float) -> None:
        self._status = Navigation(NavState.ACTIVE)
        self._goal, self._rest_pose, self._rest_since, self._has_moved = goal, pose, now, False

    def cancel(self) -> None:
        if self._status.state is NavState.ACTIVE:
            self._status = Navigation(NavState.CANCELED)

    def update(self, pose: Pose2D, now: float) -> Navigation:
        """How the goal stands. Call it a few times a second; a verdict stays until the next `start`."""
        if self._status.state is not NavState.ACTIVE:
            return self._status
        moving = (
            pose.distance_to(self._rest_pose) > STILL_M or abs(wrap_angle(pose.yaw - self._rest_pose.yaw)) > STILL_RAD
        )
        if moving or now < self._rest_since:
            self._rest_pose, self._rest_since = pose, now
            self._has_moved |= moving
        rested, distance = now - self._rest_since, pose.distance_to(self._goal)
        if distance <= NEAR_M and rested >= (REST_S if self._has_moved or distance < THERE_M else SETTING_OFF_S):
            self._status = Navigation(NavState.SUCCEEDED)
        elif rested >= GIVE_UP_S:
            self._status = Navigation(NavState.FAILED, f"the base came to rest {distance:.1f} m from the goal")
        return self._status
