"""An earlier run's rooms keep their ids, names and outlines. Only floor that it never mapped adds to them."""

from collections.abc import Collection, Sequence
from itertools import count

import shapely

from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.rooms import UNNAMED, Space, spaces
from xiao_hei_core.scene.model import Room

WALL_M = 0.3  # what stands further inside a room than this is furniture, which a saved map cannot tell from a wall
SLIVER_M = 0.3  # half the width of the narrowest new floor that counts
SAME_ROOM = 0.5  # of the smaller of two outlines


class KeptRooms:
    def __init__(self, rooms: Sequence[Room], grid: OccupancyGrid) -> None:
        """`grid` is the one that they were cut from."""
        self.rooms, self._shapes = tuple(rooms), [_shape(room) for room in rooms]
        self._indoors = shapely.union_all([shape.buffer(-WALL_M) for shape in self._shapes]) if rooms else None
        mapped = [space.outline.buffer(0) for space in self.spaces(grid)] if rooms else []
        self._mapped = shapely.union_all([*self._shapes, *mapped])

    def spaces(self, grid: OccupancyGrid) -> list[Space]:
        return spaces(grid, self._indoors)

    def joined(self, found: Sequence[Room]) -> list[Room]:
        """`found` are the rooms as they would be cut now."""
        if not self.rooms:
            return list(found)
        rooms = list(self.rooms)
        for room in found:
            shape = _shape(room)
            same = [number for number, kept in enumerate(self._shapes) if _shared(shape, kept) > SAME_ROOM]
            new = shape.difference(self._mapped).buffer(-SLIVER_M).buffer(SLIVER_M + 0.01, join_style="mitre")
            if new.is_empty:
                continue
            if not same:
                rooms.append(_added(room, shape.difference(shapely.union_all(self._shapes)), rooms))
                continue
            for part in shapely.get_parts(new):
                near = part.buffer(SLIVER_M).intersection(shape)
                number = max((near.intersection(self._shapes[each]).area, each) for each in same)[1]
                if (grown := _shape(rooms[number]).union(near)).geom_type == "Polygon":
                    rooms[number] = Room(
                        room_id=rooms[number].room_id, name=rooms[number].name, outline=_corners(grown)
                    )
        return rooms

    def on_plan(self, planned: Sequence[Room]) -> tuple[Room, ...]:
        """With the rooms of a base map. Its owner's names go before those that the mapper guessed."""
        rooms, named = list(self.rooms), [room for room in planned if room.name != UNNAMED]
        for room in planned:
            same = [n for n, kept in enumerate(self._shapes) if _shared(_shape(room), kept) > SAME_ROOM]
            if not same:
                rooms.append(_added(room, _shape(room), rooms))
            for number in same if room in named else ():
                kept = self.rooms[number]
                if rooms[number] is kept:
                    # An id is made from the name, so a name that does not fit it is a person's.
                    guessed = kept.room_id.replace("_", " ").startswith(kept.name)
                    outline = room.outline if len(same) == 1 else kept.outline
                    rooms[number] = Room(
                        room_id=kept.room_id, name=room.name if guessed else kept.name, outline=outline
                    )
                elif len(same) == 1:  # the plan parts what the mapper took for one room
                    rooms.append(_added(room, _shape(room), rooms))
        return tuple(rooms)


def _shape(room: Room) -> shapely.Geometry:
    return shapely.Polygon(room.outline).buffer(0)  # one that was typed in may cross itself


def _shared(one: shapely.Geometry, other: shapely.Geometry) -> float:
    return float(one.intersection(other).area / max(1e-9, min(one.area, other.area)))


def _corners(area: shapely.Geometry) -> tuple[tuple[float, float], ...]:
    ring = max(shapely.get_parts(area), key=lambda part: part.area).exterior.simplify(0.05)
    return tuple((round(x, 2), round(y, 2)) for x, y in ring.coords[:-1])


def _added(room: Room, area: shapely.Geometry, others: Collection[Room]) -> Room:
    taken, stem = {other.room_id for other in others}, room.name.replace(" ", "_")
    ids = (f"{stem}_{number}" if number > 1 else room.room_id for number in count(1))
    return Room(room_id=next(each for each in ids if each not in taken), name=room.name, outline=_corners(area))
