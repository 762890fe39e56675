"""`report`, `grade`, and the error output of commands that cannot start."""

import shutil

import pytest

from pokerbot.journal.run_directory import DERIVED_FILENAMES
from support import EXAMPLE_DIRECTORY


def test_report_rebuilds_example_and_backs_up_edit(pokerbot, tmp_path):
    names, directory = [*DERIVED_FILENAMES, "final_table.png"], tmp_path / "run"
    shutil.copytree(EXAMPLE_DIRECTORY, directory, ignore=shutil.ignore_patterns(*names))
    (directory / "summary.md").write_text("My notes")
    process = pokerbot("report", "run")
    assert process.returncode == 0 and str(directory / "summary.backup-1.md") in process.stderr
    assert (directory / "summary.backup-1.md").read_text() == "My notes"
    for name in names:
        assert (directory / name).read_bytes() == (EXAMPLE_DIRECTORY / name).read_bytes(), name


def test_grade_names_failed_rules_and_escapes_file_names(pokerbot, tmp_path):
    directory = tmp_path / "run"
    shutil.copytree(EXAMPLE_DIRECTORY, directory, ignore=shutil.ignore_patterns("summary.md"))
    csv_file = directory / "hands.csv"
    csv_file.write_text(csv_file.read_text().replace(",Call,", ",Check,", 1))
    (directory / "bot\x1b[2J.py").write_text(" ".join(["import", "poker_" + "solver"]))
    process = pokerbot("grade", "run")
    failures = [line for line in process.stdout.splitlines() if line.startswith("FAIL")]
    assert process.returncode == 1 and "vision judge" in process.stdout
    expected_texts = ("'Check'", "summary.md is missing", r"bot\x1b[2J.py")
    assert all(text in line for text, line in zip(expected_texts, failures, strict=True))


@pytest.mark.parametrize(
    ("arguments", "environment", "exit_status", "expected_text"),
    [
        (("equity", "Ah Ah"), {}, 2, "duplicate card"),
        (("report", "."), {}, 1, "run.jsonl is missing"),
        (("replay", "."), {}, 1, "no screenshot"),
        (("play", "--strategy", "nosuch"), {}, 1, "unknown strategy"),
        (("play",), {"PATH": "/nowhere"}, 1, "is not installed: sudo apt-get install"),
        (("play", "--attach"), {}, 1, "DISPLAY is not set"),
    ],
)
def test_command_failure_prints_one_line(
    pokerbot, tmp_path, arguments, environment, exit_status, expected_text
):
    process = pokerbot(*arguments, **environment)
    (line,) = (line for line in process.stderr.splitlines() if line and "Compiling" not in line)
    assert process.returncode == exit_status and expected_text in line
    assert not list(tmp_path.iterdir())
