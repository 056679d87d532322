"""A sidecar as a `Detector`."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from perception_sidecar.process import SidecarProcess
from perception_sidecar.protocol import DetectReply, DetectRequest, Health
from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.ports import Detector
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.settings import Settings

TIMEOUT = httpx.Timeout(60.0, connect=2.0)  # Grounding DINO on a CPU takes tens of seconds for a long vocabulary
START_S = 120.0
POLL_S = 0.1

Reply = TypeVar("Reply", bound=BaseModel)


class SidecarClient:
    def __init__(self, url: str, token: str | None = None) -> None:
        self.url = url
        self.name = "unknown"  # until the sidecar has spoken
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
        self._http = httpx.Client(base_url=url, headers=headers, timeout=TIMEOUT, trust_env=False)

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        reply = self._call("POST", "/detect", DetectReply, DetectRequest.of(frame, classes).model_dump_json())
        self.name = reply.detector
        return reply.detections

    def wait_until_ready(self, timeout_s: float) -> None:
        deadline = time.monotonic() + timeout_s
        while True:
            try:
                self.name = self._call("GET", "/healthz", Health).detector
                return
            except DetectorUnavailable as error:
                if time.monotonic() >= deadline:
                    cure = "start it with `xiao-hei sidecar`, or unset XIAO_HEI_PERCEPTION_BASE_URL to have one started"
                    raise InputError(f"{error}; {cure}") from None
            time.sleep(POLL_S)

    def close(self) -> None:
        self._http.close()

    def _call(self, method: str, path: str, reply: type[Reply], body: str | None = None) -> Reply:
        try:
            response = self._http.request(method, path, content=body)
            if response.is_error:
                refusal = f"{response.status_code} {' '.join(response.text.split())[:160]}"
                raise DetectorUnavailable(f"the sidecar at {self.url} answers {refusal}")
            return reply.model_validate_json(response.content)
        except httpx.HTTPError as error:
            raise DetectorUnavailable(f"the sidecar at {self.url} cannot be reached ({error})") from error
        except ValidationError as error:
            raise DetectorUnavailable(f"what answers at {self.url} is not a sidecar") from error


class _OwnSidecar(SidecarClient):
    """A sidecar that this process started, and starts again if it dies."""

    def __init__(self, process: SidecarProcess) -> None:
        super().__init__(process.url, process.token)
        self._process = process

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        self._process.keep_running()
        return super().detect(frame, classes)


@contextmanager
def open_detector(settings: Settings) -> Iterator[Detector]:
    """The sidecar that the settings name, or else one started for the length of the block."""
    if settings.perception_base_url is not None:
        token = settings.perception_token.get_secret_value() if settings.perception_token else None
        with closing(SidecarClient(settings.perception_base_url, token)) as client:
            client.wait_until_ready(timeout_s=2.0)
            yield client
        return
    with closing(SidecarProcess(settings)) as process, closing(_OwnSidecar(process)) as client:
        process.wait_until_listening(START_S)
        client.wait_until_ready(START_S)
        yield client
