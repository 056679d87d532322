"""A home as one mesh with its light baked in, and the pictures that rays take of it."""

import numpy as np

from xiao_hei_core.geometry import Array, transform_points
from xiao_hei_sim.furniture.model import TEXTURE_BITS, TEXTURE_PX
from xiao_hei_sim.homes.model import Home
from xiao_hei_sim.raycast import Caster, Hits
from xiao_hei_sim.rendering import lighting, shell
from xiao_hei_sim.rendering.floors import TILE_M, floor_texture

BATCH_RAYS = 16_384  # shading this many at a time keeps every array in the CPU's cache
BLACK_LEVEL = 14  # of 255: no real surface is black, and shading must show on dark things


class _Atlas:
    """Every texel and plain colour in one flat array."""

    def __init__(self) -> None:
        self._blocks: list[Array] = []
        self._size = 0

    def add(self, rgb: Array) -> int:
        """Returns where the first of these colours (..., 3) will be."""
        self._blocks.append(np.asarray(rgb, np.uint8).reshape(-1, 3))
        self._size += len(self._blocks[-1])
        return self._size - len(self._blocks[-1])

    def texels(self) -> Array:
        """One uint32 a texel, which gathers faster than three bytes."""
        lift = np.linspace(BLACK_LEVEL, 255, 256).astype(np.uint8)
        return np.pad(lift[np.concatenate(self._blocks)], ((0, 0), (0, 1))).view(np.uint32).ravel()


