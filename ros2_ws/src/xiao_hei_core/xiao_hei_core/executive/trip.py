"""A drive to a piece of floor that a person has pointed at."""

import numpy as np
import shapely

from xiao_hei_core.executive.inquiry import Job
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language import Answer
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.navigation.supervisor import Waypoint
from xiao_hei_core.skills.control import Control, Steps
from xiao_hei_core.skills.follow import follow


class Trip(Job):
    """To the reachable point of `area` that is nearest to its middle. `where` is the area in words."""

    def __init__(self, control: Control, area: shapely.Geometry, where: str) -> None:
        super().__init__(f"Go to {where}.")
        self.phase, self._control, self._area, self._where = "driving", control, area, where

    def steps(self) -> Steps[None]:
        control = self._control
        try:
            while control.problem is not None:
                yield
            if (goal := self._goal()) is None:
                without = " that stays out of the keep-out zones" * bool(control.world.zones)
                self.answer = Answer(type="cannot", say=f"I know no way to {self._where}{without}.")
                return
            say, there = f"I'll go to {self._where}.", [(round(goal.x, 2), round(goal.y, 2))]
            self.answer = Answer(type="instruction_following", say=say, waypoints=there, sure=True, score=1)
            if failure := (yield from follow(control, [Waypoint(goal, f"go to {self._where}")])):
                self.answer = self.answer.adding(f"But I didn't get there: {failure}.", arrived=False)
        finally:
            self.phase = "idle"

    def _goal(self) -> Pose2D | None:
        world, middle = self._control.world, self._area.point_on_surface().coords[0]
        for grid in (each for each in world.grids() if each.layers.size):
            points = Paths(grid, world.pose, world.radius).points
            if len(inside := points[shapely.contains_xy(self._area, *points.T)]):
                x, y = inside[np.linalg.norm(inside - middle, axis=1).argmin()].tolist()
                return Pose2D(x, y, world.pose.bearing_to((x, y)))
        return None
