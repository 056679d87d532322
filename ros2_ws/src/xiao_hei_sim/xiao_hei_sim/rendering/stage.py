"""A home as one mesh with its light baked in, and the pictures that rays take of it."""

from functools import cached_property
from itertools import compress

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, transform_points
from xiao_hei_sim.furniture.floors import TILE_M, floor_texture
from xiao_hei_sim.furniture.model import TEXTURE_BITS, TEXTURE_PX, Model, Rgb
from xiao_hei_sim.homes.model import Home, Piece, RoomPlan
from xiao_hei_sim.raycast import Caster, Hits
from xiao_hei_sim.rendering import lighting, shell

BATCH_RAYS = 16_384  # shading this many at a time keeps every array in the CPU's cache
BLACK_LEVEL = 14  # of 255: no real surface is black, and shading must show on dark things


class _Atlas:
    """Every texel and plain colour in one flat array, to which each is added when it is first asked for."""

    def __init__(self) -> None:
        self._blocks: list[Array] = []
        self._starts: dict[object, int] = {}
        self._size = 0

    def finish(self, finish: Rgb | str) -> int:
        """Where a plain colour is, or a floor's texture begins."""
        return self._start(finish, floor_texture(finish) if isinstance(finish, str) else np.array(finish))

    def materials(self, model: Model) -> Array:
        """Where each of a model's materials begins."""
        colors, textures = self._start((model, "colors"), model.colors), self._start(model, model.textures)
        slots = model.texture_slots
        return np.where(slots < 0, colors + np.arange(len(model.colors)), textures + slots * TEXTURE_PX**2)

    def texels(self) -> Array:
        """One uint32 a texel, which gathers faster than three bytes."""
        if len(self._blocks) > 1:
            self._blocks = [np.concatenate(self._blocks)]
        return self._blocks[0]

    def _start(self, key: object, rgb: Array) -> int:
        if key not in self._starts:
            lifted = np.linspace(BLACK_LEVEL, 255, 256).astype(np.uint8)[np.asarray(rgb, np.uint8).reshape(-1, 3)]
            self._blocks.append(np.pad(lifted, ((0, 0), (0, 1))).view(np.uint32).ravel())
            self._starts[key], self._size = self._size, self._size + len(lifted)
        return self._starts[key]


class Stage:
    """Light is baked at the first picture. What an `earlier` stage of the same rooms has baked is kept, if it holds."""

    def __init__(self, home: Home, threads: int = 1, earlier: "Stage | None" = None) -> None:
        self._home = home
        self._shell: list[tuple[shell.Panel, Array, Array]] = (
            earlier._shell if earlier else [(panel, *panel.faces()) for panel in shell.panels(home)]
        )
        self._baked: dict[object, Array] = earlier._baked if earlier else {}
        self._atlas: _Atlas = earlier._atlas if earlier else _Atlas()
        self._models = [home.library.model(piece.model, piece.color) for piece in home.pieces]
        vertices = [panel.points.reshape(-1, 3).astype(np.float32) for panel, _, _ in self._shell]
        vertices += [_posed(piece, model) for piece, model in zip(home.pieces, self._models, strict=True)]
        faces = [triangles for _, triangles, _ in self._shell] + [model.faces for model in self._models]
        starts = np.cumsum([0, *map(len, vertices)])
        joined = np.concatenate([triangles + start for triangles, start in zip(faces, starts, strict=False)])
        self.caster = Caster(np.concatenate(vertices), joined, threads)

        # A ray that hits nothing has face -1, which reads a last entry of zeros.
        owners = [0] * len(self._shell) + [piece.object_id for piece in home.pieces] + [0]
        self._owners = np.repeat(np.array(owners, np.int32), [*map(len, faces), 1])
        self._panels = np.zeros(len(self._owners), np.int16)  # a number for each panel and its trim; 0 for furniture
        numbers = np.concatenate([2 * index + 1 + is_trim for index, (_, _, is_trim) in enumerate(self._shell)])
        self._panels[: len(numbers)] = numbers

    @cached_property
    def _shading(self) -> tuple[Array, Array]:
        """A row for each face, and the texels that the rows point into."""
        home, atlas, baked = self._home, self._atlas, dict[object, Array]()
        trim, casting = atlas.finish(shell.TRIM_RGB), {room: _casting(home, room) for room in home.rooms}
        for index, (panel, triangles, is_trim) in enumerate(self._shell):
            if (rows := self._baked.get(key := (index, casting[panel.room]))) is None:
                uv = panel.points.reshape(-1, 3)[:, :2].astype(np.float32) / TILE_M * isinstance(panel.finish, str)
                first_texels = np.where(is_trim, trim, atlas.finish(panel.finish))
                rows = _rows(triangles, uv, lighting.light_panel(panel, self.caster), first_texels)
            baked[key] = rows
        for piece, model in zip(home.pieces, self._models, strict=True):
            baked[piece] = self._baked[piece] if piece in self._baked else _lit(home, piece, model, atlas)
        self._baked = baked
        return np.concatenate([*baked.values(), np.zeros((1, 10), np.float32)]), atlas.texels()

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
        table, texels = self._shading
        rows = table.take(hits.face, axis=0).T
        second, third = np.ascontiguousarray(hits.weights.T)
        s, t, light = (rows[at] + second * rows[at + 1] + third * rows[at + 2] for at in (0, 3, 6))
        with np.errstate(invalid="ignore"):  # some models have wild texture coordinates, and any texel will do there
            texel = ((t.astype(np.int32) & TEXTURE_PX - 1) << TEXTURE_BITS) + (s.astype(np.int32) & TEXTURE_PX - 1)
        colors = texels.take(texel + rows[9].view(np.int32)).view(np.uint8).reshape(-1, 4)
        for channel, plane in enumerate(planes):
            plane[:] = np.minimum(colors[:, channel] * light, 255)


def _posed(piece: Piece, model: Model) -> Array:
    return transform_points(piece.pose.matrix(piece.base[2]), model.vertices)


def _casting(home: Home, room: RoomPlan) -> frozenset[Piece]:
    """The pieces whose shadows may fall in a room."""
    near = shapely.dwithin(room.interior, [piece.box.footprint for piece in home.pieces], lighting.SHADOW_REACH_M + 0.1)
    return frozenset(compress(home.pieces, near))


def _lit(home: Home, piece: Piece, model: Model, atlas: _Atlas) -> Array:
    lamp = lighting.lamp_of(home.room_at(*piece.base[:2]) or home.rooms[0])
    normals = model.normals @ piece.pose.matrix()[:3, :3].T.astype(np.float32)
    light = lighting.brightness(_posed(piece, model), normals, model.openness, lamp)
    rows = _rows(model.faces, model.uv, light, atlas.materials(model)[model.face_materials])
    rows[model.texture_slots[model.face_materials] < 0, :6] = 0
    return rows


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
