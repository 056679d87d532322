"""Any server that speaks OpenAI's chat completions, such as Ollama, llama.cpp or vLLM, through OpenAI's SDK."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field

from xiao_hei_core.models.messages import Prompt, Reply
from xiao_hei_core.models.port import NoReply, without_key
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json

MAX_TOKENS = 4096
LONGEST_TEXT, LONGEST_LIST = 300, 12  # where a tool sets no limit: a small model may never stop of itself
_STOPS = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens", "content_filter": "refusal"}
_NO_PICTURES = re.compile("image|multi.?modal|vision", re.IGNORECASE)
_JSON_OBJECT = re.compile(r"\{.*\}", re.DOTALL)  # a server that does not enforce the schema may leave words round it

logger = logging.getLogger(__name__)


class _Function(BaseModel):
    name: str
    arguments: Any


class _Call(BaseModel):
    id: str = "call"
    function: _Function


class _Message(BaseModel):
    content: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    model: str = ""
    choices: list[_Choice] = Field(min_length=1)
    usage: Json | None = None


class OpenAiApi:
    def __init__(self, settings: Settings, key: str) -> None:
        assert settings.llm_base_url is not None and settings.llm_model is not None
        self.model, self.key, self._settings = settings.llm_model, key, settings
        self.address, url = "XIAO_HEI_LLM_BASE_URL", settings.llm_base_url.rstrip("/")
        self.cures = dict.fromkeys((401, 403), "check XIAO_HEI_LLM_API_KEY")
        self.cures[404] = f"check XIAO_HEI_LLM_MODEL={self.model} and {self.address}"
        self._sees, self._is_named = True, False
        # The SDK would otherwise take the user's key and ids for OpenAI from the environment, and send them here.
        private = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        url += "/v1" * (not urlsplit(url).path)
        client = openai.OpenAI(api_key=key or "none", base_url=url, max_retries=0, default_headers=private)  # type: ignore[arg-type]
        self._completions = client.chat.completions.with_raw_response

    def fill_in(self, prompt: Prompt[Any], timeout_s: float) -> Reply:
        """By a schema for the reply, which these servers enforce with any model; only some models know tools."""
        name, schema = prompt.tool.name, _bounded(prompt.tool.model_json_schema())
        system = f"{prompt.system}\n\nTo call {name}, reply with only its arguments, as JSON of this schema: "
        form = {"type": "json_schema", "json_schema": {"name": name, "schema": schema}}
        turns = [{"role": "user", "content": prompt.content()}]
        reply = self._send(system + json.dumps(schema), turns, timeout_s, prompt.needs_images, response_format=form)
        if [block.type for block in reply.content] == ["text"] and (
            found := _JSON_OBJECT.search(reply.content[0].text)
        ):
            block = {"type": "tool_use", "name": name, "input": _parsed(found[0])}
            return Reply.model_validate(dict(reply) | {"content": [block]})
        return reply

    def converse(self, system: str, tools: Sequence[Json], turns: Sequence[Json], timeout_s: float) -> Reply:
        functions = [
            {"name": each["name"], "description": each["description"], "parameters": each["input_schema"]}
            for each in tools
        ]
        return self._send(
            system, turns, timeout_s, False, tools=[{"type": "function", "function": f} for f in functions]
        )

    def _send(self, system: str, turns: Sequence[Json], timeout_s: float, needs_images: bool, **more: Any) -> Reply:
        messages: list[Any] = [{"role": "system", "content": system}]
        messages += [message for turn in turns for message in _messages(turn, self._sees or needs_images)]
        chosen = {"temperature": self._settings.nav_vlm_temperature, "reasoning_effort": self._settings.nav_vlm_effort}
        request: dict[str, Any] = more | {name: value for name, value in chosen.items() if value is not None}
        try:
            sent = self._completions.create(
                model=self.model,
                messages=messages,
                max_tokens=MAX_TOKENS,
                timeout=timeout_s,
                **request,
            )
        except openai.APITimeoutError:
            raise TimeoutError from None
        except openai.APIConnectionError as error:
            raise NoReply(f"cannot reach the server of {self.address} ({error.__cause__ or error})") from None
        except openai.APIStatusError as error:
            refusal, had_images = NoReply.of(error), any(isinstance(each["content"], list) for each in messages)
            if not (had_images and error.status_code in (400, 422, 500) and _NO_PICTURES.search(str(refusal))):
                raise refusal from None
            if needs_images:
                raise NoReply("it takes no pictures", 400) from None
            logger.warning("%s takes no pictures, so it is sent only the text", self.model)
            self._sees = False
            return self._send(system, turns, timeout_s, False, **more)
        return self._reply(_Completion.model_validate_json(without_key(sent.http_response.text, self.key)))

    def _reply(self, completion: _Completion) -> Reply:
        if completion.model and self.model not in completion.model and not self._is_named:
            self._is_named = True  # llama.cpp serves its one model under any name
            logger.warning("XIAO_HEI_LLM_MODEL is %s, but the server answers with %.200s", self.model, completion.model)
        choice, usage = completion.choices[0], completion.usage or {}
        text = (choice.message.content or "").rpartition("</think>")[2]
        blocks: list[Json] = [{"type": "text", "text": text}] if text else []
        blocks += [
            {"type": "tool_use", "id": each.id, "name": each.function.name, "input": _parsed(each.function.arguments)}
            for each in choice.message.tool_calls or ()
        ]
        tokens = {"input_tokens": usage.get("prompt_tokens") or 0, "output_tokens": usage.get("completion_tokens") or 0}
        stop = _STOPS.get(choice.finish_reason or "stop", choice.finish_reason)
        return Reply.model_validate({"content": blocks, "stop_reason": stop, "usage": tokens})


def _messages(turn: Json, with_images: bool) -> Iterator[Json]:
    """A tool's result is a message of its own there, and its picture follows as the user's."""
    blocks = turn["content"]
    if turn["role"] == "assistant":
        calls = [
            {
                "id": each["id"],
                "type": "function",
                "function": {"name": each["name"], "arguments": json.dumps(each["input"])},
            }
            for each in blocks
            if each["type"] == "tool_use"
        ]
        yield {"role": "assistant", "content": _text(blocks)} | ({"tool_calls": calls} if calls else {})
        return
    results = [each for each in blocks if each["type"] == "tool_result"]
    yield from ({"role": "tool", "tool_call_id": r["tool_use_id"], "content": _text(r["content"])} for r in results)
    shown = [each for result in results for each in result["content"] if each["type"] == "image"]
    shown += [each for each in blocks if each["type"] != "tool_result"]
    if with_images and any(each["type"] == "image" for each in shown):
        yield {"role": "user", "content": list(map(_part, shown))}
    elif text := _text(
        [each for each, after in zip(shown, [*shown[1:], {"type": None}], strict=False) if after.get("type") != "image"]
    ):
        yield {"role": "user", "content": text}  # without the captions


def _part(block: Json) -> Json:
    if block["type"] == "text":
        return {"type": "text", "text": block["text"]}
    return {"type": "image_url", "image_url": {"url": "data:{media_type};base64,{data}".format(**block["source"])}}


def _text(blocks: Sequence[Json]) -> str:
    return "\n".join(each["text"] for each in blocks if each["type"] == "text")


def _parsed(arguments: Any) -> Any:
    """What is no JSON stays text, which no tool accepts."""
    with suppress(ValueError, TypeError, RecursionError):
        return json.loads(arguments)
    return arguments


def _bounded(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return list(map(_bounded, schema)) if isinstance(schema, list) else schema
    kind = schema.get("type")
    limit = {"maxItems": LONGEST_LIST} if kind == "array" else {}
    limit |= {"maxLength": LONGEST_TEXT} if kind == "string" and "enum" not in schema else {}
    return limit | {
        key: _bounded(value) for key, value in schema.items() if not (key == "title" and isinstance(value, str))
    }
