"""A live robot's sensors: find its topics, assemble what comes, and say what is wrong when nothing does."""

import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from rclpy.node import Node

from xiao_hei_app.bags.recording import Recorder
from xiao_hei_app.nodes.freshness import Freshness
from xiao_hei_app.nodes.inputs import Inputs, uninstalled
from xiao_hei_app.options import AppOptions
from xiao_hei_app.sensors.assembler import Assembler
from xiao_hei_app.sensors.choosing import choose_topics
from xiao_hei_app.sensors.headers import Message
from xiao_hei_app.sensors.kinds import CAMERAS, CLOUD, IMAGE, INFO, ODOMETRY, POSES, SCAN, TF, Types
from xiao_hei_app.sensors.panorama import PanoramaAssembler, PanoramaTopics
from xiao_hei_app.sensors.rgbd import RgbdAssembler
from xiao_hei_app.sensors.survey import Survey, TopicChoice, is_static
from xiao_hei_app.sensors.video import is_video
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.sensing.placement import Placement
from xiao_hei_core.sensing.settling import Settler
from xiao_hei_core.sensing.transforms import MissingTransform
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.drawn_zones import zones_in_force

PATIENCE_S = 3.0  # how long an image waits for its transforms or depth: a SLAM system may be seconds behind
SETTLE_S = 3.0  # from the first image until the topics are chosen, so that a rival camera or the map frame can appear
MAX_RANGES = 100  # readings kept for a tick that is late
MAX_BACKLOG = 100  # of a topic whose messages add up: one from each static broadcaster, or a video since its key frame

logger = logging.getLogger(__name__)


