import numpy as np
import pytest

from xiao_hei_core.navigation.grid import FREE, OCCUPIED, OccupancyGrid
from xiao_hei_core.perception.rooms import furnish, room_ids, spaces

PLACES = [(1, 1), (7, 1)]


def rooms_with(opening_m, labels):
    cells = np.pad(np.full((96, 156), FREE), 2, constant_values=OCCUPIED)
    cells[:, 79:81] = OCCUPIED
    cells[20 : 20 + round(opening_m / 0.05), 79:81] = FREE
    return furnish(spaces(OccupancyGrid.from_cells(cells, np.zeros(2), 0.05)), labels, PLACES)


@pytest.mark.parametrize(
    ("opening_m", "labels", "wanted"),
    [
        (0.9, ["bed", "bed"], ["bedroom", "bedroom_2"]),
        (0.9, ["sofa", "vase"], ["living_room", "room"]),
        (1.6, ["sofa", "stove"], ["living_room", "kitchen"]),
        (1.6, ["sofa", "vase"], ["living_room", "living_room"]),
        (3.0, ["sofa", "stove"], ["living_room", "living_room"]),
    ],
)
def test_a_door_parts_rooms_and_an_arch_parts_rooms_of_different_uses(opening_m, labels, wanted):
    assert room_ids(rooms_with(opening_m, labels), PLACES) == wanted
