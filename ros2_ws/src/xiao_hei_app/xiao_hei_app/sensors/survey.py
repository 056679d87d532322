"""What a bag or a live robot offers, and what the user asked for."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from xiao_hei_app.sensors.headers import Message, add_transforms
from xiao_hei_app.sensors.kinds import TF
from xiao_hei_core.errors import InputError
from xiao_hei_core.sensing.transforms import TransformBuffer

TRANSPORTS = ("/compressed", "/compressedDepth", "/zstd", "/ffmpeg", "/foxglove")  # best first


@dataclass(frozen=True)
class TopicChoice:
    """What to use where a robot offers more than one. What is left as None is found by type."""

    color_topic: str | None = None
    depth_topic: str | None = None
    scan_topic: str | None = None
    map_frame: str | None = None
    pose_topic: str | None = None


@dataclass
class Survey:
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


def namespace_of(topic: str) -> str:
    return (topic.rpartition("/")[0] if topic.endswith(TRANSPORTS) else topic).rpartition("/")[0]


def shared_namespace(topic: str, other: str) -> int:
    """How many leading parts their names share."""
    pairs = zip(topic.strip("/").split("/"), other.strip("/").split("/"), strict=False)
    return [*(one == two for one, two in pairs), False].index(False)


def named(what: str, asked: str, valid: list[str], option: str) -> str:
    for topic in valid:
        if topic.lstrip("/") == asked.lstrip("/"):
            return topic
    raise InputError(f"{option} {asked}: no such {what} topic; use one of: {listed(valid)}")


def listed(topics: Iterable[str]) -> str:
    return ", ".join(sorted(topics)) or "(none)"
