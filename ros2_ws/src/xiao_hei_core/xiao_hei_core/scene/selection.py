"""Which tracks go into the scene: two things cannot be in one place, and a drawer is not a second dresser."""

from collections.abc import Iterable

import shapely

from xiao_hei_core.scene.track import Track
from xiao_hei_core.scene.vocabulary import kind_of


def select(tracks: Iterable[Track], least_confidence: float) -> list[Track]:
    """In order of id."""
    ranked = sorted((track for track in tracks if track.confidence >= least_confidence), key=_strength, reverse=True)
    footprints = [track.belief.box.footprint for track in ranked]
    dropped: set[int] = set()
    for stronger, weaker in shapely.STRtree(footprints).query(footprints).T.tolist() if ranked else ():
        if stronger < weaker and stronger not in dropped and _clash(ranked[stronger], ranked[weaker]):
            dropped.add(weaker)
    return sorted((track for at, track in enumerate(ranked) if at not in dropped), key=lambda track: track.object_id)


def _strength(track: Track) -> float:
    return track.confidence * track.weight


def _clash(track: Track, other: Track) -> bool:
    first, second = track.belief.box, other.belief.box
    shared = first.shared_volume(second)
    if not shared:
        return False
    kinds = kind_of(track.belief.label), kind_of(other.belief.label)
    if all(kind.place == "floor" for kind in kinds) and not any("chair" in kind.label for kind in kinds):
        return shared > 0.5 * min(first.volume, second.volume)
    return first.iou(second) > 0.3
