"""The SDK's client as plain blocking calls, for scripts."""

import os
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from household_mcp_bridge.contract import Json

CALL_S = 1200.0  # `ask` may explore for ten minutes, and then drive


@dataclass(frozen=True)
class Connection:
    tools: tuple[str, ...]
    call: Callable[[str, Json], Json]


@contextmanager
def connect(server: str | Sequence[str], token: str | None = None) -> Iterator[Connection]:
    """To a bridge's URL, or to the command line that starts one on stdio."""
    with start_blocking_portal() as portal, ExitStack() as stack:
        try:
            client = stack.enter_context(portal.wrap_async_context_manager(_client(server, token)))
            tools = tuple(tool.name for tool in portal.call(client.list_tools).tools)
        except Exception as error:  # the SDK wraps whatever went wrong in groups of exceptions
            while inner := getattr(error, "exceptions", None):
                error = inner[0]
            raise ConnectionError(f"no bridge answers ({error}); check its address or command, and the token") from None
        yield Connection(
            tools, lambda name, arguments: portal.call(client.call_tool, name, arguments).structured_content
        )


@asynccontextmanager
async def _client(server: str | Sequence[str], token: str | None) -> AsyncIterator[Client]:
    async with httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {token}"} if token else {}, timeout=CALL_S
    ) as http:
        target = (
            streamable_http_client(server, http_client=http)
            if isinstance(server, str)
            else StdioServerParameters(command=server[0], args=list(server[1:]), env=dict(os.environ))
        )
        async with Client(target, read_timeout_seconds=CALL_S) as client:
            yield client
