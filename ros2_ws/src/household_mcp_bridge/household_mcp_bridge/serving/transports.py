"""Serving over stdio or streamable HTTP, on a thread beside the robot's."""

import asyncio
import logging
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn
from pydantic import SecretStr
from starlette.types import ASGIApp

from household_mcp_bridge.serving.dispatcher import Dispatcher
from perception_sidecar.access import LOOPBACK, guarded
from xiao_hei_core.errors import InputError

MAX_BODY_BYTES = 1 << 20
SHUTDOWN_S = 2

logger = logging.getLogger(__name__)


def check_serving(host: str = LOOPBACK[0], token: SecretStr | None = None) -> None:
    if sys.version_info < (3, 11):
        raise InputError("the MCP SDK needs Python 3.11 or newer; run `make setup PYTHON=python3.12`")
    if host not in LOOPBACK and not (token and token.get_secret_value().strip()):
        raise InputError(f"anyone who reaches {host} could drive the robot; set XIAO_HEI_MCP_TOKEN, or use 127.0.0.1")


@contextmanager
def over_stdio(dispatcher: Dispatcher) -> Iterator[None]:
    """Stray prints go to stderr meanwhile. When the client goes, the dispatcher closes, which stops the robot."""
    check_serving()
    from mcp.server.stdio import stdio_server

    from household_mcp_bridge.serving.server import build_server

    server, claimed = build_server(dispatcher), threading.Event()

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            claimed.set()
            await server.run(reading, writing, server.create_initialization_options())

    _beside(lambda: asyncio.run(serve()), dispatcher)
    claimed.wait(SHUTDOWN_S)
    yield


@contextmanager
def over_http(
    dispatcher: Dispatcher, host: str, port: int, token: SecretStr | None = None, *, announced: bool = True
) -> Iterator[str]:
    """Gives the address. Port 0 is any free one."""
    check_serving(host, token)
    app = http_app(dispatcher, host, token)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host} port {port} ({error}); choose another") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an acknowledgement
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=SHUTDOWN_S))
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/mcp"
    with listener:
        thread = _beside(lambda: server.run([listener]), dispatcher)
        logger.log(logging.INFO if announced else logging.DEBUG, "serving MCP at %s", url)
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join(SHUTDOWN_S + 1)


def http_app(dispatcher: Dispatcher, host: str, token: SecretStr | None) -> ASGIApp:
    """Beyond loopback the machine's names are not known, so the token stands in for the check on Host."""
    from mcp.server.transport_security import TransportSecuritySettings

    from household_mcp_bridge.serving.server import build_server

    app = build_server(dispatcher).streamable_http_app(
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),  # `guarded` has it
        max_request_body_size=MAX_BODY_BYTES,
    )
    wanted = token.get_secret_value().strip() if token else None
    return guarded(app, wanted, "XIAO_HEI_MCP_TOKEN", check_host=host in LOOPBACK)


def _beside(serve: Callable[[], Any], dispatcher: Dispatcher) -> threading.Thread:
    def run() -> None:
        try:
            serve()
        finally:
            dispatcher.close()

    thread = threading.Thread(target=run, name="mcp", daemon=True)
    thread.start()
    return thread
