"""Whether a recording's frames add up to one room: it is corrected where they say how, and else the cause is named."""

import math
from collections import deque
from dataclasses import replace
from itertools import pairwise

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.agreement import agreement, relative
from xiao_hei_core.sensing.calibration import BODY_AXES, Calibration
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.pairs import GROSS_MISMATCH, PLAUSIBLE_RANGE_M, Pairs, Shot, plausible_units
from xiao_hei_core.sensing.surfaces import Surface
from xiao_hei_core.sensing.trajectory import Trajectory

APART_M, APART_RAD = 0.15, 0.15  # nearer poses agree under any calibration
KEPT_SHOTS, TRIED_PAIRS = 65, 16
FIRST_CHECKS, CHECK_EVERY = (4, 8), 16  # in pairs
VERDICT_PAIRS = 8  # with fewer, nothing is refused, and no lag is taken off
BROKEN_MISMATCH = 0.35  # of the median pair; real scans have 0.02, and people in view add little
ODD_SCALES = np.geomspace(1 / 16, 16, 57)
ODD_SCALE_ERROR = 1.2  # a smaller error may be the odometry's, and costs little
FOUND_SCALE_ERROR = 1.15  # a unit that was found, and is further off, was only the nearest of those tried
STILL_FRAMES, FROZEN_MISMATCH = 20, 0.6  # at one pose, in which most of the picture has changed
LONGEST_STEP_M = 20.0  # between two frames
MILLIMETRES_FROM_M = 100.0  # no depth camera reaches so far
OVERHEAD_COSINE = 0.7  # hardly any camera looks so steeply up; a body frame's z does
SET_SCALE = "set XIAO_HEI_DEPTH_SCALE to the depth's metres per unit"


