"""Every setting, from ROS parameters or flags, then `XIAO_HEI_*` variables, then `.env`. Keep-out zones add up."""

import os
import reprlib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AliasChoices, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import instead_of
from xiao_hei_core.paths import UserPath
from xiao_hei_core.plugins import DETECTORS, EXPLORERS, RESPONDERS, Kind
from xiao_hei_core.variables import ENV_FILE, PREFIX, checked_zones, variable
from xiao_hei_core.zones import ZONES, Outline, Zones, read_zones

__all__ = ["HF_PREFIX", "PREFIX", "Settings", "load_settings", "zones_of"]

HF_PREFIX = "hf:"
_SHORT = reprlib.Repr()  # a value may be a long list, or one that YAML's aliases make huge
_SHORT.maxstring, _SHORT.maxother, _SHORT.maxlevel, _SHORT.maxlist = 200, 200, 3, 4


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "xiao_hei"


def _prefixed_or_not(name: str) -> AliasChoices:
    return AliasChoices(PREFIX.lower() + name, name)


def _one_of(kind: Kind) -> AfterValidator:
    def known(name: str) -> str:
        if not kind.has(name):
            raise ValueError(f"use one of {', '.join(map(repr, kind.names()))}")
        return name

    return AfterValidator(known)


def _known_detector(name: str) -> str:
    is_known = name.removeprefix(HF_PREFIX).strip() if f"{name}:".startswith(HF_PREFIX) else DETECTORS.has(name)
    if not is_known or f"{name}:" == HF_PREFIX:
        names = ", ".join(each for each in DETECTORS.names() if f"{each}:" != HF_PREFIX)
        raise ValueError(f"use {names}, or {HF_PREFIX}NAME for a transformers model or its folder")
    return name


class Settings(BaseSettings):
    """Build one with `load_settings`, which words errors for users."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        allow_inf_nan=False,
    )

    exploration_strategy: Annotated[str, _one_of(EXPLORERS)] = Field(
        "frontier", description="Who chooses where to look next."
    )
    responder: Annotated[str, _one_of(RESPONDERS)] = Field("perception", description="Who answers.")
    detector: Annotated[str, AfterValidator(_known_detector)] = Field(
        "owlvit", description="What names objects: owlvit, groundingdino, sim-labels or hf:NAME."
    )
    detector_patches: int = Field(
        330, ge=108, le=576, description="Image patches that OWL-ViT reads on a CPU: more is slower and sharper."
    )
    detect_every_frame: bool = Field(False, description="Give the detector every frame, and not only those worth it.")
    dino_weights: UserPath | None = Field(None, description="A Grounding DINO Swin-T checkpoint; unset, the hub's.")
    dino_python: UserPath | None = Field(None, description="The Python that has Grounding DINO; unset, .venv-dino's.")
    perception_base_url: str | None = Field(
        None, pattern=r"^https?://\S+$", description="A running sidecar; unset, one is started."
    )
    perception_token: SecretStr | None = Field(None, description="The bearer token of a sidecar on another machine.")
    vlm_tick_hz: float = Field(2.0, gt=0, le=30, description="Ticks, and so frames fused, a second.")
    anthropic_api_key: SecretStr | None = Field(
        None, validation_alias=_prefixed_or_not("anthropic_api_key"), description="The key for calls to Claude."
    )
    anthropic_base_url: str | None = Field(
        None, validation_alias=_prefixed_or_not("anthropic_base_url"), description="A gateway in place of the API."
    )
    llm_base_url: str | None = Field(None, description="An OpenAI-compatible server, in place of Anthropic's API.")
    llm_model: str | None = Field(None, description="The language model. Set, it also reads what the grammar cannot.")
    llm_api_key: SecretStr | None = Field(None, description="The key of that server, if it wants one.")
    nav_vlm_model: str = Field("claude-opus-5", description="Anthropic's model, unless llm_model names another.")
    nav_vlm_request_timeout_s: float = Field(60.0, gt=0, le=3600, description="A call's deadline, retries included.")
    nav_vlm_temperature: float | None = Field(None, ge=0, le=1, description="Sent only if set; Opus 5 rejects it.")
    nav_vlm_effort: Literal["low", "medium", "high", "xhigh", "max"] | None = Field(
        None, description="How long a model thinks; unset, the model's default."
    )
    nav_vlm_max_calls: int = Field(40, ge=1, description="The most calls to a model for one question.")
    nav_task1_max_question_s: float = Field(600.0, gt=0, description="A question's deadline, on the robot's clock.")
    nav_task1_answer_reserve_s: float = Field(60.0, ge=0, description="How long before the deadline exploring ends.")
    mcp_token: SecretStr | None = Field(None, description="The bearer token that the MCP bridge asks for over HTTP.")
    console_token: SecretStr | None = Field(None, description="What the console asks for, before it shows anything.")
    speech_model: str = Field(
        "openai/whisper-base.en", description="The Whisper that hears the console: a hub name or folder."
    )
    robot_radius_m: float = Field(0.2, gt=0, le=1, description="The base's radius, for choosing reachable goals.")
    keep_out_zones: Zones = Field((), description="Polygons of [x, y] corners in the map frame, which the base shuns.")
    depth_scale: float | None = Field(None, gt=0, description="Metres per depth unit, where REP-118 is not followed.")
    start_from: UserPath | None = Field(None, description="An earlier run's folder, whose scene and map are taken up.")
    memory: UserPath | None = Field(None, description="A folder in which the robot keeps its home from day to day.")
    guess: bool = Field(False, description="Always name the best candidate, as the challenge profile does.")
    cache_dir: UserPath = Field(default_factory=_user_cache, description="Where furniture and models are kept.")
    furniture_dir: UserPath | None = Field(None, description="A folder of .sh3f files, for machines without apt.")

    @property
    def talks_with_model(self) -> bool:
        """Whether sentences and pictures may go to a language model. A key in the environment is no such choice."""
        return self.responder == "scene_claude" or self.llm_model is not None or self.llm_base_url is not None


def load_settings(**overrides: Any) -> Settings:
    """Settings with `overrides` on top; one that is None counts as not given."""
    given = {name: value for name, value in overrides.items() if value is not None}
    for name in sorted(set(given) - set(Settings.model_fields)):
        raise InputError(f"unknown setting {name}; use {instead_of(name, Settings.model_fields)}")
    written = [(each.place + each.name, each.value) for each in checked_zones(Settings.model_fields)]
    given[ZONES] = zones_of([(variable(ZONES), given.get(ZONES, ())), *written])
    try:
        return Settings(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        value, cause = _SHORT.repr(fault["input"]), fault["msg"].removeprefix("Value error, ")
        raise InputError(f"{variable(str(fault['loc'][0]))}={value}: {cause}") from None


def zones_of(sources: Iterable[tuple[str, Any]]) -> tuple[Outline, ...]:
    """No source overrides another, and a zone that several give counts once. Each is its name and its value."""
    zones: tuple[Outline, ...] = ()
    for name, value in sources:
        try:
            zones = read_zones([*zones, *(zone for zone in read_zones(value) if zone not in zones)])
        except ValueError as error:
            raise InputError(f"{name}={_SHORT.repr(value)}: {error}") from None
    return zones
