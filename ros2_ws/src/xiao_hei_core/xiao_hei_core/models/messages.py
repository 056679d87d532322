"""The parts of a request, and the reading of a reply. Nothing here needs the SDK."""

import base64
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from PIL import Image
from pydantic import BaseModel, ConfigDict, ValidationError

from xiao_hei_core.keys import fault_text

# The API scales a larger image down unasked, and rejects a tiny one.
MAX_SIDE_PX, MAX_PIXELS, MIN_SIDE_PX = 1568, 1_150_000, 64
_STOPS = {
    "refusal": "the model refused",
    "max_tokens": "the reply was cut off",
    "schema_enforcement_failed": "the reply broke the tool's schema (schema_enforcement_failed)",
}


class CallFailed(RuntimeError):
    """A call gave nothing to act on. The message is one line. If `lasting`, calling again soon is no use."""

    def __init__(self, message: str, lasting: bool = False) -> None:
        super().__init__(" ".join(message.split()))
        self.lasting = lasting


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class Tool(Arguments):
    """A subclass is a tool: its docstring is the description, and its fields are the arguments."""

    name: ClassVar[str]


SomeTool = TypeVar("SomeTool", bound=Tool)


@dataclass(frozen=True, eq=False)
class Picture:
    caption: str
    image: Image.Image
    form: str = "jpeg"  # "png" for a drawing

    @cached_property
    def data(self) -> bytes:
        width, height = self.image.size
        scale = min(1.0, MAX_SIDE_PX / max(width, height), math.sqrt(MAX_PIXELS / (width * height)))
        size = max(MIN_SIDE_PX, int(width * scale)), max(MIN_SIDE_PX, int(height * scale))
        file = io.BytesIO()
        self.image.convert("RGB").resize(size, Image.Resampling.LANCZOS).save(file, self.form, quality=85)
        return file.getvalue()


@dataclass(frozen=True)
class Prompt(Generic[SomeTool]):
    system: str
    tool: type[SomeTool]
    text: str
    images: Sequence[Picture] = ()
    needs_images: bool = False  # or a model that takes none may do without

    def content(self) -> list[dict[str, Any]]:
        """The user's turn. Images go before the text that speaks of them, as the API's guide advises."""
        blocks: list[dict[str, Any]] = []
        for picture in self.images:
            data = base64.b64encode(picture.data).decode()
            source = {"type": "base64", "media_type": f"image/{picture.form}", "data": data}
            blocks += [{"type": "text", "text": picture.caption}, {"type": "image", "source": source}]
        return [*blocks, {"type": "text", "text": self.text}]


class _Block(BaseModel):
    model_config = ConfigDict(extra="allow")  # thinking goes back to the API as it came

    type: str
    id: str = ""
    text: str = ""
    name: str = ""
    input: Any = None


class _Usage(BaseModel):
    input_tokens: int = 0
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int = 0


class Reply(BaseModel):
    """What is used of a message. The SDK passes on whatever a server sends, unchecked."""

    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage = _Usage()

    def arguments(self, tool: type[SomeTool]) -> SomeTool:
        if self.stop_reason not in ("tool_use", "end_turn"):  # such a reply may hold a call, which must not be acted on
            raise CallFailed(_STOPS.get(self.stop_reason or "", f"the reply stopped with {self.stop_reason}"))
        call = next((block for block in self.content if block.type == "tool_use" and block.name == tool.name), None)
        if call is None:
            raise CallFailed(f"the reply did not call {tool.name}")
        try:
            return tool.model_validate(call.input)
        except ValidationError as error:
            raise CallFailed(f"the arguments of {tool.name} were wrong: {fault_text(error)}") from None
