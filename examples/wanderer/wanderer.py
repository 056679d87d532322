"""An explorer that drives to the nearest floor that is far from everywhere it has stood, and looks all round."""

import math

import numpy as np

from xiao_hei_core.explorers import Explorer, Finished, Situation, Waypoint
from xiao_hei_core.geometry import Pose2D

APART_M, CLEARANCE_M, TURNS = 1.8, 0.35, 3


class Wanderer(Explorer):
    def __init__(self) -> None:
        self.stops: list[np.ndarray] = []
        self.turns_left = TURNS

    def propose(self, situation: Situation) -> Waypoint | Finished:
        pose = situation.pose
        if self.turns_left:
            self.turns_left -= 1
            return Waypoint(pose._replace(yaw=pose.yaw + math.tau / (TURNS + 1)), "a look around")
        self.stops.append(pose.xy)
        paths = situation.paths  # everywhere that the base can get to, and what each way costs
        gaps = np.linalg.norm(paths.points[:, None] - self.stops, axis=2).min(axis=1)
        new = (gaps > APART_M) & (paths.clearances > CLEARANCE_M)
        if not new.any():
            return Finished("it has stood near everywhere")
        self.stops.append(goal := paths.points[new][paths.costs[new].argmin()])  # tried, even if it is not reached
        self.turns_left = TURNS
        return Waypoint(Pose2D(goal[0], goal[1], pose.bearing_to(goal)), "somewhere new")


def create(*_: object) -> Wanderer:
    return Wanderer()
