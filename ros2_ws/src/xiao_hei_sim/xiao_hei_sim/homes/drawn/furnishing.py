"""A plan's furniture as pieces, each with its own model at its own size and colours."""

import hashlib
import io
import logging
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
import shapely
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import Array
from xiao_hei_core.settings import Settings
from xiao_hei_sim.furniture import Library
from xiao_hei_sim.furniture.finish import finish
from xiao_hei_sim.furniture.library import DRAWN, FORMAT_VERSION, program_jar
from xiao_hei_sim.furniture.model import Part
from xiao_hei_sim.furniture.sh3f import GLASS_RGB, OURS_FROM_OBJ, files_beside, meshes_of, part_of
from xiao_hei_sim.homes.drawn.naming import label_of
from xiao_hei_sim.homes.drawn.plan import Plan, color_of, footprint_of, metres, number
from xiao_hei_sim.homes.model import CEILING_M, FLAT_M, Piece

IN_WALL_M = 0.4  # a window's middle may be this far outside its room
RUG_M = 0.03  # what is lower is made flat, so that the base rolls over it
RESTING_M = 0.04
_LOADER = "com/eteks/sweethome3d/j3d/OBJLoader.class"  # which holds the materials that models use by name alone
_PANE = re.compile(
    rb"(\ng sweethome3d_window_(?:pane|mirror)(?:(?!\ng ).)*?\nusemtl )\S+", re.DOTALL
)  # glass by its name
_PLACING = "x", "y", "elevation", "angle", "name", "id", "level"

logger = logging.getLogger(__name__)


class Models:
    """Makes each once, and keeps it in the cache."""

    def __init__(self, plan: Plan, library: Library, settings: Settings) -> None:
        self.library, self._archive, self._settings = library, plan.archive, settings

    def name_of(self, piece: Element) -> str:
        path = piece.get("model", "")
        files = self._files(path)
        looks = sorted((key, value) for key, value in piece.items() if key not in _PLACING)
        within = [ElementTree.tostring(each).strip() for each in piece if each.tag in ("material", "texture")]
        made_of = FORMAT_VERSION, looks, within, _is_rug(piece), sorted(files.items())
        name = DRAWN + hashlib.sha256(repr(made_of).encode()).hexdigest()[:16]
        if not self.library.file_of(name).exists():
            logger.info("Preparing %s (once)", piece.get("name", "a piece")[:40])
            finish(_shaped(self._parts(piece, path, files), piece), False).save(self.library.file_of(name))
        return name

    @cached_property
    def _jar(self) -> Path:
        return program_jar(self._settings)

    def _files(self, path: str) -> dict[str, bytes]:
        """A model's, or a picture's, and those that go with it; from the plan's archive, or else the program's."""
        own = files_beside(self._archive, PurePosixPath(path)) if self._archive else {}
        return own or (files_beside(self._jar, PurePosixPath(path)) if path.startswith("com/") else {})

    def _parts(self, piece: Element, path: str, files: dict[str, bytes]) -> list[Part]:
        name = PurePosixPath(path).name
        if name in files and b"mtllib" not in files[name] and b"usemtl" in files[name]:
            with zipfile.ZipFile(self._jar) as jar:
                code = jar.read(_LOADER)
            materials = code[code.index(b"newmtl amber") :].split(b"\0")[0].rpartition(b"\n\n")[0]
            glazed = _PANE.sub(b"\\1glass", files[name])
            files = {name: b"mtllib named.mtl\n" + glazed, "named.mtl": materials + b"\nnewmtl glass\nd 0\n"}
        meshes = {}
        with suppress(Exception):  # a model from anywhere can raise anything
            meshes = meshes_of(files, name)
        if not meshes:
            logger.warning(
                "The model of %r is missing, or no OBJ file; a box stands for it.", piece.get("name", "")[:40]
            )
            meshes = {"": trimesh.creation.box()}
        painted = {each.get("name"): each for each in piece.findall("material")}
        return [self._painted(part_of(mesh, GLASS_RGB), piece, painted.get(each)) for each, mesh in meshes.items()]

    def _painted(self, part: Part, *finishes: Element | None) -> Part:
        """Glass stays glass, and a texture gives only its mean colour."""
        for each in (each for each in finishes if each is not None and part.color != GLASS_RGB):
            color, path = color_of(each), next((found.get("image", "") for found in each.findall("texture")), "")
            if color is None and (picture := self._files(path).get(PurePosixPath(path).name)):
                with suppress(OSError, Image.DecompressionBombError):
                    red, green, blue = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB")).mean(axis=(0, 1))
                    color = int(red), int(green), int(blue)
            if color is not None:
                return replace(part, color=color, texture=None, uv=None)
        return part


def pieces_of(furniture: Sequence[Element], indoors: shapely.Geometry, models: Models) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    for each in sorted(furniture, key=lambda each: footprint_of(each).bottom):
        box, label = footprint_of(each), label_of(each)
        near = indoors.distance(shapely.Point(box.position[:2])) <= IN_WALL_M * (each.tag == "doorOrWindow")
        if not near or not box.top > 0 or box.bottom >= CEILING_M or "lightsource" in each.get("catalogId", "").lower():
            continue
        model, bottom = models.name_of(each), round(box.bottom, 4) * (box.bottom > RUG_M)
        size = models.library.model(model).size
        under = (piece for piece in reversed(pieces) if bottom and _carries(piece, box.position[:2], bottom))
        on = next((piece.object_id for piece in under), None)
        called = "rug" if _is_rug(each) else label
        pieces.append(Piece(len(pieces) + 1, model, (*box.position[:2], bottom), size, box.yaw, None, on, called))
    return tuple(pieces)


def _carries(piece: Piece, xy: Sequence[float], height: float) -> bool:
    return piece.base[2] + RESTING_M < height < piece.box.top + RESTING_M and piece.box.gap_to(xy) == 0


def _is_rug(piece: Element) -> bool:
    return footprint_of(piece).top <= RUG_M


def _shaped(parts: list[Part], piece: Element) -> list[Part]:
    """Upright, facing along x, and stretched, mirrored and tilted as it was drawn."""
    upright = OURS_FROM_OBJ @ _model_rotation(piece)
    extent = np.ptp(np.concatenate([part.vertices[part.faces.ravel()] @ upright.T for part in parts]), axis=0)
    size = np.array([metres(piece, side) for side in ("depth", "width", "height")]).clip(FLAT_M / 2)
    size *= 1, -1 if piece.get("modelMirrored") == "true" else 1, FLAT_M / 2 / size[2] if _is_rug(piece) else 1
    tilt = Rotation.from_euler("yx", [-number(piece, "pitch", 0), -number(piece, "roll", 0)]).as_matrix()
    shape = tilt @ np.diag(size / extent.clip(1e-9)) @ upright
    return [replace(part, vertices=part.vertices @ shape.T) for part in parts]


def _model_rotation(piece: Element) -> Array:
    values = [
        number(Element(piece.tag, modelRotation=each), "modelRotation")
        for each in piece.get("modelRotation", "").split()
    ]
    return np.reshape(values, (3, 3)) if len(values) == 9 else np.eye(3)
