"""Everything that is said to Claude, and the one place that calls the Anthropic SDK. See docs/claude.md."""

from xiao_hei_core.errors import InputError
from xiao_hei_core.models.engine import CallFailed, Engine
from xiao_hei_core.settings import Settings

__all__ = ["CallFailed", "Engine", "check"]


def check(settings: Settings) -> str:
    """Make the warm-up call and say how it went. Raises `InputError` if it fails."""
    try:
        return f"{settings.nav_vlm_model} read an image and called a tool in {Engine(settings).warmup():.1f} s"
    except CallFailed as failure:
        raise InputError(f"the warm-up call to {settings.nav_vlm_model} failed: {failure}") from None
