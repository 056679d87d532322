"""Diffuse light, worked out once at the vertices: a lamp under each ceiling, and daylight from one side."""

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_sim.homes.model import CEILING_M, RoomPlan
from xiao_hei_sim.raycast import Caster, sky_directions, unit
from xiao_hei_sim.rendering.shell import Panel

AMBIENT = 0.66
SKYLIGHT = np.array([0.09, 0.05, 0.08], np.float32)  # added along a normal, so that no two faces of a box match
LAMP = 0.4
LAMP_REACH_M = 3.6  # where a lamp's light has halved
ENCLOSED = 0.36  # the share of light left where no sky shows
SHADOW_REACH_M = 0.7
SKY_RAYS = 8  # few, since neighbouring vertices take different ones and are then averaged


def lamp_of(room: RoomPlan) -> Array:
    middle = (
        room.interior.centroid if room.interior.contains(room.interior.centroid) else room.interior.point_on_surface()
    )
    return np.array([*middle.coords[0], CEILING_M - 0.35], np.float32)


def brightness(points: Array, normals: Array, openness: Array, lamp: Array, lit: Array | float = 1.0) -> Array:
    """What a surface's colour is multiplied by. `lit` is how much of the lamp it sees."""
    to_lamp = lamp - points
    squared = np.einsum("...i,...i->...", to_lamp, to_lamp)
    facing = np.maximum(np.einsum("...i,...i->...", to_lamp, normals), 0) / np.sqrt(squared + 1e-6)
    direct = LAMP * lit * facing / (1 + squared / LAMP_REACH_M**2)
    return np.asarray((AMBIENT + normals @ SKYLIGHT + direct) * (ENCLOSED + (1 - ENCLOSED) * openness))


def light_panel(panel: Panel, caster: Caster) -> Array:
    """The brightness at a panel's vertices, with the shadows of all that is in the home."""
    inside = panel.points.mean(axis=(0, 1))
    points = panel.points + 0.005 * panel.normal + 0.01 * np.sign(inside - panel.points) * (panel.normal == 0)
    rows, columns = np.indices(points.shape[:2])
    turn = rows % 2 * 2 + columns % 2
    sky = sky_directions(panel.normal[None], 4 * SKY_RAYS)[0].reshape(SKY_RAYS, 4, 3).swapaxes(0, 1)[turn]
    openness = 1 - 0.85 * caster.blocked(points[:, :, None], sky * SHADOW_REACH_M).mean(axis=-1)
    lamp = lamp_of(panel.room)
    rim = unit(np.array([[1.0, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]])) * 0.25
    lit = 1.0 - caster.blocked(points, lamp + rim[turn] - points)
    light = brightness(points, np.broadcast_to(panel.normal, points.shape), openness, lamp, lit)
    for axis in (0, 1):
        light = ndimage.correlate1d(light, [0.25, 0.5, 0.25], axis, mode="mirror")
    return light.ravel() + (0.2 if panel.normal[2] < 0 else 0.0)  # a ceiling is lit by what the floor throws back
