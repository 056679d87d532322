"""Glass. A depth camera measures nothing on a dark screen, and measures another room in a mirror or a window."""

from collections.abc import Sequence

import numpy as np

from xiao_hei_core.geometry import Array, rotation_2d
from xiao_hei_core.perception.background import wall_plane
from xiao_hei_core.scene.box import Box
from xiao_hei_core.sensing.views import View

RIM = 0.12  # of a box's size, on each side of its edge
RIM_SAMPLES = 40  # across a box
PLANE_M, BEHIND_M = 0.04, 0.25  # a window is set back in its wall by less than the second
OPEN_SHARE, SILL_SHARE, LOWEST_SILL_M = 0.3, 0.4, 0.1


def glazed(view: View, box: Array, seen_through: bool) -> View | None:
    """The view with the plane around a box drawn across it: where depth is missing or, if `seen_through`, beyond.

    None for an opening with no wall under it, which may as well be a doorway.
    """
    sides = np.tile(box[2:] - box[:2], 2) * (-1, -1, 1, 1)
    outer, inner, own = (_window(box + share * sides) for share in (RIM, -RIM, 0))
    rim = np.zeros(view.depth.shape, bool)
    rim[outer], rim[inner] = True, False
    step = max(1, int(sides.max()) // RIM_SAMPLES)
    plane = wall_plane(view.points[::step, ::step][(rim & np.isfinite(view.depth))[::step, ::step]], view.eye, PLANE_M)
    if plane is None:
        return view
    normal, offset = plane
    closing = view.camera.rays()[own] @ (normal @ view.frame.pose[:2, :3])
    with np.errstate(divide="ignore"):
        on_plane = (offset - normal @ view.eye[:2]) / closing
    depth = view.depth.copy()
    lost = np.isnan(depth[own]) | (seen_through & ((on_plane - depth[own]) * closing > BEHIND_M))
    if seen_through and lost.mean() > OPEN_SHARE:
        under = view.points[own[0].stop : outer[0].stop + 1, inner[1]]
        sill = (under[..., :2] @ normal - offset > -BEHIND_M) & (under[..., 2] > LOWEST_SILL_M)
        if np.count_nonzero(sill) <= SILL_SHARE * sill.size:
            return None
    depth[own] = np.where(lost & (closing < 0), on_plane, depth[own])
    return View(view.frame, view.camera, depth)


def seen_in(pane: Box, thing: Box, eyes: Sequence[Array]) -> float:
    """The share of the eyes that had the pane between them and the thing."""
    turn = rotation_2d(pane.yaw)
    places = np.array([thing.position, *eyes]) - pane.position
    places[:, :2] = places[:, :2] @ turn
    across = int(pane.size[1] < pane.size[0])
    target, starts = places[0], places[1:]
    if abs(target[across]) < BEHIND_M:
        return 0.0
    apart = starts[:, across] * target[across] < 0
    shares = starts[apart, across] / (starts[apart, across] - target[across])
    crossings = starts[apart] + shares[:, None] * (target - starts[apart])
    return float((np.abs(crossings) <= np.divide(pane.size, 2) + BEHIND_M / 2).all(axis=1).sum() / len(starts))


def _window(box: Array) -> tuple[slice, slice]:
    left, top, right, bottom = np.round(box).astype(int).clip(0).tolist()
    return slice(top, bottom), slice(left, right)
