# ruff: noqa: F811
import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.language_models import harness, parse_csv, parse_rows, server  # noqa: F401


def test_eval_json_prints_named_players_and_sends_nothing(harness, server):
    arguments = ["--task", "partition", "--player", "singletons", "--json"]
    (row,) = parse_rows(harness.run_command("eval", *arguments))
    assert (row["player"], row["hands"], row["valid"]) == ("singletons", 30, 30)
    assert row["mean_gap_ci"][0] < row["mean_gap"] < row["mean_gap_ci"][1]
    assert (row["versus"]["baseline"], row["versus"]["ahead"]) == ("greedy", 0)
    assert row["versus"]["ci"][1] < 0
    assert not server.requests and not (harness.output_directory / "audit.jsonl").exists()


def test_eval_deals_by_seed_and_overwrites_no_other_result(harness):
    for player, seed in [("random", 7), ("random", 8), ("random", 8), ("threshold", 8)]:
        harness.run_command("eval", "--player", player, "--seed", seed, "--hands", 2)
    runs = [parse_csv(path.read_text()) for path in harness.output_directory.glob("*/answers.csv")]
    assert len(runs) == 3
    questions = {(row["seed"], row["question"]) for run in runs for row in run}
    assert sorted(seed for seed, _ in questions) == ["7", "8", "9"]


def test_eval_with_constant_gap_reports_no_interval(harness):
    result = harness.run_command("eval", "--task", "partition", "--player", "exact")
    assert "no interval" in result.stdout and "no interval" in harness.read_file("report.html")


def test_eval_accepts_module_name_and_parameters(harness):
    players = ["--player=pokerbot.strategy.pot_odds:play_pot_odds", "--player=threshold(call_at=0)"]
    rows = parse_rows(harness.run_command("eval", *players, "--hands", 5, "--json"))
    assert rows[0]["versus"]["mean"] == 0
    answers = parse_csv(harness.read_file("answers.csv"))
    assert {row["answer"] for row in answers if row["player"] == rows[1]["player"]} == {"call"}


def test_eval_tolerates_strategy_that_prints_and_changes_directory(tmp_path):
    (tmp_path / "helper.py").write_text("from pokerbot.strategy.pot_odds import play_pot_odds\n")
    (tmp_path / "verbose.py").write_text(
        "import os, sys\n"
        "print('loading'); os.makedirs('other'); os.chdir('other')\n"
        "def play(spot):\n"
        "    print('deciding', file=sys.__stdout__); os.system('echo subprocess')\n"
        "    import helper\n"
        "    return helper.play_pot_odds(spot)\n"
    )
    command = [Path(sys.executable).with_name("pokerbot"), "eval", "--player", "verbose:play"]
    process = subprocess.run(
        [*command, "--hands", "2", "--json"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert json.loads(process.stdout)["hands"] == 2
    assert all(line in process.stderr for line in ("loading", "deciding", "subprocess"))
    assert list(tmp_path.glob("results/eval/*/results.json"))


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("--player greedy", "unknown player 'greedy' for the spots task"),
        ("--baseline greedy", "unknown player 'greedy' for the spots task"),
        ("--task partition --player a:b", "choose exact, greedy, singletons"),
        ("--player missing_module:f", "missing_module"),
        ("--player openai:", "names no model"),
        ("--hands 100001", "100000"),
        ("--cards 7", "--task partition"),
        ("--effort low", "require a model"),
        ("--player anthropic:m --effort none", "accepts an effort of low"),
        ("--player anthropic:claude-opus-4-5 --effort max", "low, medium, high, not 'max'"),
        ("--player anthropic:claude-haiku-4-5 --effort low --max-tokens 99", "above 1024"),
        ("--player openai:m --mocked", "--base-url"),
        ("--player openai:m --base-url 127.0.0.1:1", "must look like"),
        ("--player openai:m --base-url http://me:secret@127.0.0.1:1", "no password"),
        ("--player openai:m(base_url='http://me:secret@127.0.0.1:1')", "no password"),
        ("--player openai:m(efort='low')", "no parameter 'efort': choose base_url, effort"),
        ("--player openai:m(max_tokens=0)", "max_tokens"),
        ("--player openai:m(key_variable='sk-secret')", "key_variable"),
        (
            "--player openai:m(key_variable='OPENAI_API_KEY') --base-url http://127.0.0.1:1",
            "only to its provider",
        ),
    ],
)
def test_eval_usage_error_names_cause_and_writes_nothing(harness, arguments, expected_message):
    result = harness.run_command("eval", *arguments.split())
    assert (result.exit_code, harness.output_directory.exists()) == (2, False)
    assert expected_message in result.stderr and "secret" not in result.stderr


def test_eval_labels_mocked_answers_in_every_output(harness):
    outputs = [
        harness.evaluate_mock("openai:m").stdout,
        harness.run_command("audit").stdout,
        harness.read_file("report.html"),
    ]
    assert all("mocked" in output and "AI-generated" not in output for output in outputs)
    assert parse_csv(harness.read_file("answers.csv"))[-1]["label"] == "mocked"
    assert json.loads(harness.read_file("results.json"))["scoreboard"][0]["mocked"]


def test_eval_help_groups_model_options(harness):
    general_help, model_help = harness.run_command("eval", "--help").stdout.split("model options:")
    assert "--max-calls" in model_help and "--max-calls" not in general_help
