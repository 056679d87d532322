"""Superlatives and ordinals among rivals that are themselves uncertain, and the viewpoint for left and right."""

from dataclasses import dataclass

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.layout import Layout, unit
from xiao_hei_core.language.relations import step

BLUR = 0.12  # metres, or logarithms of size: two rivals this close together are hard to order
RIVAL_SHARE = 0.62  # of the best fit: an object that fits this well is half a rival
MAX_RIVALS = 200  # those further behind change nothing
SIDEWAYS = {"leftmost": -1, "rightmost": 1}
FROM_SPEAKER = {"closest_to_me": -1, "farthest_from_me": 1}
DEPTHWAYS = {"frontmost": -1, "backmost": 1} | FROM_SPEAKER


@dataclass(frozen=True)
class View:
    """What the sentence says of the speaker, as rows of the layout. Either may be empty."""

    looking_at: Array
    standing_at: Array

    def spot(self, layout: Layout) -> Array | None:
        """Where the speaker stands: where the sentence says, or else where the robot last looked from."""
        return layout.xy[self.standing_at[0]] if len(self.standing_at) else layout.robot_xy

    def gaze(self, layout: Layout, subjects: Array) -> Array | None:
        """The direction in which the speaker looks to see `subjects`, if the sentence tells."""
        middle = layout.xy[subjects].mean(axis=0)
        if len(self.standing_at):
            spot = self.standing_at[0]
            if len(self.looking_at):
                return unit(layout.xy[self.looking_at].mean(axis=0) - layout.xy[spot])
            return unit(unit(middle - layout.xy[spot]) + layout.front[spot])
        if not len(self.looking_at):
            return None
        if np.isin(self.looking_at, subjects).all() and len(self.looking_at) > 1:
            return natural_gaze(layout, self.looking_at)
        nearest = self.looking_at[np.linalg.norm(layout.xy[self.looking_at] - middle, axis=1).argmin()]
        return np.asarray(-layout.front[nearest])


def natural_gaze(layout: Layout, group: Array) -> Array:
    """How someone would look at a group of objects: at their fronts, from the room."""
    outward = layout.xy[group].mean(axis=0) - layout.room_center[group].mean(axis=0)
    return unit(0.3 * unit(outward) - layout.front[group].mean(axis=0))


def along_view(layout: Layout, rows: Array, gaze: Array, relation: str) -> Array:
    """Larger for the objects that are more to the left, right, front or back."""
    if relation in SIDEWAYS:
        return np.asarray(SIDEWAYS[relation] * layout.xy[rows] @ np.array([gaze[1], -gaze[0]]))
    return np.asarray(DEPTHWAYS[relation] * layout.xy[rows] @ gaze)


def rival_weights(fits: Array) -> Array:
    """How surely each object is in the running, given how well it meets everything but the ordering."""
    share = fits / max(fits.max(), 1e-12)
    odds = (share / RIVAL_SHARE) ** 8
    return np.asarray(odds / (1 + odds) * (1 + RIVAL_SHARE**8))


def place_fit(values: Array, fits: Array, ordinal: int) -> Array:
    """How surely each object has the largest value but `ordinal - 1`, among rivals that fit as well as `fits` says."""
    rivals = rival_weights(fits)
    contenders = np.flatnonzero(rivals > 1e-3)
    if ordinal > len(contenders):
        return np.zeros(len(values))
    contenders = contenders[np.argsort(-values[contenders], kind="stable")[: ordinal + MAX_RIVALS]]
    # An ordinal is counted off, so it forgives less than a superlative does.
    ahead = step(values[contenders] - values[:, None], BLUR if ordinal == 1 else BLUR / 6) * rivals[contenders]
    ahead[contenders, np.arange(len(contenders))] = 0
    if ordinal == 1:
        chance = (1 - ahead).prod(axis=1)
    else:
        chances = np.zeros((len(values), ordinal + 1))  # of -1, 0, 1, ... rivals ahead, among those seen so far
        chances[:, 1] = 1
        for column in ahead.T[:, :, None]:
            chances[:, 1:] = chances[:, 1:] * (1 - column) + chances[:, :-1] * column
        chance = chances[:, -1]
    chance = chance * (fits > 0)
    if ordinal <= np.count_nonzero(rivals > 0.1):  # then one of them holds that place, however narrowly
        chance = chance / max(chance[(chance * fits).argmax()], 1e-300)
    return np.asarray(chance.clip(0, 1))
