"""A live robot's sensors: find its topics, assemble what comes, and say what is wrong when nothing does."""

import logging
import time
from collections import deque
from dataclasses import replace

from rclpy.node import Node
from rosbags.typesys import Stores, get_typestore

from xiao_hei_app.bags.recording import Recorder
from xiao_hei_app.nodes.inputs import Inputs
from xiao_hei_app.options import AppOptions
from xiao_hei_app.sensors.assembler import Assembler
from xiao_hei_app.sensors.choosing import (
    COMPRESSED,
    IMAGE,
    INFO,
    SCAN,
    TF,
    Survey,
    TopicChoice,
    choose_topics,
    is_static,
)
from xiao_hei_app.sensors.panorama import PanoramaAssembler, PanoramaTopics
from xiao_hei_app.sensors.rgbd import RgbdAssembler
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.sensing.transforms import MissingTransform
from xiao_hei_core.settings import Settings

PATIENCE_S = 3.0  # how long an image waits for its transforms or depth: a SLAM system may be seconds behind
SETTLE_S = 3.0  # from the first image until the topics are chosen, so that a rival camera or the map frame can appear
MAX_RANGES = 100  # readings kept for a tick that is late
MAX_STATIC_MESSAGES = 100  # one from each static broadcaster

logger = logging.getLogger(__name__)


class Senses:
    def __init__(self, node: Node, options: AppOptions, settings: Settings, recorder: Recorder | None = None) -> None:
        self._node, self._options, self._settings, self._recorder = node, options, settings, recorder
        self._store = get_typestore(Stores.ROS2_JAZZY)
        self._inputs = Inputs(node, self._receive)
        self._assembler: Assembler | None = None
        self._survey = Survey({})
        self._backlog: dict[str, deque[bytes]] = {}  # what came before the topics were chosen
        self._first_image_at: float | None = None
        self._framed_at = time.monotonic()
        self._ranges: deque[Scan | Terrain] = deque(maxlen=MAX_RANGES)
        self.frame: Frame | None = None
        self.fault: str | None = "looking for the robot's topics"
        if options.profile == "challenge":
            topics = PanoramaTopics.under(node.get_namespace())
            if options.color_topic:
                topics = replace(topics, color=node.resolve_topic_name(options.color_topic))
            self._adopt(PanoramaAssembler(topics, settings, PATIENCE_S), topics.types())

    @property
    def map_frame(self) -> str:
        return self._assembler.map_frame if self._assembler else self._options.map_frame or "map"

    @property
    def frames(self) -> int:
        return self._assembler.images.built if self._assembler else 0

    def refresh(self) -> None:
        """Bring `fault` up to date. Call it with no message queued, or this node's delay is blamed on a sensor."""
        if self._assembler is None:
            self._discover()
        if self._assembler is not None:
            self.fault = self._find_fault(self._assembler)
            self._inputs.listen(self._inputs.types)

    def pose(self) -> Pose2D | None:
        try:
            return self._assembler.base_pose(self._options.base_frame) if self._assembler else None
        except MissingTransform:
            return None

    def take_ranges(self) -> list[Scan | Terrain]:
        ranges = list(self._ranges)
        self._ranges.clear()
        return ranges

    def _find_fault(self, assembler: Assembler) -> str | None:
        overdue = time.monotonic() - self._options.stale_after_s
        for topic in assembler.vital:
            if self._inputs.heard_at.get(topic, overdue) <= overdue:
                return self._inputs.silence(topic, self._inputs.types[topic])
        if self.frame is None or self._framed_at < overdue - 1 / self._settings.vlm_tick_hz:
            return assembler.images.problem or "the camera's stamps do not advance"
        try:
            assembler.base_pose(self._options.base_frame)
        except MissingTransform as error:
            return str(error)
        return None

    def _receive(self, topic: str, kind: str, data: bytes) -> None:
        if self._assembler is None:
            self._survey.note(topic, self._store.deserialize_cdr(data, kind))
            self._backlog.setdefault(topic, deque(maxlen=MAX_STATIC_MESSAGES if kind == TF else 1)).append(data)
            if kind in (IMAGE, COMPRESSED) and self._first_image_at is None:
                self._first_image_at = time.monotonic()
        elif topic in self._assembler.handlers:
            self._assemble(self._assembler, topic, kind, data)

    def _assemble(self, assembler: Assembler, topic: str, kind: str, data: bytes) -> None:
        if self._recorder:
            self._recorder.write(topic, kind, time.time_ns(), data)
        assembler.handlers[topic](self._store.deserialize_cdr(data, kind))
        for reading in assembler.take():
            if isinstance(reading, Frame):
                self.frame, self._framed_at = reading, time.monotonic()
            else:
                self._ranges.append(reading)

    def _adopt(self, assembler: Assembler, types: dict[str, str]) -> None:
        self._assembler = assembler
        self._inputs.listen({topic: types[topic] for topic in assembler.handlers})
        logger.info("reading %s in the frame %s", ", ".join(sorted(assembler.handlers)), assembler.map_frame)
        for topic in sorted(assembler.handlers, key=lambda topic: (types[topic] != TF, not is_static(topic))):
            for data in self._backlog.get(topic, ()):
                self._assemble(assembler, topic, types[topic], data)
        self._backlog, self._survey = {}, Survey({})

    def _discover(self) -> None:
        options, resolve = self._options, self._node.resolve_topic_name
        color, depth, scan = named = [
            resolve(name) if name else None for name in (options.color_topic, options.depth_topic, options.scan_topic)
        ]
        self._survey.types |= self._candidates(named)
        self._inputs.listen(dict(self._survey.types))
        for topic, kind in zip(named, (IMAGE, IMAGE, SCAN), strict=True):
            if topic and topic not in self._survey.first:
                self.fault = self._inputs.silence(topic, self._survey.types.get(topic, kind))
                return
        if not self._survey.of_type(IMAGE, COMPRESSED):
            others = ", ".join(sorted(self._inputs.published()))
            self.fault = f"no camera: nothing publishes an image under {self._node.get_namespace()}; there are {others}"
            return
        try:
            choice = TopicChoice(color, depth, scan, options.map_frame)
            topics = choose_topics(self._survey, choice, "the parameter {}".format)
        except InputError as error:
            silent = [topic for topic in self._survey.types if topic not in self._survey.first]
            self.fault = f"{error}{'; nothing has come on ' + ', '.join(silent) if silent else ''}"
            return
        self.fault = "looking for the robot's topics"
        all_named = options.color_topic and options.depth_topic and options.map_frame
        if all_named or time.monotonic() - (self._first_image_at or 0) >= SETTLE_S:
            self._adopt(RgbdAssembler(topics, self._settings, PATIENCE_S), self._survey.types)

    def _candidates(self, named: list[str | None]) -> dict[str, str]:
        """Transforms, and the sensor topics in this node's namespace or in that of one which the user named."""
        homes = (self._node.get_namespace().rstrip("/") + "/", *(f"/{name.split('/')[1]}/" for name in named if name))
        kinds = (INFO, SCAN, TF) if all(named[:2]) else (INFO, SCAN, TF, IMAGE, COMPRESSED)
        found = {
            topic: kind
            for topic, kind in self._inputs.published().items()
            if (kind in kinds and topic.startswith(homes)) or (topic in named and kind in (IMAGE, COMPRESSED, SCAN))
        }
        # A static broadcaster may start at any time, so these are heard whether or not they exist yet.
        return found | dict.fromkeys(
            ("/tf", "/tf_static", *map(self._node.resolve_topic_name, ("tf", "tf_static"))), TF
        )
