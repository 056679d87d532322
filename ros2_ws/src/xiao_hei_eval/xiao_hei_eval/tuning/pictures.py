"""Pictures of the tuning furniture, spoilt in the ways that cameras differ, with the true object in each pixel."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Array, Pose2D
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_sim import World

ID_STRIDE_PX = 4
TRIED_VIEWS = 12  # for each picture, which is the one that shows the rarest models
SHOWN_PX = 4  # of 80 by 60


def pictures(world: World, shown: Counter[str]) -> Iterator[tuple[Array, Array]]:
    """Images and their ids, without end. `shown` counts how often each model has been pictured, in any home."""
    rng, floor = np.random.default_rng(world.seed), world.reachable_floor()
    models = {piece.object_id: piece.model for piece in world.home.pieces}
    while True:
        camera = Pinhole.from_fov(640, 480, math.radians(rng.uniform(60, 92)))
        mount = Pose2D(0, 0).matrix(rng.uniform(0.8, 1.4)) @ BODY_FROM_OPTICAL
        mount[:3, :3] = Rotation.from_euler("y", rng.uniform(0, 22), degrees=True).as_matrix() @ mount[:3, :3]
        views = {}
        for _ in range(TRIED_VIEWS):
            pose = Pose2D(*rng.choice(floor).tolist())._replace(yaw=rng.uniform(-math.pi, math.pi))
            pixels = np.bincount(world.render_ids(camera.resized(80, 60), pose.matrix() @ mount).ravel())
            views[pose] = [models[each] for each in np.flatnonzero(pixels >= SHOWN_PX).tolist() if each]
        pose = max(views, key=lambda pose: sum(1 / (3 + shown[model]) for model in views[pose]))
        shown.update(views[pose])
        ids = world.render_ids(camera.resized(640 // ID_STRIDE_PX, 480 // ID_STRIDE_PX), pose.matrix() @ mount)
        yield _spoilt(world.photograph(camera, pose.matrix() @ mount), rng), ids


def _spoilt(image: Array, rng: np.random.Generator) -> Array:
    levels = (np.arange(256) / 255) ** rng.lognormal(0, 0.2) * rng.lognormal(0, 0.06, (3, 1)) * rng.lognormal(0, 0.1)
    picture = Image.fromarray(image).point((255 * levels.clip(0, 1)).astype(int).ravel().tolist())
    picture = ImageEnhance.Color(picture).enhance(rng.uniform(0.7, 1.3))
    picture = picture.filter(ImageFilter.GaussianBlur(float(rng.choice([0, 0.4, 0.6, 1.0]))))
    return np.asarray((np.asarray(picture) + rng.normal(0, rng.uniform(0, 3), image.shape)).clip(0, 255), np.uint8)