class Stage:
    def __init__(self, home: Home, threads: int = 1) -> None:
        panels = list(shell.panels(home))
        models = [home.library.model(piece.model, piece.color) for piece in home.pieces]
        poses = [piece.pose.matrix(piece.base[2]) for piece in home.pieces]
        panel_faces = [panel.faces() for panel in panels]
        vertices = [panel.points.reshape(-1, 3).astype(np.float32) for panel in panels]
        vertices += [transform_points(pose, model.vertices) for pose, model in zip(poses, models, strict=True)]
        faces = [triangles for triangles, _ in panel_faces] + [model.faces for model in models]
        starts = np.cumsum([0, *map(len, vertices)])
        joined = np.concatenate([triangles + start for triangles, start in zip(faces, starts, strict=False)])
        self.caster = Caster(np.concatenate(vertices), joined, threads)

        atlas, rows = _Atlas(), []
        trim = atlas.add(np.array(shell.TRIM_RGB))
        for panel, points, (triangles, is_trim) in zip(panels, vertices, panel_faces, strict=False):
            finish = atlas.add(floor_texture(panel.finish) if isinstance(panel.finish, str) else np.array(panel.finish))
            uv = points[:, :2] / TILE_M * isinstance(panel.finish, str)
            rows.append(_rows(triangles, uv, lighting.light_panel(panel, self.caster), np.where(is_trim, trim, finish)))
        places = {
            model: np.where(
                model.texture_slots < 0,
                atlas.add(model.colors) + np.arange(len(model.colors)),
                atlas.add(model.textures) + model.texture_slots * TEXTURE_PX**2,
            )
            for model in dict.fromkeys(models)
        }
        for piece, model, pose, points in zip(home.pieces, models, poses, vertices[len(panels) :], strict=True):
            lamp = lighting.lamp_of(home.room_at(*piece.base[:2]) or home.rooms[0])
            light = lighting.brightness(points, model.normals @ pose[:3, :3].T.astype(np.float32), model.openness, lamp)
            rows.append(_rows(model.faces, model.uv, light, places[model][model.face_materials]))
            rows[-1][model.texture_slots[model.face_materials] < 0, :6] = 0

        # A ray that hits nothing has face -1, which reads a last row of zeros.
        self._table = np.concatenate([*rows, np.zeros((1, 10), np.float32)])
        owners = [0] * len(panels) + [piece.object_id for piece in home.pieces] + [0]
        self._owners = np.repeat(np.array(owners, np.int32), [*map(len, faces), 1])
        self._panels = np.zeros(len(self._table), np.int16)  # a number for each panel and its trim; 0 for furniture
        numbers = np.concatenate([2 * index + 1 + is_trim for index, (_, is_trim) in enumerate(panel_faces)])
        self._panels[: len(numbers)] = numbers
        self._texels = atlas.texels()

    def render(self, directions: Array, pose: Array) -> tuple[Array, Array]:
        """RGB and distance (in lengths of a direction) along directions (height, width, 3), both even, from a pose.

        Rays are most of the cost and bare walls and floor most of a picture. So every other row and column is cast
        first, and where four such neighbours lie on one panel the pixels between them are interpolated.
        """
        height, width = directions.shape[:2]
        coarse = np.ascontiguousarray(directions[::2, ::2])
        colors, distances, faces = self._trace(coarse.reshape(-1, 3), pose)
        planes = _doubled(colors.astype(np.float32).reshape(3, *coarse.shape[:2]), np.uint8).reshape(3, -1)
        distance = _doubled(distances.reshape(coarse.shape[:2]), np.float32).ravel()

        panel = np.pad(self._panels.take(faces).reshape(coarse.shape[:2]), (0, 1))
        corner = panel[:-1, :-1]
        plain = (corner > 0) & (corner == panel[1:, :-1]) & (corner == panel[:-1, 1:]) & (corner == panel[1:, 1:])
        wanted = np.zeros((height, width), bool)
        wanted[::2, 1::2] = wanted[1::2, ::2] = wanted[1::2, 1::2] = ~plain
        pixels = np.flatnonzero(wanted)
        colors, distance[pixels], _ = self._trace(directions.reshape(-1, 3).take(pixels, axis=0), pose)
        for plane, values in zip(planes, colors, strict=True):
            plane[pixels] = values
        return np.moveaxis(planes.reshape(3, height, width), 0, -1), distance.reshape(height, width)

    def object_ids(self, directions: Array, pose: Array) -> Array:
        """Whose surface each direction meets; 0 for walls, floor and ceiling."""
        return self._owners[self._cast(directions.reshape(-1, 3), pose).face].reshape(directions.shape[:-1])

    def distances(self, directions: Array, pose: Array) -> Array:
        return self._cast(directions.reshape(-1, 3), pose).distance.reshape(directions.shape[:-1])

    def _trace(self, directions: Array, pose: Array) -> tuple[Array, Array, Array]:
        """Colours (3, n), distances and faces."""
        count = len(directions)
        colors, distances, faces = (
            np.empty((3, count), np.uint8),
            np.empty(count, np.float32),
            np.empty(count, np.int32),
        )
        for start in range(0, count, BATCH_RAYS):
            batch = slice(start, start + BATCH_RAYS)
            hits = self._cast(directions[batch], pose)
            distances[batch], faces[batch] = hits.distance, hits.face
            self._shade(hits, colors[:, batch])
        return colors, distances, faces

    def _cast(self, directions: Array, pose: Array) -> Hits:
        # One product lays the rays out as the caster wants them, far faster than filling strided columns.
        rays = directions @ np.hstack([np.zeros((3, 3)), pose[:3, :3].T], dtype=np.float32)
        for axis in range(3):
            rays[:, axis] = pose[axis, 3]
        return self.caster.cast(rays)

    def _shade(self, hits: Hits, planes: Array) -> None:
        rows = self._table.take(hits.face, axis=0).T
        second, third = np.ascontiguousarray(hits.weights.T)
        s, t, light = (rows[at] + second * rows[at + 1] + third * rows[at + 2] for at in (0, 3, 6))
        with np.errstate(invalid="ignore"):  # some models have wild texture coordinates, and any texel will do there
            texel = ((t.astype(np.int32) & TEXTURE_PX - 1) << TEXTURE_BITS) + (s.astype(np.int32) & TEXTURE_PX - 1)
        colors = self._texels.take(texel + rows[9].view(np.int32)).view(np.uint8).reshape(-1, 4)
        for channel, plane in enumerate(planes):
            plane[:] = np.minimum(colors[:, channel] * light, 255)


def _doubled(values: Array, dtype: type) -> Array:
    """At twice the height and width, by linear interpolation. The last row and column are left at zero."""
    doubled: Array = np.zeros((*values.shape[:-2], 2 * values.shape[-2], 2 * values.shape[-1]), dtype)
    across = (values[..., :-1] + values[..., 1:]) / 2
    doubled[..., ::2, ::2] = values
    doubled[..., ::2, 1:-1:2] = across
    doubled[..., 1:-1:2, ::2] = (values[..., :-1, :] + values[..., 1:, :]) / 2
    doubled[..., 1:-1:2, 1:-1:2] = (across[..., :-1, :] + across[..., 1:, :]) / 2
    return doubled


def _rows(faces: Array, uv: Array, light: Array, first_texels: Array) -> Array:
    """For each face: texel column, texel row and light, each as a value and two slopes; then its texture's place."""
    rows = np.empty((len(faces), 10), np.float32)
    for at, values in ((0, uv[:, 0] * TEXTURE_PX), (3, uv[:, 1] * TEXTURE_PX), (6, light)):
        first, second, third = values[faces.T]
        rows[:, at], rows[:, at + 1], rows[:, at + 2] = first, second - first, third - first
    rows[:, 9] = first_texels.astype(np.int32).view(np.float32)
    return rows
