"""The nodes' parameters, beside the settings. They need no ROS, so that a launch can check them before it starts."""

import json
import math
import re
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from xiao_hei_app.sensors.survey import TopicChoice
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings

HALTED_TOPIC = "xiao_hei/halted"  # the commanding node's beat, true while the base must be still
SILENCE_HALTS_S = 0.7  # the guard, or a simulated base, stops when the beat has been missing for this long
OBSTACLES_TOPIC, WAYPOINT_TOPIC = "xiao_hei/obstacles", "way_point_with_heading"
WATCHING_S = 8.0  # a node that does not drive answers from what it has seen, after a look back for new nouns
GOAL_MARK = b"XHEI"  # the ids of our goals begin so, which lets the guard tell them from an owner's


def _check_name(name: str) -> str:
    if not re.fullmatch(r"/?([A-Za-z_][A-Za-z0-9_]*(/|$))*", name):
        raise ValueError("a ROS name is words of letters, digits and underscores, with slashes between them")
    return name.rstrip("/")


def _read_pose(given: Any) -> Any:
    words = re.findall(r"[^\s,\[\]()'\"]+", given) if isinstance(given, str) else given
    if isinstance(words, list | tuple) and len(words) == 3:
        with suppress(TypeError, ValueError):
            x, y, yaw = map(float, words)
            if abs(yaw) <= math.tau:
                return x, y, yaw
    raise ValueError('give x and y in metres and the yaw in radians, as in "[1.5, -2, 3.14]"')


RosName = Annotated[str, AfterValidator(_check_name)]
TypedPose = Annotated[tuple[float, float, float], BeforeValidator(_read_pose)]


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


SomeOptions = TypeVar("SomeOptions", bound=Options)


class TopicOptions(Options):
    color_topic: RosName | None = Field(None, description="The colour images; unset, found by type.")
    depth_topic: RosName | None = Field(None, description="The depth images; unset, found by type.")
    scan_topic: RosName | None = Field(None, description="The LaserScan; unset, found by type if there is one.")
    map_frame: str | None = Field(
        None, description="The fixed frame; unset, map, odom or the root of the camera's tree."
    )
    pose_topic: RosName | None = Field(None, description="The poses, where /tf lacks them; unset, found by type.")

    def choice(self) -> TopicChoice:
        return TopicChoice(self.color_topic, self.depth_topic, self.scan_topic, self.map_frame, self.pose_topic)


class GuardOptions(Options):
    profile: Literal["nav2", "challenge"] = Field("nav2", description="Which topics the robot has.")
    navigate_action: RosName = Field("navigate_to_pose", description="The NavigateToPose action.")


class AppOptions(TopicOptions, GuardOptions):
    question: str | None = Field(None, description="A question to start with.")
    explore: bool | None = Field(None, description="Set off with no question; unset, only in sim and the challenge.")
    once: bool = Field(False, description="Exit after the first answer and the drive that follows it.")
    out: Path | None = Field(None, description="The run folder; unset, a new one under runs/.")
    record: bool = Field(False, description="Write what the sensors send as an MCAP bag.")
    bag: Path | None = Field(None, description="The bag to replay, or to record in place of the run folder's bag/.")
    drive: bool = Field(True, description="Command the base. If false, only watch while something else moves it.")
    base_frame: str | None = Field(None, description="The base's frame; unset, base_link or base_footprint.")
    initial_pose: TypedPose | None = Field(None, description="Where the base is in the map, for AMCL: [x, y, yaw].")
    planner_range_m: float = Field(
        0.0, ge=0, description="How far off a goal may be left to a planner that reads xiao_hei/obstacles."
    )
    stale_after_s: float = Field(0.7, gt=0, description="How long a sensor or the sidecar may be silent before a halt.")
    console: bool = Field(False, description="Serve the console, a page from which to watch, ask and stop the robot.")
    console_host: str = Field("127.0.0.1", description="Any but loopback needs XIAO_HEI_CONSOLE_TOKEN.")
    console_port: int | None = Field(None, ge=0, le=65535, description="Unset, 8770, or a free one if that is taken.")


class PlayerOptions(TopicOptions):
    bag: Path = Field(description="The bag to play.")
    rate: float = Field(1.0, gt=0, le=100, description="How many times as fast as it was recorded a bag is played.")


def for_profile(settings: Settings, options: AppOptions) -> Settings:
    """The challenge scores a guess as it does any answer, and silence not at all."""
    return settings.model_copy(update={"guess": True}) if options.profile == "challenge" else settings


def check_first_question(options: AppOptions, settings: Settings) -> None:
    """Nothing is started for words that make no sense."""
    from xiao_hei_core.strategies import check_sentence

    if options.question is not None and (refusal := check_sentence(options.question, settings)) is not None:
        raise InputError(f"question:={options.question[:60]!r}: {refusal.say}")


def new_run_folder() -> Path:
    return Path("runs", time.strftime("%Y%m%d-%H%M%S-") + secrets.token_hex(2)).absolute()


def read_options(model: type[SomeOptions], values: Mapping[str, Any]) -> SomeOptions:
    """The model's share of `values`. ROS has no null, so empty text stands for unset."""
    try:
        return model(**{name: value for name, value in values.items() if name in model.model_fields and value != ""})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        raise InputError(f"{name}:={values.get(name, '')}: {fault['msg'].removeprefix('Value error, ')}") from None


def as_parameters(model: BaseModel) -> dict[str, Any]:
    """A model's values, in the types that ROS parameters have. Secrets are masked."""
    return {name: _as_parameter(value) for name, value in model.model_dump(mode="json").items()}


def _as_parameter(value: Any) -> Any:
    if isinstance(value, list):  # parameters cannot nest
        return json.dumps(value)
    return "" if value is None else value
