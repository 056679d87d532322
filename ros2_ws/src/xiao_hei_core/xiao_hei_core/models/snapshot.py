"""One tick's knowledge, copied so that a prompt can be made of it while the ticks go on."""

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.portraits import Portrait
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.world.situation import Situation


@dataclass(frozen=True, eq=False)
class Snapshot:
    pose: Pose2D
    frame: Frame
    grid: OccupancyGrid
    scene: Scene
    trail: tuple[Pose2D, ...]
    portraits: Mapping[int, Portrait]
    radius: float

    @classmethod
    def of(cls, situation: Situation) -> "Snapshot":
        grid = copy.deepcopy(situation.grid)
        trail, portraits = tuple(situation.trail), dict(situation.perception.portraits.by_id)
        return cls(situation.pose, situation.frame, grid, situation.scene, trail, portraits, situation.radius)


def pose_text(pose: Pose2D) -> str:
    return f"({pose.x:.1f}, {pose.y:.1f}) heading {round(math.degrees(pose.yaw)) % 360}"
