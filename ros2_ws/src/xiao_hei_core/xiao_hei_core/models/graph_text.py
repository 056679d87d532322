"""A scene, and what the solver makes of it, as text of a bounded length."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from xiao_hei_core.language import Candidate, Description, Query, rank
from xiao_hei_core.scene.colors import color_name
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.scene.model import Scene, SceneObject

RANKED = 6  # candidates that are spelled out
LABEL_CHARACTERS, REASON_CHARACTERS, LEFT_OUT_BYTES = 48, 240, 1000
BELIEVED = 0.5  # above this score the solver takes an object for what a noun names
COLUMNS = ("id", "label", "colour", "centre x y z", "size", "yaw_deg", "room", "confidence", "notes")


def quoted(value: Any) -> str:
    """JSON on one line, so that nobody's text can pass for a part of the prompt."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def graph_text(scene: Scene, query: Query, max_bytes: int) -> str:
    """A row for each object. Where they do not all fit, those that matter least to the question are only counted."""
    if not scene.objects:
        return "Objects: none so far."
    scene = with_relations(scene)
    rows, left_out, room = {}, Counter[str](), max_bytes - LEFT_OUT_BYTES - 300  # less the headings
    for thing in _by_relevance(scene, query):
        row = _row(thing)
        room -= len(row.encode()) + 1
        if room >= 0:
            rows[thing.object_id] = row
        else:
            left_out[thing.label[:LABEL_CHARACTERS]] += 1
    lines = ["Objects (size is the extent along x, y and z before turning by yaw):", quoted(COLUMNS)]
    lines += [rows[object_id] for object_id in sorted(rows)]
    if left_out:
        counts = quoted(dict(left_out.most_common())).encode()[:LEFT_OUT_BYTES].decode(errors="ignore")
        lines.append(f"{left_out.total()} less relevant objects are left out: {counts}")
    return "\n".join(lines)


def ranking_text(ranking: Sequence[Candidate]) -> str:
    if not ranking:
        return "The solver has no candidate."
    rows = [
        quoted([each.object_id, round(each.score, 2), each.reason[:REASON_CHARACTERS]]) for each in ranking[:RANKED]
    ]
    return "\n".join(["The solver's ranking, best first:", quoted(["id", "score", "how well each part fits"]), *rows])


def missing_nouns(scene: Scene, query: Query) -> list[str]:
    """What the question names and no object is believed to be. A faint second label does not count."""
    rankings = {noun: rank(Description(noun=noun), scene) for noun in query.nouns()}
    return [noun for noun, ranking in rankings.items() if not ranking or ranking[0].score <= BELIEVED]


def _by_relevance(scene: Scene, query: Query) -> list[SceneObject]:
    """The likeliest candidates and their anchors, then the kinds that are named, in turn, then what stands near."""
    leaders = [each for description in query.descriptions() for each in rank(description, scene)[:RANKED]]
    places = {object_id: -1 for each in leaders for object_id in (each.object_id, *each.anchor_ids)}
    for description in (*query.descriptions(), *(Description(noun=noun) for noun in query.nouns())):
        for place, each in enumerate(rank(description, scene)):
            places.setdefault(each.object_id, place)
    centre = scene.by_id[leaders[0].object_id].position if leaders else (0.0, 0.0, 0.0)
    return sorted(scene.objects, key=lambda it: (places.get(it.object_id, math.inf), math.dist(it.position, centre)))


def _row(thing: SceneObject) -> str:
    notes = [f"{each.relation} {each.object_id}" for each in thing.relations if each.relation != "near"]
    notes += [f"maybe {label[:LABEL_CHARACTERS]}" for label in thing.rival_labels[:2]]
    if thing.facing is not None:
        notes.append(f"faces {math.degrees(thing.facing):.0f} deg")
    color = thing.color or (thing.color_rgb and color_name(thing.color_rgb))
    return quoted(
        [
            thing.object_id,
            thing.label[:LABEL_CHARACTERS],
            color and color[:LABEL_CHARACTERS],
            [round(value, 2) for value in thing.position],
            [round(value, 2) for value in thing.size],
            round(math.degrees(thing.yaw)),
            thing.room and thing.room[:LABEL_CHARACTERS],
            round(thing.confidence, 1),
            "; ".join(notes),
        ]
    )
