"""Frames and scans from a robot with an RGB-D camera and a transform tree."""

import logging
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from xiao_hei_app.sensors.assembler import Assembler, NotYet, Reading, Stream
from xiao_hei_app.sensors.bundles import unbundle
from xiao_hei_app.sensors.clocks import Clocks
from xiao_hei_app.sensors.headers import Message, add_transforms, frame_of, placement_of, stamp_of
from xiao_hei_app.sensors.images import decode_color, decode_depth
from xiao_hei_app.sensors.lens import decode_lens
from xiao_hei_app.sensors.organised import depth_of_cloud
from xiao_hei_app.sensors.poses import BASE_FRAMES, PoseTopic
from xiao_hei_app.sensors.ranges import decode_scan
from xiao_hei_app.sensors.video import VideoDecoder, is_video
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Array, Pose2D, invert
from xiao_hei_core.sensing.frame import DepthImage, Frame, Scan
from xiao_hei_core.sensing.transforms import JUMP_S
from xiao_hei_core.settings import Settings

SCAN_HZ = 5.0  # 10 cm apart at full speed; more only costs the grid time
SAME_SHOT_S = 0.015  # half a frame at 30 Hz: no later depth image can be nearer
MAX_DEPTH_GAP_S = 0.5  # depth has its own pose, so it need only show much the same things
MAX_DEPTH_IMAGES = 200  # a bag's patience at 30 Hz, with some to spare
PLAUSIBLE_DEPTH_M = (0.1, 12.0)  # the median range of an image taken indoors

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RgbdTopics:
    """Where a message holds its own intrinsics, or both images, those fields name the same topic."""

    color: str
    color_info: str
    depth: str
    depth_info: str
    scan: str | None
    tf: tuple[str, ...]
    tf_static: tuple[str, ...]
    map_frame: str
    camera_frame: str
    poses: PoseTopic | None = None
    rectified: tuple[bool, bool] = (False, False)  # colour, depth

    @property
    def pose_topic(self) -> str | None:
        return self.poses.topic if self.poses else None

    def names(self) -> list[str]:
        sensors = (self.color, self.color_info, self.depth, self.depth_info, self.scan, self.pose_topic)
        return list(dict.fromkeys([*self.tf_static, *self.tf, *filter(None, sensors)]))

    def infos(self) -> set[str]:
        return {self.color_info, self.depth_info} - {self.color, self.depth}


