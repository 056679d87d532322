"""Reading models out of Sweet Home 3D's furniture libraries."""

import io
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import trimesh

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_sim.furniture.catalogue import Entry
from xiao_hei_sim.furniture.model import Part, Rgb

INDEX = "PluginFurnitureCatalog.properties"
OURS_FROM_OBJ = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]])  # their models have y up and face along z
GLASS_OPACITY = 0.6  # rays stop at the first surface, so anything clearer is drawn in the colour that glass seems
GLASS_RGB, DARK_GLASS_RGB = (186, 202, 208), (34, 36, 40)


@dataclass(frozen=True)
class Source:
    library: Path
    path: PurePosixPath
    rotation: tuple[float, ...]
    creator: str
    licence: str


def read_index(folder: Path) -> dict[str, Source]:
    """Every model in the folder's libraries, by id."""
    sources = {}
    for library in sorted(folder.glob("*.sh3f")):
        try:
            with zipfile.ZipFile(library) as archive:
                lines = archive.read(INDEX).decode("latin-1").splitlines()
        except (zipfile.BadZipFile, KeyError, OSError, zlib.error) as error:
            raise InputError(f"{library} is not a furniture library ({error}); delete or replace it") from error
        table = dict(line.split("=", 1) for line in lines if "=" in line and not line.startswith("#"))
        for number in (key.removeprefix("id#") for key in table if key.startswith("id#")):
            sources[table[f"id#{number}"]] = Source(
                library,
                PurePosixPath(table[f"model#{number}"].lstrip("/")),
                tuple(map(float, table.get(f"modelRotation#{number}", "1 0 0 0 1 0 0 0 1").split())),
                table.get(f"creator#{number}", "unknown"),
                table.get("license", "unknown"),
            )
    return sources


def read_parts(source: Source, entry: Entry) -> list[Part]:
    """The model upright, facing along x, at the catalogue's size."""
    found = meshes_of(files_beside(source.library, source.path), source.path.name)
    meshes = [mesh for name, mesh in found.items() if name not in entry.without]
    turn = Pose2D(0, 0, math.radians(entry.turn)).matrix()[:3, :3]
    rotation = turn @ OURS_FROM_OBJ @ np.reshape(source.rotation, (3, 3))
    parts = [part_of(mesh, DARK_GLASS_RGB if entry.dark_glass else GLASS_RGB) for mesh in meshes]
    extent = np.ptp(np.concatenate([part.vertices[part.faces.ravel()] @ rotation.T for part in parts]), axis=0)
    return [replace(part, vertices=part.vertices @ rotation.T / extent * entry.size) for part in parts]


def files_beside(library: Path, path: PurePosixPath) -> dict[str, bytes]:
    """By name, one in an archive; and if that is a model with a file of materials, the rest of its folder."""
    try:
        with zipfile.ZipFile(library) as archive:
            if str(path) not in archive.namelist():
                return {}
            beside = [name for name in archive.namelist() if PurePosixPath(name).parent == path.parent]
            names = beside if b"mtllib" in archive.read(str(path)) else [str(path)]
            return {PurePosixPath(name).name: archive.read(name) for name in names}
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{library} is damaged ({error}); replace it") from None


def meshes_of(files: Mapping[str, bytes], name: str) -> dict[str, Any]:
    """Of an OBJ file, by their materials' names."""
    resolver = trimesh.resolvers.ZipResolver({each: io.BytesIO(content) for each, content in files.items()})
    scene = trimesh.load_scene(io.BytesIO(files[name]), file_type="obj", resolver=resolver, process=False)
    return {each: mesh for each, mesh in scene.geometry.items() if len(getattr(mesh, "faces", ()))}


def part_of(mesh: Any, glass: Rgb) -> Part:
    part = Part(np.asarray(mesh.vertices), np.asarray(mesh.faces))
    material = getattr(mesh.visual, "material", None)
    if material is None:
        return part
    if float(np.ravel(material.kwargs.get("d", 1))[0]) < GLASS_OPACITY:
        return replace(part, color=glass)
    if material.image is not None and mesh.visual.uv is not None:
        return replace(part, texture=np.asarray(material.image.convert("RGB")), uv=np.asarray(mesh.visual.uv))
    color = (
        material.diffuse[:3]
        if material.image is None
        else material.image.convert("RGB").resize((1, 1)).getpixel((0, 0))
    )
    red, green, blue = map(int, color)
    return replace(part, color=(red, green, blue))
