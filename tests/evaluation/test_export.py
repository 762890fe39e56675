import json
import shutil

import pytest
from click.testing import CliRunner

from golden.harness import assert_has_values
from pokerbot.cli.main import cli
from support import PROJECT_ROOT
from support.language_models import parse_csv

FILE_NAMES = ("results.json", "answers.csv", "report.html")


def run_report(directory):
    return CliRunner().invoke(cli, ["report", str(directory)])


@pytest.mark.parametrize(
    "arguments", [["--player", "random"], ["--task", "partition", "--cards", 7]]
)
def test_report_without_new_reviews_writes_identical_files(harness, server, arguments):
    server.script = [{"text": "No."}, {"status": 400}]
    harness.evaluate_mock("openai:mock", *arguments, hand_count=3)
    expected_contents = list(map(harness.read_file, FILE_NAMES))
    for name in FILE_NAMES[1:]:
        harness.find_file(name).unlink()
    assert run_report(harness.output_directory).exit_code == 0
    assert list(map(harness.read_file, FILE_NAMES)) == expected_contents


def test_report_updates_reviews_without_calls_and_retains_them_after_clear(harness, server):
    harness.evaluate_mock("openai:mock")
    harness.run_command("audit", "reject", harness.export_calls()[0]["id"], "--note", "a guess")
    for _ in range(2):
        assert run_report(harness.find_file("results.json").parent).exit_code == 0
        assert all("a guess" in harness.read_file(name) for name in FILE_NAMES)
        assert parse_csv(harness.read_file("answers.csv"))[-1]["decision"] == "rejected"
        harness.run_command("audit", "clear", "--yes")
    assert len(server.requests) == 1


def test_report_backs_up_edited_file(harness):
    harness.evaluate_mock("openai:mock")
    harness.find_file("answers.csv").write_text("edited")
    assert "answers.backup-1.csv" in run_report(harness.output_directory).stderr
    assert harness.read_file("answers.backup-1.csv") == "edited"


@pytest.mark.parametrize("source", ["released-eval", "released-0.2.1/eval"])
def test_report_of_released_evaluation_preserves_values(tmp_path, source):
    directory = shutil.copytree(PROJECT_ROOT / "tests/data" / source, tmp_path / "eval")
    old_results = {path: json.loads(path.read_text()) for path in directory.glob("*/results.json")}
    assert old_results and run_report(directory).exit_code == 0
    for path, expected in old_results.items():
        actual = json.loads(path.read_text())
        assert_has_values(actual, expected, ignored_keys=["decision", "note"])
        assert "rejected" in path.read_text() or "accepted" in path.read_text()
        assert expected["answers"][-1]["call"] in path.with_name("report.html").read_text()


@pytest.mark.parametrize(
    "change", [{"version": 2}, {"answers": []}, {"hands": 10**12}, {"baseline": "nobody"}]
)
def test_report_with_invalid_results_fails_and_preserves_file(harness, change):
    harness.evaluate_mock("openai:mock")
    path = harness.find_file("results.json")
    path.write_text(text := json.dumps(json.loads(path.read_text()) | change))
    assert str(path) in str(run_report(harness.output_directory).exception)
    assert path.read_text() == text
