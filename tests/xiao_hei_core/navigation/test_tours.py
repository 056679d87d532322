from itertools import pairwise, permutations

import numpy as np
import pytest

from xiao_hei_core.navigation.tours import best_order, detours


def apart(places):
    return np.linalg.norm(places[:, None] - places, axis=-1)


def length(metres, order):
    return sum(metres[one, other] for one, other in pairwise([0, *order]))


@pytest.mark.parametrize("seed", range(10))
def test_a_tour_visits_each_place_once_and_is_nearly_the_shortest(seed):
    metres = apart(np.random.default_rng(seed).uniform(0, 10, (7, 2)))
    order = best_order(metres)
    assert sorted(order) == list(range(1, 7))
    assert length(metres, order) <= 1.1 * min(length(metres, each) for each in permutations(range(1, 7)))


def test_a_dead_end_is_finished_first_unless_the_thing_is_likelier_the_other_way():
    metres = apart(np.array([[0.0], [-1.5], [1], [6]]))
    assert best_order(metres) == [1, 2, 3]
    assert best_order(metres, np.array([0, 0.05, 0.05, 0.9])) == [2, 3, 1]


def test_a_place_on_the_way_costs_no_detour():
    metres = apart(np.array([[0.0, 0], [4, 0], [2, 0], [5, 0]]))
    added, after = detours([0, 1], dict(enumerate(metres)))
    assert (added[2:].tolist(), after[2:].tolist()) == ([0, 1], [0, 1])
