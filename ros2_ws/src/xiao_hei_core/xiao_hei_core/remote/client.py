"""The SDK's client as plain blocking calls, for scripts."""

import json
import os
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from xiao_hei_core.user_files import Json

CALL_S = 120.0  # a bridge hands a long call back as running, and is then asked again


@dataclass(frozen=True)
class Connection:
    tools: tuple[str, ...]
    call: Callable[..., Json]  # a tool, its arguments, and perhaps a deadline in seconds; may raise ConnectionError
    parameters: Mapping[str, tuple[str, ...]]  # the names of each tool's arguments
    read: Callable[[str], str]  # a resource's text, by its address; may raise ConnectionError


@contextmanager
def connect(server: str | Sequence[str], token: str | None = None, deadline_s: float = CALL_S) -> Iterator[Connection]:
    """To a server's URL, or to the command line that starts one on stdio."""
    with start_blocking_portal() as portal:
        stack = ExitStack()

        def call(name: str, arguments: Json, within_s: float = deadline_s) -> Json:
            try:
                reply = _reply(portal.call(client.call_tool, name, arguments, within_s))
                while (
                    reply.get("required_next_tool") == "wait" and reply["status"] == "running" and "memory" not in reply
                ):
                    reply = _reply(portal.call(client.call_tool, "wait", {}, within_s))
                return reply
            except Exception as error:
                raise ConnectionError(f"the server gave no reply ({_cause(error)})") from None

        def read(uri: str) -> str:
            try:
                return str(getattr(portal.call(client.read_resource, uri).contents[0], "text", ""))
            except Exception as error:
                raise ConnectionError(f"the server did not give {uri} ({_cause(error)})") from None

        try:
            try:
                client = stack.enter_context(portal.wrap_async_context_manager(_client(server, token, deadline_s)))
                listed = portal.call(client.list_tools).tools
            except Exception as error:
                advice = "check its address or command, and the token"
                raise ConnectionError(f"no bridge answers ({_cause(error)}); {advice}") from None
            parameters = {tool.name: tuple(tool.input_schema.get("properties", ())) for tool in listed}
            yield Connection(tuple(parameters), call, parameters, read)
        finally:
            with suppress(Exception):  # the leave-taking fails if the server has gone, which a call has said by then
                stack.close()


def _reply(result: types.CallToolResult) -> Json:
    """A bridge sends structured content; another server may send only text."""
    text = " ".join(each.text for each in result.content if isinstance(each, types.TextContent))
    reply = result.structured_content
    if reply is None or (isinstance(reply, dict) and reply.keys() == {"result"}):
        with suppress(ValueError):
            reply = json.loads(text)
    reply = reply if isinstance(reply, dict) else {"text": text}
    return reply | {"ok": False} if result.is_error else reply


def _cause(error: BaseException) -> str:
    """The SDK wraps whatever went wrong in groups of exceptions."""
    while inner := getattr(error, "exceptions", None):
        error = inner[0]
    return str(error) or type(error).__name__


@asynccontextmanager
async def _client(server: str | Sequence[str], token: str | None, deadline_s: float) -> AsyncIterator[Client]:
    async with httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {token}"} if token else {}, timeout=CALL_S
    ) as http:
        target = (
            streamable_http_client(server, http_client=http)
            if isinstance(server, str)
            else StdioServerParameters(command=server[0], args=list(server[1:]), env=dict(os.environ))
        )
        # Validating would list the tools again, with a warning, at each call of one that is not listed.
        async with Client(target, read_timeout_seconds=deadline_s, validate_tool_results=False) as client:
            yield client
