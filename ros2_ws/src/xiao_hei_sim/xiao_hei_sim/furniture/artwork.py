"""Painted surfaces for generated models: paintings, book covers, dials, keys and cloth."""

import colorsys
import math

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_sim.furniture.model import TEXTURE_PX as PX
from xiao_hei_sim.furniture.model import Rgb

Rng = np.random.Generator


def mottle(rng: Rng, scale: float | tuple[float, float]) -> Array:
    """(PX, PX, 1): smooth noise of unit spread that tiles, with features about `scale` pixels across."""
    noise = ndimage.gaussian_filter(rng.standard_normal((PX, PX)), scale, mode="wrap")
    return np.asarray(noise / noise.std())[..., None]


def to_bytes(image: Array) -> Array:
    return np.asarray(np.clip(image, 0, 255).astype(np.uint8))


def _hsv(hue: float, saturation: float, value: float) -> Rgb:
    red, green, blue = (round(255 * channel) for channel in colorsys.hsv_to_rgb(hue % 1, saturation, value))
    return red, green, blue


def painting(rng: Rng, style: int) -> Array:
    image = Image.new("RGB", (PX, PX), _hsv(rng.random(), 0.12, 0.92))
    (_landscape, _abstract, _seascape, _meadow)[style % 4](ImageDraw.Draw(image), rng)
    # Pushing pixels about and varying their tone makes flat shapes look brushed.
    rows, columns = (np.clip(axis + 1.6 * mottle(rng, 2.0)[..., 0], 0, PX - 1) for axis in np.mgrid[:PX, :PX])
    brushed = np.asarray(image.filter(ImageFilter.GaussianBlur(0.8)))[rows.astype(int), columns.astype(int)]
    return to_bytes(brushed * (1 + 0.05 * mottle(rng, (1.0, 4.0))) + 6 * mottle(rng, 14.0))


def _sky(draw: ImageDraw.ImageDraw, rng: Rng, horizon: int) -> None:
    top, low = _hsv(rng.uniform(0.55, 0.68), 0.55, 0.8), _hsv(rng.uniform(0.02, 0.15), rng.uniform(0.1, 0.6), 0.97)
    for row, color in enumerate(np.linspace(top, low, horizon).astype(int).tolist()):
        draw.line([0, row, PX, row], tuple(color))
    for x, y, width in rng.uniform([0, 10, 18], [PX, horizon * 0.6, 40], (5, 3)):
        draw.ellipse([x - width, y - width / 5, x + width, y + width / 5], (240, 236, 230))


def _landscape(draw: ImageDraw.ImageDraw, rng: Rng) -> None:
    _sky(draw, rng, 150)
    hue = rng.uniform(0.1, 0.33)
    for layer in range(4):
        ridge = 105 + 32 * layer + rng.normal(0, 20 - 4 * layer, 9)
        outline = [(0.0, PX), *zip(np.linspace(0, PX, 9), ridge, strict=True), (PX, PX)]
        draw.polygon(outline, _hsv(hue if layer else 0.62, 0.3 + 0.12 * layer, 0.66 - 0.07 * layer))
    for x, y in rng.uniform([0, 170], [PX, 240], (7, 2)):
        draw.line([x, y, x, y - 20], (70, 50, 30), 3)
        draw.ellipse([x - 11, y - 48, x + 11, y - 12], _hsv(hue + 0.06, 0.7, rng.uniform(0.2, 0.4)))


def _seascape(draw: ImageDraw.ImageDraw, rng: Rng) -> None:
    horizon, hue = int(rng.integers(120, 170)), rng.uniform(0.5, 0.62)
    _sky(draw, rng, horizon)
    draw.rectangle([0, horizon, PX, PX], _hsv(hue, 0.7, 0.5))
    for x, y in rng.uniform([-20, horizon], PX, (150, 2)):
        draw.line([x, y, x + 22, y], _hsv(hue, rng.uniform(0.2, 0.8), rng.uniform(0.4, 0.85)), 2)
    for x, y, size in rng.uniform([30, horizon + 5, 14], [220, horizon + 50, 32], (2, 3)):
        draw.polygon([x - size, y, x + size, y, x + size / 2, y + size / 3, x - size / 2, y + size / 3], (70, 40, 30))
        draw.polygon([x, y - 2.4 * size, x + size * 0.8, y - 3, x - size * 0.6, y - 3], (245, 240, 225))


