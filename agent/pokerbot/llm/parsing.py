"""Parsing of a reply's text into a typed answer, with recovery from common wrappers."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from pokerbot.llm.messages import Outcome, Reply, Request
from pokerbot.llm.providers import SCHEMA_FAILURE_STOP_REASON

_NON_WHITESPACE = re.compile(r"\S")
_FENCE_LANGUAGE = re.compile(r"\A[ \t]*\w+")
_MAX_ANSWER_COUNT = 100


def build_object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """Return the schema of an object with exactly these properties, as strict mode requires."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def parse_reply[Answer](
    request: Request, reply: Reply, answer_type: type[Answer]
) -> tuple[Reply, Answer | None]:
    """Return `reply` with its final outcome, and its answer if it has one.

    A reply that was logged as malformed is parsed again.
    """
    is_complete = reply.outcome in (Outcome.ANSWERED, Outcome.MALFORMED)
    if not is_complete or reply.stop_reason == SCHEMA_FAILURE_STOP_REASON:
        return reply, None
    if (reply.output_tokens or 0) > request.max_tokens:
        message = (
            f"the server ignored the limit of {request.max_tokens:,} tokens"
            f" and wrote {reply.output_tokens:,}"
        )
        return replace(reply, outcome=Outcome.CUT_OFF, error=message), None
    try:
        answer, is_recovered = parse_answer(reply.text or "", request.schema, answer_type)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        return replace(reply, outcome=Outcome.MALFORMED, recovered=False, error=str(error)), None
    return replace(reply, outcome=Outcome.ANSWERED, recovered=is_recovered, error=None), answer


def parse_answer[Answer](
    text: str, schema: dict[str, Any], answer_type: type[Answer]
) -> tuple[Answer, bool]:
    """Return the answer in `text`, and whether it had to be recovered.

    Recovery removes a `<think>` block and code fences, converts quoted numbers, and accepts
    repeats of one answer.

    Raises:
        ValueError: If `text` is prose, or has no answer or conflicting answers.
        msgspec.ValidationError: If a JSON value does not match `answer_type`.
    """
    try:
        values, is_wrapped = list(_iter_json_values(text)), False
    except json.JSONDecodeError:
        values, is_wrapped = _extract_wrapped_values(text), True
    values = [_normalize_enum_case(value, schema) for value in values]
    answers = [msgspec.convert(value, answer_type, strict=False) for value in values]
    if not answers:
        raise ValueError("the reply contains no JSON object")
    if any(answer != answers[0] for answer in answers[1:]):
        raise ValueError(f"the reply contains {len(answers)} answers that conflict")
    try:
        msgspec.convert(values[0], answer_type)
    except msgspec.ValidationError:
        return answers[0], True
    return answers[0], is_wrapped or len(answers) > 1


def _extract_wrapped_values(text: str) -> list[Any]:
    """Return the JSON values after a reasoning block, from its code fences if it has any."""
    # Some chat templates put the opening tag in the prompt, so only the closing tag is required.
    text = text.split("</think>", 1)[-1]
    if text.lstrip().startswith("<think>"):
        raise ValueError("the reply ends inside a <think> block")
    segments = text.split("```")
    if len(segments) > 1:
        if any("{" in segment for segment in segments[::2]):
            raise ValueError("the reply has JSON outside its code fence")
        text = "\n".join(_FENCE_LANGUAGE.sub("", segment) for segment in segments[1::2])
    try:
        return list(_iter_json_values(text))
    except json.JSONDecodeError as error:
        raise ValueError(f"the reply is not a JSON object: {error}") from error


def _iter_json_values(text: str) -> Iterator[Any]:
    """Yield the whitespace-separated JSON values that make up `text`."""
    decoder, end_index = json.JSONDecoder(object_pairs_hook=_reject_conflicting_keys), 0
    for _ in range(_MAX_ANSWER_COUNT):
        if not (match := _NON_WHITESPACE.search(text, end_index)):
            return
        _, end_index = decoder.raw_decode(text, match.start())
        # Unlike `json`, msgspec rejects NaN and lone surrogates, which the log cannot store.
        yield msgspec.json.decode(text[match.start() : end_index])
    raise ValueError(f"the reply contains {_MAX_ANSWER_COUNT} or more JSON values")


def _reject_conflicting_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if members.setdefault(key, value) is not value and members[key] != value:
            raise ValueError(f"the key {key!r} has values that conflict")
    return members


def _normalize_enum_case(value: Any, schema: dict[str, Any]) -> Any:
    """Convert each `enum` value to the schema's letter case, which providers do not guarantee."""
    if isinstance(value, str):
        return {name.lower(): name for name in schema.get("enum", ())}.get(value.lower(), value)
    if isinstance(value, list) and "items" in schema:
        return [_normalize_enum_case(item, schema["items"]) for item in value]
    if isinstance(value, dict) and (properties := schema.get("properties")):
        return {
            key: _normalize_enum_case(item, properties.get(key, {})) for key, item in value.items()
        }
    return value
