"""The two ways to the household tools: a run in this process, and a bridge's address."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from household_mcp_bridge.horizon.robot import Link
from household_mcp_bridge.household import Household
from household_mcp_bridge.motion import Control
from xiao_hei_core.errors import InputError
from xiao_hei_core.user_files import Json
from xiao_hei_core.zones import Outline

STOP_S = 30.0
_NEEDED = "verify_object"


class _Cancelled(threading.Event):
    """Set on its own, or by the call that this one is a part of."""

    def __init__(self, outer: threading.Event) -> None:
        super().__init__()
        self._outer = outer

    def is_set(self) -> bool:
        return super().is_set() or self._outer.is_set()


def in_process(household: Household, after: Callable[[], None] = lambda: None, outer: Control | None = None) -> Link:
    """`after` follows each call. `outer` is the call of a client for which these are made."""
    whole = outer or Control()
    latest = Control()

    def call(tool: str, arguments: Json) -> Json:
        nonlocal latest
        latest, whole.progress = Control(_Cancelled(whole.cancelled)), tool.replace("_", " ")
        reply = household.call(tool, arguments, latest).reply
        after()
        return reply

    return Link(call, lambda: latest.cancelled.set(), whole.cancelled.is_set)


@contextmanager
def over_mcp(url: str, token: str | None, zones: Sequence[Outline] = ()) -> Iterator[Link]:
    from household_mcp_bridge.serving.client import connect
    from household_mcp_bridge.serving.remote_zones import check_zones
    from household_mcp_bridge.serving.transports import check_serving

    check_serving()
    if not url.startswith(("http://", "https://")):
        raise InputError(f"--server {url!r} is no address; give one such as http://127.0.0.1:8765/mcp")
    try:
        with connect(url, token) as connection:
            if _NEEDED not in connection.tools:
                raise InputError(f"{url} lacks the tool {_NEEDED}; use a Xiao Hei bridge in a lane with labels")
            check_zones(connection, zones)

            def interrupt() -> None:
                with suppress(ConnectionError):  # the call that is to be cut short fails by itself then
                    connection.call("stop", {}, STOP_S)

            yield Link(connection.call, interrupt)
    except ConnectionError as error:
        raise InputError(f"--server {url}: {error}") from None