class RgbdAssembler(Assembler):
    def __init__(self, topics: RgbdTopics, settings: Settings, patience_s: float, recorded: bool = False) -> None:
        required = topics.color, topics.depth, topics.scan, topics.pose_topic
        super().__init__(topics.map_frame, required=tuple(dict.fromkeys(filter(None, required))))
        self.topics, self.camera_topic, self._poses = topics, topics.color, topics.poses
        self._depth_scale, self._patience_s = settings.depth_scale, patience_s
        self._infos: dict[str, Message] = {}  # by "color" and "depth"
        self._depths: deque[Message] = deque(maxlen=MAX_DEPTH_IMAGES)
        self._clocks = Clocks(partial(self.transforms.ancestry, topics.camera_frame), patience_s, recorded)
        self._logged = 0.0  # when the latest message came
        self._video: VideoDecoder | None = None
        self._warned_of_range = False
        self.images = Stream(self._frame, settings.vlm_tick_hz, patience_s)
        self._sensors: dict[str, Callable[[Message], None]] = {topics.color: self._add_color}
        if topics.color != topics.depth:
            self._sensors[topics.depth] = self._add_depth
        if topics.scan:
            self.streams[topics.scan] = Stream(self._scan, SCAN_HZ, patience_s)
            self._sensors[topics.scan] = self.streams[topics.scan].add
        self.streams[topics.color] = self.images
        self.handlers |= {topic: partial(self._add_timed, topic) for topic in self._sensors}
        self.handlers |= {topic: partial(self._add_info, topic) for topic in topics.infos()}
        self.handlers |= dict.fromkeys(topics.tf, self._add_moving)
        self.handlers |= dict.fromkeys(topics.tf_static, partial(add_transforms, self.transforms, static=True))
        if topics.poses:
            self.handlers[topics.poses.topic] = self._add_pose

    def receive(self, topic: str, message: Message, logged: float) -> None:
        self._logged = logged
        super().receive(topic, message, logged)

    def take(self, final: bool = False) -> list[Reading]:
        if final:
            for topic, add in self._sensors.items():
                for message in self._clocks.finish(topic):
                    add(message)
            for picture in self._video.decode(None) if self._video else ():
                self._add_image(picture)
        return super().take(final)

    def required_edges(self) -> list[tuple[str, str]]:
        edges = self.transforms.moving(self.map_frame, self.topics.camera_frame)
        return [edge for edge in edges if not (self._poses and edge[1] == self._poses.root)]

    def base_pose(self, frame: str | None = None) -> Pose2D:
        carriers = self.transforms.ancestry(self.topics.camera_frame)
        frame = frame or next((name for name in carriers if name.endswith(BASE_FRAMES)), None)
        # A hand-held camera has no base: it stands for one, facing along its optical axis.
        return self._floor_pose(frame) if frame else self._floor_pose(self.topics.camera_frame, ahead_axis=2)

    def _add_moving(self, message: Message) -> None:
        for item in message.transforms:
            child, placement = item.child_frame_id.lstrip("/"), placement_of(item)
            if self._poses and child == self._poses.root:
                self._poses = None  # the tree was only late, and takes over
            stamp = self._clocks.pose_stamp(child, stamp_of(item), placement, self._logged)
            self.transforms.add(frame_of(item), child, stamp, *placement)

    def _add_pose(self, message: Message) -> None:
        if self._poses:
            stamp = self._clocks.pose_stamp(self._poses.root, stamp_of(message), placement_of(message), self._logged)
            self._poses.add(self.transforms, message, stamp)

    def _add_info(self, topic: str, info: Message) -> None:
        roles = {"color": self.topics.color_info, "depth": self.topics.depth_info}
        self._infos |= {role: info for role in roles if roles[role] == topic}

    def _add_timed(self, topic: str, message: Message) -> None:
        for each in self._clocks.align(topic, message, self._logged):
            self._sensors[topic](each)

    def _add_color(self, message: Message) -> None:
        if self.topics.color == self.topics.depth:
            message, self._infos["color"], depth, self._infos["depth"] = unbundle(message)
            self._add_image(message)
            self._add_depth(depth)
        elif is_video(message):
            self._video = self._video or VideoDecoder(message)
            for picture in self._video.decode(message):
                self._add_image(picture)
            if self.images.newest == -math.inf:
                lack = f"no key frame has come on {self.topics.color}; start recording before its encoder"
                self.images.problem = self.images.drop_reason = lack
        else:
            self._add_image(message)

    def _add_depth(self, message: Message) -> None:
        stamp = stamp_of(message)
        if self._depths and stamp < stamp_of(self._depths[-1]) - JUMP_S:
            self._depths.clear()
        self._depths.append(message)
        while stamp_of(self._depths[0]) < stamp - self._patience_s - 2 * MAX_DEPTH_GAP_S:
            self._depths.popleft()

    def _forget_after(self, stamp: float) -> None:
        super()._forget_after(stamp)
        if self._depths and stamp_of(self._depths[-1]) > stamp:
            self._depths.clear()

    def _frame(self, color: Message, last_chance: bool) -> Frame:
        info = self._info("color", self.topics.color_info)
        depth = self._nearest_depth(stamp_of(color), last_chance)
        pose = self._pose(color, last_chance, frame_of(info))
        try:
            topic = self.topics.depth
            depth_image = self._depth_image(depth, last_chance)
            topic = self.topics.color
            image = decode_color(color)
            lens = decode_lens(info, image.shape[1], image.shape[0], self.topics.rectified[0])
        except InputError as error:
            raise InputError(f"{topic}: {error}") from None
        self._check_range(depth_image.metres)
        while self._depths[0] is not depth:
            self._depths.popleft()
        source = self.transforms.source(self.map_frame, frame_of(color) or frame_of(info), stamp_of(color))
        return Frame(stamp_of(color), lens.undistort_color(image), lens.camera, pose, depth_image, source=source)

    def _depth_image(self, depth: Message, last_chance: bool) -> DepthImage:
        if hasattr(depth, "fields"):
            pose = self._pose(depth, last_chance, self.topics.camera_frame)
            camera = self.transforms.lookup(self.map_frame, self.topics.camera_frame, stamp_of(depth), hold=last_chance)
            opticals = np.eye(4), BODY_FROM_OPTICAL, invert(pose) @ camera
            return depth_of_cloud(depth, pose, opticals, self._depth_scale)
        info = self._info("depth", self.topics.depth_info)
        pose, metres = self._pose(depth, last_chance, frame_of(info)), decode_depth(depth, self._depth_scale)
        lens = decode_lens(info, metres.shape[1], metres.shape[0], self.topics.rectified[1])
        return DepthImage(lens.undistort_depth(metres), lens.camera, pose)

    def _scan(self, message: Message, last_chance: bool) -> Scan:
        return decode_scan(message, self._pose(message, last_chance))

    def _pose(self, message: Message, hold: bool, unnamed_frame: str = "") -> Array:
        frame = frame_of(message) or unnamed_frame
        return self.transforms.lookup(self.topics.map_frame, frame, stamp_of(message), hold=hold)

    def _info(self, role: str, topic: str) -> Message:
        if role not in self._infos:
            raise NotYet(f"no CameraInfo has come on {topic}")
        return self._infos[role]

    def _nearest_depth(self, stamp: float, last_chance: bool) -> Message:
        if not self._depths:
            raise NotYet(f"no depth image has come on {self.topics.depth}")
        if last_chance or stamp_of(self._depths[-1]) >= stamp - SAME_SHOT_S:
            nearest = min(self._depths, key=lambda depth: abs(stamp_of(depth) - stamp))
            if abs(stamp_of(nearest) - stamp) <= MAX_DEPTH_GAP_S:
                return nearest
        raise NotYet(
            f"no depth image on {self.topics.depth} is stamped near the colour image at {stamp:.2f} s; "
            f"the newest is at {stamp_of(self._depths[-1]):.2f} s"
        )

    def _check_range(self, metres: Array) -> None:
        sample = metres[::8, ::8]
        sample = sample[np.isfinite(sample)]
        if self._warned_of_range or not sample.size:
            return
        median = float(np.median(sample))
        if not PLAUSIBLE_DEPTH_M[0] <= median <= PLAUSIBLE_DEPTH_M[1]:
            self._warned_of_range = True
            logger.warning(
                "depth on %s is typically %.3g m, which is implausible indoors; "
                "set XIAO_HEI_DEPTH_SCALE to its metres per unit (0.001 for millimetres)",
                self.topics.depth,
                median,
            )
