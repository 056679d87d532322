"""Finding a robot's topics and fixed frame by type, from the first message of each."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from os.path import commonprefix

from xiao_hei_app.sensors.headers import Message, add_transforms, frame_of
from xiao_hei_app.sensors.images import check_encoding, image_kind
from xiao_hei_app.sensors.rgbd import RgbdTopics
from xiao_hei_core.errors import InputError
from xiao_hei_core.sensing.transforms import TransformBuffer

IMAGE, COMPRESSED = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
INFO, SCAN, TF = "sensor_msgs/msg/CameraInfo", "sensor_msgs/msg/LaserScan", "tf2_msgs/msg/TFMessage"
_TRANSPORTS = ("/compressed", "/compressedDepth", "/zstd")
_FIXED_FRAMES = ("map", "world", "odom")  # by REP-105 and habit, best first


@dataclass(frozen=True)
class TopicChoice:
    """What to use where a robot offers more than one. What is left as None is found by type."""

    color_topic: str | None = None
    depth_topic: str | None = None
    scan_topic: str | None = None
    map_frame: str | None = None


@dataclass
class Survey:
    """What a bag or a live robot offers."""

    types: dict[str, str]  # by topic
    first: dict[str, Message] = field(default_factory=dict)  # by topic
    transforms: TransformBuffer = field(default_factory=TransformBuffer)

    def note(self, topic: str, message: Message) -> None:
        self.first.setdefault(topic, message)
        if self.types[topic] == TF:
            add_transforms(self.transforms, message, is_static(topic))

    def of_type(self, *types: str) -> list[str]:
        return sorted(topic for topic, kind in self.types.items() if kind in types)

    def heard(self, *types: str) -> list[str]:
        return [topic for topic in self.of_type(*types) if topic in self.first]


def is_static(topic: str) -> bool:
    return topic.endswith("_static")


def as_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def choose_topics(survey: Survey, choice: TopicChoice, option: Callable[[str], str] = as_flag) -> RgbdTopics:
    """The topics to read. `option` spells a field of `TopicChoice` as the user would type it."""
    kinds = {topic: image_kind(survey.first[topic]) for topic in survey.heard(IMAGE, COMPRESSED)}
    colors, monos, depths = ([topic for topic in kinds if kinds[topic] == kind] for kind in ("color", "mono", "depth"))
    if not (colors or monos):
        raise InputError(f"no camera: no colour Image or CompressedImage among {_listed(survey.types)}")
    color = _pick("colour", choice.color_topic, colors + monos, _originals(colors or monos), option("color_topic"))
    if not depths:
        raise InputError(f"no depth: no 16UC1, 32FC1 or compressedDepth image among {_listed(survey.types)}")
    camera_frame = frame_of(survey.first[color])
    aligned = [topic for topic in depths if frame_of(survey.first[topic]) == camera_frame]
    depth = _pick("depth", choice.depth_topic, depths, _originals(aligned or depths), option("depth_topic"))
    scans = survey.heard(SCAN)
    scan = _pick("laser", choice.scan_topic, scans, scans, option("scan_topic")) if scans or choice.scan_topic else None
    try:
        check_encoding(survey.first[topic := color], "color")
        check_encoding(survey.first[topic := depth], "depth")
    except InputError as error:
        raise InputError(f"{topic}: {error}") from None
    color_info, depth_info = _info_for(color, survey), _info_for(depth, survey)
    camera_frame = camera_frame or frame_of(survey.first[color_info])
    tf, tf_static = (_transform_topics(survey, color, static) for static in (False, True))
    fixed = _fixed_frame(survey.transforms, camera_frame, choice.map_frame, option("map_frame"))
    return RgbdTopics(color, color_info, depth, depth_info, scan, tf, tf_static, fixed, camera_frame)


def _pick(what: str, asked: str | None, valid: list[str], likely: list[str], option: str) -> str:
    if asked:
        for topic in valid:
            if topic.lstrip("/") == asked.lstrip("/"):
                return topic
        raise InputError(f"{option} {asked}: no such {what} topic; use one of: {_listed(valid)}")
    if len(likely) > 1:
        raise InputError(f"several {what} topics: {_listed(likely)}; pick one with {option}")
    return likely[0]


def _originals(topics: list[str]) -> list[str]:
    """Without the compressed copies of topics that are there whole."""
    return [topic for topic in topics if not (topic.endswith(_TRANSPORTS) and topic.rpartition("/")[0] in topics)]


def _namespace(topic: str) -> str:
    return (topic.rpartition("/")[0] if topic.endswith(_TRANSPORTS) else topic).rpartition("/")[0]


def _info_for(image: str, survey: Survey) -> str:
    """The `CameraInfo` beside an image topic, or else one for the same optical frame."""
    frame = frame_of(survey.first[image])

    def fit(info: str) -> tuple[bool, bool, int]:
        beside = _namespace(info) == _namespace(image)
        return frame_of(survey.first[info]) == frame, beside, len(commonprefix([info, image]))  # noqa: RUF071

    best = max(survey.heard(INFO), key=fit, default=None)
    if best is None or not any(fit(best)[:2]):
        raise InputError(
            f"no CameraInfo for {image} (frame {frame!r}) among {_listed(survey.heard(INFO))}; "
            f"{_namespace(image)}/camera_info is needed"
        )
    return best


def _transform_topics(survey: Survey, camera: str, static: bool) -> tuple[str, ...]:
    """Those whose namespace holds the camera, so that a second robot's frames of the same names stay out."""
    topics = [topic for topic in survey.of_type(TF) if is_static(topic) == static]
    return tuple([topic for topic in topics if camera.startswith(_namespace(topic) + "/")] or topics)


def _fixed_frame(transforms: TransformBuffer, camera: str, asked: str | None, option: str) -> str:
    ancestry = transforms.ancestry(camera)
    if asked:
        if transforms.ancestry(asked)[-1] != ancestry[-1]:
            raise InputError(f"{option} {asked}: not joined to the camera's frame {camera!r}; {transforms.describe()}")
        return asked.lstrip("/")
    for name in _FIXED_FRAMES:
        for frame in ancestry[1:]:
            if frame.rpartition("/")[2] == name:
                return frame
    if transforms.newest(camera) is None:
        raise InputError(
            f"no transform joins the camera's frame {camera!r} to a map or odom frame; {transforms.describe()}; "
            f"/tf and /tf_static are both needed, or name the fixed frame with {option}"
        )
    return ancestry[-1]


def _listed(topics: Iterable[str] | Mapping[str, str]) -> str:
    return ", ".join(sorted(topics)) or "(none)"
