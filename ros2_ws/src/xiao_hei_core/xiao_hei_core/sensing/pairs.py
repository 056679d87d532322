"""The calibration under which pairs of frames agree best."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from xiao_hei_core.geometry import Array, invert, inverted
from xiao_hei_core.sensing.agreement import LEAST_OVERLAP, Agreement, agreement, relative
from xiao_hei_core.sensing.calibration import AXES, Calibration
from xiao_hei_core.sensing.surfaces import Surface
from xiao_hei_core.sensing.trajectory import Trajectory

# Centimetres, millimetres, an L515's quarters, TUM's fifths, a D405's tenths and so on, read as millimetres or metres.
UNITS = (1.0, 10.0, 0.5, 0.25, 0.2, 0.125, 0.1, 1 / 32, 0.01, 0.001, 0.00025, 0.0002, 0.0001, 1000.0)
COMMON_UNITS = (1.0, 0.25, 0.001)  # which are tried together with all the axes
PLAUSIBLE_RANGE_M = (0.2, 12.0)  # the median depth of images taken indoors
COARSE_LAGS_S, FINE_LAGS_S = np.arange(-50, 51) / 10, np.arange(-9, 10) / 100
OUTLIER_SHARE = 0.15  # of the pairs: the worst, in which someone walked by or the pose jumped, are left out
BETTER = 0.6  # a change must bring the mismatch down to this share of what it was...
GAIN_PER_PAIR = 0.15  # ...and by this much over the number of pairs, since few pairs may agree by chance
NOISE_MISMATCH = 0.008  # what the best scans have
GROSS_MISMATCH = 0.1  # wrong axes give more, and are the dearest to try
CORRECTED_MISMATCH = 0.2  # a calibration that leaves more is not the cause
ROUNDS = 3  # of the search, each of which corrects one thing


@dataclass(frozen=True, eq=False)
class Shot:
    stamp: float
    pose: Array  # of the colour image, which is the one that the trajectory has
    surface: Surface


@dataclass(frozen=True, eq=False)
class Pairs:
    """Frames as they came, each pair from two poses that are near enough to share a view."""

    pairs: Sequence[tuple[Shot, Shot]]
    trajectory: Trajectory

    def agreements(self, tried: Sequence[Calibration]) -> Agreement:
        """(calibrations, pairs); NaN where a pose is not known."""
        lags, scales = np.array([(each.lag_s, each.scale) for each in tried]).T
        inverse, axes = np.array([each.inverse for each in tried]), AXES[[each.axes for each in tried]]

        def poses(shot: Shot) -> Array:
            found = np.tile(shot.surface.pose, (len(tried), 1, 1))
            if (lagged := lags != 0).any():
                found[lagged] = self.trajectory.at(shot.stamp - lags[lagged]) @ invert(shot.pose) @ shot.surface.pose
            return np.asarray(np.where(inverse[:, None, None], inverted(found), found) @ axes)

        shares = []
        for one, other in self.pairs:
            steps = relative(poses(one), poses(other))
            steps[:, :3, 3] /= scales[:, None]
            shares.append(np.where(np.isfinite(steps[:, 0, 3]), agreement(one.surface, other.surface, steps), np.nan))
        return Agreement(*np.stack(shares, axis=-1))

    def pooled(self, tried: Sequence[Calibration]) -> Agreement:
        """(calibrations,): over the pairs but for the outliers; nothing for one that leaves few with a pose."""
        met, contradicted = self.agreements(tried)
        known = np.isfinite(met).sum(axis=1, keepdims=True)
        kept = contradicted.argsort(axis=1).argsort(axis=1) < np.floor((1 - OUTLIER_SHARE) * known)
        kept &= 2 * known > len(self.pairs)
        return Agreement(*(np.where(kept, [met, contradicted], 0).sum(axis=2) / kept.sum(axis=1).clip(min=1)))

    def mismatch(self, calibration: Calibration) -> float:
        """1 where the frames seem to share nothing."""
        return float(np.nan_to_num(self.pooled([calibration]).mismatch[0], nan=1.0))

    def better(self, present: Calibration, tried: Sequence[Calibration]) -> Calibration | None:
        """The best of those tried, if it is clearly better than the present one."""
        found = self.pooled([present, *tried])
        best, mismatch = int(np.argmax(found.met - found.contradicted)), np.nan_to_num(found.mismatch, nan=1.0)
        clearly = mismatch[best] < min(BETTER * mismatch[0], mismatch[0] - GAIN_PER_PAIR / len(self.pairs))
        return tried[best - 1] if clearly and found.met[best] > max(found.met[0], 2 * LEAST_OVERLAP) else None

    def fit(self, present: Calibration, scales: Sequence[float]) -> Calibration:
        """`present`, unless the frames say clearly what is wrong with it."""
        found = present
        for _ in range(ROUNDS):
            mismatch = self.mismatch(found)
            if mismatch < NOISE_MISMATCH + GAIN_PER_PAIR / len(self.pairs):
                break
            step = self.better(found, list(_neighbours(found, scales, mismatch > GROSS_MISMATCH)))
            if step is None:
                break
            found = step
        if found.lag_s != present.lag_s:
            tried = _near_in_time(found)
            fine = self.pooled(tried)
            found = tried[int(np.argmax(fine.met - fine.contradicted))]
        return found if found == present or self.mismatch(found) < CORRECTED_MISMATCH else present


def plausible_units(typical_range: float) -> list[float]:
    return [unit for unit in UNITS if PLAUSIBLE_RANGE_M[0] <= unit * typical_range <= PLAUSIBLE_RANGE_M[1]]


def _neighbours(present: Calibration, scales: Sequence[float], gross: bool) -> Iterator[Calibration]:
    """The plainest come first, so that they win a tie."""
    yield Calibration(scale=present.scale)
    yield from (replace(present, scale=scale) for scale in scales)
    yield from _near_in_time(present)
    yield from (replace(present, lag_s=lag) for lag in sorted(COARSE_LAGS_S.tolist(), key=math.fabs))
    if gross:
        common = dict.fromkeys([present.scale, *(scale for scale in scales if scale in COMMON_UNITS)])
        for inverse, scale, axes in product((False, True), common, range(len(AXES))):
            yield Calibration(axes, inverse, scale, present.lag_s)


def _near_in_time(present: Calibration) -> list[Calibration]:
    return [replace(present, lag_s=round(present.lag_s + lag, 2) + 0.0) for lag in FINE_LAGS_S.tolist()]
