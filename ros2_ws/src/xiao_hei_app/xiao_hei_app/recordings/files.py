"""Reading the files of a folder or a zip archive. Whatever goes wrong names the file."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import TypeAdapter, ValidationError

from xiao_hei_app.sensors.images import to_metres
from xiao_hei_app.sensors.transports import open_picture
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.keys import fault_text

Place = Path | zipfile.Path
Model = TypeVar("Model")
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff")


def read_bytes(file: Place) -> bytes:
    try:
        if not file.is_file():
            raise InputError(f"{file} is missing; copy or export the whole recording")
        return file.read_bytes()
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"cannot read {file} ({getattr(error, 'strerror', None) or error}); copy it again") from None


def read_text(file: Place) -> str:
    text = read_bytes(file).decode("utf-8-sig", "replace")
    if "\0" in text:
        raise InputError(f"{file} is not UTF-8 text; save it as that")
    return text


def read_json(file: Place, model: type[Model]) -> Model:
    try:
        return TypeAdapter(model).validate_json(read_text(file))
    except ValidationError as error:
        raise InputError(f"{file}: {fault_text(error)}; mend it, or export it again") from None


def read_color(file: Place) -> Array:
    return np.array(open_picture(read_bytes(file), str(file)).convert("RGB"))


def read_depth(file: Place, scale: float | None) -> Array:
    picture = open_picture(read_bytes(file), str(file))
    if not picture.mode.startswith(("I", "F")):
        raise InputError(f"{file} has 8 bits a channel, so it is a picture of depth; export depth as 16-bit PNG")
    return to_metres(np.asarray(picture), scale)


def visible(folder: Place) -> list[Place]:
    """What it holds, in the order of the numbers in the names, without what macOS and Windows leave."""
    entries = (each for each in folder.iterdir() if not each.name.startswith((".", "__MACOSX")))
    return sorted(entries, key=lambda each: re.sub(r"(?<![\d.])\d+", lambda digits: digits[0].zfill(24), each.name))


def files_in(folder: Place, suffixes: tuple[str, ...] = PICTURE_SUFFIXES) -> list[Place]:
    files = [each for each in visible(folder) if each.name.lower().endswith(suffixes)] if folder.is_dir() else []
    if not files:
        raise InputError(f"{folder} holds no {' or '.join(suffixes[:3])} file; copy or export the whole recording")
    return files


def numbered(files: list[Place]) -> dict[int, Place]:
    """By the last number in each name. Files with none are left out."""
    return {int(numbers[-1]): file for file in files if (numbers := re.findall(r"\d+", file.name))}
