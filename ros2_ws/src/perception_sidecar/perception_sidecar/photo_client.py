"""Asking a sidecar about an image file."""

import base64
from collections.abc import Sequence
from pathlib import Path

from perception_sidecar.client import DETECT_S, SidecarClient
from perception_sidecar.protocol import DetectReply, DetectRequest
from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.sensing.detection import Detection


class PhotoClient(SidecarClient):
    def detect_file(self, file: Path, classes: Sequence[str]) -> list[Detection]:
        """The file is sent as it is: compressing it again would move the scores."""
        try:
            # Unchecked here, since the sidecar words what is past its limits.
            asked = DetectRequest.model_construct(
                image=base64.b64encode(file.read_bytes()).decode(), classes=[*classes]
            )
            reply = self._call("POST", "/detect", DetectReply, DETECT_S, asked.model_dump_json())
        except (OSError, InputError, DetectorUnavailable) as error:
            raise InputError(f"{file}: {error}") from None
        self.name = reply.detector
        return reply.detections
