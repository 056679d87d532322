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
    span, parts = _cross(before, after), (_cross(before, beams), _cross(beams, after))
    between = (span * parts[0] > 0) & (span * parts[1] > 0)  # never, where the gap is half a turn or more
    to_line = np.divide(span, parts[0] + parts[1], out=np.zeros(len(span)), where=between)
    flanks = np.minimum(np.linalg.norm(before, axis=1), np.linalg.norm(after, axis=1))
    ends[misses] += beams * np.minimum(to_line, flanks)[:, None]
    return ends


def _cross(first: Array, second: Array) -> Array:
    return np.asarray(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0])
