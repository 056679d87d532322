"""One tick's knowledge, copied so that a prompt can be made of it while the ticks go on."""

import copy
import math
from dataclasses import dataclass

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.keyframes import KeyFrame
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
    key_frames: tuple[KeyFrame, ...]
    radius: float

    @classmethod
    def of(cls, situation: Situation) -> "Snapshot":
        grid, key_frames = copy.deepcopy(situation.grid), tuple(situation.perception.key_frames)
        trail = tuple(situation.trail)
        return cls(situation.pose, situation.frame, grid, situation.scene, trail, key_frames, situation.radius)


def pose_text(pose: Pose2D) -> str:
    return f"({pose.x:.1f}, {pose.y:.1f}) heading {round(math.degrees(pose.yaw)) % 360}"
