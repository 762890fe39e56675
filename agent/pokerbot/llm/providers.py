"""The wire formats of the Anthropic Messages API and the OpenAI Chat Completions API."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import msgspec

from pokerbot.llm.messages import Outcome, Reply, Request
from pokerbot.llm.profiles import is_openai_reasoning_model

SCHEMA_FAILURE_STOP_REASON = "schema_enforcement_failed"
_ANTHROPIC_STOP_OUTCOMES: dict[str | None, Outcome] = {
    "max_tokens": Outcome.CUT_OFF,
    "model_context_window_exceeded": Outcome.CUT_OFF,
    "refusal": Outcome.REFUSED,
    SCHEMA_FAILURE_STOP_REASON: Outcome.MALFORMED,
}
_OPENAI_STOP_OUTCOMES: dict[str | None, Outcome] = {
    "length": Outcome.CUT_OFF,
    "model_length": Outcome.CUT_OFF,  # Mistral's context limit
    "content_filter": Outcome.REFUSED,
}


@dataclass(frozen=True, kw_only=True)
class ServerCapabilities:
    """The optional parameters of Chat Completions that a server accepts."""

    is_third_party: bool
    accepts_store: bool = True
    response_format: Literal["json_schema", "json_object"] | None = "json_schema"

    def remove_rejected(self, error_body: str) -> Self:
        """Return these capabilities without the parameter that a 400 or 422 response names.

        Servers share no error schema, so the parameter's name is searched for in the body.
        """
        if self.accepts_store and re.search(r"\bstore\b", error_body):
            return replace(self, accepts_store=False)
        if re.search(r"response_format|json_schema", error_body):
            has_schema = self.response_format == "json_schema"
            return replace(self, response_format="json_object" if has_schema else None)
        return self


class _Usage(msgspec.Struct):
    input_tokens: int | None = None
    output_tokens: int | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _ContentPart(msgspec.Struct):
    type: str
    text: str | None = None


class _StopDetails(msgspec.Struct):
    category: str | None = None
    explanation: str | None = None


class _AnthropicMessage(msgspec.Struct):
    content: list[_ContentPart]
    model: str | None = None
    stop_reason: str | None = None
    stop_details: _StopDetails | None = None
    usage: _Usage | None = None


class _ChatMessage(msgspec.Struct):
    content: str | list[_ContentPart] | None = None
    reasoning_content: Any = None
    reasoning: Any = None
    refusal: str | None = None


class _ChatChoice(msgspec.Struct):
    message: _ChatMessage
    finish_reason: str | None = None


class _ChatCompletion(msgspec.Struct):
    choices: Annotated[list[_ChatChoice], msgspec.Meta(min_length=1)]
    model: str | None = None
    usage: _Usage | None = None


def _omit_none(**parameters: object) -> dict[str, object]:
    return {name: value for name, value in parameters.items() if value is not None}


def _join_text_parts(parts: list[_ContentPart]) -> str:
    return "".join(part.text or "" for part in parts if part.type == "text")


def _send_anthropic_request(client: Any, request: Request, _: ServerCapabilities) -> Any:
    return client.messages.with_raw_response.create(
        model=request.model,
        system=request.system,
        messages=[{"role": "user", "content": request.prompt}],
        max_tokens=request.max_tokens,
        output_config=_omit_none(
            format={"type": "json_schema", "schema": request.schema}, effort=request.effort
        ),
        extra_body=_omit_none(temperature=request.temperature),  # not an SDK parameter
        **_omit_none(thinking=request.thinking),
    )


def _parse_anthropic_response(body: str) -> Reply:
    message = msgspec.json.decode(body, type=_AnthropicMessage)
    details, usage = message.stop_details or _StopDetails(), message.usage or _Usage()
    return Reply(
        outcome=_ANTHROPIC_STOP_OUTCOMES.get(message.stop_reason, Outcome.ANSWERED),
        text=_join_text_parts(message.content),
        stop_reason=message.stop_reason,
        refusal=": ".join(filter(None, [details.category, details.explanation])) or None,
        served_by=message.model,
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
    )


def _send_openai_request(client: Any, request: Request, capabilities: ServerCapabilities) -> Any:
    system_prompt, format_type = request.system, capabilities.response_format
    response_format: dict[str, Any] | None = {"type": format_type} if format_type else None
    if format_type == "json_schema":
        json_schema = {"name": "answer", "strict": True, "schema": request.schema}
        response_format = {"type": format_type, "json_schema": json_schema}
    else:
        system_prompt += f"\nThe object must match this JSON schema: {json.dumps(request.schema)}"
    # Ollama and Mistral accept only `max_tokens`, which OpenAI's reasoning models reject.
    uses_max_tokens = capabilities.is_third_party and not is_openai_reasoning_model(request.model)
    return client.chat.completions.with_raw_response.create(
        model=request.model,
        messages=[
            {"role": "system", "content": system_prompt},
            {"role": "user", "content": request.prompt},
        ],
        **{"max_tokens" if uses_max_tokens else "max_completion_tokens": request.max_tokens},
        **_omit_none(
            response_format=response_format,
            store=False if capabilities.accepts_store else None,
            temperature=request.temperature,
            reasoning_effort=request.effort,
        ),
    )


def _parse_openai_response(body: str) -> Reply:
    completion = msgspec.json.decode(body, type=_ChatCompletion)
    choice, usage = completion.choices[0], completion.usage or _Usage()
    message = choice.message
    outcome = _OPENAI_STOP_OUTCOMES.get(choice.finish_reason, Outcome.ANSWERED)
    text = _join_text_parts(parts) if isinstance(parts := message.content, list) else parts
    reasoning = message.reasoning_content or message.reasoning
    if not (text or "").strip() and isinstance(reasoning, str):
        text = reasoning  # LM Studio applies the schema to the reasoning channel
    return Reply(
        outcome=Outcome.REFUSED if message.refusal else outcome,
        text=text,
        stop_reason=choice.finish_reason,
        refusal=message.refusal or None,
        served_by=completion.model,
        input_tokens=usage.prompt_tokens,
        output_tokens=usage.completion_tokens,
    )


@dataclass(frozen=True, kw_only=True)
class Provider:
    """An API. Its key in `PROVIDERS` is its SDK's module and its environment variables' prefix."""

    client_class_name: str
    url: str
    has_optional_parameters: bool = False
    """Whether `send_request` depends on the `ServerCapabilities`."""
    send_request: Callable[[Any, Request, ServerCapabilities], Any]
    """Takes the SDK's client first, and returns the SDK's raw response."""
    parse_response: Callable[[str], Reply]


PROVIDERS = {
    "anthropic": Provider(
        client_class_name="Anthropic",
        url="https://api.anthropic.com",
        send_request=_send_anthropic_request,
        parse_response=_parse_anthropic_response,
    ),
    "openai": Provider(
        client_class_name="OpenAI",
        url="https://api.openai.com/v1",
        has_optional_parameters=True,
        send_request=_send_openai_request,
        parse_response=_parse_openai_response,
    ),
}
