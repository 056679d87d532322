from collections import Counter, defaultdict
from functools import cache
from itertools import combinations

import pytest
import shapely

from xiao_hei_sim import World
from xiao_hei_sim.furniture.catalogue import choices, entries
from xiao_hei_sim.homes import load_home
from xiao_hei_sim.homes.generator import generate

SEEDS = (0, 1, 2, 1000)


@pytest.fixture(scope="module")
def home(settings):
    return cache(lambda name, seed: load_home(name, seed, settings))


@pytest.mark.parametrize("seed", SEEDS)
def test_an_apartment_keeps_its_promises(home, seed):
    apartment = home("apartment", seed)
    truth = apartment.truth().objects
    in_kitchen = Counter(thing.label for thing in truth if thing.room == "kitchen")
    labels = Counter(thing.label for thing in truth)
    assert len(apartment.rooms) in (3, 4)
    assert in_kitchen["refrigerator"] == labels["refrigerator"] == in_kitchen["sink"] == labels["sofa"] == 1
    assert len(truth) >= 60 and len(labels) >= 25
    assert sum(piece.on is not None for piece in apartment.pieces) >= 15
    assert any(piece.label == "picture" and piece.on is None and piece.base[2] > 1 for piece in apartment.pieces)
    colors = defaultdict(set)
    for piece in apartment.pieces:
        colors[piece.label] |= {piece.color} - {None}
    assert max(map(len, colors.values())) >= 2
    assert any(piece.base[2] == 0 and 0.1 < piece.yaw % 1.5708 < 1.47 for piece in apartment.pieces)


@pytest.mark.parametrize("seed", SEEDS)
def test_things_stand_in_rooms_on_their_supports_and_apart(home, seed):
    apartment = home("apartment", seed)
    for piece in apartment.pieces:
        assert apartment.room_at(*piece.base[:2]).interior.buffer(0.001).contains(piece.box.footprint)
        if piece.on is not None:
            support = apartment.piece(piece.on)
            assert support.box.footprint.contains(shapely.Point(piece.base[:2]))
            assert support.base[2] < piece.base[2] <= support.box.top + 0.011
    standing = [piece for piece in apartment.pieces if piece.base[2] == 0]
    for one, other in combinations(standing, 2):
        assert one.box.footprint.intersection(other.box.footprint).area < 0.01, (one, other)


@pytest.mark.parametrize(("name", "least_rooms"), [("studio", 2), ("apartment", 3), ("house", 6)])
def test_the_base_can_reach_every_room_and_all_furniture(home, name, least_rooms):
    made = home(name, 0)
    floor = shapely.multipoints(World(made).reachable_floor())
    assert len(made.rooms) >= least_rooms
    assert all(room.interior.buffer(-0.3).intersects(floor) for room in made.rooms)
    assert all(piece.box.footprint.distance(floor) < 0.7 for piece in made.pieces if piece.base[2] == 0)


def test_a_seed_fixes_the_home_and_another_changes_it(home):
    first, second = home("apartment", 0), home("apartment", 1)
    assert generate("apartment", 0, first.library) == first
    assert first.rooms != second.rooms
    assert {piece.model for piece in first.pieces} != {piece.model for piece in second.pieces}


def test_tuning_seeds_and_the_others_share_no_model_of_a_kind_that_has_two(home):
    lone = {entry.name for entry in entries().values() if choices(entry.kind, 0) == choices(entry.kind, 1000)}
    assert all(len(choices(entries()[name].kind, 0)) == 1 for name in lone)
    held_out = {piece.model for seed in (0, 1, 2) for piece in home("apartment", seed).pieces}
    assert held_out & {piece.model for piece in home("apartment", 1000).pieces} <= lone
