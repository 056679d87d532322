"""How far a laser's beams show the floor to be free."""

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.frame import Scan


def free_ends(scan: Scan) -> Array:
    """(n, 2): where each beam's free stretch ends.

    No return may mean open space, but also a black or glancing surface. So such a beam goes no further than the returns
    on either side of it, nor past the straight line between them, which is where a wall would run.
    """
    hits, misses = np.flatnonzero(scan.hit), np.flatnonzero(~scan.hit)
    offsets, ends = scan.ends - scan.origin, scan.ends.copy()
    ends[misses] = scan.origin
    if len(hits) < 2 or not len(misses):
        return ends
    place = np.searchsorted(hits, misses)
    before, after, beams = offsets[hits[place - 1]], offsets[hits[place % len(hits)]], offsets[misses]
    beams = beams / np.linalg.norm(beams, axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        to_line = _cross(before, after) / _cross(beams, after - before)
    flanks = np.minimum(np.linalg.norm(before, axis=1), np.linalg.norm(after, axis=1))
    ends[misses] += beams * np.minimum(np.nan_to_num(to_line).clip(min=0), flanks)[:, None]
    return ends


def _cross(first: Array, second: Array) -> Array:
    return np.asarray(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0])
