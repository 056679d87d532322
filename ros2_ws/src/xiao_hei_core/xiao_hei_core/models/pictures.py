"""What a model is shown: the camera's view, the map, and crops of candidates."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from xiao_hei_core.geometry import Array, invert, transform_points
from xiao_hei_core.language import Candidate
from xiao_hei_core.models.frontiers import Frontier
from xiao_hei_core.models.graph_text import LABEL_CHARACTERS, quoted
from xiao_hei_core.models.messages import Picture
from xiao_hei_core.models.snapshot import Snapshot, pose_text
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.world.pictures import CHOSEN, INK, OBJECT, PATH, MapPicture

MAP_PX, MARGIN_PX = 1000, 48
FRONTIER, ANCHOR, UNSEEN_RGB = "#e8710a", "#7b2fbf", (255, 243, 191)
DISC_PX, WEDGE_M = 14, 1.2
DISC_HEIGHT_M, HIDING_M = 0.5, 0.2  # what is so much nearer than a thing hides it
LABELLED = 36  # more names than this hide the map
RIVAL_SHARE = 0.1  # of the best score, below which a candidate does not stand out


def view_picture(snapshot: Snapshot, frontiers: Sequence[Frontier] = ()) -> Picture:
    """With the ids and the numbers that the text and the map have."""
    degrees = round(math.degrees(snapshot.frame.camera.horizontal_fov))
    kind = "a panorama: the centre is ahead, the sides behind" if degrees == 360 else f"{degrees} degrees wide"
    image = Image.fromarray(snapshot.frame.image)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    for object_id, (x, y) in marks_in_view(snapshot).items():
        draw.rectangle(
            np.add(draw.textbbox((x, y), str(object_id), font, anchor="mm"), (-3, -3, 3, 3)).tolist(), OBJECT
        )
        draw.text((x, y), str(object_id), "white", font, anchor="mm")
    for frontier in frontiers:
        if (pixel := _in_view(snapshot, np.r_[frontier.centre, DISC_HEIGHT_M], 0.3)) is not None:
            _disc(draw, pixel, frontier.number)
    marks = "Green tags are objects' ids" + ", and orange discs frontiers" * bool(frontiers)
    return Picture(f"The camera's view from {pose_text(snapshot.pose)}, {kind}. {marks}:", image)


def marks_in_view(snapshot: Snapshot) -> dict[int, Array]:
    """The pixel of each object's middle, unless that is hidden."""
    pixels = {
        each.object_id: _in_view(snapshot, np.array(each.position), math.hypot(*each.size) / 2)
        for each in snapshot.scene.objects
    }
    return {number: pixel for number, pixel in pixels.items() if pixel is not None}


def _in_view(snapshot: Snapshot, point: Array, extent_m: float) -> Array | None:
    frame = snapshot.frame
    local, size = transform_points(invert(frame.pose), point), np.array(frame.image.shape[1::-1])
    pixel, offset = frame.camera.project(local), point[:2] - frame.pose[:2, 3]
    if not ((pixel >= 0) & (pixel < size)).all():
        return None
    if (depth := frame.depth) is not None and isinstance(frame.camera, Pinhole):
        column, row = (pixel / size * depth.metres.shape[::-1]).astype(int)
        return None if 0 < depth.metres[row, column] < local[2] - extent_m - HIDING_M else pixel
    reach = max(0.0, 1 - (extent_m + HIDING_M) / max(0.01, float(np.linalg.norm(offset))))
    return pixel if snapshot.grid.in_sight(frame.pose[None, :2, 3], offset[None] * reach)[0] else None


def _disc(draw: ImageDraw.ImageDraw, at: Sequence[float] | Array, number: int) -> None:
    x, y = at
    draw.ellipse((x - DISC_PX, y - DISC_PX, x + DISC_PX, y + DISC_PX), FRONTIER, "white", 2)
    draw.text((x, y), str(number), "white", ImageFont.load_default(19), anchor="mm")


