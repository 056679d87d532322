"""Who may see and move the robot: its own page, on this machine or with the token. No other web page may."""

import hashlib
import hmac
import ipaddress
import socket
from urllib.parse import parse_qs, urlsplit

from pydantic import SecretStr
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from perception_sidecar.access import LOOPBACK
from xiao_hei_console import DEFAULT_PORT, PAGE
from xiao_hei_core.errors import InputError

VARIABLE, LEAST_CHARACTERS = "XIAO_HEI_CONSOLE_TOKEN", 12
COOKIE, COOKIE_S, MAX_FORM_BYTES = "xiao_hei_console", 30 * 86_400, 2000
_PUBLIC = ("/page/style.css", "/page/icon.svg")  # what the form for the token is drawn with
_HEADERS = {
    # The 3D library writes style rules of its own.
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
}


def token_of(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""


def listen(host: str, port: int | None, secret: SecretStr | None) -> socket.socket:
    """With no `port`, the usual one, or a free one if that is taken."""
    if host not in LOOPBACK and len(token_of(secret)) < LEAST_CHARACTERS:
        cure = f"set {VARIABLE} to {LEAST_CHARACTERS} characters or more, or use 127.0.0.1"
        raise InputError(f"anyone who reaches {host} could drive the robot and see its camera; {cure}")
    try:
        address = host, DEFAULT_PORT if port is None else port
        listener = socket.create_server(address, family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        if port is None:
            return listen(host, 0, secret)
        raise InputError(f"the console cannot listen on {host} port {port} ({error}); choose another") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms
    return listener


def check_serving(host: str, port: int | None, secret: SecretStr | None) -> None:
    listen(host, port, secret).close()


class Guard:
    """Every request passes it."""

    def __init__(self, app: ASGIApp, host: str, secret: SecretStr | None) -> None:
        self._app, self._token, self._is_open = app, token_of(secret), host not in LOOPBACK
        name = socket.gethostname().lower()
        self._names = {*LOOPBACK, *((host.lower(), name, f"{name}.local") if self._is_open else ())}
        self._pass = hmac.new(self._token.encode(), COOKIE.encode(), hashlib.sha256).hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                MutableHeaders(scope=message).setdefault("cache-control", "no-cache")
            await send(message)

        if scope["type"] != "http":  # it has no sockets
            await send({"type": "websocket.close"})
            return
        request = Request(scope, receive)
        refusal = self._foreign(request) or await self._unknown(request)
        await (refusal or self._app)(scope, receive, with_headers)

    def _foreign(self, request: Request) -> Response | None:
        """A page from elsewhere names itself as the Origin or, if its name was pointed here, as the Host."""
        headers, host = request.headers, ",".join(request.headers.getlist("host")).lower()
        if not self._is_ours(host):
            return JSONResponse({"detail": "call the console by this machine's address or name"}, 421)
        is_a_visit = (request.method, request.scope["path"], headers.get("sec-fetch-dest")) == ("GET", "/", "document")
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_a_visit
        if is_foreign or any(
            each.lower() not in (f"http://{host}", f"https://{host}") for each in headers.getlist("origin")
        ):
            return JSONResponse({"detail": "web pages from elsewhere may not call it"}, 403)
        return None

    def _is_ours(self, host: str) -> bool:
        try:
            parts = urlsplit(f"//{host}")
            if parts.netloc != host or "@" in host or parts.port == 0:
                return False
            # No page can come from an address of ours but ours.
            return parts.hostname in self._names or (self._is_open and bool(ipaddress.ip_address(parts.hostname or "")))
        except ValueError:
            return False

    async def _unknown(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if not self._token or path in _PUBLIC or self._is_known(request):
            return None
        if path != "/":
            return JSONResponse({"detail": f"give the token, {VARIABLE}"}, 401, {"www-authenticate": "Bearer"})
        length = request.headers.get("content-length", "")
        if request.method == "POST" and length.isdecimal() and int(length) <= MAX_FORM_BYTES:
            given = parse_qs((await request.body()).decode(errors="replace")).get("token", [""])[0]
            if not _same(given.strip(), self._token):
                return RedirectResponse("/#wrong", 303)
            response = RedirectResponse("/#", 303)
            response.set_cookie(COOKIE, self._pass, COOKIE_S, httponly=True, samesite="strict")
            return response
        return FileResponse(PAGE / "sign_in.html", 401, {"cache-control": "no-store"})

    def _is_known(self, caller: HTTPConnection) -> bool:
        bearer = caller.headers.get("authorization", "")
        return _same(caller.cookies.get(COOKIE, ""), self._pass) or _same(bearer, f"Bearer {self._token}")


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(), wanted.encode())
