"""From boxes in an image to the 3D points of the objects in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy import count_nonzero as count
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.background import floor_plane, support_height, wall_plane
from xiao_hei_core.perception.basins import around_basin
from xiao_hei_core.perception.panes import glazed
from xiao_hei_core.scene.vocabulary import Kind, kind_of
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.views import View

MAX_RANGE_M = 5.5
MIN_POINTS = 5
MEASURED_SHARE = 0.25
SAMPLES_ACROSS = 26  # of a box, whatever its size, so that every detection costs about the same
RING = 0.25  # how far around a box its background is sampled, as a share of its size
FLOOR_M = 0.03
TABLE_TOP_M, LOWEST_TABLE_M = 0.012, 0.55  # seats are lower, and a seat beside a seat is no table
FLOOR_STEP_PX = 8
FLAT_SHARE = 0.15  # with less of the box left in front of a plane, the object lies in that plane
CLAIM_SCORE, CLAIM_AREA = 0.4, 0.4  # a fairly sure detection keeps its pixels from boxes far larger than its own
CLAIM_SHARE = 0.6  # of the larger box's strength; with less, it may be only a part of that
CLEAR_M, SLENDER_SHARE = 0.1, 0.03
SPILL_COST, CONTAINED = 6.0, 0.05
COLOR_SAMPLES = 100
EDGE = 0.012  # of the image's side: a box this near the border has probably been cut off
_TOUCHING = np.ones((3, 3, 3), bool)


@dataclass(frozen=True, eq=False)
class Sighting:
    """One object, as one view shows it."""

    scores: Mapping[str, float]
    second_opinion: Mapping[str, float]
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
    floor = floor_plane(view.points[::FLOOR_STEP_PX, ::FLOOR_STEP_PX].reshape(-1, 3))
    scale = np.tile(np.divide(view.depth.shape[::-1], view.frame.image.shape[1::-1]), 2)
    boxes = np.array([detection.box for detection in detections]).reshape(-1, 4) * scale
    for box, detection in zip(boxes, detections, strict=True):
        if kind_of(detection.label).set_in:
            box[:] = around_basin(view, box)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    claimed_by = np.full((*view.depth.shape, 2), np.inf, np.float32)  # the area and strength of each pixel's owner
    sightings = []
    for index in np.argsort(areas, kind="stable"):
        kind = kind_of(detections[index].label)
        shown = glazed(view, boxes[index], kind.glass == "clear") if kind.glass else view
        sighting = None if shown is None else _lift_one(shown, detections[index], boxes[index], claimed_by, floor)
        if sighting is not None:
            sightings.append(sighting)
    return sightings


@dataclass(frozen=True, eq=False)
class _Patch:
    """Samples of a box and the ring around it."""

    depth: Array
    points: Array
    across: Array  # from the box's centre, in half sizes
    down: Array
    offset: Array  # the larger of those: 1 at the box's edge
    inside: Array
    ring: Array
    near_m: float

    @property
    def noise_m(self) -> float:
        return 0.006 + 0.003 * self.near_m**2


def _lift_one(view: View, detection: Detection, box: Array, claimed_by: Array, floor: Array) -> Sighting | None:
    left, top, right, bottom = box.tolist()
    window, across, down = _window((left, top, right, bottom), view.depth.shape)
    depth, offset = view.depth[window].copy(), np.maximum(np.abs(across), np.abs(down))
    valid = depth < MAX_RANGE_M
    inside, middle = valid & (offset <= 1), offset < 0.6
    # Where the middle is out of range, or in a lidar's blind zone, only the surroundings would be lifted.
    if count(inside) < MIN_POINTS or count(valid & middle) < MEASURED_SHARE * count(middle):
        return None
    near = float(np.sort(depth[inside])[count(inside) // 4])
    patch = _Patch(depth, view.points[window].copy(), across, down, offset, inside, valid & (offset > 1.08), near)
    above_floor = patch.points @ np.array([*-floor[:2], 1], np.float32) > floor[2] + FLOOR_M + patch.noise_m
    areas, strengths = np.moveaxis(claimed_by[window], -1, 0)
    free = (areas > CLAIM_AREA * (right - left) * (bottom - top)) | (strengths < CLAIM_SHARE * detection.strength)
    candidates = valid & above_floor & free
    kind, flat, support = kind_of(detection.label), False, None

    wall = wall_plane(patch.points[patch.ring & above_floor], view.eye, 1.5 * patch.noise_m)
    if wall is not None:
        candidates, flat = _off_wall(patch, candidates, wall, kind)
    if not flat and not (kind.place == "floor" and kind.holds):
        candidates, support = _off_support(patch, candidates, kind)
    if count(candidates & inside) < MIN_POINTS:
        return None
    gap = max(0.03 + 2 * patch.noise_m, 0.09 * max(right - left, bottom - top) * near / view.camera.fx)
    (rows, columns), spill = _main_body(patch, candidates, gap)
    if len(rows) < MIN_POINTS:
        return None

    depths, (height, width) = depth[rows, columns], view.depth.shape
    if detection.strength >= CLAIM_SCORE:
        _claim(claimed_by, view.depth, box, depths, detection.strength)
    return Sighting(
        scores=detection.scores,
        second_opinion=detection.second_opinion,
        score=detection.strength,
        box=box,
        points=patch.points[rows, columns],
        color=_color(view, window[0].start + rows * window[0].step, window[1].start + columns * window[1].step),
        range_m=float(depths.sum()) / len(depths),
        cut_off=min(left / width, top / height, 1 - right / width, 1 - bottom / height) < EDGE,
        support=support,
        wall=0j if wall is None else complex(*wall[0]),
        spill=spill,
    )


def _off_wall(patch: _Patch, candidates: Array, wall: tuple[Array, float], kind: Kind) -> tuple[Array, bool]:
    """The candidates that are not the wall; or, if the object is flat against it, those that are."""
    inside, noise = patch.inside, patch.noise_m
    standing_out = patch.points[..., 0] * wall[0][0] + patch.points[..., 1] * wall[0][1] - wall[1]
    if count(candidates & inside & (standing_out < -3 * noise)) > 0.5 * count(candidates & inside):  # a recess
        return candidates & (np.abs(standing_out) >= 2 * noise + 0.005), False
    in_front = candidates & (standing_out > 2 * noise + 0.005)
    if count(in_front & (patch.offset < 0.8)) >= (0.5 if kind.place == "wall" else FLAT_SHARE) * 0.64 * count(inside):
        return in_front, False
    # A floor lamp covers little of its box, but it stands well clear of the wall and stays within the box.
    clear = candidates & (standing_out > CLEAR_M + noise)
    slender = kind.place != "wall" and not kind.holds and count(clear & inside) > SLENDER_SHARE * count(inside)
    if slender and count(clear & (patch.offset < 0.6)) + count(clear & inside) > count(clear & patch.ring):
        return in_front, False
    return candidates & inside & (np.abs(standing_out) < 2 * noise + 0.04), True


def _off_support(patch: _Patch, candidates: Array, kind: Kind) -> tuple[Array, float | None]:
    """The candidates that are not the surface beneath, unless the object lies flat on it; and that surface's height."""
    tolerance, around = 0.004 + 0.6 * patch.noise_m, patch.ring & (patch.depth < patch.near_m + 0.8)
    if kind.place == "floor":  # the surface is then a table's, before or behind it, and can be cut away generously
        tolerance, around = tolerance + TABLE_TOP_M, around & (patch.points[..., 2] > LOWEST_TABLE_M)
    else:
        around &= patch.down > -0.5
    support = support_height(patch.points[around], tolerance)
    if support is None or support <= 2 * FLOOR_M:
        return candidates, support
    rise = patch.points[..., 2] - support
    off_it = candidates & ((np.abs(rise) if kind.place == "floor" else rise) > tolerance)
    flat = count(off_it & patch.inside) < FLAT_SHARE * count(patch.inside)
    return candidates & (np.abs(rise) < 2 * tolerance) & (patch.offset < 0.9) if flat else off_it, support


