import pytest

ADAPTIVE = {"type": "adaptive"}


def make_budget(token_count):
    return {"type": "enabled", "budget_tokens": token_count}


@pytest.mark.parametrize(
    ("player", "arguments", "expected_settings"),
    [
        ("anthropic:claude-haiku-4-5-20251001", "", (0, None, 1024, None)),
        ("anthropic:claude-haiku-4-5", "--effort low", (None, None, 8192, make_budget(2048))),
        ("anthropic:claude-haiku-4-5", "--effort high", (None, None, 8192, make_budget(6144))),
        ("anthropic:claude-sonnet-4-5", "--effort low", (None, None, 8192, make_budget(2048))),
        ("anthropic:claude-opus-4-5", "--effort low", (None, "low", 8192, make_budget(4096))),
        ("anthropic:claude-sonnet-4-20250514", "", (0, None, 1024, None)),
        ("anthropic:claude-sonnet-4-6", "", (0, None, 1024, None)),
        ("anthropic:claude-sonnet-4-6", "--effort max", (None, "max", 8192, ADAPTIVE)),
        ("anthropic:claude-opus-4-7", "--max-tokens 64000", (None, "low", 64000, ADAPTIVE)),
        ("anthropic:anthropic/claude-opus-4.8", "", (None, "low", 8192, ADAPTIVE)),
        ("anthropic:claude-haiku-5-5", "", (None, "low", 8192, None)),
        ("anthropic:mock", "--no-temperature", (None, None, 1024, None)),
        ("openai:gpt-4.1", "", (0, None, 1024, None)),
        ("openai:gpt-5.5", "", (None, "low", 8192, None)),
        ("openai:gpt-5.5", "--effort none", (0, "none", 1024, None)),
        ("openai:openai/gpt-5.5", "", (None, "low", 8192, None)),
        ("openai:openrouter/openai/o4-mini", "", (None, "low", 8192, None)),
        ("openai:openai/gpt-oss-20b", "", (None, "low", 8192, None)),
        ("openai:openai/gpt-4.1", "", (0, None, 1024, None)),
        ("openai:anthropic/claude-opus-4.8", "", (None, "low", 8192, None)),
        ("openai:local:7b", "--effort high", (None, "high", 8192, None)),
    ],
)
def test_request_has_settings_that_model_accepts(
    harness, server, player, arguments, expected_settings
):
    harness.evaluate_mock(player, "--task", "partition", "--cards", 6, *arguments.split())
    (body,) = [request.body for request in server.requests]
    if config := body.get("output_config"):
        effort, max_tokens = config.get("effort"), body["max_tokens"]
    else:
        is_openai_model = "gpt-5" in player or "o4" in player
        effort = body.get("reasoning_effort")
        max_tokens = body["max_completion_tokens" if is_openai_model else "max_tokens"]
    assert (body.get("temperature"), effort, max_tokens, body.get("thinking")) == expected_settings
    assert None not in body.values() and body["model"] == player.partition(":")[2]
    (call,) = harness.export_calls()
    keys = ("temperature", "effort", "max_tokens", "thinking")
    assert tuple(call[key] for key in keys) == expected_settings