def _abstract(draw: ImageDraw.ImageDraw, rng: Rng) -> None:
    hue = rng.random()
    for x, y, width, height in rng.uniform([-20, -20, 30, 30], [210, 210, 120, 120], (16, 4)):
        shape = draw.ellipse if rng.random() < 0.45 else draw.rectangle
        color = _hsv(hue + rng.choice([0, 0.08, 0.5]), rng.uniform(0.3, 0.9), rng.uniform(0.35, 0.95))
        shape([x, y, x + width, y + height], color)
    for ends in rng.uniform(0, PX, (4, 4)):
        draw.line(ends.tolist(), (30, 30, 35), 3)


def _meadow(draw: ImageDraw.ImageDraw, rng: Rng) -> None:
    _sky(draw, rng, 100)
    draw.rectangle([0, 100, PX, PX], _hsv(rng.uniform(0.14, 0.3), 0.6, 0.55))
    hue = rng.choice([0.0, 0.13, 0.75])
    for x, y in rng.uniform([0, 100], PX, (420, 2)):
        size, flower = (y - 80) / 30, rng.random() < 0.4
        color = _hsv((hue if flower else 0.27) + rng.normal(0, 0.02), 0.75, rng.uniform(0.3, 0.6) + 0.35 * flower)
        draw.ellipse([x - size, y - size, x + size, y + size], color)


def book_cover(rng: Rng) -> Array:
    """Grey, to be painted, with a title."""
    image = Image.new("RGB", (PX, PX), (110, 110, 110))
    draw = ImageDraw.Draw(image)
    title = rng.choice(["RIVERS", "ATLAS", "POEMS", "NORTH", "STORIES", "HISTORY"])
    draw.text((PX / 2, 70), str(title), (255, 255, 255), anchor="mm", font_size=50, stroke_width=1)
    for row in (125, 205):
        draw.line([70, row, PX - 70, row], (235, 235, 235), 6)
    return np.asarray(image)


def dial(rng: Rng) -> Array:
    image = Image.new("RGB", (PX, PX), (244, 242, 234))
    draw = ImageDraw.Draw(image)

    def at(turns: float, radius: float) -> tuple[float, float]:
        return PX / 2 + radius * math.sin(turns * math.tau), PX / 2 - radius * math.cos(turns * math.tau)

    for hour in range(1, 13):
        draw.text(at(hour / 12, 102), str(hour), (20, 20, 20), anchor="mm", font_size=30, stroke_width=1)
    for length, width in ((58, 9), (88, 6)):
        draw.line([at(0, 0), at(rng.random(), length)], (20, 20, 20), width)
    return np.asarray(image)


def keys(case: Rgb, caps: Rgb) -> Array:
    image = Image.new("RGB", (PX, PX), case)
    draw = ImageDraw.Draw(image)
    for row, column in np.ndindex(6, 19):
        if column != 14:
            left, top = 5 + 13 * column, 12 + 40 * row
            draw.rectangle([left, top, left + (13 if row == 5 and 3 <= column < 9 else 9), top + 29], caps)
    return np.asarray(image)


def cloth(rng: Rng, pattern: int) -> Array:
    """Grey, to be painted: plain, striped or checked."""
    rows, columns = np.mgrid[:PX, :PX, :1][:2] // 21 % 2
    return to_bytes(np.tile(150 + (0, 26 * columns, 15 * (rows + columns))[pattern % 3] + 4 * mottle(rng, 0.8), 3))
