"""The port to a language model's server. Turns are lists of blocks, as Anthropic's Messages API has them."""

from collections.abc import Sequence
from typing import Any, Protocol

from xiao_hei_core.models.messages import Prompt, Reply
from xiao_hei_core.user_files import Json

PASSING = (408, 409, 429)  # with every 5xx, the statuses that are worth another try


class NoReply(Exception):
    """From one request. `status` is HTTP's, if any came; `wait_s` is what the server asks for before another."""

    def __init__(self, said: str, status: int | None = None, wait_s: float = 0.0) -> None:
        super().__init__(said)
        self.status, self.wait_s = status, wait_s

    @classmethod
    def of(cls, error: Any) -> "NoReply":
        """Of either SDK's `APIStatusError`."""
        body = error.body.get("error", error.body) if isinstance(error.body, dict) else None
        said = body.get("message") if isinstance(body, dict) else body
        try:
            wait_s = max(0.0, float(error.response.headers.get("retry-after") or 0))
        except ValueError:  # a date, which these servers do not send
            wait_s = 0.0
        return cls(str(said or error.response.reason_phrase), error.status_code, wait_s)

    @property
    def is_lasting(self) -> bool:
        return self.status is not None and self.status < 500 and self.status not in PASSING


class Service(Protocol):
    """It makes one request, with no retry, and raises `NoReply`, `TimeoutError` or pydantic's `ValidationError`."""

    model: str
    key: str
    address: str  # the variable that says where it is
    cures: dict[int, str]  # by status

    def fill_in(self, prompt: Prompt[Any], timeout_s: float) -> Reply:
        """A reply that should hold one call of the prompt's tool."""

    def converse(self, system: str, tools: Sequence[Json], turns: Sequence[Json], timeout_s: float) -> Reply:
        """The next turn. Each tool has a `name`, a `description` and an `input_schema`."""


def without_key(text: str, key: str) -> str:
    """A gateway may quote the key in what it sends back. A short stand-in for a key is no secret."""
    return text.replace(key, "[key]") if len(key) >= 12 else text
