"""CSV, a row for each object."""

import csv
import io
import re

from xiao_hei_core.scene.export.flat import Columns, columns_of
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.scene.model import Scene, SceneObject

# A spreadsheet would take these for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d[\d\W]*$", re.IGNORECASE
)
_AFTER_A_BREAK = re.compile(r"([;\t\r\n])(?=\s*[=+@-])")  # where some of them begin a new cell


def written(scene: Scene, _: str) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    rooms, text = {each.room_id: each.name for each in scene.rooms}, io.StringIO()
    blank = SceneObject(object_id=0, label="-", position=(0, 0, 0), size=(0, 0, 0))
    writer = csv.DictWriter(text, [*_row(blank, rooms, scene)])
    writer.writeheader()
    writer.writerows(_row(each, rooms, scene) for each in with_relations(scene).objects)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _row(thing: SceneObject, rooms: dict[str, str], scene: Scene) -> Columns:
    held: Columns = {"on": None, "in": None} | {
        e.relation: e.object_id for e in thing.relations if e.relation != "near"
    }
    row = columns_of(thing) | held | {"room": rooms.get(thing.room or ""), "detector": scene.detector}
    return {key: _as_text(each) if isinstance(each, str) and key != "color_rgb" else each for key, each in row.items()}


def _as_text(words: str) -> str:
    return "'" * bool(_NOT_TEXT.match(words)) + _AFTER_A_BREAK.sub(r"\1'", words)
