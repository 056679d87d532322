"""From boxes in an image to the 3D points of the objects in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.background import support_height, wall_plane
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.views import View

MAX_RANGE_M = 5.5
MIN_POINTS = 5
MEASURED_SHARE = 0.25
SAMPLES_ACROSS = 26  # of a box, whatever its size, so that every detection costs about the same
RING = 0.25  # how far around a box its background is sampled, as a share of its size
FLOOR_M = 0.03
FLAT_SHARE = 0.15  # with less of the box left in front of a plane, the object lies in that plane
CLAIM_SCORE, CLAIM_AREA = 0.6, 0.4  # a fairly sure detection keeps its pixels from boxes far larger than its own
CLEAR_M, SLENDER_SHARE = 0.1, 0.03
SPILL_COST, CONTAINED = 6.0, 0.05
EDGE = 0.012  # of the image's side: a box this near the border has probably been cut off
_TOUCHING = np.ones((3, 3, 3), bool)


@dataclass(frozen=True, eq=False)
class Sighting:
    """One object, as one view shows it."""

    scores: Mapping[str, float]
    score: float  # that it is an object at all
    box: Array  # in the view's depth pixels
    points: Array
    color: Array
    range_m: float
    cut_off: bool
    support: float | None  # the height of the surface under it
    wall: complex  # the unit normal, seen from above, of the upright plane around it; 0 if there is none
    spill: float  # from 0 to 1: how far its surface runs on outside the box, as a whole object's would not


def lift(view: View, detections: Sequence[Detection]) -> list[Sighting]:
    scale = np.tile(np.divide(view.depth.shape[::-1], view.frame.image.shape[1::-1]), 2)
    boxes = np.array([detection.box for detection in detections]).reshape(-1, 4) * scale
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    claimed_by = np.full(view.depth.shape, np.inf, np.float32)  # the area of the smallest box that owns each pixel
    sightings = []
    for index in np.argsort(areas, kind="stable"):
        sighting = _lift_one(view, detections[index], boxes[index], claimed_by)
        if sighting is not None:
            sightings.append(sighting)
    return sightings


def _lift_one(view: View, detection: Detection, box: Array, claimed_by: Array) -> Sighting | None:
    size = box[2:] - box[:2]
    window, across, down = _window(box, view.depth.shape)
    depth, points = view.depth[window], view.points[window]
    offset = np.maximum(np.abs(across), np.abs(down))  # 1 at the box's edge
    valid = depth < MAX_RANGE_M
    inside = valid & (offset <= 1)
    middle = offset < 0.6
    # Where the middle is out of range, or in a lidar's blind zone, only the surroundings would be lifted.
    if inside.sum() < MIN_POINTS or (valid & middle).sum() < MEASURED_SHARE * middle.sum():
        return None
    near = float(np.sort(depth[inside])[inside.sum() // 4])
    noise = 0.006 + 0.003 * near**2
    above_floor = points[..., 2] > FLOOR_M + noise
    candidates = valid & above_floor & (claimed_by[window] > CLAIM_AREA * size.prod())
    ring = valid & (offset > 1.08)
    kind = kind_of(detection.label)
    flat, support = False, None

    wall = wall_plane(points[ring & above_floor], view.eye, 1.5 * noise)
    if wall is not None:
        standing_out = points[..., :2] @ wall[0] - wall[1]
        in_front = candidates & (standing_out > 2 * noise + 0.005)
        flat = (in_front & (offset < 0.8)).sum() < (0.5 if kind.place == "wall" else FLAT_SHARE) * 0.64 * inside.sum()
        recessed = (candidates & inside & (standing_out < -3 * noise)).sum() > 0.5 * (candidates & inside).sum()
        # A floor lamp covers little of its box, but it stands well clear of the wall and stays within the box.
        clear = candidates & (standing_out > CLEAR_M + noise)
        slender = kind.place != "wall" and not kind.holds and (clear & inside).sum() > SLENDER_SHARE * inside.sum()
        flat &= not recessed and not (
            slender and (clear & middle).sum() + (clear & inside).sum() > (clear & ring).sum()
        )
        in_plane = np.abs(standing_out) < 2 * noise + 0.005
        if recessed:
            candidates &= ~in_plane
        else:
            candidates = candidates & inside & (np.abs(standing_out) < 2 * noise + 0.04) if flat else in_front
    if not flat and not (kind.place == "floor" and kind.holds):
        tolerance = 0.004 + 0.6 * noise
        support = support_height(points[ring & (down > -0.5) & (depth < near + 0.8)], tolerance)
        if support is not None and support > 2 * FLOOR_M:
            rise = points[..., 2] - support
            off_it = candidates & ((np.abs(rise) if kind.place == "floor" else rise) > tolerance)
            flat = (off_it & inside).sum() < FLAT_SHARE * inside.sum()
            candidates = candidates & (np.abs(rise) < 2 * tolerance) & (offset < 0.9) if flat else off_it
    if (candidates & inside).sum() < MIN_POINTS:
        return None

    gap = max(0.03 + 2 * noise, 0.09 * size.max() * near / view.camera.fx)
    chosen, spill = _main_body(candidates, depth, across, down, gap)
    if chosen.sum() < MIN_POINTS:
        return None
    if detection.strength >= CLAIM_SCORE:
        _claim(claimed_by, view.depth, box, depth[chosen])
    rows, columns = np.nonzero(chosen)
    pixel_rows = (window[0].start + rows * window[0].step + 0.5) * view.frame.image.shape[0] / view.camera.height
    pixel_columns = (window[1].start + columns * window[1].step + 0.5) * view.frame.image.shape[1] / view.camera.width
    colors = np.sort(view.frame.image[pixel_rows.astype(int), pixel_columns.astype(int)], axis=0)
    distance, sides = float(depth[chosen].mean()), np.array(view.depth.shape[::-1])
    return Sighting(
        scores=detection.scores,
        score=detection.strength,
        box=box,
        points=points[chosen],
        color=colors[len(colors) // 2].astype(float),
        range_m=distance,
        cut_off=bool((box[:2] < EDGE * sides).any() or (box[2:] > (1 - EDGE) * sides).any()),
        support=support,
        wall=0j if wall is None else complex(*wall[0]),
        spill=spill,
    )


def _window(box: Array, shape: tuple[int, ...]) -> tuple[tuple[slice, slice], Array, Array]:
    """Samples of a box and its ring, with their offsets from its centre in half sizes."""
    slices, offsets = [], []
    for low, high, limit in ((box[1], box[3], shape[0]), (box[0], box[2], shape[1])):
        margin = max(3.0, RING * (high - low))
        step = max(1, round((high - low) / SAMPLES_ACROSS))
        slices.append(slice(max(0, int(low - margin)), min(limit, int(high + margin) + 1), step))
        offsets.append((np.arange(slices[-1].start, slices[-1].stop, step) + 0.5 - (low + high) / 2) / (high - low) * 2)
    return (slices[0], slices[1]), offsets[1][None, :], offsets[0][:, None]


def _main_body(candidates: Array, depth: Array, across: Array, down: Array, gap: float) -> tuple[Array, float]:
    """The connected piece that best suits the box, cut to the box, and how much of it spilt.

    An object reaches its box's edges and stops there. What hides it or lies behind it runs on outside.
    """
    rows, columns = np.nonzero(candidates)
    depths = depth[rows, columns]
    voxels = ((rows - rows.min()) // 2, (columns - columns.min()) // 2, ((depths - depths.min()) / gap).astype(int))
    filled = np.zeros([axis.max() + 1 for axis in voxels], bool)
    filled[voxels] = True
    pieces = ndimage.label(filled, _TOUCHING)[0][voxels]
    x, y = across[0, columns], down[rows, 0]
    offsets = np.maximum(np.abs(x), np.abs(y))
    inside = offsets <= 1
    count, mass = (
        np.bincount(pieces, inside) + 1e-6,
        np.bincount(pieces, inside * (1.2 - offsets.clip(max=1) ** 2) / depths**2),
    )
    spilt = np.bincount(pieces, offsets > 1.12) / count
    spreads = (
        np.bincount(pieces, inside * axis**2) / count - (np.bincount(pieces, inside * axis) / count) ** 2
        for axis in (x, y)
    )
    reach = np.sqrt(np.prod([spread.clip(1e-4, 0.25) for spread in spreads], axis=0))
    best = (np.sqrt(mass) * reach / (1 + SPILL_COST * spilt)).argmax()
    # Thin legs and poles break up, so other pieces that stay in the box and lie at the same depths belong too.
    main, middles = depths[(pieces == best) & inside], np.bincount(pieces, inside * depths) / count
    belongs = (spilt < CONTAINED) & (middles > main.min() - gap) & (middles < main.max() + gap)
    kept = ((pieces == best) | belongs[pieces]) & inside
    chosen = np.zeros_like(candidates)
    chosen[rows[kept], columns[kept]] = True
    return chosen, min(1.0, float(spilt[best]))


def _claim(claimed_by: Array, depth: Array, box: Array, depths: Array) -> None:
    left, top, right, bottom = np.round(box).astype(int)
    region, owners = depth[top:bottom, left:right], claimed_by[top:bottom, left:right]
    own = (region >= depths.min() - 0.02) & (region <= depths.max() + 0.02) & np.isinf(owners)
    owners[own] = (box[2:] - box[:2]).prod()
