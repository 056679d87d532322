"""Which server the settings name, and whether it can be called. An SDK takes seconds to import, so only its own is."""

from urllib.parse import urlsplit

from pydantic import SecretStr

from xiao_hei_core.errors import InputError
from xiao_hei_core.models.port import Service
from xiao_hei_core.settings import Settings

SET_A_KEY = (
    "set ANTHROPIC_API_KEY (or XIAO_HEI_ANTHROPIC_API_KEY) in the environment or in .env, "
    "or XIAO_HEI_LLM_BASE_URL and XIAO_HEI_LLM_MODEL for another model"
)


def is_set_up(settings: Settings) -> bool:
    return settings.llm_base_url is not None or settings.anthropic_api_key is not None


def name_of(settings: Settings) -> str:
    """For people."""
    return "Claude" if settings.llm_base_url is None else settings.llm_model or "the model"


def check_access(settings: Settings) -> str:
    """The key, if there is one. Raises `InputError` if the settings could not make a call."""
    if settings.llm_base_url is not None:
        _check_address("XIAO_HEI_LLM_BASE_URL", settings.llm_base_url, "http://127.0.0.1:11434/v1")
        if not (settings.llm_model or "").strip():
            raise InputError("XIAO_HEI_LLM_BASE_URL needs XIAO_HEI_LLM_MODEL; set it to a model that the server has")
        return "" if settings.llm_api_key is None else _key("XIAO_HEI_LLM_API_KEY", settings.llm_api_key)
    if settings.anthropic_api_key is None:
        who = f"XIAO_HEI_LLM_MODEL={settings.llm_model} needs a server or" if settings.llm_model else "Claude needs"
        raise InputError(f"{who} a key; {SET_A_KEY}")
    if settings.anthropic_base_url is not None:
        _check_address("ANTHROPIC_BASE_URL", settings.anthropic_base_url, "https://host:port")
    return _key("ANTHROPIC_API_KEY", settings.anthropic_api_key)


def open_service(settings: Settings) -> Service:
    key = check_access(settings)
    if settings.llm_base_url is not None:
        from xiao_hei_core.models.openai_api import OpenAiApi

        return OpenAiApi(settings, key)
    from xiao_hei_core.models.anthropic_api import AnthropicApi

    return AnthropicApi(settings, key)


def _key(variable: str, secret: SecretStr) -> str:
    key = secret.get_secret_value().strip()
    if not (key and key.isascii() and key.isprintable()):
        raise InputError(f"{variable} is blank or holds a character that no key has; paste it again")
    return key


def _check_address(variable: str, url: str, example: str) -> None:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return
    except ValueError:
        pass
    raise InputError(f"{variable} is no address; give one such as {example}, or unset it")
