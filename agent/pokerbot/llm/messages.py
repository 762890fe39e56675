"""Provider-independent requests and replies. The field names are keys of `audit.jsonl`."""

from enum import StrEnum
from typing import Any, NamedTuple

import msgspec


class Outcome(StrEnum):
    ANSWERED = "answered"
    MALFORMED = "malformed"
    CUT_OFF = "cut off"
    REFUSED = "refused"
    FAILED = "failed call"


class Prompt(NamedTuple):
    """The system message, the user message and the answer's JSON schema."""

    system: str
    user: str
    schema: dict[str, Any]


class GenerationSettings(msgspec.Struct, frozen=True, kw_only=True):
    """Sampling and reasoning parameters. A value of None is omitted from the request."""

    temperature: int | float | None
    effort: str | None
    max_tokens: int
    thinking: dict[str, Any] | None = None
    """Anthropic's `thinking` parameter."""


class Request(GenerationSettings, frozen=True, kw_only=True):
    model: str
    system: str
    prompt: str
    schema: dict[str, Any]


class Reply(msgspec.Struct, frozen=True, kw_only=True):
    """The result of a request. `raw` is the response body, and `text` the generated text."""

    outcome: Outcome
    recovered: bool = False
    """Whether the answer was extracted from text that does not match the schema exactly."""
    text: str | None = None
    stop_reason: str | None = None
    refusal: str | None = None
    error: str | None = None
    served_by: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    attempts: int = 0
    latency_s: float | None = None
    """The duration of the final attempt."""
    total_latency_s: float | None = None
    """The duration of all attempts, including the delays between them."""
    raw: str | None = None

    @property
    def error_message(self) -> str:
        """The reason why a reply has no answer."""
        return self.refusal or self.error or f"the stop reason is {self.stop_reason}"
