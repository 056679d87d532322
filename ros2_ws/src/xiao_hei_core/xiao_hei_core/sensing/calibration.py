"""What may be wrong in all the frames of a recording alike: the camera's axes, the depth unit, the lag of images."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, invert, inverted, rigid
from xiao_hei_core.sensing.frame import DepthImage, Frame
from xiao_hei_core.sensing.trajectory import Trajectory

# Every way to lay optical axes along those of another frame, the unchanged one first.
_TURNS = sorted(Rotation.create_group("O").as_matrix().round() + 0.0, key=lambda turn: -turn.trace())
AXES = np.array([rigid(turn=turn) for turn in _TURNS])
BODY_AXES = int(np.abs(AXES - BODY_FROM_OPTICAL).sum(axis=(1, 2)).argmin())
SAME_VIEW_COSINE = 0.7  # a colour camera that looks further from its depth camera has other axes


@dataclass(frozen=True)
class Calibration:
    axes: int = 0  # in `AXES`: the optical frame in the frame that the pose is of
    inverse: bool = False  # the poses are of the world in the camera
    scale: float = 1.0  # true metres for each metre of depth as it was read
    lag_s: float = 0.0  # how long before its stamp an image was taken, on the poses' clock

    @property
    def keeps_poses(self) -> bool:
        """Whether a frame stays where the transform tree put it."""
        return not (self.lag_s or self.inverse)

    def correct(self, frame: Frame, trajectory: Trajectory) -> Frame:
        """Its pose is NaN if the trajectory does not know the time at which it was truly taken."""
        if self == Calibration() or frame.depth is None:
            return frame
        poses = np.array([frame.pose, frame.depth.pose])
        if self.lag_s:
            poses = trajectory.at(np.array([frame.stamp - self.lag_s]))[0] @ invert(frame.pose) @ poses
        pose, depth_pose = (inverted(poses) if self.inverse else poses) @ AXES[self.axes]
        metres = frame.depth.metres if self.scale == 1 else frame.depth.metres * np.float32(self.scale)
        return replace(frame, pose=pose, depth=DepthImage(metres, frame.depth.camera, depth_pose))

    def notices(self) -> list[str]:
        """What a user is to be told of it."""
        frame = "its body frame" if self.axes == BODY_AXES else "a frame with other axes"
        corrected = {
            f"the camera's poses are those of {frame}, not of its optical frame; they were turned": self.axes,
            "the poses are of the world in the camera; they were inverted": self.inverse,
            f"depth is in another unit than its encoding says; it was multiplied by {self.scale:g}": self.scale != 1,
            f"images are stamped {self.lag_s:+.2f} s from their poses; that was taken off": self.lag_s,
        }
        return [notice for notice, needed in corrected.items() if needed]


def with_same_axes(frame: Frame) -> Frame:
    """Where only one of the two images names an optical frame, the colour image takes the depth image's axes."""
    if frame.depth is None or frame.pose[:3, 2] @ frame.depth.pose[:3, 2] > SAME_VIEW_COSINE:
        return frame
    poses = frame.pose @ AXES
    return replace(frame, pose=poses[np.argmax((poses[:, :3, :3] * frame.depth.pose[:3, :3]).sum(axis=(1, 2)))])
