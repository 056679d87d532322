"""The grid as Nav2's map server stores one: map.yaml and the picture that it names."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import yaml
from PIL import Image
from pydantic import BaseModel, Field, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.keys import check_slips, fault_text
from xiao_hei_core.navigation.grid import FREE, OCCUPIED, UNKNOWN, OccupancyGrid
from xiao_hei_core.yaml_text import BLANK, compose_yaml, content_of

MAP_VERSION = 1


class _MapInfo(BaseModel, allow_inf_nan=False):
    version: int = MAP_VERSION
    image: str
    mode: Literal["trinary"] = "trinary"
    resolution: float = Field(ge=0.01, le=1)
    origin: tuple[float, float, float]
    negate: int | bool = 0
    occupied_thresh: float = 0.65
    free_thresh: float = 0.196


def save_map(grid: OccupancyGrid, path: Path, offset: Sequence[float] = (0.0, 0.0)) -> None:
    """`offset` is added to the grid's origin, to put it in the scene's frame."""
    x, y = grid.origin + offset[:2]
    cells = grid.cells()[::-1]
    picture = io.BytesIO()
    Image.fromarray(np.select([cells == FREE, cells == OCCUPIED], [254, 0], 205).astype(np.uint8)).save(picture, "PPM")
    # The picture is named by its shape and origin, so a kill between the two writes leaves a pair that agrees.
    row, column = -grid.to_cell(grid.resolution / 2 - np.array(offset[:2]))
    name = f"{path.stem}_{cells.shape[1]}x{cells.shape[0]}{column:+d}{row:+d}.pgm"
    info = _MapInfo(image=name, resolution=grid.resolution, origin=(x, y, 0.0))
    write_atomically(path.with_name(name), picture.getvalue())
    write_atomically(path, yaml.safe_dump(info.model_dump(mode="json"), sort_keys=False))
    for outdated in path.parent.glob(f"{path.stem}_[0-9]*x[0-9]*[+-]*[+-]*.pgm"):
        if outdated.name != name:
            outdated.unlink()


def load_map(path: Path) -> OccupancyGrid:
    failed = f"cannot read the map {path}"
    try:
        document = content_of(compose_yaml(path.read_bytes().decode("utf-8-sig"), failed), failed, left_out=BLANK)
        check_slips(document if isinstance(document, dict) else (), _MapInfo.model_fields, f"{path}: ")
        info = _MapInfo.model_validate(document)
        if info.version > MAP_VERSION:
            raise InputError(f"{path} is a version {info.version} map; this release reads {MAP_VERSION}, so upgrade")
        grey = np.asarray(Image.open(path.parent / info.image).convert("L"))[::-1] / 255
    except ValidationError as error:
        raise InputError(f"{path}: {fault_text(error)}") from None
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{failed}: {' '.join(str(error).split())}") from None
    if info.origin[2]:
        raise InputError(f"{path}: origin has a yaw of {info.origin[2]}; only maps aligned with their frame are read")
    darkness = grey if info.negate else 1 - grey
    cells = np.select([darkness > info.occupied_thresh, darkness < info.free_thresh], [OCCUPIED, FREE], UNKNOWN)
    return OccupancyGrid.from_cells(cells, np.array(info.origin[:2]), info.resolution)
