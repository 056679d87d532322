"""Reading and writing scenes: our JSON, and the CMU challenge's object_list.txt."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.keys import MAX_KEY_CHARACTERS, instead_of, unique_keys
from xiao_hei_core.scene.edits import pack, unpack, with_edits
from xiao_hei_core.scene.model import SCENE_VERSION, Levelled, Place, Relation, Room, Scene, SceneObject, Viewpoint
from xiao_hei_core.text_files import read_limited

MAX_SCENE_BYTES = 20_000_000
MAX_OBJECTS = 5000  # a large house has a few hundred
MAX_LABEL_CHARACTERS = 100
MAX_METRES = 1e7  # room for UTM coordinates, and far short of overflow in products of lengths
AS_WRITTEN = "as_written"  # a key of the file alone, by which edits are found
_RECORDS: dict[type[BaseModel], dict[str, type[BaseModel]]] = {
    Scene: {
        "objects": SceneObject,
        "overruled": SceneObject,
        "rooms": Room,
        "places": Place,
        "viewpoints": Viewpoint,
        "levelled": Levelled,
    },
    SceneObject: {"relations": Relation},
}
_COLUMNS = ("id", "cx", "cy", "cz", "length", "width", "height", "yaw", "label")
_COLUMN_OF = {("object_id",): "id"} | {
    (field, axis): _COLUMNS[first + axis] for field, first in (("position", 1), ("size", 4)) for axis in range(3)
}


def load_scene(path: Path | str) -> Scene:
    """Read a scene. A fault raises `InputError`, naming the row and the field."""
    path = Path(path)
    text = read_limited(path, MAX_SCENE_BYTES)
    if not text.strip():
        raise InputError(f"{path} is empty; give a scene in JSON or an object_list.txt")
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith(("{", "["))
    scene, rows = _from_json(text, path) if is_json else _from_object_list(text, path)
    if abs(scene.floor_z) > MAX_METRES:
        raise InputError(f"{path}, field floor_z: {scene.floor_z} is too large; use metres")
    if any(abs(value) > MAX_METRES for room in scene.rooms for corner in room.outline for value in corner):
        raise InputError(f"{path}, field rooms: a corner of an outline is too large; use metres")
    first_row: dict[int, str] = {}
    for thing, row in zip(scene.objects, rows, strict=True):
        if first_row.setdefault(thing.object_id, row) != row:
            raise InputError(
                f"{path}, {row}, field object_id: {thing.object_id} is also the id of {first_row[thing.object_id]}; "
                "give each object its own"
            )
        if max(map(len, (thing.label, *thing.label_scores))) > MAX_LABEL_CHARACTERS:
            raise InputError(
                f"{path}, {row}, field label: longer than {MAX_LABEL_CHARACTERS} characters; name it briefly"
            )
        for field in ("position", "size"):
            if max(map(abs, getattr(thing, field))) > MAX_METRES:
                raise InputError(f"{path}, {row}, field {field}: {getattr(thing, field)} is too large; use metres")
    return scene


def save_scene(scene: Scene, path: Path | str) -> None:
    """Write a scene as JSON. An interruption leaves the old file or the new one."""
    unused = {name for name in ("overruled", "places") if not getattr(scene, name)}
    content = scene.model_dump(mode="json", exclude_none=True, exclude=unused)
    if scene.detector is not None:
        content[AS_WRITTEN] = pack(scene)
    write_atomically(Path(path), json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def _from_json(text: str, path: Path) -> tuple[Scene, list[str]]:
    try:
        data = json.loads(text, object_pairs_hook=_once_each)
    except InputError as error:
        raise InputError(f"{path}{error}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path} nests too deeply or holds too long a number to be a scene") from error
    data = data if isinstance(data, dict) else {}
    version = data.pop("version", SCENE_VERSION)
    if version not in [form(each) for each in range(1, SCENE_VERSION + 1) for form in (int, str)]:
        raise InputError(
            f"{path}, field version: {version!r:.40} is not from 1 to {SCENE_VERSION}, which this release reads; "
            "upgrade xiao-hei"
        )
    objects = data.get("objects")
    _check_count(sum(len(each) for each in (objects, data.get("overruled")) if isinstance(each, list)), path)
    _check_keys(data, Scene, str(path))
    if not isinstance(objects, list):
        raise InputError(f'{path}, field objects: missing or not a list; a scene is {{"objects": [...]}}')
    try:
        written = unpack(data[AS_WRITTEN]) if AS_WRITTEN in data else None
    except ValueError:
        raise InputError(f"{path}, field {AS_WRITTEN}: it is damaged; restore it, or remove it") from None
    try:
        scene = Scene.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = fault["loc"]
        row = f", {place[0]} row {place[1] + 1}" if len(place) > 1 and isinstance(place[1], int) else ""
        field = ".".join(map(str, place[2:] if row else place))
        raise InputError(f"{path}{row}{f', field {field}' if field else ''}: {_explain(fault)}") from error
    return with_edits(scene, written), [f"objects row {number}" for number in range(1, len(scene.objects) + 1)]


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    try:
        return unique_keys(pairs)
    except InputError as error:
        ids = (f", at {key} {value!r:.40}" for key, value in pairs if key in ("object_id", "room_id", "viewpoint_id"))
        raise InputError(f"{next(ids, '')}: {error}") from None


def _check_keys(record: Any, model: type[BaseModel], where: str) -> None:
    """What is no mapping is left for the model to refuse."""
    valid = [*model.model_fields, *model.model_computed_fields, *[AS_WRITTEN] * (model is Scene)]
    for key, value in record.items() if isinstance(record, dict) else ():
        if key not in valid:
            raise InputError(f"{where}, field {key[:MAX_KEY_CHARACTERS]!r}: no such key; use {instead_of(key, valid)}")
        if inner := _RECORDS.get(model, {}).get(key):
            for number, each in enumerate(value if isinstance(value, list) else [value], 1):
                _check_keys(each, inner, f"{where}, {key}" + f" row {number}" * isinstance(value, list))


def _from_object_list(text: str, path: Path) -> tuple[Scene, list[str]]:
    lines = {
        f"row {number}": line
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip() and not line.lstrip().startswith("#")
    }
    _check_count(len(lines), path)
    return Scene(objects=tuple(_listed_object(line, f"{path}, {row}") for row, line in lines.items())), list(lines)


def _listed_object(line: str, where: str) -> SceneObject:
    cells = line.split(maxsplit=len(_COLUMNS) - 1)
    if len(cells) < len(_COLUMNS):
        raise InputError(f"{where}: {len(cells)} fields instead of {len(_COLUMNS)}; write {' '.join(_COLUMNS)}")
    label = cells[8].strip().strip("\"'\u201c\u201d").strip()
    if '"' in label:
        raise InputError(f"{where}, field label: {cells[8]!r:.60} is not one quoted name; write {' '.join(_COLUMNS)}")
    fields = {"object_id": cells[0], "position": cells[1:4], "size": cells[4:7], "yaw": cells[7], "label": label}
    try:
        return SceneObject.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        column = _COLUMN_OF.get(fault["loc"], fault["loc"][0])  # type: ignore[arg-type]
        raise InputError(f"{where}, field {column}: {_explain(fault)}") from error


def _check_count(count: int, path: Path) -> None:
    if count > MAX_OBJECTS:
        raise InputError(f"{path} has {count} objects; the limit is {MAX_OBJECTS}")


def _explain(fault: Any) -> str:
    if fault["type"] == "missing":
        return "missing; add it"
    return f"{fault['input']!r:.60} is not valid; {fault['msg'][0].lower()}{fault['msg'][1:]}"
