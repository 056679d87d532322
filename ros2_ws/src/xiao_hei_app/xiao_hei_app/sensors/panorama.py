"""Frames and terrain from the CMU challenge's robot: a 360-degree camera, registered lidar sweeps and odometry."""

from dataclasses import dataclass, replace

from xiao_hei_app.sensors.assembler import Assembler, NotYet, Stream, Thinner
from xiao_hei_app.sensors.headers import Message, add_odometry, stamp_of
from xiao_hei_app.sensors.images import decode_color
from xiao_hei_app.sensors.kinds import CLOUD, COMPRESSED, IMAGE, ODOMETRY
from xiao_hei_app.sensors.ranges import decode_cloud, decode_terrain
from xiao_hei_app.sensors.survey import Survey
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Pose2D
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.sweeps import SweepBuffer
from xiao_hei_core.settings import Settings

MAP_FRAME, SENSOR_FRAME = "map", "sensor"
CAMERA_MOUNT = Pose2D(0, 0).matrix(z=0.1) @ BODY_FROM_OPTICAL  # sensor from optical
TERRAIN_HZ = 2.5  # each map reaches 5 m, and the base covers under half a metre between two
WIDE_TERRAIN_HZ = 0.5
POSE_HZ = 50.0  # of the 200 that come: between these, interpolation is exact to a millimetre


@dataclass(frozen=True)
class PanoramaTopics:
    color: str
    sweeps: str
    odometry: str
    terrain: str
    wide_terrain: str

    @classmethod
    def under(cls, namespace: str) -> "PanoramaTopics":
        names = ("camera/image", "registered_scan", "state_estimation", "terrain_map", "terrain_map_ext")
        return cls(*(f"{namespace.rstrip('/')}/{name}" for name in names))

    @classmethod
    def found_in(cls, survey: Survey) -> "PanoramaTopics | None":
        """The challenge's topics, in whatever namespace, if they are there."""
        for sweeps in survey.of_type(CLOUD):
            topics = cls.under(sweeps.rpartition("/")[0])
            if sweeps == topics.sweeps and topics.odometry in survey.types:
                if topics.color in survey.first:
                    return topics
                if (image := f"{topics.color}/compressed") in survey.first:
                    return replace(topics, color=image)
        return None

    def names(self) -> list[str]:
        return list(self.types())

    def types(self) -> dict[str, str]:
        clouds = dict.fromkeys((self.sweeps, self.terrain, self.wide_terrain), CLOUD)
        return {
            self.color: COMPRESSED if self.color.endswith("/compressed") else IMAGE,
            self.odometry: ODOMETRY,
            **clouds,
        }


class PanoramaAssembler(Assembler):
    def __init__(self, topics: PanoramaTopics, settings: Settings, patience_s: float) -> None:
        super().__init__(MAP_FRAME, required=(topics.odometry, topics.color, topics.sweeps, topics.terrain))
        self.topics, self.camera_topic = topics, topics.color
        self._sweeps, self._poses = SweepBuffer(), Thinner(POSE_HZ)
        self._sweep_problem = f"no sweep has come on {topics.sweeps}"
        self.images = Stream(self._frame, settings.vlm_tick_hz, patience_s)
        for topic, hz in ((topics.terrain, TERRAIN_HZ), (topics.wide_terrain, WIDE_TERRAIN_HZ)):
            self.streams[topic] = Stream(lambda message, _: decode_terrain(message), hz, patience_s)
            self.handlers[topic] = self.streams[topic].add
        self.streams[topics.color] = self.images
        self.handlers |= {
            topics.color: self._add_image,
            topics.sweeps: self._add_sweep,
            topics.odometry: self._add_pose,
        }

    def base_pose(self, frame: str | None = None) -> Pose2D:
        return self._floor_pose(SENSOR_FRAME)

    def _add_pose(self, message: Message) -> None:
        if self._poses.keeps(stamp_of(message)):
            add_odometry(self.transforms, message, MAP_FRAME, SENSOR_FRAME)

    def _add_sweep(self, message: Message) -> None:
        try:
            self._sweeps.add(stamp_of(message), decode_cloud(message))
        except InputError as error:
            self._sweep_problem = f"{self.topics.sweeps}: {error}"

    def _frame(self, message: Message, last_chance: bool) -> Frame:
        pose = self.transforms.lookup(MAP_FRAME, SENSOR_FRAME, stamp_of(message), hold=last_chance) @ CAMERA_MOUNT
        points = self._sweeps.points()
        if not len(points):
            raise NotYet(self._sweep_problem)
        image = decode_color(message)
        return Frame(stamp_of(message), image, Panorama(image.shape[1], image.shape[0]), pose, points=points)
