"""Placing things in one room so that a base can still get to all of them."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, Pose2D, rotation_2d, wrap_angle
from xiao_hei_core.scene.box import Box, Vector
from xiao_hei_sim.furniture import Library
from xiao_hei_sim.furniture.catalogue import choices
from xiao_hei_sim.homes.model import Doorway, Piece, RoomPlan
from xiao_hei_sim.homes.surfaces import FLAT_M, SOFT_LABELS, SOFT_M, surface_of

PASSAGE_M = 0.8  # twice the base's width
ACCESS_M = PASSAGE_M / 2 + 0.2  # how near the middle of a passage must come to a piece's front
WALL_GAP_M = 0.02
GROUP_GAP_M = 0.12  # between pieces that do not belong together
CLUTTER_GAP_M = 0.05
TRIES = 60
ANY_SIDE = {
    "chair",
    "office chair",
    "stool",
    "dining table",
    "coffee table",
    "ottoman",
    "bed",
    "desk",
}  # need not be met from the front

_BRIGHT = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "white", "black")
_SOBER = ("red", "green", "blue", "brown", "black", "gray", "white")
_SOBER_LABELS = {"sofa", "armchair", "chair", "office chair", "bench", "ottoman", "trash can", "toaster"}


@dataclass(frozen=True)
class Item:
    """A model and its place in a group. A group faces along x."""

    model: str
    size: Vector
    color: str | None
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def at(self, x: float, y: float, yaw: float = 0.0) -> "Item":
        return replace(self, x=x, y=y, yaw=yaw)

    def backed(self, y: float = 0.0) -> "Item":
        """With its back to the wall at x = 0."""
        return self.at(self.size[0] / 2 + WALL_GAP_M, y)


class Layout:
    """One room being furnished. Each placing method returns what it placed, which is nothing if there is no room."""

    def __init__(
        self, room: RoomPlan, doorways: Sequence[Doorway], library: Library, seed: int, rng: np.random.Generator
    ) -> None:
        self.room, self.library, self.rng, self._seed = room, library, rng, seed
        self.pieces: list[Piece] = []
        self._standing: list[Piece] = []
        spans = [(wall, span) for wall in room.walls for door in doorways if (span := door.span(wall))]
        sills = [shapely.LineString([wall.pose(low - 0.1).xy, wall.pose(high + 0.1).xy]) for wall, (low, high) in spans]
        self._door_zones = shapely.union_all(shapely.buffer(sills, PASSAGE_M + 0.1, cap_style="flat"))
        self._entries = shapely.points([wall.pose(sum(span) / 2).xy + 0.45 * wall.inward for wall, span in spans])
        self.walkable = room.interior.buffer(-PASSAGE_M / 2)

    def pick(self, kind: str) -> Item:
        models = choices(kind, self._seed)
        entry = models[self.rng.integers(len(models))]
        model = self.library.model(entry.name)
        color = str(self.rng.choice(_SOBER if entry.label in _SOBER_LABELS else _BRIGHT)) if model.paintable else None
        return Item(entry.name, model.size, color)

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def by_wall(self, group: Sequence[Item], cost: Callable[[Pose2D], float] | None = None) -> list[Piece]:
        """Stand a group against a wall, where `cost` is least if it is given."""
        low, high = min(item.y - item.size[1] / 2 for item in group), max(item.y + item.size[1] / 2 for item in group)
        poses = []
        for index in self.rng.integers(4, size=TRIES):
            wall = self.room.walls[index]
            # A group's y runs against its wall. Overshooting the ends puts some of the tries right in a corner.
            share = float(np.clip(self.rng.uniform(-0.2, 1.2), 0, 1))
            poses.append(wall.pose(high + 0.05 + share * (wall.length - (high - low) - 0.1)))
        return self._stand(group, sorted(poses, key=cost) if cost else poses)

    def in_open(self, group: Sequence[Item], heading: Callable[[Array], float | None]) -> list[Piece]:
        """Stand a group anywhere that `heading` gives a yaw for."""
        bounds = self.room.interior.bounds
        spots = self.rng.uniform(np.add(bounds[:2], 0.35), np.subtract(bounds[2:], 0.35), (4 * TRIES, 2))
        return self._stand(
            group, (Pose2D(float(xy[0]), float(xy[1]), yaw) for xy in spots if (yaw := heading(xy)) is not None)
        )

    def hang(self, item: Item, bottom: float, over: Piece | None = None, y: float = 0.0) -> list[Piece]:
        """Hang an item on a wall: behind `over` and `y` to its side, or anywhere."""
        if over is None:
            walls = [self.room.walls[index] for index in self.rng.integers(4, size=TRIES)]
            poses = [wall.pose(self.rng.uniform(0, wall.length)) for wall in walls]
        else:
            back = over.pose.xy + rotation_2d(over.yaw) @ (-over.size[0] / 2 - WALL_GAP_M, y)
            poses = [Pose2D(back[0], back[1], over.yaw)]
        for pose in poses:
            piece = self._piece(item.at(item.size[0] / 2 + 0.003, 0), pose, bottom)
            margin = 0.0 if piece.kind == "wall cabinet" else 0.12
            view = Box(piece.box.position, (0.9, item.size[1] + margin, item.size[2] + margin), piece.yaw)
            if self._clear_of_doors(piece) and not any(view.shared_volume(other.box) > 1e-6 for other in self.pieces):
                self.pieces.append(piece)
                return [piece]
        return []

    def put(self, item: Item, support: Piece, where: str = "anywhere") -> list[Piece]:
        """Rest an item on a support: `anywhere`, at the `back`, back and `centre`, at the `front`, or on a `shelf`."""
        surface = surface_of(self.library.model(support.model))
        soft = support.label in SOFT_LABELS
        yaw = {"anywhere": self.rng.uniform(-math.pi, math.pi), "centre": 0.0}.get(where, self.rng.normal(0, 0.12))
        spots = self.rng.uniform(-0.5, 0.5, (3 * TRIES, 2)) * support.size[:2]
        below = np.full(len(spots), surface.top)
        if where == "shelf":
            below = self.rng.uniform(0.4, min(surface.top - 0.1, 1.5), len(spots))
        heights = surface.rests(spots, yaw, item.size, below, SOFT_M if soft else FLAT_M)
        if where == "shelf":
            usable = (heights > 0.25) & surface.open_ahead(spots, heights + item.size[2] / 2)
        else:
            usable = np.abs(heights - surface.level) < (0.15 if soft else 0.05)
        x, y = spots.T
        order = {"back": x, "centre": x + 2 * np.abs(y), "front": np.abs(y) / 2 - x, "shelf": -x}.get(where, 0 * x)
        for index in [index for index in np.argsort(order, kind="stable") if usable[index]][:TRIES]:
            if where == "back" and x[index] > x[usable].min() + 0.15:
                break
            placed = self._piece(item.at(x[index], y[index], yaw), support.pose, support.base[2] + heights[index])
            space = Box(
                placed.box.position,
                (item.size[0] + 2 * CLUTTER_GAP_M, item.size[1] + 2 * CLUTTER_GAP_M, item.size[2]),
                placed.yaw,
            )
            others = (other for other in self.pieces if other is not support)
            if self.room.interior.contains(placed.box.footprint) and not any(
                space.shared_volume(o.box) for o in others
            ):
                self.pieces.append(replace(placed, on=support.object_id))
                return self.pieces[-1:]
        return []

    def discard(self, piece: Piece) -> None:
        """Take away a piece that carries nothing. The floor that it took stays out of the passages."""
        self.pieces.remove(piece)
        self._standing = [other for other in self._standing if other is not piece]

    def _piece(self, item: Item, pose: Pose2D, z: float = 0.0, ahead: int = 0) -> Piece:
        x, y = (pose.xy + rotation_2d(pose.yaw) @ (item.x, item.y)).round(4).tolist()
        yaw = round(float(wrap_angle(pose.yaw + item.yaw)), 4)
        number = (self.pieces[-1].object_id if self.pieces else 0) + 1 + ahead
        return Piece(number, item.model, (x, y, round(float(z), 4)), item.size, yaw, item.color)

    def _clear_of_doors(self, piece: Piece) -> bool:
        footprint = piece.box.footprint
        return bool(self.room.interior.contains(footprint) and not self._door_zones.intersects(footprint))

    def _stand(self, group: Sequence[Item], poses: Iterable[Pose2D]) -> list[Piece]:
        taken = shapely.GeometryCollection([piece.box.footprint for piece in self._standing])
        for pose in poses:
            new = []
            for ahead, item in enumerate(group):
                piece = self._piece(item, pose, ahead=ahead)
                if not self._clear_of_doors(piece) or taken.distance(piece.box.footprint) < GROUP_GAP_M:
                    break
                new.append(piece)
            else:
                if (walkable := self._walkable_with(new)) is not None:
                    self.walkable = walkable
                    self.pieces += new
                    self._standing += new
                    return new
        return []

    def _walkable_with(self, new: list[Piece]) -> shapely.Geometry | None:
        """The middles of all passages once `new` stands; None if that cuts off a door, a front or some floor."""
        blocked = shapely.union_all([piece.box.footprint.buffer(PASSAGE_M / 2, 4) for piece in new])
        *pockets, main = sorted(shapely.get_parts(self.walkable.difference(blocked)), key=shapely.area) or [blocked]
        if main is blocked or sum(shapely.area(pockets)) > 0.05 or not shapely.dwithin(main, self._entries, 0.01).all():
            return None
        return (
            main if shapely.dwithin(main, [_front(piece) for piece in self._standing + new], ACCESS_M).all() else None
        )


def _front(piece: Piece) -> shapely.Geometry:
    if piece.label in ANY_SIDE:
        return piece.box.footprint
    return shapely.Point(piece.pose.xy + rotation_2d(piece.yaw) @ (piece.size[0] / 2, 0))
