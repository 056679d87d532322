"""A home as data: rooms, doorways and what stands where. Metres and radians in the map frame."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.scene.box import Box, Vector
from xiao_hei_core.scene.model import Relation, Room, Scene, SceneObject
from xiao_hei_sim.furniture import Library
from xiao_hei_sim.furniture.catalogue import entries
from xiao_hei_sim.furniture.model import Rgb

WALL_THICKNESS_M = 0.1
CEILING_M = 2.6
DOOR_HEIGHT_M = 2.05
WALL_RGB: Rgb = (232, 226, 214)
FLAT_M = 0.008  # the base rolls over what is lower
THICKEST_WALL_M = 0.5  # between two rooms of a drawn home
FRONTLESS = {
    *("apple", "ball", "banana", "bottle", "bowl", "candle", "coffee table", "cup", "dining table", "floor lamp"),
    *("lamp", "orange", "ottoman", "plate", "pot", "potted plant", "trash can", "vase", "wine glass"),
}


class Wall(NamedTuple):
    """One inner face of a room."""

    start: Array
    along: Array  # unit vector, anticlockwise round the room
    inward: Array
    length: float

    def pose(self, distance: float) -> Pose2D:
        """On the face, `distance` from its start, looking into the room."""
        x, y = (self.start + distance * self.along).tolist()
        return Pose2D(x, y, float(np.arctan2(self.inward[1], self.inward[0])))


@dataclass(frozen=True)
class Doorway:
    position: tuple[float, float]  # its middle, on the line that two rooms share
    width: float = 1.0

    def span(self, wall: Wall) -> tuple[float, float] | None:
        """Where it opens `wall`, from the wall's start; None if it is in another."""
        offset = np.subtract(self.position, wall.start)
        middle = float(offset @ wall.along)
        inside = self.width / 2 - 1e-6 <= middle <= wall.length - self.width / 2 + 1e-6
        if inside and abs(offset @ wall.inward + WALL_THICKNESS_M / 2) < 1e-3:
            return middle - self.width / 2, middle + self.width / 2
        return None


@dataclass(frozen=True)
class Slab:
    """A block of a drawn wall, which runs along its box's yaw."""

    box: Box
    left: Rgb
    right: Rgb


@dataclass(frozen=True)
class RoomPlan:
    """A rectangle with walls of its own; or a drawn `outline`, whose walls are the home's slabs."""

    room_id: str
    name: str
    bounds: tuple[float, float, float, float]  # x min, y min, x max, y max, on the walls' centre lines
    floor: str | Rgb = "oak"
    wall_color: Rgb = WALL_RGB
    outline: tuple[tuple[float, float], ...] = ()

    @cached_property
    def interior(self) -> shapely.Polygon:
        if self.outline:
            return shapely.Polygon(self.outline)
        return shapely.box(*np.add(self.bounds, np.array([1, 1, -1, -1]) * WALL_THICKNESS_M / 2))

    @cached_property
    def walls(self) -> tuple[Wall, ...]:
        if self.outline:
            return ()
        left, bottom, right, top = self.interior.bounds
        corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        steps = np.roll(corners, -1, axis=0) - corners
        return tuple(
            Wall(corner, np.sign(step), np.sign([-step[1], step[0]]), float(np.abs(step).sum()))
            for corner, step in zip(corners, steps, strict=True)
        )

    def holds(self, x: float, y: float) -> bool:
        if self.outline:
            return bool(self.interior.distance(shapely.Point(x, y)) < WALL_THICKNESS_M / 2)
        return self.bounds[0] <= x < self.bounds[2] and self.bounds[1] <= y < self.bounds[3]


