"""Furniture and rooms as glTF. Gazebo keeps the shared vertices of that format; an OBJ's it would draw once a face."""

from collections.abc import Iterable, Iterator

import numpy as np
import trimesh
from PIL import Image

from xiao_hei_core.geometry import Array
from xiao_hei_sim.furniture.floors import TILE_M, floor_texture
from xiao_hei_sim.furniture.model import Model
from xiao_hei_sim.raycast import Caster
from xiao_hei_sim.rendering.lighting import ENCLOSED, light_panel
from xiao_hei_sim.rendering.shell import TRIM_RGB, Panel
from xiao_hei_sim.rendering.stage import BLACK_LEVEL

RAMP_PX = 32
FULL_LIGHT = 0.85  # the brightness of a bare wall in the embedded simulator


def model_glb(model: Model, name: str) -> bytes:
    return _glb(_materials(model), name)


def room_glb(panels: Iterable[Panel], fixtures: Caster, name: str) -> bytes:
    """With the shadows of `fixtures` on its walls, without which white furniture would melt into them."""
    return _glb((mesh for panel in panels for mesh in _finishes(panel, fixtures)), name)


def _finishes(panel: Panel, fixtures: Caster) -> Iterator[trimesh.Trimesh]:
    points, (faces, is_trim) = panel.points.reshape(-1, 3), panel.faces()
    first, second, third = points[faces[0]]
    if np.cross(second - first, third - first) @ panel.normal < 0:  # Gazebo draws a face from one side only
        faces = faces[:, ::-1]
    normals = np.broadcast_to(panel.normal, points.shape)
    for finish, chosen in ((panel.finish, faces[~is_trim]), (TRIM_RGB, faces[is_trim])):
        if isinstance(finish, str):
            yield _mesh(points, normals, points[:, :2] / TILE_M, chosen, floor_texture(finish))
        elif len(chosen):
            light = light_panel(panel, fixtures) / FULL_LIGHT
            yield _plain(points, normals, ((light - ENCLOSED) / (1 - ENCLOSED)).clip(0, 1), chosen, np.array(finish))


def _materials(model: Model) -> Iterator[trimesh.Trimesh]:
    for material in np.unique(model.face_materials):
        faces, slot = model.faces[model.face_materials == material], model.texture_slots[material]
        if slot < 0:
            yield _plain(model.vertices, model.normals, model.openness, faces, model.colors[material])
        else:
            yield _mesh(model.vertices, model.normals, model.uv, faces, model.textures[slot])


def _plain(vertices: Array, normals: Array, openness: Array, faces: Array, color: Array) -> trimesh.Trimesh:
    """Gazebo has no ambient occlusion or vertex colours, so a model's own shadows come from a ramp of its colour."""
    ramp = np.linspace(ENCLOSED, 1, RAMP_PX)[None, :, None] * color
    uv = np.c_[(openness * (RAMP_PX - 4) + 2) / RAMP_PX, np.full(len(openness), 0.5)]
    return _mesh(vertices, normals, uv, faces, ramp.repeat(4, axis=0))


def _mesh(vertices: Array, normals: Array, uv: Array, faces: Array, texture: Array) -> trimesh.Trimesh:
    used, renumbered = np.unique(faces, return_inverse=True)
    image = Image.fromarray((BLACK_LEVEL + texture[::-1] * (1 - BLACK_LEVEL / 255)).astype(np.uint8))
    # glTF's default is a metal, which is black where there is no sky to mirror.
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=image, metallicFactor=0.0, roughnessFactor=1.0)
    visual = trimesh.visual.TextureVisuals(np.nan_to_num(uv[used]), material)
    return trimesh.Trimesh(
        vertices[used], renumbered.reshape(-1, 3), vertex_normals=normals[used], visual=visual, process=False
    )


def _glb(meshes: Iterable[trimesh.Trimesh], name: str) -> bytes:
    scene = trimesh.Scene()
    for number, mesh in enumerate(meshes):
        mesh.visual.material.name = f"{name}_{number}"  # Gazebo keeps one texture of a name for the whole world
        scene.add_geometry(mesh, geom_name=f"{name}_{number}")
    return bytes(scene.export(file_type="glb", include_normals=True))
