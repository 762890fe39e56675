"""Compatible servers' deviations, each mocked with the response that the server sends."""

import json

import pytest

from pokerbot.evaluation.tasks import make_task
from support.language_models import CALL_ANSWER, parse_rows

GEMINI_STORE_ERROR = {
    "status": 400,
    "raw": json.dumps([{"error": {"message": 'Unknown name "store": Cannot find field.'}}]),
}
MISTRAL_STORE_ERROR = {
    "status": 422,
    "raw": json.dumps({"detail": [{"type": "extra_forbidden", "loc": ["body", "store"]}]}),
}
DEEPSEEK_FORMAT_ERROR = {"status": 400, "text": "This response_format type is unavailable now"}
MISTRAL_PARTS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": "Perhaps fold."}]},
    {"type": "text", "text": CALL_ANSWER[:10]},
    {"type": "text", "text": CALL_ANSWER[10:]},
]


@pytest.mark.parametrize(
    "message",
    [
        {"content": "", "reasoning_content": CALL_ANSWER},
        {"content": None, "reasoning": CALL_ANSWER},
        {"content": CALL_ANSWER, "reasoning_content": CALL_ANSWER.replace("call", "fold")},
        {"content": MISTRAL_PARTS},
    ],
)
def test_answer_in_reasoning_or_content_parts_is_scored(harness, server, message):
    server.script = [{"message": message}]
    (row,) = parse_rows(harness.evaluate_mock("openai:mock", "--json"))
    assert (row["valid"], harness.export_calls()[0]["parsed"]["action"]) == (1, "call")


def test_prose_in_reasoning_content_is_malformed(harness, server):
    server.script = [{"message": {"content": "", "reasoning_content": f"Maybe {CALL_ANSWER}?"}}]
    (row,) = parse_rows(harness.evaluate_mock("openai:mock", "--json"))
    assert row["outcomes"]["malformed"] == 1


@pytest.mark.parametrize("error", [GEMINI_STORE_ERROR, MISTRAL_STORE_ERROR])
def test_rejected_store_is_dropped_and_sent_body_is_logged(harness, server, error):
    server.select_response = lambda body: error if "store" in body else {}
    (row,) = parse_rows(harness.evaluate_mock("openai:mock", "--json", hand_count=3))
    bodies = [request.body for request in server.requests]
    assert row["valid"] == 3 and ["store" in body for body in bodies] == [True, False, False, False]
    assert [call["request_body"] for call in harness.export_calls()] == bodies[1:]


@pytest.mark.parametrize("accepted_format", [{"type": "json_object"}, None])
def test_rejected_json_schema_moves_schema_to_prompt(harness, server, accepted_format):
    server.select_response = lambda body: (
        {} if body.get("response_format") == accepted_format else DEEPSEEK_FORMAT_ERROR
    )
    for _ in range(2):
        (row,) = parse_rows(harness.evaluate_mock("openai:mock", "--json", hand_count=2))
        assert row["valid"] == 2
    assert len(server.requests) == (3 if accepted_format else 4)
    call = harness.export_calls()[-1]
    assert call["request_body"] == server.requests[-1].body
    assert json.dumps(call["schema"]) in call["request_body"]["messages"][0]["content"]


def test_fallback_that_fails_is_not_used_for_later_calls(harness, server):
    server.script = [DEEPSEEK_FORMAT_ERROR] * 3
    (row,) = parse_rows(harness.evaluate_mock("openai:mock", "--json", hand_count=2))
    assert (row["failed"], len(server.requests)) == (1, 4)
    assert server.requests[-1].body["response_format"]["type"] == "json_schema"


def test_request_to_openai_has_max_completion_tokens_and_store(harness, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789")
    harness.run_command("eval", "--player", "openai:gpt-4.1", "--task", "partition", "--hands", 1)
    body = server.requests[0].body
    assert (body["max_completion_tokens"], body["store"]) == (1024, False)
    assert "max_tokens" not in body


def test_cards_in_other_letter_case_are_valid(harness, server):
    task = make_task("partition")
    answer = task.get_optimal_answers(task.deal_problem(2019))[0]
    groups = [[card.swapcase() for card in group] for group in answer.groups]
    server.default_text = json.dumps({"groups": groups, "claimed_score": answer.claimed_score})
    (row,) = parse_rows(harness.evaluate_mock("openai:mock", "--task", "partition", "--json"))
    assert (row["optimal"], row["claims_right"]) == (1, 1)
