"""Settings as they travel to another process: those that decide a result, and none that belongs to one machine."""

from typing import Any

from xiao_hei_core.settings import PREFIX, Settings, load_settings

_TRAVELLING = {
    "exploration_strategy", "responder", "detector", "detector_patches", "vlm_tick_hz", "nav_vlm_model",
    "nav_vlm_request_timeout_s", "nav_vlm_temperature", "nav_vlm_effort", "nav_vlm_max_calls",
    "nav_task1_max_question_s", "nav_task1_answer_reserve_s", "robot_radius_m", "keep_out_zones",
}  # fmt: skip


def travelling(settings: Settings) -> dict[str, Any]:
    """Keys, addresses and caches are each worker's own."""
    return settings.model_dump(mode="json", include=_TRAVELLING, exclude_none=True)


def arrived(chosen: dict[str, Any]) -> Settings:
    return load_settings(**chosen)


def as_environment(settings: Settings) -> dict[str, str]:
    return {PREFIX + name.upper(): str(value) for name, value in travelling(settings).items()}
