"""The grading rules."""

import shutil

from pokerbot.reports.grading import grade_directory
from support import EXAMPLE_DIRECTORY


def test_grade_directory_example_passes():
    checks = grade_directory(EXAMPLE_DIRECTORY)
    assert len(checks) == 13 and all(check.passed for check in checks)


def test_grade_directory_deeply_nested_log_fails_one_rule(tmp_path):
    directory = shutil.copytree(EXAMPLE_DIRECTORY, tmp_path / "run")
    (directory / "equity_log.json").write_text("[" * 1_000_000)
    (failure,) = (check for check in grade_directory(directory) if not check.passed)
    assert "equity_log.json" in failure.rule and "nested too deeply" in failure.detail
