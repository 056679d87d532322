"""Any `Detector` behind HTTP."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import uvicorn
from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from perception_sidecar.access import guarded
from perception_sidecar.protocol import (
    LOOPBACK,
    MAX_BODY_BYTES,
    DetectReply,
    DetectRequest,
    EmbedReply,
    Examine,
    ExamineReply,
    Health,
)
from xiao_hei_core.errors import InputError
from xiao_hei_core.ports import Detector
from xiao_hei_core.sensing.frame import Frame

STOP_S = 10
LEAST_SHARE = 0.001  # of a second opinion; less is left out


def create_app(detector: Detector, token: str | None = None, examine: Examine | None = None) -> FastAPI:
    app = FastAPI(title="Xiao Hei perception sidecar", openapi_url=None)
    app.add_middleware(guarded, token, "XIAO_HEI_PERCEPTION_TOKEN", check_host=token is None)
    at_once = getattr(detector, "at_once", 1)
    reading = threading.Semaphore(at_once)

    async def read(request: Request) -> tuple[Frame, list[str]]:
        try:
            asked = await run_in_threadpool(DetectRequest.read, await _body(request))
            return await run_in_threadpool(asked.frame), asked.classes
        except InputError as error:
            raise HTTPException(422, str(error)) from None

    @app.get("/healthz")
    async def healthz() -> Health:
        return Health(detector=detector.name, at_once=at_once)

    @app.post("/detect")
    def detect(asked: Annotated[tuple[Frame, list[str]], Depends(read)]) -> DetectReply:
        with reading:
            return DetectReply(detector=detector.name, detections=detector.detect(*asked), examines=examine is not None)

    @app.post("/examine")
    def second_opinion(asked: Annotated[tuple[Frame, list[str]], Depends(read)]) -> ExamineReply:
        if examine is None:
            raise HTTPException(404, f"{detector.name} gives no second opinions")
        with reading:
            shares = examine(asked[0].image, asked[1])
        return ExamineReply(shares={name: round(share, 4) for name, share in shares.items() if share >= LEAST_SHARE})

    @app.post("/embed")
    def embed(asked: Annotated[tuple[Frame, list[str]], Depends(read)]) -> EmbedReply:
        with reading:
            return EmbedReply(embedding=getattr(examine, "embed", lambda _: [])(asked[0].image))

    return app


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise HTTPException(413, f"the request is over {MAX_BODY_BYTES} bytes; send a smaller image")
    except ClientDisconnect:  # a robot that was stopped, which is not worth a traceback
        raise HTTPException(400, "the request was cut short") from None
    return bytes(body)


def bind(host: str, port: int) -> socket.socket:
    """A socket that does not listen yet, so that clients are turned away rather than kept waiting."""
    # asyncio turns Nagle's 40 ms delay off only where the protocol is named.
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # a sidecar that died is started again at once
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise InputError(f"cannot serve on {host}, port {port} ({error}); choose another") from None
    return listener


def create_server(detector: Detector, token: str | None = None, examine: Examine | None = None) -> uvicorn.Server:
    app = create_app(detector, token, examine)
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))


@contextmanager
def serve_in_thread(
    detector: Detector, port: int = 0, token: str | None = None, examine: Examine | None = None
) -> Iterator[str]:
    """Serve on loopback for as long as the block lasts. Gives the address."""
    server = create_server(detector, token, examine)
    with bind(LOOPBACK, port) as listener:
        listener.listen()  # requests queue until the thread is ready
        thread = threading.Thread(target=server.run, args=([listener],), name="sidecar", daemon=True)
        thread.start()
        try:
            yield f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(STOP_S)
