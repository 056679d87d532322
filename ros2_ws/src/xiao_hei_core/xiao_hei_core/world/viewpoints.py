"""A short tour of poses that, between them, show all that is still worth a look."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.navigation.tours import best_order, detours
from xiao_hei_core.perception.doubts import Doubt
from xiao_hei_core.world.targets import MIN_GAIN, Targets

CANDIDATE_SPACING_M = 0.45
MAX_CANDIDATES, MAX_LOOKS = 320, 30
ELBOW_ROOM_M = 0.06  # more than the tightest that the base may pass: no look is worth a squeeze
HEADINGS = 16
COST_OF_A_METRE = 1.4  # of the planner's, on average
STOP_M, TURN_M = 1.5, 0.4  # what a stop, and a radian of turning, cost beside driving
DOUBT_WORTH_A_METRE = 25.0  # a doubt alone is worth a short detour, and no trip of its own


@dataclass(frozen=True, eq=False)
class Look:
    pose: Pose2D
    reason: str
    cells: Array  # (n, 2) map points that it should show
    doubts: tuple[Doubt, ...]


def next_look(
    grid: OccupancyGrid,
    paths: Paths,
    pose: Pose2D,
    field_of_view: float,
    targets: Targets,
    doubts: Sequence[Doubt] = (),
    odds: Array | None = None,
) -> Look | None:
    """The first of the tour; None when nothing that can be got to is worth the trip.

    The tour is the shortest; or given each target's `odds` of showing a thing, that which should find it soonest.
    """
    if not len(targets.xy) or not len(paths.points):
        return None
    headings = wrap_angle(np.arange(1 if field_of_view >= math.tau else HEADINGS) * math.tau / HEADINGS)
    for chosen in _candidates(paths):
        spots = np.r_[pose.xy[None], paths.points[chosen]]
        sights = _sights(grid, spots, headings, field_of_view, targets, doubts)
        looks, metres = _cover(sights, len(headings), paths, chosen, targets.worth, len(doubts), odds)
        if not looks:
            continue
        stops = list(dict.fromkeys([0, *(look // len(headings) for look in looks)]))
        between = np.array([metres[stop][stops] for stop in stops])
        bearings = np.array([pose.bearing_to(spots[stop]) if stop else pose.yaw for stop in stops])
        between[0] += TURN_M * np.abs(wrap_angle(bearings - pose.yaw)) * (len(headings) > 1)
        chances = np.zeros(len(stops))
        for look, shown in looks.items():
            chances[stops.index(look // len(headings))] += 0 if odds is None else targets.worth[shown] @ odds[shown]
        here = any(look < len(headings) for look in looks) and (odds is None or chances[0] > chances.mean() / 2)
        first = 0 if here else best_order(between, None if odds is None else chances)[0]
        there = [look for look in looks if look // len(headings) == stops[first]]
        look = min(there, key=lambda look: abs(wrap_angle(headings[look % len(headings)] - bearings[first])))
        shown = sights[[look]].indices
        reason = max(
            sorted(set(targets.names[shown])), key=lambda name: targets.worth[shown] @ (targets.names[shown] == name)
        )
        x, y = spots[stops[first]].tolist()
        return Look(
            Pose2D(x, y, float(headings[look % len(headings)])),
            str(reason),
            targets.cells_of(shown),
            tuple(doubts[index] for index in shown if index < len(doubts)),
        )
    return None


def _cover(
    sights: sparse.csr_array, headings: int, paths: Paths, chosen: Array, worth: Array, doubts: int, odds: Array | None
) -> tuple[dict[int, Array], dict[int, Array]]:
    """Looks, each the most gain for its detour from the tour so far, with the targets that they add.

    And from each one's spot, the metres to every spot.
    """
    left, is_new = worth.copy(), np.arange(len(worth)) >= doubts
    metres = {0: np.r_[0, paths.costs[chosen]] / COST_OF_A_METRE}
    tour, looks = [0], dict[int, Array]()
    while len(looks) < MAX_LOOKS:
        extra, after = detours(tour, metres)
        extra = extra.repeat(headings)
        worthwhile = (sights @ (left * is_new) >= MIN_GAIN) | (sights @ left >= MIN_GAIN + DOUBT_WORTH_A_METRE * extra)
        rates = worthwhile * (sights @ (left if odds is None else left * odds)) / (STOP_M + extra)
        if not rates.any():
            break
        spot = (look := int(rates.argmax())) // headings
        shown = sights[[look]].indices
        looks[look], left[shown] = shown[left[shown] > 0], 0
        if spot not in metres:
            metres[spot] = np.r_[metres[0][spot], paths.costs_from(chosen[spot - 1])[chosen] / COST_OF_A_METRE]
            tour.insert(after[spot] + 1, spot)
    return looks, metres


def _sights(
    grid: OccupancyGrid, spots: Array, headings: Array, field_of_view: float, targets: Targets, doubts: Sequence[Doubt]
) -> sparse.csr_array:
    """A row for each heading at each spot, of how well it shows each target."""
    offsets = targets.xy[None] - spots[:, None]
    ranges = np.hypot(offsets[..., 0], offsets[..., 1])
    spot, target = np.nonzero((ranges >= targets.nearest) & (ranges <= targets.farthest))
    clear = grid.in_sight(spots[spot], offsets[spot, target])
    spot, target = spot[clear], target[clear]
    bearings = np.arctan2(offsets[spot, target, 1], offsets[spot, target, 0])
    half = math.pi if len(headings) == 1 else 0.4 * field_of_view
    pair, heading = np.nonzero(np.abs(wrap_angle(bearings[:, None] - headings)) <= half)
    places = spot[pair] * len(headings) + heading, target[pair]
    shape = len(spots) * len(headings), len(targets.xy)
    return sparse.csr_array((_novelty(bearings, target, doubts)[pair], places), shape=shape)


def _candidates(paths: Paths) -> list[Array]:
    """Among the paths' points, the roomiest of each patch of floor, in batches from near to far."""
    roomiest_first = np.argsort(-paths.clearances, kind="stable")
    patches = np.floor(paths.points[roomiest_first] / CANDIDATE_SPACING_M) @ [1, 4096]
    chosen = roomiest_first[np.unique(patches, return_index=True)[1]]
    chosen = chosen[paths.clearances[chosen] >= paths.clearances.min() + ELBOW_ROOM_M]
    chosen = chosen[np.argsort(paths.costs[chosen], kind="stable")]
    return [chosen[at : at + MAX_CANDIDATES] for at in range(0, max(1, len(chosen)), MAX_CANDIDATES)]


def _novelty(bearings: Array, target: Array, doubts: Sequence[Doubt]) -> Array:
    """A doubtful object is better seen from a side that it has not been seen from."""
    novelty, doubted = np.ones(len(target)), target < len(doubts)
    earlier = np.array([doubt.bearing for doubt in doubts])[target[doubted]]
    novelty[doubted] = np.clip(0.6 + np.abs(wrap_angle(bearings[doubted] - earlier)), 0, 1.3)
    return novelty
