import json
import shutil
import signal
import subprocess
import sys

import pytest

from support import PROJECT_ROOT
from support.language_models import BLOCK_TIMEOUT_SECONDS, parse_rows

DATA_DIRECTORY = PROJECT_ROOT / "tests/data"
PARTITION_ARGUMENTS = ["--task", "partition", "--player", "openai:mock", "--hands", "3", "--mocked"]


def start_eval_process(harness):
    options = ["--base-url", harness.server_url, "--out", harness.output_directory]
    return subprocess.Popen(
        [sys.executable, "-m", "pokerbot", "eval", *PARTITION_ARGUMENTS, *options],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_only_equal_request_is_reused(harness, server):
    request_counts = []
    for player, arguments in [
        ("openai:mock", []),
        ("openai:mock", []),
        ("openai:mock", ["--seed", 2020]),
        ("openai:mock", ["--max-tokens", 9]),
        ("openai:mock(max_tokens=9)", []),
        ("anthropic:mock", []),
        ("openai:mock", ["--task", "partition"]),
    ]:
        harness.evaluate_mock(player, *arguments, hand_count=2)
        request_counts.append(len(server.requests))
    assert request_counts == [2, 2, 3, 5, 5, 7, 9]


def test_concurrent_evals_make_each_call_once(harness, server):
    server.script = [{"should_block": True}]
    with start_eval_process(harness) as first_process:
        assert server.blocked_event.wait(BLOCK_TIMEOUT_SECONDS)
        with start_eval_process(harness) as second_process:
            first_line = second_process.stderr.readline()
            server.release_event.set()
            assert "Waiting for another command" in first_line
            assert "Calls to make: 0." in second_process.stderr.read()
    assert (first_process.returncode, second_process.returncode, len(server.requests)) == (0, 0, 3)


def test_interrupt_cancels_call_and_rerun_reuses_earlier_replies(harness, server):
    server.script = [{}, {"should_block": True}]
    with start_eval_process(harness) as process:
        assert server.blocked_event.wait(BLOCK_TIMEOUT_SECONDS)
        process.send_signal(signal.SIGINT)
        assert "rerun to resume" in process.communicate(timeout=BLOCK_TIMEOUT_SECONDS)[1]
    assert harness.export_calls()[1]["error"] == "cancelled"
    assert harness.evaluate_mock("openai:mock", "--task", "partition", hand_count=3).exit_code == 0
    assert [call["seed"] for call in harness.export_calls()] == [2019, 2020, 2020, 2021]


@pytest.mark.parametrize(
    ("player", "arguments"),
    [
        ("openai:openai/gpt-5.5", []),
        ("anthropic:claude-haiku-4-5", ["--effort", "low"]),
        ("openai:fenced", []),
        ("openai:reasoning-content", []),
        ("openai:content-parts", []),
    ],
)
def test_reply_logged_by_release_0_2_1_is_reused_and_parsed_again(
    harness, server, player, arguments
):
    log_text = (DATA_DIRECTORY / "released-0.2.1/compatibility/audit.jsonl").read_text()
    harness.output_directory.mkdir()
    log_path = harness.output_directory / "audit.jsonl"
    log_path.write_text(log_text.replace("http://127.0.0.1:1", server.url))
    (row,) = parse_rows(harness.evaluate_mock(player, *arguments, "--json"))
    assert (row["valid"], server.requests) == (1, [])
    harness.evaluate_mock(player, *arguments, "--max-tokens", 2000)
    assert len(server.requests) == 1


def test_reply_logged_by_release_0_1_0_is_reused_if_request_is_equal(harness, server):
    output_directory = shutil.copytree(DATA_DIRECTORY / "released-eval", harness.output_directory)
    log_path, results_path = output_directory / "audit.jsonl", harness.find_file("results.json")
    old_results = json.loads(results_path.read_text())
    players = list(old_results["models"])
    old_url = old_results["models"][players[0]]["server"]
    log_path.write_text("\ufeff" + log_path.read_text().replace(old_url, server.url))
    assert [(call["player"], call["note"]) for call in harness.export_calls()] == list(
        zip(players, ["A guess", "", "", ""], strict=True)
    )
    player_options = [f"--player={name}" for name in players[1:]]
    rows = parse_rows(harness.evaluate_mock(players[0], *player_options, "--json"))
    assert [request.body["model"] for request in server.requests] == ["claude-opus-4-7"]
    assert (old_results["scoreboard"][-1]["valid"], rows[-1]["valid"]) == (0, 1)
    assert rows[0] == old_results["scoreboard"][0] | {"recovered": 0}
    assert json.loads(results_path.read_text()) == old_results


def test_truncated_log_line_repeats_only_its_call(harness, server):
    harness.evaluate_mock("openai:mock", hand_count=2)
    log_path = harness.output_directory / "audit.jsonl"
    log_path.write_bytes(log_path.read_bytes()[:-40])
    assert "line 2" in harness.evaluate_mock("openai:mock", hand_count=2).stderr
    assert len(server.requests) == 3
    assert [call["seed"] for call in harness.export_calls()] == [2019, 2020]
