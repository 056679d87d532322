"""Measuring a jump of the fixed frame from two frames alone, where no transform from map to odom gives it."""

from dataclasses import dataclass

import numpy as np

from xiao_hei_core.geometry import Array, invert, rigid, transform_points
from xiao_hei_core.sensing.agreement import agreement, align, relative
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.surfaces import Surface

JUMP_M = 0.2  # a localiser's everyday corrections move what is in view by less, and fusion bears that
IN_VIEW = np.array([[0, 0, 0], [0, 0, 2.5]])  # the camera, and what it typically looks at
IMPOSSIBLE_M = 100.0  # such a leap is no motion, whatever depth says
ALIGNED_MISMATCH, ALIGNED_SHARE = 0.06, 0.3  # an alignment must be this good, on this much of the view, to be believed
ALIKE = 0.75  # the correlation of two pictures of one place; depth alone fits any wall to any other
LEAST_PIXELS = 50  # for such a correlation


@dataclass(frozen=True, eq=False)
class Step:
    frame: Frame
    surface: Surface
    odometry: Array | None  # map from odom
    jump: Array | None = None  # that came just before it: the new map from the old
    broken: bool = False  # its pose does not follow from the last, though no jump could be measured


def displacement(transform: Array, pose: Array) -> float:
    """How far a change of map moves a camera, or what it looks at."""
    points = transform_points(pose, IN_VIEW)
    return float(np.linalg.norm(transform_points(transform, points) - points, axis=1).max())


def measured_jump(last: Step, step: Step) -> Array | None:
    """The new map from the old; None if the camera's own motion may explain the change of pose."""
    before, after = last.surface, step.surface
    given = relative(before.pose, after.pose)
    true = np.eye(4) if np.linalg.norm(given[:3, 3]) > IMPOSSIBLE_M else None
    if not (before.empty or after.empty):
        # The poses have the first word, and depth corrects them no further than it must.
        if agreement(before, after, given).mismatch < ALIGNED_MISMATCH and _likeness(last, step, given) > ALIKE:
            return None
        for guess in (given, np.eye(4), rigid(turn=given[:3, :3])):
            fit = agreement(before, after, found := align(before, after, guess))
            if fit.mismatch < ALIGNED_MISMATCH and fit.met > ALIGNED_SHARE and _likeness(last, step, found) > ALIKE:
                true = found
                break
    if true is None:
        return None
    jump = after.pose @ true @ invert(before.pose)
    return jump if displacement(jump, before.pose) > JUMP_M else None


def _likeness(one: Step, other: Step, other_from_one: Array) -> float:
    """The correlation of two pictures' brightness, at the surface points that both show."""
    points, shades = one.surface.smooth[0], []
    for step, transform in ((one, np.eye(4)), (other, other_from_one)):
        frame = step.frame
        pixels = frame.camera.project(transform_points(relative(step.surface.pose, frame.pose) @ transform, points))
        inside = ((pixels > 0) & (pixels < np.array(frame.image.shape[1::-1]) - 1)).all(axis=1)
        columns, rows = np.where(inside[:, None], pixels, 0).round().astype(int).T
        shades.append(np.where(inside, frame.image[rows, columns].sum(axis=1), np.nan))
    both = np.array(shades)[:, np.isfinite(shades).all(axis=0)]
    return float(np.corrcoef(both)[0, 1]) if both.shape[1] >= LEAST_PIXELS and both.std(axis=1).all() else 0.0
