"""Both real SDKs against the mock."""

import json
import socket
import sys

import pytest

from support.language_models import parse_rows, start_mock_server

for_each_provider = pytest.mark.parametrize("provider", ["anthropic", "openai"])
API_KEY = "sk-test-0123456789"


@pytest.mark.parametrize(
    ("provider", "response", "expected_outcome"),
    [
        *[
            (provider, response, outcome)
            for provider in ("anthropic", "openai")
            for response, outcome in [
                ({}, "answered"),
                ({"text": "I would call."}, "malformed"),
                ({"output_tokens": 1025}, "cut off"),
                ({"status": 400}, "failed call"),
                ({"status": 307}, "failed call"),
                ({"raw": "<html>"}, "failed call"),
                ({"raw": '{"choices": []}'}, "failed call"),
                ({"raw": '{"a":' * 100_000}, "failed call"),
            ]
        ],
        ("anthropic", {"stop_reason": "max_tokens"}, "cut off"),
        ("anthropic", {"stop_reason": "model_context_window_exceeded"}, "cut off"),
        ("anthropic", {"stop_reason": "schema_enforcement_failed"}, "malformed"),
        ("anthropic", {"stop_reason": "refusal", "refusal": "general_harms"}, "refused"),
        ("openai", {"stop_reason": "length"}, "cut off"),
        ("openai", {"stop_reason": "content_filter"}, "refused"),
        ("openai", {"refusal": "No gambling."}, "refused"),
    ],
)
def test_response_gives_outcome_without_retry(
    harness, server, provider, response, expected_outcome
):
    server.script = [response]
    (row,) = parse_rows(harness.evaluate_mock(f"{provider}:mock", "--json", hand_count=2))
    call, _ = harness.export_calls()
    assert len(server.requests) == 2
    assert (call["outcome"], call["refusal"]) == (expected_outcome, response.get("refusal"))
    assert row["hands"] == 2 - row["failed"] == 2 - (expected_outcome == "failed call")
    assert row["valid"] == 1 + (expected_outcome == "answered")


@for_each_provider
def test_rate_limit_is_retried_and_call_is_logged(harness, server, provider):
    server.script = [{"status": 429}] * 2
    assert harness.evaluate_mock(f"{provider}:mock").exit_code == 0
    (call,) = harness.export_calls()
    assert (call["outcome"], call["attempts"]) == ("answered", 3)
    assert call["latency_s"] < call["total_latency_s"]
    assert (call["input_tokens"], call["output_tokens"], call["served_by"]) == (11, 7, "mock")
    assert call["parsed"] == json.loads(call["text"])
    assert call["validation"]["valid"] and json.loads(call["raw"])["model"] == "mock"
    assert call["request_body"] == server.requests[-1].body


@for_each_provider
@pytest.mark.parametrize(
    ("headers", "timeout"),
    [
        ({"retry-after": "3600"}, 600),
        ({"retry-after": "30"}, 29),
        ({"retry-after-ms": "3600000"}, 600),
        ({"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}, 600),
    ],
)
def test_retry_after_above_limit_fails_without_waiting(harness, server, provider, headers, timeout):
    server.script = [{"status": 429, "headers": headers}]
    result = harness.evaluate_mock(f"{provider}:mock", "--timeout", timeout)
    assert len(server.requests) == 1 and "not retried: Retry-After is" in str(result.exception)


@for_each_provider
def test_connection_error_names_server(harness, monkeypatch, provider):
    monkeypatch.setattr(f"{provider}._base_client.INITIAL_RETRY_DELAY", 0)
    with socket.socket() as unlistening_socket:
        unlistening_socket.bind(("127.0.0.1", 0))
        harness.server_url = f"http://127.0.0.1:{unlistening_socket.getsockname()[1]}"
        result = harness.evaluate_mock(f"{provider}:mock")
    assert f"no reply from {harness.server_url}" in str(result.exception)
    assert harness.export_calls()[0]["attempts"] == 3


@for_each_provider
@pytest.mark.parametrize("uses_variable", [False, True])
def test_provider_key_is_not_sent_to_other_server(
    harness, server, monkeypatch, provider, uses_variable
):
    for suffix in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID"):
        monkeypatch.setenv(f"{provider.upper()}_{suffix}", API_KEY)
    custom_headers = f"Authorization: {API_KEY}\nX-Key: {API_KEY}"
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", custom_headers)
    monkeypatch.setenv("POKERBOT_SERVER_KEY", "server-key")
    if uses_variable:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url)
    url_option = [] if uses_variable else ["--base-url", server.url]
    harness.run_command("eval", "--player", f"{provider}:mock", "--hands", 1, *url_option)
    (request,) = server.requests
    assert API_KEY not in str(request.headers) and not request.path.startswith("/provider")
    assert request.headers["authorization"] == "Bearer server-key"


def test_each_server_receives_only_its_own_key(harness, server, monkeypatch):
    monkeypatch.setenv("POKERBOT_SERVER_KEY", "first-key")
    monkeypatch.setenv("SECOND_KEY", "second-key")
    with start_mock_server() as second_server:
        harness.evaluate_mock(
            "openai:a",
            f"--player=openai:b(base_url={second_server.url!r})",
            f"--player=openai:c(base_url={second_server.url!r}, key_variable='SECOND_KEY')",
        )
    requests = server.requests + second_server.requests
    assert [(request.body["model"], request.headers["authorization"]) for request in requests] == [
        ("a", "Bearer first-key"),
        ("b", "Bearer none"),
        ("c", "Bearer second-key"),
    ]
    assert len(server.requests) == 1


@for_each_provider
def test_key_is_absent_from_files_and_messages(harness, server, monkeypatch, provider):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", f"{API_KEY}\n")
    server.script = [
        {"status": 401, "text": API_KEY[:12]},
        {"status": 400, "text": API_KEY},
        {"text": API_KEY},
    ]
    result = harness.run_command("eval", "--player", f"{provider}:mock", "--hands", 3)
    assert len(server.requests) == 3
    for request in server.requests:
        assert request.path.startswith("/provider") and API_KEY in str(request.headers)
    paths = [path for path in harness.output_directory.rglob("*") if path.is_file()]
    contents = result.output + "".join(path.read_text("utf-8") for path in paths)
    assert "[key]" in contents and API_KEY[:12] not in contents
    assert "AI-generated" in harness.read_file("report.html")


def test_missing_key_of_any_model_prevents_all_calls(harness, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    result = harness.run_command("eval", "--player", "openai:mock", "--player", "anthropic:mock")
    assert "set ANTHROPIC_API_KEY" in str(result.exception) and not server.requests


def test_missing_sdk_error_names_extra(harness, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    assert "requires the openai package" in str(harness.evaluate_mock("openai:mock").exception)
