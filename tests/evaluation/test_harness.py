import json

import pytest

from support.language_models import CALL_ANSWER, parse_csv, parse_rows

NOT_FOUND = {"status": 404, "text": "no such model"}


def get_hand_counts(result):
    return {row["player"]: row["hands"] for row in parse_rows(result)}


def fail_model(server, model_id):
    server.select_response = lambda body: NOT_FOUND if body["model"] == model_id else {}


def test_failed_call_excludes_hand_for_all_players_until_rerun(harness, server):
    server.script = [{}, *[{"status": 429}] * 3]
    arguments = ("openai:mock", "--player", "random", "--json")
    result = harness.evaluate_mock(*arguments, hand_count=3)
    assert get_hand_counts(result) == {"openai:mock": 2, "random": 2}
    full_set = json.loads(harness.read_file("results.json"))["full_set"]
    assert {row["player"]: row["hands"] for row in full_set} == {
        "exact": 3,
        "pot-odds": 3,
        "random": 3,
    }
    assert "HTTP 429" in harness.read_file("report.html")
    server.requests.clear()
    result = harness.evaluate_mock(*arguments, hand_count=3)
    assert get_hand_counts(result) == {"openai:mock": 3, "random": 3}
    assert len(server.requests) == 1


@pytest.mark.parametrize("hand_count", [2, 8])
def test_model_without_replies_leaves_other_players_scored(harness, server, hand_count):
    fail_model(server, "broken")
    arguments = ("openai:broken", "--player", "openai:mock", "--player", "random")
    result = harness.evaluate_mock(*arguments, "--json", hand_count=hand_count)
    assert get_hand_counts(result) == {"openai:mock": hand_count, "random": hand_count}
    assert result.exit_code == 1 and "no such model" in str(result.exception)
    assert len(server.requests) == hand_count + min(hand_count, 5)
    table = harness.evaluate_mock(*arguments, hand_count=hand_count).stdout
    assert "openai:broken is not scored" in table


def test_model_stopped_midway_excludes_no_hands_of_other_players(harness, server):
    server.script = [{}, *[NOT_FOUND] * 9]
    result = harness.evaluate_mock("openai:mock", "--player", "random", "--json", hand_count=30)
    assert (result.exit_code, len(server.requests)) == (1, 6)
    assert get_hand_counts(result) == {"openai:mock": 1, "random": 30}
    assert "scored on only 1 of the 30 hands" in harness.read_file("report.html")
    assert "failed call 5, not sent 24" in harness.read_file("report.html")


@pytest.mark.parametrize("other_players", [[], ["--player", "random"]])
def test_baseline_without_replies_gives_no_differences(harness, server, other_players):
    fail_model(server, "broken")
    result = harness.evaluate_mock("openai:broken", "--baseline", "openai:broken", *other_players)
    assert "openai:broken is not scored" in result.stdout
    rows = json.loads(harness.read_file("results.json"))["scoreboard"]
    assert [row["versus"] for row in rows] == [None] * bool(other_players)


def test_consecutive_cut_off_replies_stop_model_with_hint(harness, server):
    cut_off = {"message": {"content": "", "reasoning": "Let me see"}, "stop_reason": "length"}
    server.select_response = lambda body: {} if body.get("reasoning_effort") == "none" else cut_off
    result = harness.evaluate_mock("openai:qwen3:8b", hand_count=12)
    assert (result.exit_code, len(server.requests)) == (1, 10)
    assert "--max-tokens" in str(result.exception) and "--effort none" in str(result.exception)
    result = harness.evaluate_mock("openai:qwen3:8b", "--effort", "none", "--json", hand_count=12)
    assert (result.exit_code, parse_rows(result)[0]["valid"]) == (0, 12)


def test_recovered_answer_is_counted_in_log_and_scoreboard(harness, server):
    server.script = [{"text": f"```json\n{CALL_ANSWER}\n```"}]
    assert "answered 2 (recovered 1)" in harness.evaluate_mock("openai:mock", hand_count=2).stdout
    (row,) = json.loads(harness.read_file("results.json"))["scoreboard"]
    assert (row["valid"], row["recovered"]) == (2, 1)
    assert [call["seed"] for call in harness.export_calls("--recovered")] == [2019]
    assert harness.run_command("audit").stdout.count("answered (recovered)") == 1


def test_one_model_at_two_efforts_is_paired_against_baseline(harness, server):
    fold = {"text": CALL_ANSWER.replace("call", "fold")}
    server.select_response = lambda body: fold if body["reasoning_effort"] == "low" else {}
    baseline, player = 'openai:mock(effort="low")', 'openai:mock(effort="high", max_tokens=99)'
    rows = parse_rows(harness.evaluate_mock(player, "--baseline", baseline, "--json", hand_count=4))
    assert [row["player"] for row in rows] == [player, baseline]
    assert rows[0]["versus"]["baseline"] == baseline and rows[1]["versus"] is None
    assert rows[0]["versus"]["mean"] == pytest.approx(rows[0]["mean_score"]) != 0
    assert [request.body["max_tokens"] for request in server.requests] == [99, 8192] * 4


def test_default_baseline_row_is_displayed_when_not_named(harness):
    table = harness.run_command("eval", "--task", "partition", "--player", "singletons").stdout
    assert any(line.startswith("greedy ") for line in table.splitlines())
    assert '<th scope="row">greedy' in harness.read_file("report.html")


def test_max_calls_limits_new_calls_and_rerun_resumes(harness, server):
    arguments = ("openai:a", "--player", "openai:b", "--max-calls", 4, "--json")
    result = harness.evaluate_mock(*arguments, hand_count=3)
    assert "Calls to make: 4 (--max-calls; 6 are needed)" in result.stderr
    assert (result.exit_code, get_hand_counts(result)) == (1, {"openai:a": 2, "openai:b": 2})
    assert [row["call"] for row in parse_csv(harness.read_file("answers.csv"))[-2:]] == ["", ""]
    result = harness.evaluate_mock(*arguments, hand_count=3)
    assert "Calls to make: 2." in result.stderr
    assert (result.exit_code, len(server.requests)) == (0, 6)
