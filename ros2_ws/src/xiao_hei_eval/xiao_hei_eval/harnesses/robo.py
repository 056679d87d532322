"""robo: the household tools on the command line.

  robo TOOL [VALUE ...] [--NAME VALUE ...]   call a tool and print its reply as JSON
  robo tools                                 list the tools, and their arguments in order
  robo done "message" [--object ID] [--count N]

  --get PATH   print only that part of the reply, such as robot_pose.x or inspection_waypoints.*.waypoint_id
  --id         print only the id of what was found or drawn

A name may be shortened, a list written as 1,2,3 and the whole call as one JSON object. A picture is saved, and
`image` in the reply names its file. The bridge is at ROBO_MCP_URL. Exit status: 0 done, 1 refused, 2 bad input.
"""

# A script starts this file a hundred times, with `python -I -S`: it imports only quick parts of the standard library.
import binascii
import json
import os
import socket
import sys

DEFAULT_URL = "http://127.0.0.1:8765/mcp"
PROTOCOL = "2026-07-28"  # MCP without a handshake, so that a call is one request
CALL_S = 1200.0
REFUSED, BAD_INPUT = 1, 2
_FLAGS = ("id", "json")


class Unusable(Exception):
    """The command line or the bridge; the message is one line."""


def request(url: str, method: str, params: dict) -> dict:
    """The result of one MCP request over plain HTTP."""
    about = "io.modelcontextprotocol/"
    meta = {f"{about}protocolVersion": PROTOCOL, f"{about}clientCapabilities": {}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": meta}}).encode()
    address, _, path = url.removeprefix("http://").partition("/")
    host, _, port = address.rpartition(":")
    headers = {
        "Host": address,
        "Content-Type": "application/json",
        "Content-Length": len(body),
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": PROTOCOL,
        "Mcp-Method": method,
        "Mcp-Name": params.get("name"),
        "Authorization": (token := os.environ.get("XIAO_HEI_MCP_TOKEN")) and f"Bearer {token.strip()}",
    }
    head = f"POST /{path} HTTP/1.0\r\n" + "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value)
    try:
        with socket.create_connection((host.strip("[]").encode(), int(port)), CALL_S) as line:  # type: ignore[arg-type]
            line.sendall(f"{head}\r\n".encode() + body)
            text = line.makefile("rb").read().decode().partition("\r\n\r\n")[2]
    except (OSError, ValueError, OverflowError) as error:
        raise Unusable(f"no bridge answers at {url} ({error}); run this in a trial, or set ROBO_MCP_URL") from None
    try:  # a slow call is answered as a stream of events, of which the last counts
        return dict(json.loads(text.rpartition("\ndata:")[2])["result"])
    except (ValueError, KeyError, TypeError):
        raise Unusable(f"the bridge at {url} gave no result: {' '.join(text.split())[:200]}") from None


def call(url: str, tool: str, arguments: dict) -> tuple[dict, bytes | None]:
    """A tool's reply, and its JPEG picture if it has one."""
    result = request(url, "tools/call", {"name": tool, "arguments": arguments})
    while (reply := json.loads(result["content"][0]["text"]))["status"] == "running" and "memory" not in reply:
        result = request(url, "tools/call", {"name": "wait", "arguments": {}})
    pictures = (binascii.a2b_base64(block["data"]) for block in result["content"] if block["type"] == "image")
    return reply, next(pictures, None)


def main(words: list[str]) -> int:
    try:
        return _run(os.environ.get("ROBO_MCP_URL") or DEFAULT_URL, words)
    except Unusable as error:
        print(_shown(f"robo: {error}"), file=sys.stderr)
        return BAD_INPUT


def _run(url: str, words: list[str]) -> int:
    if words[:1] in ([], ["help"]) or {"-h", "--help"} & set(words):
        print(__doc__)
        return 0
    tool, (values, named) = words[0].replace("-", "_"), split(words[1:])
    if not (tool.isascii() and tool.isidentifier()):
        raise Unusable(f"{tool[:80]!r} is no tool's name; `robo tools` lists them")
    has_arguments = values or any(name not in ("get", *_FLAGS) for name, _ in named)
    listed = request(url, "tools/list", {})["tools"] if has_arguments or tool == "tools" else []
    if tool == "tools":
        for each in listed:
            print(each["name"], *map(str.upper, each["inputSchema"]["properties"]), f"\n    {each['description']}")
        return 0
    schema = next((each["inputSchema"]["properties"] for each in listed if each["name"] == tool), None)
    reply, picture = call(url, tool, arguments_of(tool, schema, values, named))
    if picture is not None:
        reply["image"] = _saved(picture, reply["raw_fpv_observation"]["observation_id"])
    status, text, is_a_fault = output(reply, named)
    print(_shown(f"robo {' '.join(words)}: {text}") if is_a_fault else text, file=sys.stderr if is_a_fault else None)
    return status


def output(reply: dict, named: list[tuple[str, str]]) -> tuple[int, str, bool]:
    """The exit status; the reply or the parts that were asked for; and whether that is instead why there are none."""
    parts = [_part(reply, path.split(".")) for name, path in named if name == "get"]
    parts += [_found_id(reply)] * (("id", "") in named)
    if parts and (not reply["ok"] or None in parts):
        lack = "the reply has no such part" if reply["status"] == "ok" else reply["status"]
        return REFUSED, reply.get("recovery_hint") or lack, True
    return 0 if reply["ok"] else REFUSED, " ".join(map(_shown, parts or [reply])), False


def arguments_of(tool: str, schema: dict | None, values: list[str], named: list[tuple[str, str]]) -> dict:
    given = [(name, value) for name, value in named if name not in ("get", *_FLAGS)]
    arguments = {} if schema is None else _arguments(tool, schema, values, given)
    return {"reason": "done"} | arguments if tool == "done" else arguments


def split(words: list[str]) -> tuple[list[str], list[tuple[str, str]]]:
    values, named, rest = [], [], iter(words)
    for word in rest:
        name, equals, value = word[2:].partition("=")
        if not (word.startswith("--") and name[:1].isalpha()):
            values.append(word)
        elif equals or name in _FLAGS:
            named.append((name.replace("-", "_"), value))
        elif (following := next(rest, None)) is None:
            raise Unusable(f"{word} needs a value")
        else:
            named.append((name.replace("-", "_"), following))
    return values, named


def _arguments(tool: str, schema: dict, values: list[str], named: list[tuple[str, str]]) -> dict:
    if len(values) == 1 and not named and isinstance(whole := _as_json(values[0]), dict):
        return whole
    takes, texts = f"{tool} takes {', '.join(schema) or 'nothing'}", {}
    pairs = [value.partition("=") for value in values]
    for name, value in [*named, *((name, value) for name, equals, value in pairs if equals and name in schema)]:
        fitting = [name] if name in schema else [each for each in schema if each.startswith(name)]
        if len(fitting) != 1:
            raise Unusable(f"--{name} is {'ambiguous' if fitting else 'unknown'}; {takes}")
        texts[fitting[0]] = value
    bare = ["".join(pair) for pair in pairs if not (pair[1] and pair[0] in schema)]
    free = [name for name in schema if name not in texts][: 1 if tool == "done" else None]
    if len(bare) > len(free):
        raise Unusable(f"{bare[len(free)][:80]!r} is a value too many; quote what has spaces. {takes}")
    texts |= dict(zip(free, bare, strict=False))
    return {name: _typed(text, schema[name].get("type")) for name, text in texts.items()}


def _typed(text: str, kind: str | None) -> object:
    """What cannot be read as its type is sent as text, for the bridge to refuse."""
    if kind == "string":
        return text
    if kind in ("array", "object") and text[:1] not in "[{":
        numbers = [_typed(part, "number") for part in text.split(",")]
        return numbers if kind == "array" else {"type": "bbox", "value": numbers}
    try:
        return float(text) if kind == "number" and abs(float(text)) < float("inf") else _as_json(text)
    except ValueError:
        return text


def _as_json(text: str) -> object:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def _part(value: object, path: list[str]) -> object:
    if not path:
        return value
    if isinstance(value, list) and path[0] == "*":
        return "\n".join(_shown(_part(each, path[1:])) for each in value)
    entries = {str(index): each for index, each in enumerate(value)} if isinstance(value, list) else value
    return _part(entries.get(path[0]), path[1:]) if isinstance(entries, dict) else None


def _found_id(reply: dict) -> object:
    places: tuple[list[str], ...] = (["best_match"], ["declared_candidates", "0"], [])
    ids = (_part(reply, [*place, key]) for place in places for key in ("object_id", "candidate_fixture_id", "room_id"))
    return next(filter(None, ids), None)


def _shown(value: object) -> str:
    """Control codes are spelt out, or a terminal would obey them."""
    text = value if isinstance(value, str) else json.dumps(value)
    return "".join(letter if letter.isprintable() or letter == "\n" else json.dumps(letter)[1:-1] for letter in text)


def _saved(picture: bytes, observation_id: str) -> str:
    name = "".join(filter(str.isalnum, observation_id))
    path = f"{os.environ.get('ROBO_DIR') or '.'}/{name}.jpg"
    try:
        with open(path, "wb") as file:  # noqa: PTH123 (pathlib is slow to import)
            file.write(picture)
    except OSError as error:
        raise Unusable(f"cannot save the picture as {path} ({error.strerror}); set ROBO_DIR") from None
    return path


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
