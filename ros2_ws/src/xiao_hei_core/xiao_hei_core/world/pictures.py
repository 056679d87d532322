"""Pictures of the map and of what the detector saw."""

import math
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont
from shapely.ops import polylabel

from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.navigation.grid import FREE, OCCUPIED, OccupancyGrid
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import Room, Scene
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.world.world import World

INK, PATH, CHOSEN, OBJECT = "#1f2933", "#2f7ed8", "#e0245e", "#0b7a69"
KEEP_OUT, ROOM = "#e8890c", "#6b4fbb"
_UNKNOWN_RGB, _FREE_RGB, _LOW_RGB, _WALL_RGB = (222, 226, 230), (255, 255, 255), (190, 196, 204), (60, 68, 78)
SHOWN_STRENGTH = 0.3  # fainter boxes are mostly parts, and would hide the rest


class MapPicture:
    """A plan seen from above, x to the right and y up, that is drawn on in metres."""

    def __init__(self, grid: OccupancyGrid, side_px: int = 1100, also_showing: Iterable[Box] = ()) -> None:
        cells = grid.cells()
        extremes = [grid.to_world(np.argwhere(cells == OCCUPIED)), *(box.outline for box in also_showing)]
        points = np.vstack(extremes) if sum(map(len, extremes)) else np.zeros((1, 2))
        self.low, self.high = points.min(axis=0) - 0.5, points.max(axis=0) + 0.5
        self.scale = side_px / float((self.high - self.low).max())  # pixels a metre
        width, height = np.ceil((self.high - self.low) * self.scale).astype(int)
        pixels = np.full((height, width, 3), _UNKNOWN_RGB, np.uint8)
        if cells.size:
            shades = np.select([grid.opaque(), cells == OCCUPIED, cells == FREE], [3, 2, 1], 0)
            xs, ys = self.low[0] + np.arange(width) / self.scale, self.high[1] - np.arange(height) / self.scale
            palette = np.array([_UNKNOWN_RGB, _FREE_RGB, _LOW_RGB, _WALL_RGB], np.uint8)
            pixels = palette[grid.sample(shades, np.stack(np.meshgrid(xs, ys), axis=-1))]
        self.image = Image.fromarray(pixels)
        self.draw = ImageDraw.Draw(self.image, "RGBA")
        self._taken: list[Sequence[float]] = []
        for outline in grid.keep_out.outlines if grid.keep_out else ():
            self.draw.polygon(self.pixels(outline), fill=KEEP_OUT + "40", outline=KEEP_OUT)

    def pixels(self, xy: Array | Sequence[Sequence[float]]) -> list[tuple[float, float]]:
        return [((x - self.low[0]) * self.scale, (self.high[1] - y) * self.scale) for x, y, *_ in xy]

    def line(self, points: Array | Sequence[Sequence[float]], color: str, width: int = 2) -> None:
        if len(points) > 1:
            self.draw.line(self.pixels(points), fill=color, width=width, joint="curve")

    def box(self, box: Box, color: str, width: int = 2, fill: str | None = None) -> None:
        if fill is not None:
            self.draw.polygon(self.pixels(box.outline), fill=fill)
        self.line(np.r_[box.outline, box.outline[:2]], color, width)

    def keep_clear(self, rectangle_px: Sequence[float]) -> None:
        self._taken.append(rectangle_px)

    def label(self, xy: Sequence[float], text: str, color: str = INK, size: int = 12) -> None:
        """Write at a point, or as near to it as earlier labels allow; not at all where there is no room."""
        font, (x, y) = ImageFont.load_default(size), self.pixels([xy])[0]
        for down in (0, 1, -1, 2, -2):
            at = x, y + down * (size + 1)
            left, top, right, bottom = self.draw.textbbox(at, text, font, anchor="mm")
            if not any(left < r and right > le and top < b and bottom > t for le, t, r, b in self._taken):
                self._taken.append((left - 2, top - 1, right + 2, bottom + 1))
                self.draw.text(at, text, color, font, anchor="mm", stroke_width=2, stroke_fill="white")
                return

    def scale_bar(self) -> None:
        metres = 10.0 ** math.floor(math.log10(max(1.0, (self.high - self.low)[0] / 3)))
        left, bottom = 14, self.image.height - 12
        right = left + metres * self.scale
        self.draw.line([(left, bottom - 6), (left, bottom), (right, bottom), (right, bottom - 6)], fill=INK, width=2)
        self.draw.text((right + 6, bottom + 2), f"{metres:g} m", INK, ImageFont.load_default(14), anchor="ls")

    def robot(self, pose: Pose2D, color: str = PATH) -> None:
        corners = [(0.3, 0.0), (0.22, 2.4), (0.22, -2.4)]
        points = [(pose.x + r * math.cos(pose.yaw + a), pose.y + r * math.sin(pose.yaw + a)) for r, a in corners]
        self.draw.polygon(self.pixels(points), fill=color, outline="white")


