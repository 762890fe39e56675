"""The generation settings that a model accepts, inferred from its name."""

import re

from pokerbot.errors import PokerbotError
from pokerbot.llm.messages import GenerationSettings

_DEFAULT_MAX_TOKENS = 1024
_REASONING_MAX_TOKENS = 8192
_MIN_THINKING_BUDGET = 1024
_THINKING_BUDGET_FRACTIONS = frozendict(low=0.25, medium=0.5, high=0.75, xhigh=0.85, max=0.9)
_CLAUDE_EFFORTS = tuple(_THINKING_BUDGET_FRACTIONS)
_OPENAI_EFFORTS = ("none", "minimal", *_CLAUDE_EFFORTS)
_CLAUDE_NAME = re.compile(r"claude-(?:[a-z]+-)?(?:(\d+)(?:[-.](\d)(?!\d))?)?")
_OPENAI_REASONING_NAME = re.compile(r"(ft:)?(o\d|gpt-[5-9](?!.*chat))")
_ROUTER_PREFIX = re.compile(r"^(.*/)?(openai\.)?")


def is_openai_reasoning_model(model_id: str) -> bool:
    """Return whether `model_id` names an o-series model or GPT-5 or later, via a router too.

    >>> [is_openai_reasoning_model(name) for name in ("openai/gpt-5.5", "o3", "gpt-5-chat-latest")]
    [True, True, False]
    """
    return bool(_OPENAI_REASONING_NAME.match(_ROUTER_PREFIX.sub("", model_id.lower())))


def get_accepted_efforts(provider_name: str, model_id: str) -> tuple[str, ...]:
    if provider_name != "anthropic":
        return _OPENAI_EFFORTS
    version = _parse_claude_version(model_id)
    if version == (4, 6):
        return ("low", "medium", "high", "max")
    return ("low", "medium", "high") if _is_opus_4_5(model_id) else _CLAUDE_EFFORTS


def resolve_settings(
    provider_name: str, model_id: str, effort: str | None, max_tokens: int | None
) -> GenerationSettings:
    """Return the settings to send, given the user's `effort` and `max_tokens`.

    Where Claude has no `effort` parameter, the effort selects the thinking budget instead.
    """
    version = _parse_claude_version(model_id)
    is_reasoning_model = (
        is_openai_reasoning_model(model_id)
        or "gpt-oss" in model_id.lower()
        or (version or (0, 0)) >= (4, 7)
    )
    if provider_name == "anthropic" and version and version < (4, 6) and effort:
        has_effort = _is_opus_4_5(model_id)
        max_tokens = max_tokens or _REASONING_MAX_TOKENS
        if max_tokens <= _MIN_THINKING_BUDGET:
            raise PokerbotError(
                f"{model_id} with an effort requires --max-tokens above {_MIN_THINKING_BUDGET},"
                f" not {max_tokens}"
            )
        if not has_effort:
            thinking = _build_thinking_budget(max_tokens, _THINKING_BUDGET_FRACTIONS[effort])
            return GenerationSettings(
                temperature=None, effort=None, max_tokens=max_tokens, thinking=thinking
            )
    return _apply_defaults(provider_name, model_id, effort, max_tokens, is_reasoning_model)


def resolve_legacy_settings(
    provider_name: str, model_id: str, effort: str | None, max_tokens: int | None
) -> GenerationSettings:
    """Return the settings that release 0.2.1 sent, by which its logged replies are matched."""
    if provider_name == "anthropic":
        is_reasoning_model = (_parse_claude_version(model_id) or (0, 0)) >= (4, 7)
    else:
        is_reasoning_model = bool(_OPENAI_REASONING_NAME.match(model_id))
    return _apply_defaults(provider_name, model_id, effort, max_tokens, is_reasoning_model)


def _apply_defaults(
    provider_name: str,
    model_id: str,
    effort: str | None,
    max_tokens: int | None,
    is_reasoning_model: bool,
) -> GenerationSettings:
    effort = effort or ("low" if is_reasoning_model else None)
    if effort in (None, "none"):
        max_tokens = max_tokens or _DEFAULT_MAX_TOKENS
        return GenerationSettings(temperature=0, effort=effort, max_tokens=max_tokens)
    max_tokens, thinking = max_tokens or _REASONING_MAX_TOKENS, None
    version = _parse_claude_version(model_id)
    if provider_name == "anthropic" and version and version < (5, 0):  # 5 thinks by default
        is_adaptive = version >= (4, 6)
        thinking = {"type": "adaptive"} if is_adaptive else _build_thinking_budget(max_tokens, 0.5)
    return GenerationSettings(
        temperature=None, effort=effort, max_tokens=max_tokens, thinking=thinking
    )


def _build_thinking_budget(max_tokens: int, fraction: float) -> dict[str, str | int]:
    budget_tokens = max(_MIN_THINKING_BUDGET, int(max_tokens * fraction))
    return {"type": "enabled", "budget_tokens": budget_tokens}


def _parse_claude_version(model_id: str) -> tuple[int, int] | None:
    """Return (major, minor), or None for another model. An unnumbered preview sorts last."""
    match = _CLAUDE_NAME.search(model_id)
    return (int(match[1] or 99), int(match[2] or 0)) if match else None


def _is_opus_4_5(model_id: str) -> bool:
    return "opus" in model_id and _parse_claude_version(model_id) == (4, 5)
