"""The `grade` command."""

import json
import sys
from pathlib import Path

import click

from pokerbot.cli import console, options
lazy from pokerbot.reports.grading import CAVEAT, grade_directory


@click.command()
@options.directory
@options.as_json
def grade(directory: Path, as_json: bool) -> None:
    """Check the deliverables in DIR against the grading rules."""
    checks = grade_directory(directory)
    has_passed = all(check.passed for check in checks)
    if as_json:
        results = [check._asdict() for check in checks]
        click.echo(json.dumps({"passed": has_passed, "checks": results, "note": CAVEAT}))
    else:
        for rule, passed, detail in checks:
            console.print_result(f"{'ok  ' if passed else 'FAIL'}  {rule}: {detail}")
        console.print_result(CAVEAT)
    sys.exit(int(not has_passed))
