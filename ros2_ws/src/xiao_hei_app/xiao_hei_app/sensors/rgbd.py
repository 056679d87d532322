"""Frames and scans from a robot with an RGB-D camera and a transform tree."""

import logging
from collections import deque
from dataclasses import dataclass
from functools import partial

import numpy as np

from xiao_hei_app.sensors.assembler import Assembler, NotYet, Stream
from xiao_hei_app.sensors.headers import Message, add_transforms, frame_of, stamp_of
from xiao_hei_app.sensors.images import decode_camera, decode_color, decode_depth
from xiao_hei_app.sensors.ranges import decode_scan
from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.sensing.frame import DepthImage, Frame, Scan
from xiao_hei_core.sensing.transforms import JUMP_S
from xiao_hei_core.settings import Settings

SCAN_HZ = 5.0  # 10 cm apart at full speed; more only costs the grid time
SAME_SHOT_S = 0.015  # half a frame at 30 Hz: no later depth image can be nearer
MAX_DEPTH_GAP_S = 0.5  # depth has its own pose, so it need only show much the same things
MAX_DEPTH_IMAGES = 200  # a bag's patience at 30 Hz, with some to spare
BASE_FRAMES = ("base_link", "base_footprint")
PLAUSIBLE_DEPTH_M = (0.1, 12.0)  # the median range of an image taken indoors

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RgbdTopics:
    color: str
    color_info: str
    depth: str
    depth_info: str
    scan: str | None
    tf: tuple[str, ...]
    tf_static: tuple[str, ...]
    map_frame: str
    camera_frame: str

    def names(self) -> list[str]:
        sensors = filter(None, (self.color, self.color_info, self.depth, self.depth_info, self.scan))
        return [*self.tf_static, *self.tf, *sensors]


class RgbdAssembler(Assembler):
    def __init__(self, topics: RgbdTopics, settings: Settings, patience_s: float) -> None:
        super().__init__(topics.map_frame, vital=tuple(filter(None, (topics.color, topics.depth, topics.scan))))
        self.topics, self.camera_topic = topics, topics.color
        self._depth_scale, self._patience_s = settings.depth_scale, patience_s
        self._infos: dict[str, Message] = {}
        self._depths: deque[Message] = deque(maxlen=MAX_DEPTH_IMAGES)
        self._warned_of_range = False
        self.images = Stream(self._frame, settings.vlm_tick_hz, patience_s)
        if topics.scan:
            self.streams[topics.scan] = Stream(self._scan, SCAN_HZ, patience_s)
            self.handlers[topics.scan] = self.streams[topics.scan].add
        self.streams[topics.color] = self.images
        self.handlers |= {topics.color: self._add_image, topics.depth: self._add_depth}
        for topic in (topics.color_info, topics.depth_info):
            self.handlers[topic] = partial(self._infos.__setitem__, topic)
        for topic in (*topics.tf, *topics.tf_static):
            self.handlers[topic] = partial(add_transforms, self.transforms, static=topic in topics.tf_static)

    def vital_edges(self) -> list[tuple[str, str]]:
        return self.transforms.moving(self.map_frame, self.topics.camera_frame)

    def base_pose(self, frame: str | None = None) -> Pose2D:
        carriers = self.transforms.ancestry(self.topics.camera_frame)
        frame = frame or next((name for name in carriers if name.endswith(BASE_FRAMES)), None)
        # A hand-held camera has no base: it stands for one, facing along its optical axis.
        return self._floor_pose(frame) if frame else self._floor_pose(self.topics.camera_frame, ahead_axis=2)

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
        color_info, depth_info = self._info(self.topics.color_info), self._info(self.topics.depth_info)
        depth = self._nearest_depth(stamp_of(color), last_chance)
        pose = self._pose(color, last_chance, frame_of(color_info))
        depth_pose = self._pose(depth, last_chance, frame_of(depth_info))
        image, metres = decode_color(color), decode_depth(depth, self._depth_scale)
        self._check_range(metres)
        while self._depths[0] is not depth:
            self._depths.popleft()
        depth_image = DepthImage(metres, decode_camera(depth_info, metres.shape[1], metres.shape[0]), depth_pose)
        camera = decode_camera(color_info, image.shape[1], image.shape[0])
        source = self.transforms.source(self.map_frame, frame_of(color) or frame_of(color_info), stamp_of(color))
        return Frame(stamp_of(color), image, camera, pose, depth_image, source=source)

    def _scan(self, message: Message, last_chance: bool) -> Scan:
        return decode_scan(message, self._pose(message, last_chance))

    def _pose(self, message: Message, hold: bool, unnamed_frame: str = "") -> Array:
        frame = frame_of(message) or unnamed_frame
        return self.transforms.lookup(self.topics.map_frame, frame, stamp_of(message), hold=hold)

    def _info(self, topic: str) -> Message:
        if topic not in self._infos:
            raise NotYet(f"no CameraInfo has come on {topic}")
        return self._infos[topic]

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
