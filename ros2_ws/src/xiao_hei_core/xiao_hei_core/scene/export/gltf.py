"""Binary glTF, for Blender and web viewers: a box for each object, and a floor for each room. Its y is up."""

import numpy as np
import shapely
import trimesh
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.scene.export.flat import Columns, about, columns_of, given
from xiao_hei_core.scene.model import Room, Scene

Y_UP = trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0))
PLAIN_RGB, FLOOR_RGB, THINNEST_M = (170, 170, 170), (225, 215, 195), 0.001


def written(scene: Scene, _: str) -> bytes:
    model = trimesh.Scene(metadata=given(about(scene)))

    def add(name: str, mesh: trimesh.Trimesh, placed: np.ndarray, rgb: tuple[int, ...], columns: Columns) -> None:
        mesh.unmerge_vertices()  # or its edges would be shaded round
        linear = [*((np.array(rgb) / 255) ** 2.2), 1.0]
        mesh.visual = TextureVisuals(material=PBRMaterial(baseColorFactor=linear, metallicFactor=0.0, doubleSided=True))
        mesh.metadata = given(columns)
        model.add_geometry(mesh, name, name, transform=Y_UP @ placed, metadata=given(columns))

    for thing in scene.objects:
        placed = Pose2D(*thing.position[:2], thing.yaw).matrix().copy()
        placed[2, 3], box = thing.position[2], trimesh.creation.box(np.maximum(thing.size, THINNEST_M))
        add(f"{thing.label} {thing.object_id}", box, placed, thing.color_rgb or PLAIN_RGB, columns_of(thing))
    for room in scene.rooms:
        if len((floor := _floor(room, scene.floor_z)).faces):
            add(f"{room.name} ({room.room_id})", floor, np.eye(4), FLOOR_RGB, columns_of(room))
    if model.is_empty:
        raise InputError("the scene has no object and no room, and a glTF file must show something")
    return bytes(model.export(file_type="glb", include_normals=True))


def _floor(room: Room, z: float) -> trimesh.Trimesh:
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(shapely.Polygon(room.outline).buffer(0)))
    corners = np.array([shapely.orient_polygons(each).exterior.coords[:3] for each in triangles]).reshape(-1, 2)
    return trimesh.Trimesh(np.c_[corners, np.full(len(corners), z)], np.arange(len(corners)).reshape(-1, 3))
