"""The rules that the Messages API documents for a request, as far as a request of one turn can break them."""

import base64
import io
import re

from PIL import Image

FIELDS = {
    "model", "max_tokens", "messages", "system", "tools", "tool_choice", "output_config", "thinking", "temperature",
    "top_p", "top_k", "stop_sequences", "metadata", "stream", "service_tier",
}  # fmt: skip
SCHEMA_WORDS = {
    "type", "properties", "required", "additionalProperties", "items", "minItems", "enum", "const", "anyOf", "allOf",
    "$ref", "$defs", "default", "description", "title", "format", "pattern",
}  # fmt: skip
MAX_REQUEST_BYTES, MAX_IMAGE_BYTES = 32 * 2**20, 5 * 2**20
MAX_OPTIONAL, MAX_UNIONS = 24, 16  # over all strict tools
SMALLEST_IMAGE_PX = 64  # the API states no minimum; this size is known to pass, and 1 to fail


class Broken(Exception):
    """The API would answer 400."""


def need(holds, rule):
    if not holds:
        raise Broken(rule)


def check_request(headers, body):
    need(
        re.fullmatch(r"\d{4}-\d\d-\d\d", headers.get("anthropic-version", "")), "anthropic-version: header is required"
    )
    need(int(headers["content-length"]) <= MAX_REQUEST_BYTES, "the request is too large")
    need({"model", "max_tokens", "messages"} <= set(body) <= FIELDS, f"missing or unknown fields in {sorted(body)}")
    need(isinstance(body["max_tokens"], int) and 1 <= body["max_tokens"] <= 128_000, "max_tokens: out of range")
    need(not body.get("stream"), "this server does not stream")
    need(not ("temperature" in body and "opus-5" in body["model"]), "temperature is deprecated for this model")
    need(body.get("tool_choice", {"type": "auto"})["type"] in ("auto", "none"), "tool_choice: cannot be forced")
    need(body.get("output_config", {}).get("effort", "high") in ("low", "medium", "high", "xhigh", "max"), "effort")
    need([message["role"] for message in body["messages"]][-1:] == ["user"], "messages: must end with a user's turn")
    need(all(block["type"] == "text" for block in body.get("system", ())), "system: text blocks only")
    blocks = [*body.get("system", ()), *(block for message in body["messages"] for block in message["content"])]
    marks = [each["cache_control"] for each in (*blocks, *body.get("tools", ())) if "cache_control" in each]
    need(len(marks) <= 4 and all(mark["type"] == "ephemeral" for mark in marks), "cache_control: at most 4, ephemeral")
    need(all(block["text"].strip() for block in blocks if block["type"] == "text"), "text blocks must not be blank")
    _check_images([block["source"] for block in blocks if block["type"] == "image"])
    _check_tools(body.get("tools", ()))


def _check_images(sources):
    need(len(sources) <= 100, "too many images")
    for source in sources:
        need(source["type"] == "base64" and len(source["data"]) <= MAX_IMAGE_BYTES, "image exceeds 5 MB")
        image = Image.open(io.BytesIO(base64.b64decode(source["data"], validate=True)))
        need(image.format in ("JPEG", "PNG", "GIF", "WEBP"), "unsupported image format")
        need(image.get_format_mimetype() == source["media_type"], "image does not match its media_type")
        need(min(image.size) >= SMALLEST_IMAGE_PX, "Could not process image")
        need(max(image.size) <= (8000 if len(sources) <= 20 else 2000), "image dimensions are too large")


def _check_tools(tools):
    need(len({tool["name"] for tool in tools}) == len(tools), "tools: names must be unique")
    optional = unions = 0
    for tool in tools:
        need(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool["name"]), "tools: bad name")
        need(tool["input_schema"].get("type") == "object", "input_schema: must be an object")
        for node in _nodes(tool["input_schema"], tool["input_schema"].get("$defs", {})) if tool.get("strict") else ():
            need(set(node) <= SCHEMA_WORDS, f"input_schema: {set(node) - SCHEMA_WORDS} not supported")
            need(node.get("minItems", 0) in (0, 1), "input_schema: minItems must be 0 or 1")
            need(not ("anyOf" in node and {"type", "properties"} & set(node)), "input_schema: anyOf must stand alone")
            need(node.get("type") != "object" or node.get("additionalProperties") is False, "additionalProperties")
            optional += len(set(node.get("properties", ())) - set(node.get("required", ())))
            unions += "anyOf" in node or isinstance(node.get("type"), list)
    need(optional <= MAX_OPTIONAL and unions <= MAX_UNIONS, "the schemas are too complex")


def _nodes(node, definitions, within=()):
    yield node
    if "$ref" in node:
        name = node["$ref"].removeprefix("#/$defs/")
        need(name in definitions and name not in within, "input_schema: recursive or external $ref")
        yield from _nodes(definitions[name], definitions, (*within, name))
    children = [*node.get("properties", {}).values(), *node.get("anyOf", ()), *node.get("allOf", ()), node.get("items")]
    for child in filter(None, children):
        yield from _nodes(child, definitions, within)
