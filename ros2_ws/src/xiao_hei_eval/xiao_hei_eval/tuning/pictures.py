"""Pictures of the tuning furniture, augmented in the ways that cameras differ, with the true object in each pixel."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Array, Pose2D
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_sim import World
from xiao_hei_sim.homes.tidiness import BELONGS, portable

ID_STRIDE_PX = 4
TRIED_VIEWS = 12  # for each picture, which is the one that shows the rarest models
SHOWN_PX = 4  # of 80 by 60
SCATTERED = 0.4  # of the things that can be carried
NEAR_M = 0.6, 2.0  # from a close-up's camera to the side of its subject
AIM_RAD = 0.15  # how far off centre the subject usually is

Picture = tuple[Array, Array]


def pictures(world: World, shown: Counter[str]) -> Iterator[Picture]:
    """Images and their ids, without end. `shown` counts how often each model has been pictured, in any home."""
    rng, floor = np.random.default_rng(world.seed), world.reachable_floor()
    models = {piece.object_id: piece.model for piece in world.home.pieces}
    while True:
        camera, mount = _camera(rng), _mount(rng.uniform(0.8, 1.4), math.radians(rng.uniform(0, 22)))
        views = {}
        for _ in range(TRIED_VIEWS):
            pose = Pose2D(*rng.choice(floor).tolist())._replace(yaw=rng.uniform(-math.pi, math.pi))
            views[pose] = [models[each] for each in _showing(world, camera, pose.matrix() @ mount)]
        pose = max(views, key=lambda pose: sum(1 / (3 + shown[model]) for model in views[pose]))
        shown.update(views[pose])
        yield _taken(world, camera, pose.matrix() @ mount, rng)


def close_ups(tidy: World, aimed_at: Counter[str]) -> Iterator[Picture]:
    """As a robot sees what it is about to handle: from near and above, and often lying on the floor."""
    rng, floor = np.random.default_rng(tidy.seed), tidy.reachable_floor()
    world = _scattered(tidy, floor, rng)
    places = {kind for kinds in BELONGS.values() for kind in kinds}
    subjects = [piece for piece in world.home.pieces if portable(piece) or piece.kind in places]
    while True:
        subject = min(subjects, key=lambda each: aimed_at[each.label] / (1 + (each.label in BELONGS)) + rng.random())
        gaps = np.linalg.norm(floor - subject.base[:2], axis=1) - max(subject.size[:2]) / 2
        stand = Pose2D(*floor[np.argmin(np.abs(gaps - rng.uniform(*NEAR_M)) + 0.2 * rng.random(len(floor)))].tolist())
        camera, height, (x, y, z) = _camera(rng), rng.uniform(1.0, 1.4), subject.box.position
        pan, tilt = rng.normal(0, AIM_RAD, 2).tolist()
        mount = _mount(height, math.atan2(height - z, stand.distance_to((x, y))) + tilt)
        pose = stand._replace(yaw=stand.bearing_to((x, y)) + pan).matrix() @ mount
        shows = subject.object_id in _showing(world, camera, pose)
        aimed_at[subject.label] += 1
        if shows:
            yield _taken(world, camera, pose, rng)


def _scattered(world: World, floor: Array, rng: np.random.Generator) -> World:
    home, away = world.home, floor[np.linalg.norm(floor - world.true_pose.xy, axis=1) > 1]
    pieces = list(home.pieces)
    for at, piece in enumerate(pieces):
        if portable(piece) and len(home.carried_by(piece.object_id)) == 1 and rng.random() < SCATTERED:
            x, y = rng.choice(away).tolist()
            pieces[at] = replace(piece, base=(x, y, 0.0), yaw=rng.uniform(-math.pi, math.pi), on=None)
    return World(replace(home, pieces=tuple(pieces)), seed=world.seed)


def _camera(rng: np.random.Generator) -> Pinhole:
    return Pinhole.from_fov(640, 480, math.radians(rng.uniform(60, 92)))


def _mount(height: float, downwards: float) -> Array:
    mount = Pose2D(0, 0).matrix(height) @ BODY_FROM_OPTICAL
    mount[:3, :3] = Rotation.from_euler("y", downwards).as_matrix() @ mount[:3, :3]
    return mount


def _showing(world: World, camera: Pinhole, pose: Array) -> list[int]:
    pixels = np.bincount(world.render_ids(camera.resized(80, 60), pose).ravel())
    return [each for each in np.flatnonzero(pixels >= SHOWN_PX).tolist() if each]


def _taken(world: World, camera: Pinhole, pose: Array, rng: np.random.Generator) -> Picture:
    ids = world.render_ids(camera.resized(640 // ID_STRIDE_PX, 480 // ID_STRIDE_PX), pose)
    return _augmented(world.photograph(camera, pose), rng), ids


def _augmented(image: Array, rng: np.random.Generator) -> Array:
    levels = (np.arange(256) / 255) ** rng.lognormal(0, 0.2) * rng.lognormal(0, 0.06, (3, 1)) * rng.lognormal(0, 0.1)
    picture = Image.fromarray(image).point((255 * levels.clip(0, 1)).astype(int).ravel().tolist())
    picture = ImageEnhance.Color(picture).enhance(rng.uniform(0.7, 1.3))
    picture = picture.filter(ImageFilter.GaussianBlur(float(rng.choice([0, 0.4, 0.6, 1.0]))))
    return np.asarray((np.asarray(picture) + rng.normal(0, rng.uniform(0, 3), image.shape)).clip(0, 255), np.uint8)
