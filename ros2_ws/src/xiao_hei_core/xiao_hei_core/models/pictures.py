"""What Claude is shown: the camera's view, the map, and crops of candidates."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from xiao_hei_core.language import Candidate
from xiao_hei_core.models.frontiers import Frontier
from xiao_hei_core.models.graph_text import LABEL_CHARACTERS, quoted
from xiao_hei_core.models.messages import Picture
from xiao_hei_core.models.snapshot import Snapshot, pose_text
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.world.pictures import CHOSEN, INK, OBJECT, PATH, MapPicture

MAP_PX, MARGIN_PX = 1000, 48
FRONTIER, ANCHOR, UNSEEN_RGB = "#e8710a", "#7b2fbf", (255, 243, 191)
DISC_PX, WEDGE_M = 14, 1.2
CROP_PX, CROP_MARGIN = 384, 0.45  # of the object's own size on each side, to show what it stands on and by
LABELLED = 36  # more names than this hide the map
RIVAL_SHARE = 0.1  # of the best score, below which a candidate does not stand out


def view_picture(snapshot: Snapshot) -> Picture:
    degrees = round(math.degrees(snapshot.frame.camera.horizontal_fov))
    kind = "a panorama: the centre is ahead, the sides behind" if degrees == 360 else f"{degrees} degrees wide"
    return Picture(f"The camera's view from {pose_text(snapshot.pose)}, {kind}:", Image.fromarray(snapshot.frame.image))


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
    for number, (x, y) in enumerate(plan.pixels(discs), start=1):
        plan.draw.ellipse((x - DISC_PX, y - DISC_PX, x + DISC_PX, y + DISC_PX), FRONTIER, "white", 2)
        plan.draw.text((x, y), str(number), "white", ImageFont.load_default(19), anchor="mm")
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
    """From the kept frame that shows the object best, if any does."""
    shown = {frame: frame.shows(thing.box) for frame in snapshot.key_frames}
    frames = [frame for frame in shown if shown[frame] and np.isfinite(frame.outline_of(thing.box)).all()]
    if not frames:
        return None
    frame = max(frames, key=shown.__getitem__)
    image = frame.image()
    outline = frame.outline_of(thing.box).reshape(2, 2).clip(0, image.size)
    margin = max(30.0, CROP_MARGIN * float(np.ptp(outline, axis=0).max()))
    low, high = (outline + np.array([[-margin], [margin]])).clip(0, image.size).round()
    scale = CROP_PX / float((high - low).max())
    width, height = ((high - low) * scale).round().astype(int).tolist()
    crop = image.resize((width, height), Image.Resampling.BICUBIC, box=(*low.tolist(), *high.tolist()))
    corners = (outline - low) * scale + np.array([[-4], [4]])
    ImageDraw.Draw(crop).rectangle(corners.ravel().tolist(), outline=CHOSEN, width=2)
    return Picture(f"Object {thing.object_id}, listed as {quoted(thing.label[:LABEL_CHARACTERS])}:", crop)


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
