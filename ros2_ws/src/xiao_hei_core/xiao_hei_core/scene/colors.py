"""Basic colour names, and how well a measured colour fits each.

Measured colours are medians of shaded pixels, so hue counts for most and brightness is read generously.
"""

import colorsys
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

COLOR_NAMES = ("black", "white", "gray", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "beige")

# Degrees: the fit rises from the first hue to the second, and falls from the third to the fourth.
_HUES = {
    "red": (-35, -15, 10, 22),
    "orange": (8, 20, 38, 50),
    "yellow": (34, 46, 64, 80),
    "green": (58, 76, 160, 192),
    "blue": (155, 185, 250, 275),
    "purple": (245, 268, 305, 335),
    "pink": (290, 318, 355, 380),
    "brown": (-2, 14, 42, 62),
    "beige": (10, 25, 52, 72),
}
_FAINT = 0.02  # of each fit is kept for mere likeness, so that the least wrong colour still comes first
_TYPICAL = {
    "black": (20, 20, 20), "white": (235, 235, 235), "gray": (128, 128, 128), "red": (170, 35, 35),
    "orange": (225, 125, 30), "yellow": (220, 200, 50), "green": (60, 130, 60), "blue": (45, 75, 160),
    "purple": (115, 60, 150), "pink": (230, 150, 175), "brown": (115, 75, 45), "beige": (200, 180, 145),
}  # fmt: skip


def color_name(rgb: Sequence[float]) -> str:
    """The basic name of a colour whose channels run from 0 to 255."""
    fits = _fits(*(round(float(channel)) for channel in rgb))
    return max(fits, key=lambda name: fits[name])


def color_fit(name: str, rgb: Sequence[float]) -> float:
    """From 0 to 1: how readily someone would call this colour `name`. Above 0.5, they would."""
    return _fits(*(round(float(channel)) for channel in rgb))[name]


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1.0, max(0.0, (value - zero_at) / (one_at - zero_at)))


@lru_cache(maxsize=16384)
def _fits(red: int, green: int, blue: int) -> dict[str, float]:
    turn, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    hue = {
        name: max(min(_ramp(at, a, b), _ramp(at, d, c)) for at in (turn * 360 - 360, turn * 360, turn * 360 + 360))
        for name, (a, b, c, d) in _HUES.items()
    }
    chroma = saturation * value
    # In the dark, saturation is mostly noise; so a colour needs some chroma too.
    colored = min(_ramp(saturation, 0.1, 0.38), _ramp(chroma, 0.03, 0.17))
    neutral = 1 - colored
    vivid = _ramp(saturation, 0.55, 0.75) * _ramp(value, 0.5, 0.7)  # tells orange from brown
    pale = _ramp(saturation, 0.6, 0.4) * _ramp(value, 0.5, 0.74)  # tells pink from red, and beige from brown
    tinted = _ramp(saturation, 0.06, 0.2)
    fits = {
        "black": _ramp(value, 0.44, 0.24) * _ramp(chroma, 0.22, 0.11),
        "white": _ramp(value, 0.54, 0.76) * _ramp(saturation, 0.26, 0.1),
        "gray": neutral * _ramp(value, 0.14, 0.36) * _ramp(value, 0.9, 0.62),
        "red": hue["red"] * colored * (1 - pale),
        "orange": hue["orange"] * colored * max(vivid, 0.2),
        "yellow": hue["yellow"] * colored * _ramp(value, 0.2, 0.5),
        "green": hue["green"] * colored,
        "blue": hue["blue"] * colored,
        "purple": hue["purple"] * colored,
        "pink": hue["pink"] * tinted * max(pale, _ramp(turn * 360, 345, 335) * (turn > 0.5) * _ramp(value, 0.4, 0.7)),
        "brown": hue["brown"] * colored * (1 - 0.8 * vivid) * (1 - 0.45 * pale),
        "beige": hue["beige"] * tinted * pale,
    }
    best = max(*fits.values(), 1e-6)  # every colour has some name that fits it fully
    likeness = 1 - np.linalg.norm(np.subtract(list(_TYPICAL.values()), (red, green, blue)), axis=1) / (255 * 3**0.5)
    return {
        name: (1 - _FAINT) * fits[name] / best + _FAINT * float(like)
        for name, like in zip(_TYPICAL, likeness, strict=True)
    }