def draw_world(world: World, chosen: Collection[int] = ()) -> Image.Image:
    """The floor, the way driven, the waypoints (darker once observed) and the objects, with the chosen in red."""
    scene, trail = world.scene(), world.trail
    picture = MapPicture(world.grids()[0], also_showing=[thing.box for thing in scene.objects])
    picture.line(list(trail), PATH + "a0")
    for stop in world.waypoints.stops.values():
        picture.robot(stop.pose, PATH + ("90" if stop.headings else "28"))
    for thing in sorted(scene.objects, key=lambda thing: thing.box.bottom):
        tint = "#{:02x}{:02x}{:02x}90".format(*(thing.color_rgb or _LOW_RGB))
        picture.box(thing.box, *((CHOSEN, 5) if thing.object_id in chosen else (OBJECT, 1)), fill=tint)
    if trail:
        picture.robot(trail[-1])
    for thing in (thing for thing in scene.objects if thing.object_id in chosen):
        picture.label(thing.position, thing.name or thing.label, CHOSEN, 17)
    for room in scene.rooms:
        picture.label(_open_spot(room, scene), room.name.upper(), ROOM, 20)
    for place in scene.places:
        picture.label(place.position, place.name, ROOM, 15)
    for thing in sorted((o for o in scene.objects if o.object_id not in chosen), key=lambda thing: -thing.box.volume):
        picture.label(thing.position, thing.name or thing.label)
    picture.scale_bar()
    for stop in world.waypoints.stops.values():
        picture.label(stop.pose[:2], stop.waypoint_id, PATH)
    return picture.image


def draw_outlines(image: Image.Image, outlines: Iterable[Array]) -> Image.Image:
    image = image.convert("RGB")
    for outline in (each for each in outlines if np.isfinite(each).all()):
        corners = (outline + np.array([-5, -5, 5, 5])).clip(1, np.tile(image.size, 2) - 2).tolist()
        ImageDraw.Draw(image).rectangle(corners, outline=CHOSEN, width=4)
    return image


def _open_spot(room: Room, scene: Scene) -> Sequence[float]:
    """As far from its walls and its furniture as can be."""
    floor = shapely.Polygon(room.outline).buffer(0)
    free = floor.difference(shapely.union_all([thing.box.footprint for thing in scene.objects]))
    largest = max(shapely.get_parts(free), key=lambda part: part.area, default=None)
    return polylabel(largest, 0.1).coords[0] if largest else room.outline[0]


def draw_detections(image: Image.Image, detections: Iterable[Detection]) -> Image.Image:
    image = image.convert("RGB")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(max(11, image.width // 44))
    for detection in detections:
        if detection.strength >= SHOWN_STRENGTH:
            draw.rectangle(detection.box, outline="#35e0a1", width=2)
            text, at = f"{detection.label} {detection.score:.2f}", (detection.box[0] + 3, detection.box[1] + 1)
            draw.text(at, text, "white", font, stroke_width=2, stroke_fill=INK)
    return image
