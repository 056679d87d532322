"""Any `Detector` behind HTTP."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from perception_sidecar.protocol import MAX_BODY_BYTES, DetectReply, DetectRequest, Health
from xiao_hei_core.errors import InputError
from xiao_hei_core.ports import Detector

LOOPBACK = "127.0.0.1"
START_STOP_S = 10


def create_app(detector: Detector, token: str | None = None) -> FastAPI:
    app = FastAPI(title="Xiao Hei perception sidecar", openapi_url=None)
    one_at_a_time = threading.Lock()

    def check_token(request: Request) -> None:
        given = request.headers.get("authorization", "").encode()
        if token is not None and not secrets.compare_digest(given, f"Bearer {token}".encode()):
            raise HTTPException(401, "wrong or missing token; set XIAO_HEI_PERCEPTION_TOKEN to the sidecar's")

    def run(body: bytes) -> DetectReply:
        try:
            asked = DetectRequest.model_validate_json(body)
            frame = asked.frame()
        except ValidationError as error:
            fault = error.errors()[0]
            raise HTTPException(422, f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}") from None
        except InputError as error:
            raise HTTPException(422, str(error)) from None
        with one_at_a_time:
            return DetectReply(detector=detector.name, detections=detector.detect(frame, asked.classes))

    @app.get("/healthz")
    async def healthz(request: Request) -> Health:
        check_token(request)
        return Health(detector=detector.name)

    @app.post("/detect")
    async def detect(request: Request) -> DetectReply:
        check_token(request)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise HTTPException(413, f"the request is over {MAX_BODY_BYTES} bytes; send a smaller image")
        return await run_in_threadpool(run, bytes(body))

    return app


def create_server(detector: Detector, host: str, port: int, token: str | None = None) -> uvicorn.Server:
    app = create_app(detector, token)
    return uvicorn.Server(uvicorn.Config(app, host, port, log_level="warning", timeout_graceful_shutdown=2))


@contextmanager
def serve_in_thread(detector: Detector, port: int) -> Iterator[None]:
    """Serve on loopback for as long as the block lasts."""
    server = create_server(detector, LOOPBACK, port)
    thread = threading.Thread(target=server.run, name="sidecar", daemon=True)
    thread.start()
    try:
        deadline = time.monotonic() + START_STOP_S
        while not server.started:
            if not thread.is_alive() or time.monotonic() > deadline:
                raise InputError(f"cannot serve on port {port}; is it in use?")
            time.sleep(0.02)
        yield
    finally:
        server.should_exit = True
        thread.join(START_STOP_S)
