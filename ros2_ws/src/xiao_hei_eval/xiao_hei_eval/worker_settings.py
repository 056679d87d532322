"""Settings as they travel to another process: those that decide a result, and none that belongs to one machine."""

from typing import Any

from xiao_hei_core.settings import PREFIX, Settings, load_settings
from xiao_hei_core.variables import NO_ZONES
from xiao_hei_core.zones import ZONES, read_zones

_TRAVELLING = {
    "exploration_strategy", "responder", "detector", "detector_patches", "vlm_tick_hz", "nav_vlm_model", "llm_model",
    "nav_vlm_request_timeout_s", "nav_vlm_temperature", "nav_vlm_effort", "nav_vlm_max_calls",
    "nav_task1_max_question_s", "nav_task1_answer_reserve_s", "robot_radius_m", "keep_out_zones",
}  # fmt: skip


def travelling(settings: Settings) -> dict[str, Any]:
    """Keys, addresses and caches are each worker's own."""
    return settings.model_dump(mode="json", include=_TRAVELLING, exclude_none=True)


def arrived(chosen: dict[str, Any]) -> Settings:
    """A worker's own zones are not added, since they are of another home."""
    return load_settings(**chosen).model_copy(update={ZONES: read_zones(chosen[ZONES])})


def as_environment(settings: Settings) -> dict[str, str]:
    values = travelling(settings) | ({} if settings.keep_out_zones else {ZONES: NO_ZONES})
    return {PREFIX + name.upper(): str(value) for name, value in values.items()}
