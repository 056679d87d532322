"""Claude, through Anthropic's SDK."""

from collections.abc import Sequence
from typing import Any

import anthropic

from xiao_hei_core.models.messages import Prompt, Reply
from xiao_hei_core.models.port import NoReply, without_key
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json

MAX_TOKENS = 8192  # thinking counts against it, and is on by default


class AnthropicApi:
    def __init__(self, settings: Settings, key: str) -> None:
        self.model, self.key, self._settings = settings.llm_model or settings.nav_vlm_model, key, settings
        self.address, named = "ANTHROPIC_BASE_URL", "LLM_MODEL" if settings.llm_model else "NAV_VLM_MODEL"
        self.cures = {
            401: "check ANTHROPIC_API_KEY",
            403: "check what the key may use",
            404: f"check XIAO_HEI_{named} and ANTHROPIC_BASE_URL",
        }
        # The SDK's own retries would sleep for as long as a Retry-After says.
        client = anthropic.Anthropic(api_key=key, base_url=settings.anthropic_base_url, max_retries=0)
        self._messages = client.messages.with_raw_response

    def fill_in(self, prompt: Prompt[Any], timeout_s: float) -> Reply:
        schema = anthropic.transform_schema(prompt.tool)
        tool = {"name": prompt.tool.name, "description": schema.pop("description"), "strict": True}
        turn = {"role": "user", "content": prompt.content()}
        return self.converse(prompt.system, [tool | {"input_schema": schema}], [turn], timeout_s)

    def converse(self, system: str, tools: Sequence[Json], turns: Sequence[Json], timeout_s: float) -> Reply:
        settings = self._settings
        request: Json = {
            "model": self.model,
            "max_tokens": MAX_TOKENS,
            # Tools come before the system prompt, so this one mark caches both.
            "system": [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            "tool_choice": {"type": "auto", "disable_parallel_tool_use": True},  # newer models reject a forced tool
            "tools": list(tools),
            "messages": list(turns),
        }
        if settings.nav_vlm_effort is not None:
            request["output_config"] = {"effort": settings.nav_vlm_effort}
        if settings.nav_vlm_temperature is not None:
            request["extra_body"] = {"temperature": settings.nav_vlm_temperature}
        try:
            body = self._messages.create(**request, timeout=timeout_s).http_response.text
        except anthropic.APITimeoutError:
            raise TimeoutError from None
        except anthropic.APIConnectionError as error:
            raise NoReply(f"cannot reach the API ({error.__cause__ or error})") from None
        except anthropic.APIStatusError as error:
            raise NoReply.of(error) from None
        return Reply.model_validate_json(without_key(body, self.key))