@dataclass(frozen=True)
class Piece:
    """One placed model."""

    object_id: int  # from 1; 0 stands for walls, floor and ceiling
    model: str  # a name in the catalogue
    base: Vector  # the middle of its underside
    size: Vector
    yaw: float  # where its front points
    color: str | None = None  # the paint on its main material, if any
    on: int | None = None  # the piece that carries it
    called: str | None = None  # the label of a drawn one, whose model is not in the catalogue

    @property
    def label(self) -> str:
        return self.called or entries()[self.model].label

    @property
    def kind(self) -> str:
        return self.called or entries()[self.model].kind

    @property
    def is_flat(self) -> bool:
        return self.box.top < FLAT_M

    @property
    def pose(self) -> Pose2D:
        return Pose2D(self.base[0], self.base[1], self.yaw)

    @cached_property
    def box(self) -> Box:
        return Box((self.base[0], self.base[1], self.base[2] + self.size[2] / 2), self.size, self.yaw)


@dataclass(frozen=True)
class Home:
    name: str
    rooms: tuple[RoomPlan, ...]
    doorways: tuple[Doorway, ...]
    pieces: tuple[Piece, ...]  # a support comes before what it carries
    start: Pose2D
    library: Library = field(compare=False, repr=False)
    slabs: tuple[Slab, ...] = ()

    def piece(self, object_id: int) -> Piece:
        for piece in self.pieces:
            if piece.object_id == object_id:
                return piece
        raise InputError(f"there is no object {object_id} in {self.name}; take an id from its truth")

    def room_at(self, x: float, y: float) -> RoomPlan | None:
        return next((room for room in self.rooms if room.holds(x, y)), None)

    def floor(self) -> shapely.Geometry:
        """All that lies between the walls, thresholds included."""
        return self._floor

    @cached_property
    def _floor(self) -> shapely.Geometry:
        if self.rooms[0].outline:
            rooms = shapely.union_all([room.interior for room in self.rooms])
            joined = rooms.buffer(THICKEST_WALL_M / 2, join_style="mitre").buffer(
                -THICKEST_WALL_M / 2, join_style="mitre"
            )
            standing = [slab.box.footprint for slab in self.slabs if slab.box.bottom < FLAT_M]
            return joined.union(rooms).difference(shapely.union_all(standing))
        thresholds = [
            shapely.LineString([wall.pose(at).xy for at in span]).buffer(WALL_THICKNESS_M, cap_style="flat")
            for room in self.rooms
            for wall in room.walls
            for doorway in self.doorways
            if (span := doorway.span(wall))
        ]
        return shapely.union_all([*(room.interior for room in self.rooms), *thresholds])

    @cached_property
    def outlines(self) -> shapely.Geometry:
        """All that is not open floor, seen from above. What is clear of this touches nothing."""
        outside = self.floor().envelope.buffer(1).difference(self.floor())
        shapely.prepare(solid := shapely.union_all([outside, *(piece.box.footprint for piece in self.pieces)]))
        return solid

    def carried_by(self, object_id: int) -> set[int]:
        """The object and all that stands on it, directly or not."""
        stack = {self.piece(object_id).object_id}
        for piece in self.pieces:
            if piece.on in stack:
                stack.add(piece.object_id)
        return stack

    def without(self, object_id: int) -> "Home":
        """With the object, and what it carries, taken away."""
        gone = self.carried_by(object_id)
        return replace(self, pieces=tuple(piece for piece in self.pieces if piece.object_id not in gone))

    def truth(self) -> Scene:
        rooms = tuple(
            Room(room_id=room.room_id, name=room.name, outline=tuple(room.interior.exterior.coords)[:-1])
            for room in self.rooms
        )
        return Scene(objects=tuple(map(self._true_object, self.pieces)), rooms=rooms)

    def _true_object(self, piece: Piece) -> SceneObject:
        room = self.room_at(*piece.base[:2])
        return SceneObject(
            object_id=piece.object_id,
            label=piece.label,
            position=piece.box.position,
            size=piece.size,
            yaw=piece.yaw,
            color_rgb=self.library.model(piece.model, piece.color).color,
            color=piece.color,
            facing=None if piece.label in FRONTLESS else piece.yaw,
            room=room.room_id if room else None,
            relations=() if piece.on is None else (Relation(relation="on", object_id=piece.on),),
        )