def _color(view: View, rows: Array, columns: Array) -> Array:
    """The median colour at depth pixels."""
    (height, width), step = view.frame.image.shape[:2], len(rows) // COLOR_SAMPLES + 1
    rows, columns = (
        (rows[::step] + 0.5) * height / view.camera.height,
        (columns[::step] + 0.5) * width / view.camera.width,
    )
    colors = np.sort(view.frame.image[rows.astype(int), columns.astype(int)], axis=0)
    return np.asarray(colors[len(colors) // 2], float)


def _window(box: Sequence[float], shape: tuple[int, ...]) -> tuple[tuple[slice, slice], Array, Array]:
    """Samples of a box and its ring, with their offsets from its centre in half sizes."""
    slices, offsets = [], []
    for low, high, limit in ((box[1], box[3], shape[0]), (box[0], box[2], shape[1])):
        margin = max(3.0, RING * (high - low))
        step = max(1, round((high - low) / SAMPLES_ACROSS))
        slices.append(slice(max(0, int(low - margin)), min(limit, int(high + margin) + 1), step))
        offsets.append((np.arange(slices[-1].start, slices[-1].stop, step) + 0.5 - (low + high) / 2) / (high - low) * 2)
    return (slices[0], slices[1]), offsets[1][None, :], offsets[0][:, None]


def _main_body(patch: _Patch, candidates: Array, gap: float) -> tuple[tuple[Array, Array], float]:
    """Rows and columns of the connected piece that best suits the box, cut to the box; and how much of it spilt.

    An object reaches its box's edges and stops there. What hides it or lies behind it runs on outside.
    """
    rows, columns = np.nonzero(candidates)
    depths, offsets = patch.depth[candidates], patch.offset[candidates]
    layers = ((depths - depths.min()) / gap).astype(int)
    # Runs of empty layers are cut to one, since labelling costs by the voxel.
    used = np.bincount(layers) > 0
    used[1:] |= used[:-1]
    voxels = (rows // 2, columns // 2, used.cumsum()[layers] - 1)
    filled = np.zeros((rows[-1] // 2 + 1, candidates.shape[1] // 2 + 1, count(used)), bool)
    filled[voxels] = True
    labelled, number = ndimage.label(filled, _TOUCHING)
    pieces, inside = labelled[voxels], offsets <= 1
    spilt = np.bincount(pieces, offsets > 1.12)
    rows, columns, pieces, depths = rows[inside], columns[inside], pieces[inside], depths[inside]
    if number == 1:
        return (rows, columns), min(1.0, float(spilt[1]) / len(rows))
    sizes = np.bincount(pieces, minlength=number + 1) + 1e-6

    def means(values: Array) -> Array:
        return np.asarray(np.bincount(pieces, values, number + 1) / sizes)

    x, y = patch.across[0, columns], patch.down[rows, 0]
    wide, tall = (np.minimum(np.maximum(means(axis**2) - means(axis) ** 2, 1e-4), 0.25) for axis in (x, y))
    mass, spilt = sizes * means((1.2 - offsets[inside] ** 2) / depths**2), spilt / sizes
    best = (np.sqrt(mass * wide * tall) / (1 + SPILL_COST * spilt)).argmax()
    # Thin legs and poles break up, so other pieces that stay in the box and lie at the same depths belong too.
    main, middles = depths[pieces == best], means(depths)
    belongs = (spilt < CONTAINED) & (middles > main.min() - gap) & (middles < main.max() + gap)
    belongs[best] = True
    return (rows[belongs[pieces]], columns[belongs[pieces]]), min(1.0, float(spilt[best]))


def _claim(claimed_by: Array, depth: Array, box: Array, depths: Array, strength: float) -> None:
    left, top, right, bottom = np.round(box).astype(int)
    region, owners = depth[top:bottom, left:right], claimed_by[top:bottom, left:right]
    own = (region >= depths.min() - 0.02) & (region <= depths.max() + 0.02) & np.isinf(owners[..., 0])
    owners[own] = (box[2:] - box[:2]).prod(), strength
