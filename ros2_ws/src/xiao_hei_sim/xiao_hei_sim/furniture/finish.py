"""From raw parts to a model that loads and shades quickly: thinned, smoothed, with its own shadows baked in."""

from dataclasses import replace

import numpy as np
import trimesh
from PIL import Image
from scipy import sparse

from xiao_hei_core.geometry import Array
from xiao_hei_sim.furniture.model import TEXTURE_PX, Model, Part
from xiao_hei_sim.raycast import Caster, load_open3d, sky_directions, unit

FACES_PER_M = 12_000  # of the diagonal: finer detail than this is under a pixel, and costs start-up time
FACE_LIMITS = (4_000, 16_000)
MIN_THINNED_FACES = 1_000  # a part this simple would lose its shape
MAX_EDGE_M = 0.3  # light is kept at vertices, so a large flat face needs some inside it
CREASE_COS = np.cos(np.radians(38))  # faces that meet more sharply than this keep their edge
TEXEL_M = 0.003  # a pixel's width at 1.3 m; a finer texture only sparkles
SKY_RAYS = 16
SHADOW_REACH = 0.3  # of the model's diagonal: what is farther off does not darken a surface


def finish(parts: list[Part], paintable: bool) -> Model:
    used = np.concatenate([part.vertices[part.faces.ravel()] for part in parts])
    diagonal = float(np.linalg.norm(np.ptp(used, axis=0)))
    ratio = float(np.clip(FACES_PER_M * diagonal, *FACE_LIMITS)) / sum(len(part.faces) for part in parts)
    parts = [_thinned(part, ratio) if ratio < 0.8 and len(part.faces) > MIN_THINNED_FACES else part for part in parts]
    corners = np.concatenate([part.vertices[part.faces] for part in parts]).clip(used.min(axis=0), used.max(axis=0))
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    corners -= [*(low + high)[:2] / 2, low[2]]
    uv = np.concatenate([np.zeros((len(p.faces), 3, 2)) if p.uv is None else p.uv[p.faces] for p in parts])
    materials = np.repeat(np.arange(len(parts)), [len(part.faces) for part in parts])
    caster = _caster(corners)

    # Models come with faces wound either way; the outside is the side with more sky.
    centres, normals = corners.mean(axis=1), unit(_area_vectors(corners))
    outside, inside = (_openness(caster, centres, side, diagonal, 8) for side in (normals, -normals))
    flip = inside > outside + 0.2
    corners[flip], uv[flip] = corners[flip, ::-1], uv[flip, ::-1]
    seen = np.linalg.norm(_area_vectors(corners), axis=1) * np.maximum(outside, inside) ** 2
    shares = np.bincount(materials, seen * np.where(unit(_area_vectors(corners))[:, 2] < -0.7, 0.1, 1), len(parts))

    rows, materials = _split_long_edges(np.concatenate([corners, _smooth_normals(corners), uv], axis=-1), materials)
    _, first, faces = np.unique(rows.reshape(-1, 8).round(4), axis=0, return_index=True, return_inverse=True)
    vertices = rows.reshape(-1, 8)[first].astype(np.float32)
    # Sampled in the faces and weighed by area: the shadow at a handle's foot must not spread over a whole door.
    areas = _area_vectors(rows[..., :3])
    sampled = _openness(caster, rows[..., :3].mean(axis=1), unit(areas), SHADOW_REACH * diagonal, SKY_RAYS)
    weights = np.repeat(np.linalg.norm(areas, axis=1) + 1e-12, 3)
    openness = np.bincount(faces.ravel(), weights * np.repeat(sampled, 3)) / np.bincount(faces.ravel(), weights)

    textured = np.array([part.texture is not None for part in parts])
    textures = [_fitted_texture(part) for part in parts if part.texture is not None]
    return Model(
        vertices=vertices[:, :3],
        normals=unit(vertices[:, 3:6]),
        uv=vertices[:, 6:],
        openness=openness.astype(np.float32),
        faces=faces.reshape(-1, 3).astype(np.int32),
        face_materials=materials.astype(np.int16),
        colors=np.array([_mean_color(part) for part in parts], np.uint8),
        shares=shares / shares.sum(),
        texture_slots=np.where(textured, textured.cumsum() - 1, -1),
        textures=np.array(textures, np.uint8).reshape(-1, TEXTURE_PX, TEXTURE_PX, 3),
        paintable=np.array(paintable),
    )


def _caster(corners: Array) -> Caster:
    return Caster(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))


