"""Finding scans and photo sets, and reading what is true in them."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import fault_text
from xiao_hei_core.scene.files import MAX_SCENE_BYTES, load_scene
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.text_files import read_limited

TRUTH_FILE, SHOWN_FILE = "truth.json", "frames_with_points.json"
LEAST_TRUE_BOXES = 5  # of a kind in a photo set: with fewer, its average precision is chance
_FORMS = "docs/benchmarks.md gives the form"

Content = TypeVar("Content")


class TrueBox(BaseModel):
    label: str
    xyxy: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


class Photo(BaseModel):
    file: str
    boxes: list[TrueBox]


class PhotoTruth(BaseModel):
    kinds: dict[str, Annotated[list[str], Field(min_length=1)]]  # the names that are asked for each
    images: list[Photo]

    @property
    def scored_kinds(self) -> list[str]:
        counts = Counter(box.label for photo in self.images for box in photo.boxes)
        return [kind for kind in self.kinds if counts[kind] >= LEAST_TRUE_BOXES]


@dataclass(frozen=True)
class PhotoSet:
    name: str
    folder: Path
    truth: PhotoTruth


@dataclass(frozen=True)
class Scan:
    name: str
    folder: Path
    truth: Scene
    frames_showing: dict[int, int]  # by true id


def find_sets(paths: Iterable[Path]) -> list[Scan | PhotoSet]:
    """Every set at or under the paths, once, each with a name of its own."""
    folders: dict[Path, None] = {}
    for path in paths:
        if not (found := list(_labelled_folders(path.expanduser()))):
            cause = f"has no {TRUTH_FILE} in or under it" if path.expanduser().is_dir() else "is no folder"
            raise InputError(f"{path} {cause}; name a folder of labelled scans or photos ({_FORMS})")
        folders |= dict.fromkeys(found)
    repeated = len({folder.name for folder in folders}) < len(folders)
    return [_read_set(f"{at}-" * repeated + folder.name, folder) for at, folder in enumerate(folders, 1)]


def _labelled_folders(top: Path) -> Iterator[Path]:
    visited = set()
    for place, within, files in os.walk(top, followlinks=True):
        folder = Path(place).resolve()
        within[:] = [] if folder in visited or TRUTH_FILE in files else sorted(within)
        visited.add(folder)
        if TRUTH_FILE in files:
            yield folder


def _read_set(name: str, folder: Path) -> Scan | PhotoSet:
    file = folder / TRUTH_FILE
    if not {"images", "kinds"} & set(_read(file, dict[str, Any])):
        return Scan(name, folder, load_scene(file), _read(folder / SHOWN_FILE, dict[int, int]))
    truth = _read(file, PhotoTruth)
    for photo in truth.images:
        if not (folder / photo.file).is_file():
            raise InputError(f"{file} names {photo.file}, which is not there; restore it, or take its entry out")
    if not truth.scored_kinds:
        raise InputError(f"{file} has no kind with {LEAST_TRUE_BOXES} true boxes; label more photos")
    return PhotoSet(name, folder, truth)


def _read(file: Path, form: type[Content]) -> Content:
    if not file.exists():
        raise InputError(f"{file} is missing; {_FORMS}")
    try:
        return TypeAdapter(form).validate_json(read_limited(file, MAX_SCENE_BYTES))
    except ValidationError as error:
        raise InputError(f"{file}, {fault_text(error)}; {_FORMS}") from None