class Consistency:
    def __init__(self, scale_given: bool) -> None:
        self.calibration = Calibration()
        self.trajectory = Trajectory()
        self.fault: str | None = None
        self.revision = 0  # counts the changes that make earlier frames wrong
        self.scale_known = scale_given  # whether the user or the camera's motion has confirmed the depth unit
        self._scale_given, self._count, self._due = scale_given, 0, False
        self._shots: deque[Shot] = deque(maxlen=KEPT_SHOTS)
        self._still: deque[float] = deque(maxlen=STILL_FRAMES)  # mismatches of frames some way apart at one pose
        self._recent: deque[Shot] = deque(maxlen=STILL_FRAMES // 2)  # since the pose last changed
        self._searched_at = 0.0  # the mismatch that the last search could not bring down

    def add(self, frame: Frame, surface: Surface) -> None:
        if self._recent and frame.stamp < self._recent[-1].stamp:  # time began again
            self._shots.clear()
        own = frame.source.trajectory if frame.source else Trajectory.of(np.array([frame.stamp]), frame.pose[None])
        self.trajectory = self.trajectory.followed_by(own)
        if frame.depth is None or surface.empty:
            return
        shot = Shot(frame.stamp, frame.pose, surface)
        if not self._count:
            self.calibration = self._first_guess(frame, surface)
        if not self._shots or apart(self._shots[-1].pose, shot.pose):
            self._shots.append(shot)
            self._still.clear()
            self._recent.clear()
            self._due |= self._count in FIRST_CHECKS or self._count % CHECK_EVERY == 0 or self.fault is not None
            self._count += 1
        else:
            earlier = self._recent[0].surface
            found = agreement(earlier, surface, relative(earlier.pose, surface.pose))
            self._still.append(float(np.nan_to_num(found.mismatch)))
            self._due |= (self.fault == _FROZEN) != self._frozen()
        self._recent.append(shot)

    def check(self, force: bool = False) -> None:
        """Bring `calibration` and `fault` up to date, if enough has come since they were."""
        if not (self._due or force):
            return
        self._due, self.fault, every = False, _FROZEN if self._frozen() else None, list(pairwise(self._shots))
        if len(every) < FIRST_CHECKS[0]:
            return
        chosen = np.unique(np.linspace(0, len(every) - 1, TRIED_PAIRS).astype(int))
        pairs = Pairs([every[index] for index in chosen], self.trajectory)
        mismatch = pairs.mismatch(self.calibration)
        if force or self._count <= 2 * CHECK_EVERY + 1 or mismatch > min(2 * self._searched_at, BROKEN_MISMATCH):
            typical = float(np.median([shot.surface.typical_range for shot in self._shots]))
            found = pairs.fit(self.calibration, [] if self._scale_given else plausible_units(typical))
            only_lag = replace(found, lag_s=self.calibration.lag_s) == self.calibration
            if only_lag and len(every) < VERDICT_PAIRS and not force:  # of so many lags, one fits a few pairs by chance
                found = self.calibration
            self.revision += found != self.calibration and not (only_lag and mismatch < GROSS_MISMATCH)
            self.calibration, self._searched_at = found, pairs.mismatch(found)
        if not self.scale_known:
            halved = replace(self.calibration, scale=self.calibration.scale / 2)
            self.scale_known = pairs.better(halved, [self.calibration]) is not None
        if len(every) >= VERDICT_PAIRS:
            self.fault = self.fault or self._verdict(pairs, Pairs(every, self.trajectory))

    def _first_guess(self, frame: Frame, surface: Surface) -> Calibration:
        """For a camera that has yet to move."""
        in_millimetres = surface.typical_range > MILLIMETRES_FROM_M and not self._scale_given
        body = frame.source and "optical" not in frame.source.camera_frame and frame.pose[2, 2] > OVERHEAD_COSINE
        return Calibration(axes=BODY_AXES if body else 0, scale=0.001 if in_millimetres else 1.0)

    def _frozen(self) -> bool:
        return len(self._still) == STILL_FRAMES and bool(np.median(self._still) > FROZEN_MISMATCH)

    def _verdict(self, pairs: Pairs, every: Pairs) -> str | None:
        present = self.calibration
        step = float(np.median([math.dist(one.surface.eye, other.surface.eye) for one, other in pairs.pairs]))
        if step > LONGEST_STEP_M:
            return f"the camera moves {step:.3g} m from one frame to the next; give the poses in metres"
        if present.scale == 1 and pairs.mismatch(present) < GROSS_MISMATCH / 2:
            return None
        odd = pairs.better(present, [replace(present, scale=present.scale * each) for each in ODD_SCALES.tolist()])
        allowed = ODD_SCALE_ERROR if present.scale == 1 else FOUND_SCALE_ERROR
        if odd is not None and abs(math.log(odd.scale / present.scale)) > math.log(allowed):
            typical = odd.scale * pairs.pairs[0][0].surface.typical_range
            if pairs.mismatch(odd) < GROSS_MISMATCH and PLAUSIBLE_RANGE_M[0] < typical:
                return (
                    f"depth and poses disagree in scale, as if true depth were {odd.scale:.2g} times what was read; "
                    f"{SET_SCALE}, or give the poses in metres"
                )
        mismatches = every.agreements([present]).mismatch[0]
        mismatches = mismatches[np.isfinite(mismatches)]
        if len(mismatches) >= VERDICT_PAIRS and np.median(mismatches) > BROKEN_MISMATCH:
            return (
                f"the frames do not add up to one room: {np.median(mismatches):.0%} of what neighbours share "
                "disagrees; check that images and poses are on one clock, that the poses are this camera's, "
                "and the depth unit (XIAO_HEI_DEPTH_SCALE)"
            )
        return None


_FROZEN = "the pictures change while the pose stands still; check that the fixed frame (map_frame) is fixed in the room"


def apart(one: Array, other: Array) -> bool:
    """Whether two poses give views that are worth comparing."""
    cosine = ((one[:3, :3] * other[:3, :3]).sum() - 1) / 2
    return bool(math.dist(one[:3, 3], other[:3, 3]) > APART_M or cosine < math.cos(APART_RAD))