def _area_vectors(corners: Array) -> Array:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def _openness(caster: Caster, points: Array, normals: Array, reach: float, rays: int) -> Array:
    normals = normals.astype(np.float32)
    lifted = points + normals * reach * 2e-3
    return np.asarray(1 - caster.blocked(lifted[:, None], sky_directions(normals, rays) * reach).mean(axis=1))


def _thinned(part: Part, ratio: float) -> Part:
    open3d = load_open3d()
    mesh = open3d.geometry.TriangleMesh(
        open3d.utility.Vector3dVector(part.vertices), open3d.utility.Vector3iVector(part.faces)
    ).remove_duplicated_vertices()
    mesh = mesh.simplify_quadric_decimation(max(int(len(part.faces) * ratio), MIN_THINNED_FACES))
    corners = np.asarray(mesh.vertices)[np.asarray(mesh.triangles)]
    thinned = replace(part, vertices=corners.reshape(-1, 3), faces=np.arange(corners.size // 3).reshape(-1, 3), uv=None)
    if part.uv is None:
        return thinned
    # Each new face takes its texture coordinates from the one old face nearest to it, so that none spans a seam.
    old = part.faces[Caster(part.vertices, part.faces).nearest_faces(corners.mean(axis=1))]
    edges, uv_edges = (values[old[:, 1:]] - values[old[:, :1]] for values in (part.vertices, part.uv))
    uv = part.uv[old[:, :1]] + (corners - part.vertices[old[:, :1]]) @ np.linalg.pinv(edges, 1e-3) @ uv_edges
    return replace(thinned, uv=uv.reshape(-1, 2))


def _smooth_normals(corners: Array) -> Array:
    """(m, 3, 3): at each corner, the mean normal of the faces that meet there without a crease."""
    areas = np.repeat(_area_vectors(corners), 3, axis=0)
    normals = unit(areas)
    _, place = trimesh.grouping.unique_rows(corners.reshape(-1, 3), digits=5)
    at = sparse.csr_array((np.ones(len(place)), (np.arange(len(place)), place)))
    meeting = (at @ at.T).tocoo()
    meeting.data = (np.einsum("ij,ij->i", normals[meeting.row], normals[meeting.col]) > CREASE_COS).astype(float)
    return unit(meeting @ areas).reshape(-1, 3, 3)


def _split_long_edges(rows: Array, materials: Array) -> tuple[Array, Array]:
    """Halve faces (m, 3, attributes) across their longest edge until it is short or they are slivers."""
    while True:
        lengths = np.linalg.norm(rows[:, [1, 2, 0], :3] - rows[..., :3], axis=-1)
        area = np.linalg.norm(_area_vectors(rows[..., :3]), axis=1)
        long = (lengths.max(axis=1) > MAX_EDGE_M) & (area > MAX_EDGE_M**2 / 20)
        if not long.any():
            return rows, materials
        order = (lengths[long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        start, end, apex = np.take_along_axis(rows[long], order[..., None], axis=1).swapaxes(0, 1)
        middle = (start + end) / 2
        rows = np.concatenate([rows[~long], np.stack([start, middle, apex], 1), np.stack([middle, end, apex], 1)])
        materials = np.concatenate([materials[~long], materials[long], materials[long]])


def _fitted_texture(part: Part) -> Array:
    assert part.texture is not None and part.uv is not None
    area = np.linalg.norm(_area_vectors(part.vertices[part.faces]), axis=1).sum()
    tiles = np.abs(np.linalg.det(part.uv[part.faces[:, 1:]] - part.uv[part.faces[:, :1]])).sum() / 2
    detail = int(np.clip(np.sqrt(area / max(tiles, 1e-9)) / TEXEL_M, 4, TEXTURE_PX))
    image = Image.fromarray(part.texture[::-1]).resize((detail, detail), Image.Resampling.LANCZOS)
    return np.asarray(image.resize((TEXTURE_PX, TEXTURE_PX), Image.Resampling.BICUBIC))


def _mean_color(part: Part) -> Array:
    if part.texture is None or part.uv is None:
        return np.array(part.color)
    u, v = (part.uv[part.faces].mean(axis=1) % 1).T
    height, width = part.texture.shape[:2]
    samples = part.texture[((1 - v) * (height - 1)).astype(int), (u * (width - 1)).astype(int)]
    areas = np.linalg.norm(_area_vectors(part.vertices[part.faces]), axis=1)
    return np.asarray(np.average(samples, axis=0, weights=areas + 1e-12))
