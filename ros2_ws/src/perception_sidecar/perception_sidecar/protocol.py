"""What travels between a sidecar and its client, and the limits on it."""

import base64
import io
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

import numpy as np
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.keys import fault_text
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import WHOLE, Frame
from xiao_hei_core.settings import Settings

LOOPBACK = "127.0.0.1"
MAX_BODY_BYTES = 16 * 2**20
MAX_PIXELS = 4096 * 3072
MAX_CLASSES = 512
MAX_CLASS_CHARACTERS = 64
JPEG_QUALITY = 95
_TOO_LARGE = f"the image has over {MAX_PIXELS} pixels; scale it down"

Examine = Callable[[Array, Sequence[str]], Mapping[str, float]]  # the classes' shares of a picture of one thing
_Share = Annotated[float, Field(ge=0, le=1)]


def token_of(settings: Settings) -> str | None:
    token = settings.perception_token.get_secret_value().strip() if settings.perception_token else ""
    if not (token.isascii() and token.isprintable()):
        raise InputError("XIAO_HEI_PERCEPTION_TOKEN holds a character that HTTP cannot carry; use letters and digits")
    return token or None


class View(BaseModel):
    """Where an image was taken, which only the simulator's labels need, and the part of it that is asked about."""

    stamp: float
    camera: Pinhole
    pose: list[float] = Field(min_length=16, max_length=16)
    region: tuple[_Share, _Share, _Share, _Share] = WHOLE


class DetectRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    image: str = Field(description="A JPEG or PNG file, in base64.")
    classes: list[Annotated[str, Field(min_length=1, max_length=MAX_CLASS_CHARACTERS)]] = Field(
        min_length=1, max_length=MAX_CLASSES
    )
    view: View | None = None

    @classmethod
    def of(cls, frame: Frame, classes: Sequence[str]) -> "DetectRequest":
        assert isinstance(frame.camera, Pinhole), "panoramas are cut into views first"
        view = View(stamp=frame.stamp, camera=frame.camera, pose=frame.pose.ravel().tolist(), region=frame.region)
        return cls.of_image(frame.image, classes, view)

    @classmethod
    def of_image(cls, image: Array, classes: Sequence[str], view: View | None = None) -> "DetectRequest":
        if math.prod(image.shape[:2]) > MAX_PIXELS:
            raise InputError(_TOO_LARGE)
        if not 1 <= len(classes) <= MAX_CLASSES:
            raise InputError(f"the vocabulary has {len(classes)} names; give from 1 to {MAX_CLASSES}")
        file = io.BytesIO()
        Image.fromarray(image).save(file, "JPEG", quality=JPEG_QUALITY, subsampling=0)
        return cls(image=base64.b64encode(file.getvalue()).decode(), classes=list(classes), view=view)

    @classmethod
    def read(cls, body: bytes) -> "DetectRequest":
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            raise InputError(fault_text(error)) from None

    def frame(self) -> Frame:
        try:
            picture = Image.open(io.BytesIO(base64.b64decode(self.image)), formats=["JPEG", "PNG"])
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image = np.asarray(picture.convert("RGB"))
        except Image.DecompressionBombError:
            raise InputError(_TOO_LARGE) from None
        except (OSError, SyntaxError, ValueError):
            raise InputError("the image is not a whole JPEG or PNG file in base64") from None
        if self.view is None:
            return Frame(0.0, image, Pinhole.from_fov(*picture.size, horizontal_fov=1.2), np.eye(4))
        return Frame(
            self.view.stamp, image, self.view.camera, np.reshape(self.view.pose, (4, 4)), region=self.view.region
        )


class DetectReply(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    detector: str
    detections: list[Detection]
    examines: bool = False  # whether `POST /examine` is served

    @field_validator("detections")
    @classmethod
    def _named(cls, detections: list[Detection]) -> list[Detection]:
        return [detection for detection in detections if detection.scores]


class ExamineReply(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    shares: dict[str, float]


class EmbedReply(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    embedding: list[float]  # of unit length; empty where the sidecar has no such model


class Health(BaseModel):
    status: str = "ok"
    detector: str
    at_once: int = Field(1, ge=1, le=16)  # pictures that it reads at a time
