"""Everything that is said to a language model, and the only callers of their SDKs. See docs/reference/models.md."""

from xiao_hei_core.errors import InputError
from xiao_hei_core.models.engine import CallFailed, Engine
from xiao_hei_core.settings import Settings

__all__ = ["CallFailed", "Engine", "check"]


def check(settings: Settings) -> str:
    """Make the warm-up call and say how it went. Raises `InputError` if it fails."""
    engine = Engine(settings)
    did = "read an image and called a tool" if settings.llm_base_url is None else "gave a valid reply"
    try:
        return f"{engine.model} {did} in {engine.warmup():.1f} s"
    except CallFailed as failure:
        raise InputError(f"the warm-up call to {engine.model} failed: {failure}") from None
