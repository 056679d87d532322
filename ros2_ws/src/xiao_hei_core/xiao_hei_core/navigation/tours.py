"""The order in which to visit places. A tour starts at place 0, and need not come back."""

from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise

import numpy as np

from xiao_hei_core.geometry import Array


def detours(tour: Sequence[int], metres: Mapping[int, Array]) -> tuple[Array, Array]:
    """For every place, the least that it adds to a tour, and after which of its stops. `metres` are from each stop."""
    between = [metres[one] + metres[other] - metres[one][other] for one, other in pairwise(tour)]
    added = np.array([*between, metres[tour[-1]]])
    return added.min(axis=0).clip(min=0), added.argmin(axis=0)


def best_order(metres: Array, chances: Array | None = None) -> list[int]:
    """The other places, for the shortest way; or with their `chances` of ending it, the shortest to be expected."""
    order = [0]
    while len(order) < len(metres):
        order.append(min(set(range(len(metres))) - set(order), key=lambda place: (metres[order[-1], place], place)))
    best, changes = np.array(order), _changes(len(metres))
    while True:
        tours = best[changes]
        legs = metres[tours[:, :-1], tours[:, 1:]]
        costs = legs.sum(axis=1) if chances is None else (legs.cumsum(axis=1) * chances[tours[:, 1:]]).sum(axis=1)
        if costs.min() > costs[0] - 1e-6:
            return [int(place) for place in best[1:]]
        best = tours[costs.argmin()]


def _changes(count: int) -> Array:
    """No change first; then each stretch reversed, moved to the front, or with one end moved to the other."""
    same = list(range(count))
    changes = [same]
    for first, last in combinations(range(1, count + 1), 2):
        before, part, after = same[:first], same[first:last], same[last:]
        changes += [before + each + after for each in (part[::-1], part[1:] + part[:1], part[-1:] + part[:-1])]
        changes += [[0, *each, *before[1:], *after] for each in (part, part[::-1])]
    return np.array(changes)
