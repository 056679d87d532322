"""A sidecar as a `Detector`."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import lru_cache
from typing import TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from perception_sidecar.process import SidecarProcess
from perception_sidecar.protocol import (
    MAX_CLASS_CHARACTERS,
    DetectReply,
    DetectRequest,
    EmbedReply,
    ExamineReply,
    Health,
    token_of,
)
from perception_sidecar.second_look import SecondLooks
from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.settings import Settings

DETECT_S = 120.0  # Grounding DINO on a CPU takes tens of seconds for a long vocabulary
CONNECT_S, HEALTH_S = 2.0, 10.0
START_S = 300.0  # to load a model from a cold disk on a busy machine
NAMED_START_S = 2.0  # a sidecar that the user names is expected to be up
POLL_S = 0.1
_REFUSALS = (413, 422)  # of the request itself, which waiting will not mend
_CURE = "start it with `xiao-hei sidecar`, or unset XIAO_HEI_PERCEPTION_BASE_URL to have one started"

Reply = TypeVar("Reply", bound=BaseModel)

log = logging.getLogger(__name__)


class _Unauthorized(DetectorUnavailable):
    pass


class SidecarClient:
    def __init__(self, url: str, token: str | None = None) -> None:
        self.url = url
        self.name = "unknown"  # until the sidecar has spoken
        self.examines = False  # whether it gives second opinions
        self.at_once = 1  # pictures that it reads at a time
        self._second_looks, self._turn = SecondLooks(self.examine), threading.Event()
        self._turn.set()
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
        try:
            self._http = httpx.Client(base_url=url, headers=headers, trust_env=False)
            if (self._http.base_url.port or 0) not in range(2**16):
                raise httpx.InvalidURL("no such port")
        except httpx.InvalidURL as error:
            raise InputError(f"XIAO_HEI_PERCEPTION_BASE_URL={url} ({error}); write it as http://host:port") from None

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        """Raises `InputError` for an image or a vocabulary past the sidecar's limits."""
        return self._detect(frame, classes, nullcontext())

    def in_turn(self, frame: Frame, classes: Sequence[str]) -> Callable[[], list[Detection]]:
        """`detect`, for any thread. Second looks are chosen in the order of these calls, not of the replies."""
        before, self._turn = self._turn, threading.Event()
        own = self._turn

        @contextmanager
        def turn() -> Iterator[None]:
            before.wait(DETECT_S)
            yield
            own.set()

        def detect() -> list[Detection]:
            try:
                return self._detect(frame, classes, turn())
            finally:
                own.set()

        return detect

    def _detect(self, frame: Frame, classes: Sequence[str], turn: AbstractContextManager[None]) -> list[Detection]:
        body = DetectRequest.of(frame, _askable(tuple(classes))).model_dump_json()
        reply = self._call("POST", "/detect", DetectReply, DETECT_S, body)
        self.name, self.examines = reply.detector, reply.examines
        with turn:
            chosen = self._second_looks.choose(frame, reply.detections) if reply.examines else []
        return self._second_looks.examined(frame, reply.detections, classes, chosen)

    def forget_looks(self) -> None:
        """For another room, in which nothing has had a second look."""
        self._second_looks = SecondLooks(self.examine)

    def examine(self, image: Array, classes: Sequence[str]) -> dict[str, float]:
        """The classes' shares of a picture of one thing, by the sidecar's second model."""
        body = DetectRequest.of_image(image, _askable(tuple(classes))).model_dump_json()
        return self._call("POST", "/examine", ExamineReply, DETECT_S, body).shares

    def embed(self, image: Array) -> list[float]:
        body = DetectRequest.of_image(image, ["object"]).model_dump_json()
        return self._call("POST", "/embed", EmbedReply, DETECT_S, body).embedding

    def ping(self) -> None:
        """Raises `DetectorUnavailable` unless the sidecar answers, which it also does while it is detecting."""
        self.name = self._call("GET", "/healthz", Health, HEALTH_S).detector

    def wait_until_ready(self, timeout_s: float) -> None:
        deadline = time.monotonic() + timeout_s
        while True:
            try:
                health = self._call("GET", "/healthz", Health, HEALTH_S)
                self.name, self.at_once = health.detector, health.at_once
                return
            except _Unauthorized as error:
                raise InputError(str(error)) from None
            except DetectorUnavailable as error:
                if time.monotonic() >= deadline:
                    raise InputError(f"{error}; {_CURE}") from None
            time.sleep(POLL_S)

    def close(self) -> None:
        self._http.close()

    def _call(self, method: str, path: str, reply: type[Reply], timeout_s: float, body: str | None = None) -> Reply:
        if self._http.is_closed:  # another thread may ask once more as a run ends
            raise DetectorUnavailable(f"the connection to {self.url} is closed")
        try:
            timeout = httpx.Timeout(timeout_s, connect=CONNECT_S)
            response = self._http.request(method, path, content=body, timeout=timeout)
            if response.status_code == 401:
                raise _Unauthorized(f"the sidecar at {self.url} wants its token; set XIAO_HEI_PERCEPTION_TOKEN to it")
            if response.is_error:
                said = (
                    f"the sidecar at {self.url} answers {response.status_code} {' '.join(response.text.split())[:160]}"
                )
                raise InputError(said) if response.status_code in _REFUSALS else DetectorUnavailable(said)
            return reply.model_validate_json(response.content)
        except httpx.HTTPError as error:
            raise DetectorUnavailable(f"the sidecar at {self.url} cannot be reached ({error})") from error
        except ValidationError as error:
            raise DetectorUnavailable(f"what answers at {self.url} is not a sidecar") from error


class _OwnSidecar(SidecarClient):
    """A sidecar that this process started, and starts again if it dies or hangs."""

    def __init__(self, process: SidecarProcess) -> None:
        super().__init__(process.url, process.token)
        self.process = process

    def _detect(self, frame: Frame, classes: Sequence[str], turn: AbstractContextManager[None]) -> list[Detection]:
        with self._tended():
            return super()._detect(frame, classes, turn)

    def ping(self) -> None:
        with self._tended():
            super().ping()

    @contextmanager
    def _tended(self) -> Iterator[None]:
        self.process.keep_running()
        try:
            yield
        except DetectorUnavailable as error:
            if isinstance(error.__cause__, httpx.ReadTimeout | httpx.WriteTimeout):
                self.process.kill()
            raise


@contextmanager
def open_detector(settings: Settings) -> Iterator[SidecarClient]:
    """The sidecar that the settings name, or else one started for the length of the block."""
    if settings.perception_base_url is not None:
        with closing(SidecarClient(settings.perception_base_url, token_of(settings))) as client:
            client.wait_until_ready(NAMED_START_S)
            yield client
        return
    with closing(SidecarProcess(settings)) as process, closing(_OwnSidecar(process)) as client:
        process.wait_until_listening(START_S)
        client.wait_until_ready(START_S)
        yield client


@lru_cache(maxsize=1)  # so that each vocabulary is warned of once
def _askable(classes: tuple[str, ...]) -> list[str]:
    """One absurd noun in a question must not blind the robot to all the others."""
    for name in classes:
        if len(name) > MAX_CLASS_CHARACTERS:
            log.warning("Not looking for %.30r...: a name has at most %d characters.", name, MAX_CLASS_CHARACTERS)
    return [name for name in classes if len(name) <= MAX_CLASS_CHARACTERS]
