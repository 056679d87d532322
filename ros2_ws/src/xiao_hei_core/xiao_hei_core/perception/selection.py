"""Tracks judged beside their neighbours: a low table under a TV is a TV stand, and a drawer is not a second dresser."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.confidence import Crowding
from xiao_hei_core.perception.naming import least_size_cost, shares
from xiao_hei_core.perception.panes import seen_in
from xiao_hei_core.perception.track import Track
from xiao_hei_core.scene.vocabulary import family_share, household, kind_of

HOPELESS = 0.05  # neighbours seldom raise a confidence, so tracks below this are not even compared
CREDIBLE = 0.4  # a track counts for or against its neighbours from this confidence
BESIDE_M, BESIDE_ODDS, PART_ODDS, ECHO_ODDS = 0.35, 2.0, 2.0, -3.0
SAME_ROOM_M, FRONT_M, TELLTALE, ROOM_ODDS = 2.5, 0.9, 0.8, 0.9
TUCKED_SHARE = 0.6, 0.9
DISTINCT_PART = 0.4
MISTAKEN, TAKEN_IOU = 0.8, 0.15  # the share that is taken over, unless another of that kind already stands there
BEHIND_GLASS = 0.8  # of the places that it was seen from
SKIN_M = 0.03  # a handle or a screen lies on a box's face, or just outside it


class Selector:
    """Keeps each verdict until the track or a neighbour changes, so that a frame costs little in a large home."""

    def __init__(self) -> None:
        self._verdicts: dict[Track, tuple[object, Track]] = {}

    def select(self, tracks: Iterable[Track], least_confidence: float) -> list[Track]:
        """Copies of the tracks, named and doubted in the light of their neighbours, in order of id."""
        alone = {track: track.confidence for track in tracks}
        ranked = sorted((track for track in alone if alone[track] >= HOPELESS), key=lambda track: -alone[track])
        earlier, self._verdicts = self._verdicts, {}
        for track, around, room in zip(ranked, _neighbours(ranked), _rooms(ranked), strict=True):
            credible = [other for other in around if alone[other] >= CREDIBLE]
            judged = [self._verdicts[other][1] for other in credible if other in self._verdicts]
            surer = [other for other in judged if other.confidence >= CREDIBLE]
            grounds = (
                room,
                track.sightings,
                track.misses,
                *({each.belief for each in some} for some in (credible, surer)),
            )
            if track in earlier and earlier[track][0] == grounds:
                self._verdicts[track] = earlier[track]
            else:
                named = track.renamed(_odds(track, credible, room))
                self._verdicts[track] = grounds, named.crowded(_crowding(named, surer))
        judged = [self._verdicts[track][1] if track in self._verdicts else track for track in alone]
        panes = [each for each in judged if each.belief.form.glass == "clear" and each.confidence >= CREDIBLE]
        believed = (each for each in judged if each.confidence >= least_confidence and not _behind(each, panes))
        return sorted(believed, key=lambda each: each.object_id)


def _behind(track: Track, panes: Sequence[Track]) -> bool:
    """Whether it is only a reflection, or is out of doors."""
    shares = (seen_in(pane.belief.box, track.belief.box, track.eyes) for pane in panes if track.eyes)
    return any(share >= BEHIND_GLASS for share in shares)


def _neighbours(tracks: Sequence[Track]) -> list[list[Track]]:
    footprints, around = [track.belief.box.footprint for track in tracks], [list[Track]() for _ in tracks]
    for one, other in shapely.STRtree(footprints).query(footprints, "dwithin", BESIDE_M).T.tolist() if tracks else ():
        if one != other:
            around[one].append(tracks[other])
    return around


def _rooms(tracks: Sequence[Track]) -> list[str | None]:
    """For each, the kind of room that the nearest other telltale object stands for."""
    telltales = [each for each in tracks if each.belief.form.room and _sure(each)]
    if not telltales:
        return [None] * len(tracks)
    nearest = KDTree(_fronts(telltales)).query(_fronts(tracks), k=2, distance_upper_bound=SAME_ROOM_M)[1]
    others = (
        (telltales[index] for index in indices if index < len(telltales) and telltales[index] is not track)
        for track, indices in zip(tracks, nearest.tolist(), strict=True)
    )
    return [next((other.belief.form.room for other in some), None) for some in others]


def _sure(track: Track) -> bool:
    return min(track.confidence, track.belief.label_scores[track.belief.label]) >= TELLTALE


def _fronts(tracks: Sequence[Track]) -> Array:
    """These part things on the two sides of a wall."""
    return np.array([each.in_front(FRONT_M) for each in tracks])


def _odds(track: Track, neighbours: Sequence[Track], room: str | None) -> dict[str, float]:
    """Log odds of the track's labels, given what is around it."""
    odds = {}
    for label, share in track.belief.label_scores.items():
        kind = kind_of(label)
        beside = max((each.belief.label_scores.get(one, 0) for each in neighbours for one in kind.beside), default=0)
        # The shade of a lamp is called what the whole is.
        part = max((each.belief.label_scores[label] for each in neighbours if _tops(each, track, label)), default=0)
        at_home = (1 if kind.room == room else -1) if room and kind.room else 0
        echo = _echoes(track, neighbours, label)
        odds[label] = math.log(share) + BESIDE_ODDS * beside + PART_ODDS * part + ROOM_ODDS * at_home + ECHO_ODDS * echo
    return {label: math.log(share) for label, share in _after_confusions(track, shares(odds), neighbours, room).items()}


