"""How much of a localiser's jump each earlier view must follow.

After a relocalisation all of them were off alike, and all follow. After a loop closure the early ones were right, and
the error grew on the way. Depth tells which, in a pose graph whose unknowns are the views' shares of the jump.
"""

import numpy as np
from scipy import linalg, optimize
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import Array, invert, transform_points
from xiao_hei_core.sensing.agreement import agreement
from xiao_hei_core.sensing.jumps import displacement
from xiao_hei_core.sensing.surfaces import Surface

DIFFERENCES = np.arange(-5, 21) / 20  # that are tried between the shares of two views
MISMATCH_SCALE, UNKNOWN_MISMATCH = 0.015, 0.1  # a difference is e times less likely for each of the first
LINKED_MISMATCH = 0.08  # two views that fit no better under any difference say nothing
LEAST_SPREAD, STEP_SPREAD = 0.03, 0.3  # of a measured difference; of an unmeasured one between neighbours
REVISIT_VIEWS, REVISIT_M = 6, 2.5  # so long before, and no further off than this, a view is one of the same place
SAME_M = 0.06  # a share that leaves a view this near to either end is taken for that end
ROBUST_ROUNDS = 6


class Drift:
    def __init__(self, undo: Array) -> None:
        """`undo` takes a view that has followed the jump back to where it was."""
        self.views: list[Surface] = []
        self._twist = _logarithm(undo)
        self._undo, self._tried = undo, self.undone(DIFFERENCES)
        self._marks = np.zeros((2, 0, 2, 3))  # moved and unmoved: each view's eye, and the point that it looks at
        self._links: list[tuple[int, int, float, float]] = []  # older, newer, difference, spread

    def undone(self, shares: Array) -> Array:
        """(n, 4, 4): those shares of `undo`."""
        return np.asarray(linalg.expm(shares[:, None, None] * self._twist))

    def add(self, view: Surface) -> None:
        """Compare the next view, which is not empty, with the one before and with earlier ones of the same place."""
        newer, marks = len(self.views), transform_points(view.pose, np.array([[0, 0, 0], [0, 0, view.typical_range]]))
        apart = np.linalg.norm(self._marks[:, : max(0, newer - REVISIT_VIEWS)] - marks, axis=-1).sum(axis=-1)
        revisited = {int(row.argmin()) for row in apart if row.min(initial=np.inf) < REVISIT_M}
        for older in sorted(revisited | {newer - 1} - {-1}):
            other = self.views[older]
            mismatches = agreement(other, view, invert(view.pose) @ self._tried @ other.pose).mismatch
            mismatches = np.nan_to_num(mismatches, nan=UNKNOWN_MISMATCH)
            if mismatches.min() < LINKED_MISMATCH:
                odds = np.exp((mismatches.min() - mismatches) / MISMATCH_SCALE)
                mean = float(np.average(DIFFERENCES, weights=odds))
                spread = float(np.hypot(np.average(np.square(DIFFERENCES - mean), weights=odds) ** 0.5, LEAST_SPREAD))
                self._links.append((older, newer, float(DIFFERENCES[mismatches.argmin()]), spread))
        self.views.append(view)
        self._marks = np.append(self._marks, np.array([marks, transform_points(self._undo, marks)])[:, None], axis=1)

    def shares(self, before: int) -> Array:
        """For the first so many views, which came before the jump: from 0, which follows it, to 1, which stays."""
        if before < 2:
            return np.zeros(before)
        links = np.array([*self._links, *((each - 1, each, 0, STEP_SPREAD) for each in range(1, before))])
        (older, newer), (differences, spreads) = links[:, :2].T.astype(int), links[:, 2:].T
        # The last view before the jump follows it whole, as do all after: odometry is unbroken there.
        slopes = np.zeros((len(links), len(self.views)))
        slopes[np.arange(len(links)), older], slopes[np.arange(len(links)), newer] = 1, -1
        slopes, weights = slopes[:, : before - 1], spreads**-2
        for _ in range(ROBUST_ROUNDS):
            shares = np.linalg.solve((slopes.T * weights) @ slopes, slopes.T @ (weights * differences))
            weights = 1 / (np.square(spreads) + np.square(slopes @ shares - differences))
        shares = optimize.isotonic_regression(np.r_[shares, 0], increasing=False).x
        near = min(0.25, SAME_M / displacement(self._undo, self.views[before - 1].pose))
        return np.select([shares < near, shares > 1 - near], [0, 1], shares)


def _logarithm(transform: Array) -> Array:
    """The steady screw motion that ends in a transform. Unlike `linalg.logm`, it is real at half a turn."""
    twist = np.zeros((4, 4))
    twist[:3, :3] = np.cross(np.eye(3), Rotation.from_matrix(transform[:3, :3]).as_rotvec())
    swept = linalg.expm(np.block([[twist[:3, :3], np.eye(3)], [np.zeros((3, 6))]]))[:3, 3:]
    twist[:3, 3] = np.linalg.solve(swept, transform[:3, 3])
    return twist