class Senses:
    def __init__(self, node: Node, options: AppOptions, settings: Settings) -> None:
        self.recorder: Recorder | None = None
        self.tap: Callable[[str, str, Message], None] = lambda *_: None  # is shown each message, with topic and type
        self.on_reading: Callable[[Frame | Scan | Terrain], None] = lambda _: None
        self._node, self._options, self._settings = node, options, settings
        self._known = Types()
        self.inputs = Inputs(node, self._receive)
        self._freshness = Freshness(node, self.inputs, options.stale_after_s)
        self.assembler: Assembler | None = None
        self._survey = Survey({})
        self._backlog: dict[str, deque[tuple[bytes, float]]] = {}  # what came before the topics were chosen, and when
        self._first_image_at: float | None = None
        self._wants_cloud = False
        self._framed_at = 0.0
        self._ranges: deque[Scan | Terrain] = deque(maxlen=MAX_RANGES)
        self._settler = Settler(scale_given=settings.depth_scale is not None)
        self.frame: Frame | None = None  # in the working frame, as are the pose and the ranges
        self._lack = "looking for the robot's topics"  # why there is no assembler yet

    @property
    def fault(self) -> str | None:
        return self._find_fault(self.assembler) if self.assembler else self._lack

    @property
    def map_frame(self) -> str:
        return self.assembler.map_frame if self.assembler else self._options.map_frame or "map"

    @property
    def placement(self) -> Placement:
        """Where the working frame lies in the robot's own."""
        return self._settler.settled.placement if self.frame else Placement(fixed_frame=self.map_frame)

    @property
    def skipped(self) -> int:
        """Frames with no pose that can be trusted, or that could not be made."""
        return self._settler.skipped.total() + (self.assembler.images.dropped if self.assembler else 0)

    @property
    def frames(self) -> int:
        return self.assembler.images.built if self.assembler else 0

    def refresh(self) -> None:
        """Look for the topics, and follow their publishers as they come and go. Call it now and then."""
        if self.assembler is not None:
            self.inputs.listen(self.inputs.types)
        elif self._options.profile == "challenge":
            topics = PanoramaTopics.under(self._node.get_namespace())
            if self._options.color_topic:
                topics = replace(topics, color=self._node.resolve_topic_name(self._options.color_topic))
            self._adopt(PanoramaAssembler(topics, self._settings, PATIENCE_S), topics.types())
        else:
            self._discover()

    def pose(self) -> Pose2D | None:
        try:
            return self.assembler.base_pose(self._options.base_frame) if self.assembler else None
        except MissingTransform:
            return None

    def take_ranges(self) -> list[Scan | Terrain]:
        ranges = list(self._ranges)
        self._ranges.clear()
        return ranges

    def _find_fault(self, assembler: Assembler) -> str | None:
        if stale := self._freshness.fault(assembler):
            return stale
        if self._settler.fault:
            return self._settler.fault
        if self.frame is None or self._freshness.frames_lag(assembler, self._framed_at, 1 / self._settings.vlm_tick_hz):
            return assembler.images.problem or "no whole frame has come yet"
        try:
            assembler.base_pose(self._options.base_frame)
        except MissingTransform as error:
            return str(error)
        return None

    def _receive(self, topic: str, kind: str, data: bytes) -> None:
        self.tap(topic, kind, message := self._known.read(data, kind))
        if self.assembler is None:
            self._survey.note(topic, message)
            kept = MAX_BACKLOG if kind in (TF, *POSES) or is_video(message) else 1
            self._backlog.setdefault(topic, deque(maxlen=kept)).append((data, time.time()))
            if kind in CAMERAS and self._first_image_at is None:
                self._first_image_at = time.monotonic()
        elif topic in self.assembler.handlers:
            self._assemble(self.assembler, topic, kind, data, message, time.time())

    def _assemble(
        self, assembler: Assembler, topic: str, kind: str, data: bytes, message: Message, came: float
    ) -> None:
        if self.recorder:
            self.recorder.write(topic, kind, round(came * 1e9), data)
        assembler.receive(topic, message, came)
        self._freshness.note(topic, kind, message)
        for reading in self._settler.settle(assembler.take()):
            self.on_reading(reading)
            if isinstance(reading, Frame):
                assembler.working_from_map = self._settler.settled.placement.matrix
                self.frame, self._framed_at = reading, self._freshness.now()
            else:
                self._ranges.append(reading)

    def _adopt(self, assembler: Assembler, types: dict[str, str]) -> None:
        self.assembler = assembler
        self.inputs.listen({topic: types[topic] for topic in assembler.handlers})
        logger.info("reading %s in the frame %s", ", ".join(sorted(assembler.handlers)), assembler.map_frame)
        order = sorted(assembler.handlers, key=lambda topic: (types[topic] not in (TF, *POSES), not is_static(topic)))
        for topic in order:
            for data, came in self._backlog.get(topic, ()):
                self._assemble(assembler, topic, types[topic], data, self._known.read(data, types[topic]), came)
        self._backlog, self._survey = {}, Survey({})

    def _discover(self) -> None:
        options, resolve = self._options, self._node.resolve_topic_name
        asked = options.color_topic, options.depth_topic, options.scan_topic, options.pose_topic
        color, depth, scan, pose = named = [resolve(name) if name else None for name in asked]
        candidates = self._candidates(named)
        unheard = {topic: why for topic, kind in candidates.items() if (why := uninstalled(topic, kind))}
        self._survey.types |= {topic: kind for topic, kind in candidates.items() if topic not in unheard}
        self.inputs.listen(dict(self._survey.types))
        for topic, kind in zip(named, (IMAGE, IMAGE, SCAN, ODOMETRY), strict=True):
            if topic and topic not in self._survey.first:
                self._lack = unheard.get(topic) or self.inputs.silence(topic, self._survey.types.get(topic, kind))
                return
        if not self._survey.of_type(*CAMERAS):
            others = ", ".join(sorted(self.inputs.published()))
            self._lack = f"no camera: nothing publishes an image under {self._node.get_namespace()}; there are {others}"
            self._lack = "; ".join(unheard.values()) or self._lack
            return
        try:
            choice = TopicChoice(color, depth, scan, options.map_frame, pose)
            topics = choose_topics(self._survey, choice, "the parameter {}".format)
        except InputError as error:
            silent = [topic for topic in self._survey.types if topic not in self._survey.first]
            silence = [f"nothing has come on {', '.join(silent)}"] if silent else []
            self._lack = "; ".join([str(error), *silence, *unheard.values()])
            # A driver makes its costly point cloud only while something listens, so that is the last resort.
            self._wants_cloud |= str(error).startswith("no depth") and self._settled()
            return
        in_map = options.initial_pose or zones_in_force(self._settings)
        if in_map and not options.map_frame and "odom" in topics.map_frame:
            self._lack = (
                f"keep-out zones and initial_pose are in the map frame, and there is only {topics.map_frame}; "
                f"localise the robot, or if they are meant so, set map_frame:={topics.map_frame}"
            )
            return
        self._lack = "looking for the robot's topics"
        all_named = options.color_topic and options.depth_topic and options.map_frame
        if all_named or self._settled():
            self._adopt(RgbdAssembler(topics, self._settings, PATIENCE_S), self._survey.types)

    def _settled(self) -> bool:
        return time.monotonic() - (self._first_image_at or 0) >= SETTLE_S

    def _candidates(self, named: list[str | None]) -> dict[str, str]:
        """Transforms, and the sensor topics in this node's namespace or in that of one which the user named."""
        homes = (self._node.get_namespace().rstrip("/") + "/", *(f"/{name.split('/')[1]}/" for name in named if name))
        kinds = (INFO, SCAN, TF, *POSES, *(() if all(named[:2]) else CAMERAS), *([CLOUD] if self._wants_cloud else []))
        found = {
            topic: kind
            for topic, kind in self.inputs.published().items()
            if (kind in kinds and topic.startswith(homes))
            or (topic in named and kind in (*CAMERAS, *POSES, CLOUD, SCAN))
        }
        # A static broadcaster may start at any time, so these are heard whether or not they exist yet.
        return found | dict.fromkeys(
            ("/tf", "/tf_static", *map(self._node.resolve_topic_name, ("tf", "tf_static"))), TF
        )
