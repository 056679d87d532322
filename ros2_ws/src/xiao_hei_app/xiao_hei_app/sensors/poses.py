"""The camera's place in a fixed frame: by the transform tree, or by a pose topic where the tree lacks the motion."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_app.sensors.headers import Message, frame_of, placement_of
from xiao_hei_app.sensors.kinds import ODOMETRY, POSES
from xiao_hei_app.sensors.survey import Survey, TopicChoice, named, shared_namespace
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import BODY_FROM_OPTICAL
from xiao_hei_core.sensing.transforms import MissingTransform, TransformBuffer

BASE_FRAMES = ("base_link", "base_footprint")
_FIXED_FRAMES = ("map", "world", "odom")  # by REP-105 and habit, best first
_NOT_OURS = re.compile(r"goal|initial_?pose|target|setpoint|waypoint|marker|aruco|tag(?![a-z])|dock|object|lookahead")


@dataclass(frozen=True)
class PoseTopic:
    """A topic that stands in for the transform from `parent` to `root`, the top of the camera's tree."""

    topic: str
    parent: str
    root: str
    body: str  # the frame in that tree whose pose it gives
    turned: bool = False  # `body` is an optical frame, and the pose is of the camera's body around it

    def add(self, transforms: TransformBuffer, message: Message, stamp: float) -> None:
        position, xyzw = placement_of(message)
        if (self.turned or self.body != self.root) and any(xyzw) and np.isfinite(sum(xyzw)):
            try:
                root = transforms.lookup(self.body, self.root)
            except MissingTransform:
                return
            root = BODY_FROM_OPTICAL @ root if self.turned else root
            turn = Rotation.from_quat(xyzw)
            position = tuple(position + turn.apply(root[:3, 3]))
            xyzw = tuple((turn * Rotation.from_matrix(root[:3, :3])).as_quat())
        transforms.add(self.parent, self.root, stamp, position, xyzw)


def choose_poses(
    survey: Survey, camera: str, camera_topic: str, choice: TopicChoice, option: Callable[[str], str]
) -> tuple[str, PoseTopic | None]:
    """The fixed frame, and the pose topic if one is needed."""
    transforms, ancestry = survey.transforms, survey.transforms.ancestry(camera)
    poses = None
    if choice.pose_topic:
        topic = named("pose", choice.pose_topic, survey.heard(*POSES), option("pose_topic"))
        if not (poses := _attached(topic, survey, camera, forced=True)):
            raise InputError(
                f"{option('pose_topic')} {topic}: the camera's transforms already reach its frame; omit it"
            )
    elif not _named_fixed(ancestry[1:]):
        topics = [topic for topic in survey.heard(*POSES) if not _NOT_OURS.search(topic.lower())]
        topics.sort(key=lambda topic: _pose_rank(topic, survey, camera, camera_topic))
        poses = next(filter(None, (_attached(topic, survey, camera) for topic in topics)), None)
    above = transforms.ancestry(poses.parent) if poses else []
    if choice.map_frame:
        if transforms.ancestry(choice.map_frame)[-1] != (above or ancestry)[-1]:
            raise InputError(
                f"{option('map_frame')} {choice.map_frame}: not joined to the camera's frame {camera!r}; "
                f"{transforms.describe()}"
            )
        return choice.map_frame.lstrip("/"), poses
    fixed = _named_fixed(above or ancestry[1:])
    if not (fixed or poses) and transforms.newest(camera) is None:
        raise InputError(
            f"no transform joins the camera's frame {camera!r} to a map or odom frame; {transforms.describe()}; "
            f"/tf or a pose topic is needed, with /tf_static, or name the fixed frame with {option('map_frame')}"
        )
    return fixed or (above or ancestry)[-1], poses


def _named_fixed(frames: list[str]) -> str | None:
    return next((frame for name in _FIXED_FRAMES for frame in frames if frame.rpartition("/")[2] == name), None)


def _child(message: Message) -> str:
    return str(getattr(message, "child_frame_id", "")).lstrip("/")


def _pose_rank(topic: str, survey: Survey, camera: str, camera_topic: str) -> tuple:
    """Least for the camera's own robot, and for odometry, which is frequent and says whose pose it is."""
    message, ancestry = survey.first[topic], survey.transforms.ancestry
    return (
        ancestry(_child(message))[-1] != ancestry(camera)[-1],
        survey.types[topic] != ODOMETRY,
        -shared_namespace(topic, camera_topic),
        _named_fixed([frame_of(message)]) in (None, "odom"),
        "filtered" not in topic,
        topic,
    )


def _attached(topic: str, survey: Survey, camera: str, forced: bool = False) -> PoseTopic | None:
    """None if the topic cannot be about the camera's motion."""
    transforms, message = survey.transforms, survey.first[topic]
    ancestry, parent, child = transforms.ancestry(camera), frame_of(message) or "map", _child(message)
    root = ancestry[-1]
    if transforms.ancestry(parent)[-1] == root:
        return None
    if child and transforms.ancestry(child)[-1] == root:
        return PoseTopic(topic, parent, root, child)
    # A tree that moves is whole, unless it is a head or an arm on a base. A base's pose is no use without the mount.
    whole = transforms.newest(camera) is not None and not root.endswith(BASE_FRAMES)
    unmounted = child.endswith(BASE_FRAMES) and not root.endswith(BASE_FRAMES)
    if (whole or unmounted) and not forced:
        return None
    of_camera = [frame for frame in ancestry if "cam" in frame] if "cam" in (child or topic) else []
    body = camera if "optical" in (child or topic) else (of_camera or ancestry)[-1]
    return PoseTopic(topic, parent, root, body, "optical" in body and bool(child) and "optical" not in child)
