"""The page and its routes, on a thread beside the robot's.

Pages ask for the state a few times a second, and a command is only queued. So no connection is ever held open, and
one is always free for a stop.
"""

import asyncio
import queue
import socket
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Base64Bytes, BaseModel, Field, ValidationError
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.staticfiles import StaticFiles

from perception_sidecar.hearing import MAX_BYTES as MAX_SPEECH_BYTES
from perception_sidecar.hearing import Hearing
from xiao_hei_console import PAGE
from xiao_hei_console.access import Guard, listen
from xiao_hei_console.commands import COMMANDS
from xiao_hei_console.desk import MOST_WAITING, Desk
from xiao_hei_console.photos import camera_picture, photos_of
from xiao_hei_console.views import Views, details
from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import fault_text
from xiao_hei_core.perception.photos import MOST_PHOTOS
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.user_files import Json

MAX_COMMAND_BYTES, MAX_PHOTOS_BYTES = 32_000, 12_000_000
BODY_S, SHUTDOWN_S = 30.0, 1


class _Photos(BaseModel):
    text: str
    photos: Annotated[list[Base64Bytes], Field(min_length=1, max_length=MOST_PHOTOS)]


@contextmanager
def serving(desk: Desk, host: str, port: int | None) -> Iterator[str]:
    """Gives the address."""
    secret = desk.settings.console_token
    with listen(host, port, secret) as listener, closing(Hearing(desk.settings.speech_model)) as hearing:
        app = Guard(create_app(desk, hearing), host, secret)
        config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=SHUTDOWN_S)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="console", daemon=True)
        thread.start()
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        try:
            yield f"http://{name}:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join(SHUTDOWN_S + 1)


def create_app(desk: Desk, hearing: Hearing) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_exception_handler(InputError, lambda _, error: JSONResponse({"detail": str(error)}, 422))
    app.add_exception_handler(ValidationError, lambda _, error: JSONResponse({"detail": fault_text(error)}, 422))
    app.add_exception_handler(
        queue.Full, lambda *_: JSONResponse({"detail": f"{MOST_WAITING} orders are waiting already"}, 429)
    )
    _add_page(app)
    _add_views(app, desk)
    _add_orders(app, desk, hearing)
    return app


def _add_page(app: FastAPI) -> None:
    app.mount("/page", StaticFiles(directory=PAGE, follow_symlink=True))  # colcon may link each file

    @app.get("/")
    def page() -> Response:
        return FileResponse(PAGE / "index.html")

    @app.get("/plotly.js")
    def library() -> Response:
        file = str(files("plotly") / "package_data" / "plotly.min.js")
        return FileResponse(file, headers={"cache-control": "private, max-age=86400"})


def _add_views(app: FastAPI, desk: Desk) -> None:
    views, private = Views(desk), {"cache-control": "no-store"}

    def known(object_id: int) -> SceneObject:
        if (thing := desk.survey.scene.by_id.get(object_id)) is None:
            raise HTTPException(404, "that object is no longer on the map")
        return thing

    @app.get("/api/state")
    def state(request: Request) -> Response:
        return Response(views.state(request.query_params), media_type="application/json", headers=private)

    @app.get("/api/camera.jpg")
    def camera() -> Response:
        if (in_view := desk.glance.in_view) is None:
            raise HTTPException(404, "there is no picture yet")
        return Response(camera_picture(in_view[0].frame), media_type="image/jpeg", headers=private)

    @app.get("/api/objects/{object_id}")
    def about(object_id: int) -> Json:
        thing, survey = known(object_id), desk.survey
        return details(thing, survey) | {"photos": len(photos_of(thing, survey))}

    @app.get("/api/objects/{object_id}/{number}.jpg")
    def photo(object_id: int, number: int) -> Response:
        photos = photos_of(known(object_id), desk.survey)
        if number not in range(len(photos)):
            raise HTTPException(404, "there is no such photo")
        return Response(photos[number], media_type="image/jpeg", headers=private)


def _add_orders(app: FastAPI, desk: Desk, hearing: Hearing) -> None:
    studying, listening = asyncio.Lock(), asyncio.Lock()

    @app.post("/api/stop", status_code=204)
    async def stop() -> None:
        if desk.brake is not None:
            await asyncio.to_thread(desk.brake.stop)  # in a pool that nothing else uses

    @app.post("/api/resume", status_code=204)
    def resume() -> None:
        if desk.brake is not None:
            desk.brake.resume()

    @app.post("/api/command", status_code=202)
    async def command(request: Request) -> None:
        desk.submit(COMMANDS.validate_json(await _body(request, MAX_COMMAND_BYTES)))

    @app.post("/api/photos", status_code=202)
    async def photos(request: Request) -> None:
        async with _alone(studying, "other photos are being looked at"):
            await run_in_threadpool(_show, desk, await _body(request, MAX_PHOTOS_BYTES))

    @app.post("/api/speech")
    async def speech(request: Request) -> Json:
        """16-bit samples at 16 kHz. With none, it only starts the model."""
        if not (samples := await _body(request, MAX_SPEECH_BYTES)):
            await run_in_threadpool(hearing.start)
            return {"text": ""}
        async with _alone(listening, "something else is being listened to"):
            return {"text": await run_in_threadpool(hearing.words_in, samples)}


def _alone(lock: asyncio.Lock, busy: str) -> asyncio.Lock:
    if lock.locked():
        raise HTTPException(429, f"{busy}; try again")
    return lock


def _show(desk: Desk, body: bytes) -> None:
    sent = _Photos.model_validate_json(body)
    with tempfile.TemporaryDirectory() as folder:
        photos = [Path(folder, f"number {number}") for number in range(1, len(sent.photos) + 1)]
        for file, content in zip(photos, sent.photos, strict=True):
            file.write_bytes(content)
        try:
            desk.show(sent.text, photos)
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}/", "")) from None


async def _body(request: Request, limit: int) -> bytes:
    async def read() -> bytes:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise HTTPException(413, f"that is over {limit:,} bytes")
        return bytes(body)

    try:
        return await asyncio.wait_for(read(), BODY_S)
    except (ClientDisconnect, asyncio.TimeoutError):
        raise HTTPException(408, "the request was cut short") from None