def map_picture(snapshot: Snapshot, frontiers: Sequence[Frontier] = (), ranking: Sequence[Candidate] = ()) -> Picture:
    rivals = [each for each in ranking if each.score >= RIVAL_SHARE * ranking[0].score]
    marked = {each.object_id: CHOSEN for each in rivals}
    marked |= {anchor: ANCHOR for each in rivals for anchor in each.anchor_ids if anchor not in marked}
    places = {object_id: place for place, object_id in enumerate(marked)}
    things = sorted(snapshot.scene.objects, key=lambda it: (places.get(it.object_id, math.inf), -it.box.volume))
    points = [snapshot.pose.xy, *(frontier.centre for frontier in frontiers)]
    plan = MapPicture(
        snapshot.grid, MAP_PX, [*(it.box for it in things), *(Box((x, y, 0), (1, 1, 1)) for x, y in points)]
    )
    _tint_unseen(plan, snapshot)
    ticks = _ticks(plan)
    _draw_grid(plan, ticks)
    plan.line(snapshot.trail, PATH, 3)
    for thing in reversed(things):
        plan.box(thing.box, marked.get(thing.object_id, OBJECT), 3 if thing.object_id in marked else 1)
    _draw_view(plan, snapshot)
    discs = _place_discs(plan, frontiers)
    for x, y in plan.pixels([*discs, snapshot.pose]):
        plan.keep_clear((x - DISC_PX, y - DISC_PX, x + DISC_PX, y + DISC_PX))
    for thing in things[:LABELLED]:
        color = marked.get(thing.object_id, OBJECT)
        # An anchor's middle is taken by the candidates that stand on it.
        at = (thing.position[0], thing.box.outline[:, 1].min()) if color == ANCHOR else thing.position
        plan.label(at, f"{thing.label[:20]} {thing.object_id}", color, 13 if color == OBJECT else 16)
    plan.robot(snapshot.pose)
    for frontier, pixel in zip(frontiers, plan.pixels(discs), strict=True):
        _disc(plan.draw, pixel, frontier.number)
    caption = (
        "The map from above. White: floor that the camera has seen. Yellow: free floor that it has not. Dark: walls and"
        " tall things. Mid grey: low obstacles. Pale grey: unmapped. Blue: the robot, its view and its path."
        " Green: objects, the largest with their ids."
    )
    caption += " Red: the solver's candidates." * bool(marked)
    caption += " Purple: what the question relates them to." * (ANCHOR in marked.values())
    caption += " Orange discs: frontiers." * bool(frontiers)
    return Picture(caption, _with_axes(plan, ticks), "png")


def crop_picture(snapshot: Snapshot, thing: SceneObject) -> Picture | None:
    """Its best photo, if the detector has ever found it."""
    if (portrait := snapshot.portraits.get(thing.object_id)) is None:
        return None
    caption = f"Object {thing.object_id}, listed as {quoted(thing.label[:LABEL_CHARACTERS])}:"
    return Picture(caption, Image.open(io.BytesIO(portrait.jpeg)))


def _tint_unseen(plan: MapPicture, snapshot: Snapshot) -> None:
    grid = snapshot.grid
    if not grid.layers.size:
        return
    seen = ndimage.binary_closing(grid.layers["nearness"] > 0, iterations=2)  # far floor is sampled sparsely
    xs = plan.low[0] + np.arange(plan.image.width) / plan.scale
    ys = plan.high[1] - np.arange(plan.image.height) / plan.scale
    unseen = grid.sample(grid.layers["known"] & ~grid.occupied() & ~seen, np.stack(np.meshgrid(xs, ys), axis=-1))
    plan.image.paste(UNSEEN_RGB, mask=Image.fromarray(unseen))


def _draw_grid(plan: MapPicture, ticks: Sequence[range]) -> None:
    for x in ticks[0]:
        plan.line([(x, plan.low[1]), (x, plan.high[1])], INK + "28", 1)
    for y in ticks[1]:
        plan.line([(plan.low[0], y), (plan.high[0], y)], INK + "28", 1)


def _draw_view(plan: MapPicture, snapshot: Snapshot) -> None:
    pose, half = snapshot.pose, snapshot.frame.camera.horizontal_fov / 2
    if half < math.pi:
        angles = pose.yaw + np.linspace(-half, half, 12)
        arc = pose.xy + WEDGE_M * np.c_[np.cos(angles), np.sin(angles)]
        plan.draw.polygon(plan.pixels(np.r_[pose.xy[None], arc]), fill=PATH + "38")


def _place_discs(plan: MapPicture, frontiers: Sequence[Frontier]) -> list[Sequence[float]]:
    """Each on its frontier, moved aside where it would hide another."""
    placed: list[Sequence[float]] = []
    step = 2 * DISC_PX / plan.scale
    for frontier in frontiers:
        x, y = frontier.centre
        while any(math.dist((x, y), other) < step for other in placed):
            x += step / 2
        placed.append((x, y))
    return placed


def _ticks(plan: MapPicture) -> list[range]:
    step = next((metres for metres in (1, 2, 5, 10) if metres * plan.scale >= 40), 20)
    return [
        range(math.ceil(low / step) * step, math.ceil(high), step)
        for low, high in zip(plan.low, plan.high, strict=True)
    ]


def _with_axes(plan: MapPicture, ticks: Sequence[range]) -> Image.Image:
    width, height = plan.image.size
    page = Image.new("RGB", (width + MARGIN_PX + 16, height + MARGIN_PX + 28), "white")
    page.paste(plan.image, (MARGIN_PX, 28))
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(16)
    draw.rectangle((MARGIN_PX - 1, 27, MARGIN_PX + width, 28 + height), outline=INK)
    for x in ticks[0]:
        draw.text((MARGIN_PX + plan.pixels([(x, 0)])[0][0], height + 34), str(x), INK, font, anchor="mt")
    for y in ticks[1]:
        draw.text((MARGIN_PX - 7, 28 + plan.pixels([(0, y)])[0][1]), str(y), INK, font, anchor="rm")
    draw.text((MARGIN_PX + width / 2, height + 54), "x (m)", INK, font, anchor="mt")
    draw.text((6, 4), "y (m)", INK, font)
    return page
