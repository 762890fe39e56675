"""Release 0.2.1's prompts, audit log and evaluation results."""

import json

import pytest

from golden.harness import (
    MODEL_COMMANDS,
    RELEASED_DIRECTORY,
    RELEASED_SERVER_URL,
    assert_has_keys,
    assert_has_values,
    parse_json_lines,
    read_csv,
    read_json,
    read_json_lines,
    run_model_command,
    run_pokerbot,
    start_mock_server,
)

EVALUATION_DIRECTORY = RELEASED_DIRECTORY / "eval"


def get_prompt_bytes(request):
    """Return the messages and the schema of a request body, with the order of keys preserved."""
    keys = ("system", "messages", "response_format", "output_config")
    return json.dumps([request.get(key) for key in keys])


@pytest.mark.parametrize("task", MODEL_COMMANDS)
def test_new_calls_have_released_prompts_and_log_keys(task, tmp_path):
    with start_mock_server() as server:
        run_model_command(task, server, tmp_path)
    expected_requests = read_json(EVALUATION_DIRECTORY / "requests.json")[task]
    assert sorted(map(get_prompt_bytes, server.requests)) == sorted(
        map(get_prompt_bytes, expected_requests)
    )
    released_log = read_json_lines(EVALUATION_DIRECTORY / "audit.jsonl")
    assert_has_keys(
        read_json_lines(tmp_path / "audit.jsonl"),
        [line for line in released_log if line.get("task") == task],
    )


@pytest.mark.parametrize("task", MODEL_COMMANDS)
def test_released_replies_are_reused_with_no_call(task, tmp_path):
    with start_mock_server() as server:
        log_text = (EVALUATION_DIRECTORY / "audit.jsonl").read_text("utf-8")
        log_text = log_text.replace(RELEASED_SERVER_URL, server.url)
        (tmp_path / "audit.jsonl").write_text(log_text, "utf-8")
        output = run_model_command(task, server, tmp_path)
    assert server.requests == []
    assert (tmp_path / "audit.jsonl").read_text("utf-8") == log_text
    if task == "play":
        (differences,) = tmp_path.glob("differences-*.csv")
        assert_has_values(read_csv(differences), read_csv(EVALUATION_DIRECTORY / "differences.csv"))
        return
    (expected,), (actual,) = EVALUATION_DIRECTORY.glob(f"{task}-*"), tmp_path.glob(f"{task}-*")
    expected_results = read_json(expected / "results.json")
    assert_has_values(read_json(actual / "results.json"), expected_results, ["server"])
    assert_has_values(read_csv(actual / "answers.csv"), read_csv(expected / "answers.csv"))
    assert_has_values(parse_json_lines(output), expected_results["scoreboard"])


def test_audit_export_of_released_log_has_released_values(tmp_path):
    arguments = [
        "audit",
        "export",
        "--format",
        "json",
        "--task",
        "spots",
        "--out",
        EVALUATION_DIRECTORY,
    ]
    output = run_pokerbot(*arguments, directory=tmp_path)
    assert_has_values(
        json.loads(output), read_json(RELEASED_DIRECTORY / "stdout/audit-export.json")
    )
