import numpy as np
import pytest

from xiao_hei_core.navigation.grid import FREE, OCCUPIED, OccupancyGrid


@pytest.fixture
def floor_plan():
    """A walled 8 by 6 m floor with blocks (x min, y min, x max, y max) on it."""

    def build(*blocks):
        cells = np.pad(np.full((118, 158), FREE), 1, constant_values=OCCUPIED)
        for left, low, right, high in np.rint(np.reshape(blocks, (-1, 4)) / 0.05).astype(int):
            cells[low:high, left:right] = OCCUPIED
        return OccupancyGrid.from_cells(cells, np.zeros(2), 0.05)

    return build
