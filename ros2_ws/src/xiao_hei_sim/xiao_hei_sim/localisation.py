"""Where the robot believes it is: wheel odometry that drifts, and a localiser that nearly corrects it."""

import math

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D, invert, wrap_angle

WHEEL_SCALE_ERROR = 0.01  # fixed for a run, as worn wheels are
DRIFT_M, DRIFT_RAD = 0.01, 0.01  # per root metre driven and per root radian turned
RESIDUAL = np.array([0.007, 0.007, math.radians(0.3)])  # what localisation leaves: 1 cm in all, and the heading
RESIDUAL_MEMORY = 2.0  # metres plus radians of motion over which that error changes


def moved(pose: Pose2D, distance: float, turn: float) -> Pose2D:
    """After a short arc."""
    heading = pose.yaw + turn / 2
    x, y = pose.x + distance * math.cos(heading), pose.y + distance * math.sin(heading)
    return Pose2D(x, y, float(wrap_angle(pose.yaw + turn)))


class Localisation:
    def __init__(self, rng: np.random.Generator) -> None:
        self.odometry = Pose2D(0.0, 0.0, 0.0)  # the odom frame starts under the robot
        self._rng = rng
        self._scales = rng.normal(1, WHEEL_SCALE_ERROR, 2)
        self._error = rng.normal(0, RESIDUAL)

    def update(self, distance: float, turn: float) -> None:
        """Take in a true motion of the base."""
        motion = abs(distance) + abs(turn)
        slip = self._rng.normal(0, [DRIFT_M * math.sqrt(abs(distance)), DRIFT_RAD * math.sqrt(motion)])
        self.odometry = moved(self.odometry, *(self._scales * (distance, turn) + slip).tolist())
        kept = math.exp(-motion / RESIDUAL_MEMORY)
        self._error = kept * self._error + math.sqrt(1 - kept**2) * self._rng.normal(0, RESIDUAL)

    def pose(self, true_pose: Pose2D) -> Pose2D:
        x, y, yaw = (self._error + true_pose).tolist()
        return Pose2D(x, y, wrap_angle(yaw))

    def map_from_odom(self, true_pose: Pose2D) -> Array:
        return self.pose(true_pose).matrix() @ invert(self.odometry.matrix())
