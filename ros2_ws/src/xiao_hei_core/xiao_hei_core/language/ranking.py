"""Rankings, with a reason for each place."""

import numpy as np

from xiao_hei_core.language.answer import Candidate
from xiao_hei_core.language.labels import best_match
from xiao_hei_core.language.layout import Layout, layout_of
from xiao_hei_core.language.nouns import Match, new_words
from xiao_hei_core.language.query import SURFACES, Description, Qualifier
from xiao_hei_core.language.readings import best_reading
from xiao_hei_core.language.relations import TRUE_FROM
from xiao_hei_core.language.scoring import Check, Scorer, Scores
from xiao_hei_core.scene.model import Scene

_WORDING = {
    "closest": "closest to", "farthest": "farthest from", "far": "far from", "center": "in the middle of the room",
    "corner": "in a corner", "middle": "in the middle", "end": "at the end", "square": "round or square",
}  # fmt: skip
_ORDINALS = {1: "", 2: "second ", 3: "third "}


def rank(description: Description, scene: Scene) -> list[Candidate]:
    """Every object that the description's noun could mean, best first."""
    layout = layout_of(scene)
    return candidates(layout, best_reading(Scorer(layout), description))


def candidates(layout: Layout, scores: Scores, limit: int | None = None) -> list[Candidate]:
    return [candidate(layout, scores, index) for index in np.argsort(-scores.total, kind="stable")[:limit]]


def candidate(layout: Layout, scores: Scores, index: int) -> Candidate:
    """The object `scores.rows[index]`, with how well it met each thing asked."""
    parts = [f"{_name(layout, scores.rows[index])} fits the noun ({scores.noun[index]:.2f})"]
    parts += [_verdict(layout, check, index) for check in scores.checks]
    anchors = [row for check in scores.checks if check.anchors is not None for row in check.anchors[index]]
    return Candidate(
        object_id=layout.objects[scores.rows[index]].object_id,
        score=round(float(scores.total[index]), 4),
        reason="; ".join(parts),
        anchor_ids=tuple(dict.fromkeys(layout.objects[row].object_id for row in anchors)),
    )


def unchecked(layout: Layout, scores: Scores) -> list[str]:
    """What was said but could not be checked in this scene."""
    notes = [f"{wording(check.qualifier)} ({_lack(check.qualifier)})" for check in scores.checks if check.unknown]
    for part in scores.reading.walk():
        best = best_match(layout, part)
        if best is Match.GENERAL and (words := new_words(part.noun)):
            notes.append(f"{words} (no label says so)")
        elif best is Match.NONE and part is not scores.reading and part.noun not in SURFACES:
            notes += [] if any(part.noun in note for note in notes) else [f"the {part.noun} (not in the scene)"]
    return notes


def _name(layout: Layout, row: int) -> str:
    return f"{layout.objects[row].label} {layout.objects[row].object_id}"


def wording(said: Qualifier, anchors: list[str] | None = None) -> str:
    if said.relation in ("color", "room"):
        words = f"in the {said.name}" if said.relation == "room" else str(said.name)
    else:
        words = _ORDINALS.get(said.ordinal, f"{said.ordinal}th ") + _WORDING.get(said.relation, said.relation)
    names = " and ".join(anchors or [f"the {anchor.noun}" for anchor in said.anchors])
    return f"{'not ' * said.negated}{words.replace('_', ' ')} {names}".strip()


def _lack(said: Qualifier) -> str:
    return "not in the scene" if said.anchors else f"the scene gives no {said.relation}"


def _verdict(layout: Layout, check: Check, index: int) -> str:
    if check.unknown:
        return f"{wording(check.qualifier)} ({_lack(check.qualifier)})"
    names = None if check.anchors is None else [_name(layout, row) for row in check.anchors[index]]
    fit = float(check.fit[index])
    return f"{wording(check.qualifier, names)} ({fit:.2f}{', unmet' * (fit < TRUE_FROM)})"