def _after_confusions(
    track: Track, names: dict[str, float], neighbours: Sequence[Track], room: str | None
) -> dict[str, float]:
    """Its labels' shares, once each kind that belongs here has taken over what it is mistaken for."""
    for kind in household().values():
        mistakes = [label for label in kind.mistaken_for if label in names and kind.room in (None, room)]
        there = (each.belief.box for each in neighbours if each.belief.label == kind.label)
        if mistakes and not any(box.iou(track.belief.box) > TAKEN_IOU for box in there):
            moved = MISTAKEN * math.exp(-least_size_cost(track.belief.seen, kind.label))
            taken = names.get(kind.label, 1e-9) + moved * sum(names[label] for label in mistakes)
            names = names | {label: (1 - moved) * names[label] for label in mistakes} | {kind.label: taken}
    return names


def _echoes(track: Track, neighbours: Sequence[Track], label: str) -> bool:
    """With a sink in the picture, the detector also calls the cut-off units beside it sinks."""
    if track.whole_views or not kind_of(label).set_in:
        return False
    return any(each.belief.label == label and each.whole_views for each in neighbours)


def _tops(part: Track, whole: Track, label: str) -> bool:
    upper, lower = part.belief.box, whole.belief.box
    if part.belief.form.set_in or part.belief.label != label:
        return False
    if not lower.position[2] < upper.position[2] or upper.bottom > lower.top + SKIN_M:
        return False
    return bool(upper.footprint.intersection(lower.footprint).area > 0.5 * upper.footprint.area)


def _crowding(track: Track, surer: Sequence[Track]) -> Crowding:
    own, rows = track.belief, [Crowding()]
    for other in surer:
        box, label = other.belief.box, other.belief.label
        if label in own.form.set_in or own.box.bottom > box.top + SKIN_M or box.bottom > own.box.top + SKIN_M:
            continue
        shared, points = own.box.shared_volume(box), own.surface
        inside = float(
            (box.contains(points, SKIN_M) & (points[:, 2] < box.top - SKIN_M * other.belief.form.holds)).mean()
        )
        tucked = label in own.form.tucks_under or own.label in other.belief.form.tucks_under
        fits = other.belief.form.roomy and own.form.place != "floor"
        if tucked:  # a chair's back shows outside or above the table; what does not is the table, in a chair's box
            hidden = label in own.form.tucks_under and own.seen.top < box.top + SKIN_M / 2
            inside = hidden * float(np.interp(box.contains(points, 2 * SKIN_M).mean(), TUCKED_SHARE, (0, 1)))
        # Nothing is a part of what is smaller, and seldom of what it was once boxed beside.
        inside *= min(1.0, box.volume / own.box.volume) * (
            DISTINCT_PART if other.object_id in track.distinct_from else 1
        )
        furniture = own.form.place == other.belief.form.place == "floor" and not tucked
        rows.append(
            Crowding(
                twin=shared / (own.box.volume + box.volume - shared),
                repeat=max(inside, shared / box.volume) * family_share(own.label_scores, label) ** 0.5,
                part=inside * (not fits),
                held=inside * fits,
                group=inside if tucked else shared / box.volume * furniture,
            )
        )
    return Crowding(*np.max(rows, axis=0).tolist())
