"""Who may talk to a server of ours: the sidecar, and the MCP bridge."""

import re
import secrets

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_THIS_MACHINE = r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?"


def guarded(app: ASGIApp, token: str | None, variable: str, check_host: bool) -> ASGIApp:
    """`variable` is the token's, for the refusals to name.

    Any web page can make a browser call loopback. Such a call names the page as its Origin or, where the page's own
    name has been pointed at this machine, as its Host.
    """

    def refusal(headers: Headers) -> JSONResponse | None:
        given = headers.get("authorization", "").encode("latin-1")
        if token and not secrets.compare_digest(given, f"Bearer {token}".encode()):
            detail = f"wrong or missing token; send {variable} as a bearer token"
            return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        if check_host and not re.fullmatch(_THIS_MACHINE, ",".join(headers.getlist("host")).lower()):
            return JSONResponse({"detail": f"call it as 127.0.0.1, or serve other machines with {variable}"}, 421)
        if not all(re.fullmatch(f"http://{_THIS_MACHINE}", origin.lower()) for origin in headers.getlist("origin")):
            return JSONResponse({"detail": "web pages from elsewhere may not call it"}, 403)
        return None

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        refused = refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refused or app)(scope, receive, send)

    return checked
