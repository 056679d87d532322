"""A desk as JSON. Positions are metres in the working frame."""

import json
import secrets
import threading
import time
import zlib
from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from xiao_hei_console.commands import zone_id
from xiao_hei_console.desk import Desk
from xiao_hei_console.glance import FLOOR, LOW, TALL, Plan, Survey
from xiao_hei_core.geometry import Array
from xiao_hei_core.language.talk.knowledge import is_doubtful
from xiao_hei_core.language.talk.wording import ago, place_of
from xiao_hei_core.perception.portraits import outlines_in
from xiao_hei_core.scene.lessons import middle_of
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.user_files import Json

TRAIL_POINTS = 1500
THIN_M, SPECK_CELLS = 0.3, 5


class Views:
    """The state has parts, each with a tag. A page names the tags that it has, and is sent only the other parts."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._lock, self._boot = desk, threading.Lock(), secrets.token_hex(4)
        self._parts: dict[str, tuple[str, str]] = {}
        self._survey: Survey | None = None
        self._messages: object = None

    def state(self, held: Mapping[str, str]) -> str:
        desk = self._desk
        with self._lock:
            desk.asked_at, messages, survey = time.monotonic(), desk.chat.messages, desk.survey
            if survey is not self._survey:
                self._survey = survey
                for name, view in {"objects": _objects, "rooms": _rooms, "plan": _plan, "trail": _trail}.items():
                    self._keep(name, view(survey))
                self._keep("zones", _zones(survey))
            if messages is not self._messages:
                self._messages = messages
                self._keep("chat", messages)
            self._keep("status", self._status())
            new = (f'"{name}":["{tag}",{text}]' for name, (tag, text) in self._parts.items() if held.get(name) != tag)
            return "{" + ",".join(new) + "}"

    def _keep(self, name: str, content: object) -> None:
        text = json.dumps(content, separators=(",", ":"))
        self._parts[name] = f"{zlib.crc32(text.encode()):x}", text

    def _status(self) -> Json:
        desk, glance, known = self._desk, self._desk.glance, self._desk.survey.scene.by_id
        held, camera = desk.brake is not None and desk.brake.held, None
        if glance.in_view is not None:
            view, expected = glance.in_view
            boxes = [(n, *each.round(3).tolist()) for n, each in outlines_in(view, expected).items() if n in known]
            camera = {"stamp": view.frame.stamp + view.yaw, "boxes": boxes}
        return {
            "boot": self._boot,
            "ready": glance.ready,
            "doing": glance.doing,
            "halted": glance.halted if glance.busy or held else None,
            "busy": glance.busy,
            "held": held,
            "has_robot": desk.brake is not None,
            "remembers": desk.settings.memory is not None,
            "detector": desk.survey.scene.detector,
            "pose": glance.pose and np.round(glance.pose, 2).tolist(),
            "goal": glance.goal and np.round(glance.goal, 2).tolist(),
            "radius": desk.settings.robot_radius_m,
            "camera": camera,
        }


def details(thing: SceneObject, survey: Survey) -> Json:
    seen = survey.seen.get(thing.object_id)
    return {
        "place": place_of(thing, survey.scene),
        "confidence": thing.confidence,
        "rivals": thing.rival_labels,
        "corrected": bool(thing.corrected),
        "color": thing.color,
        "sightings": thing.sightings,
        "seen": None if seen is None else ago(max(0.0, time.time() - seen)),
    }


def _objects(survey: Survey) -> list[Json]:
    floor, rooms = survey.scene.floor_z, {room.room_id: room.name for room in survey.scene.rooms}
    return [
        {
            "id": each.object_id,
            "label": each.label,
            "name": each.name,
            "room": rooms.get(each.room or ""),
            "at": [round(value, 2) for value in (*each.position[:2], each.position[2] - floor)],
            "size": [round(value, 2) for value in each.size],
            "yaw": round(each.yaw, 2),
            "rgb": each.color_rgb,
            "doubtful": is_doubtful(each),
        }
        for each in survey.scene.objects
    ]


def _rooms(survey: Survey) -> Json:
    scene = survey.scene
    return {
        "rooms": [
            {"id": each.room_id, "name": each.name, "outline": each.outline, "middle": middle_of(each)[:2]}
            for each in scene.rooms
        ],
        "places": [{"name": each.name, "at": each.position[:2]} for each in scene.places],
    }


def _zones(survey: Survey) -> list[Json]:
    return [
        {
            "id": zone_id(zone),
            "drawn": zone in survey.drawn_zones,
            "corners": survey.placement.from_goal_frame(np.array(zone)).round(2).tolist(),
        }
        for zone in (*survey.given_zones, *survey.drawn_zones)
    ]


def _trail(survey: Survey) -> list[tuple[float, float]]:
    return [(round(each.x, 2), round(each.y, 2)) for each in survey.trail[-TRAIL_POINTS:]]


def _plan(survey: Survey) -> Json:
    """Rectangles, each as its least and its greatest x and y."""
    if (plan := survey.plan) is None:
        return {"floor": [], "low": [], "walls": []}
    apart = ~_under_objects(plan, survey.scene)
    walls = _tidied((plan.cells == TALL) & apart)
    masks = {
        "floor": (plan.cells >= FLOOR) | walls,
        "low": _tidied((plan.cells >= LOW) & apart) & ~walls,
        "walls": walls,
    }
    corner = np.tile(plan.origin, 2)
    return {name: (rectangles(mask) * plan.resolution + corner).round(2).tolist() for name, mask in masks.items()}


def _tidied(mask: Array) -> Array:
    """Without the pinholes and specks of a sensor's noise."""
    pieces, _ = ndimage.label(mask | ndimage.binary_closing(mask, np.ones((3, 3))), np.ones((3, 3)))
    return np.asarray((pieces > 0) & (np.bincount(pieces.ravel())[pieces] > SPECK_CELLS))


def _under_objects(plan: Plan, scene: Scene) -> Array:
    """What is thin, as a picture or a door is, leaves its wall standing."""
    image = Image.new("1", plan.cells.shape[::-1])
    draw = ImageDraw.Draw(image)
    for each in (each for each in scene.objects if min(each.size[:2]) > THIN_M):
        corners = (np.array(each.box.footprint.exterior.coords) - plan.origin) / plan.resolution - 0.5
        draw.polygon(corners.ravel().tolist(), fill=1)
    return np.asarray(image)


def rectangles(mask: Array) -> Array:
    """(n, 4) that tile a mask: the first column and row of each, and those just past it."""
    done, growing = [], dict[tuple[int, int], int]()
    for row, edges in enumerate(np.diff(np.pad(mask, ((0, 1), (1, 1))), axis=1)):
        runs = {(left, right) for left, right in np.flatnonzero(edges).reshape(-1, 2).tolist()}
        done += [(left, first, right, row) for (left, right), first in growing.items() if (left, right) not in runs]
        growing = {run: growing.get(run, row) for run in runs}
    return np.array(sorted(done)).reshape(-1, 4)
