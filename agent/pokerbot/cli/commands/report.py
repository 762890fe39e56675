"""The `report` command."""

from pathlib import Path

import click

from pokerbot.cli import console, options
from pokerbot.util.escaping import escape_terminal
lazy from pokerbot.arena.journal import is_arena
lazy from pokerbot.arena.page import PAGE_FILENAME
lazy from pokerbot.arena.report import write_report
lazy from pokerbot.arena.summary import format_ranking
lazy from pokerbot.evaluation.export import find_evaluations, rebuild_evaluation
lazy from pokerbot.journal.schema import JOURNAL_FILENAME
lazy from pokerbot.reports.results import write_results
lazy from pokerbot.util.files import lock_directory


@click.command()
@options.directory
@options.verbosity
def report(directory: Path) -> None:
    """Rebuild the derived files in DIR from its journal.

    DIR is a run, an arena, an evaluation or the --out of eval. A file that you have edited is
    kept as NAME.backup-N.EXTENSION.
    """
    with lock_directory(directory):
        for evaluation_directory in (evaluations := find_evaluations(directory)):
            page_path = rebuild_evaluation(evaluation_directory, console.print_message)
            console.print_result(f"The page is {page_path}")
        if (directory / JOURNAL_FILENAME).exists() or not (evaluations or is_arena(directory)):
            with console.open_progress_bar(" decisions", "Reviewing") as on_progress:
                run = write_results(directory, console.print_message, on_progress)
            console.print_result(f"{run}. The files are in {directory.absolute()}")
        if is_arena(directory):
            _report_arena(directory)


def _report_arena(directory: Path) -> None:
    rankings, runs = write_report(directory, console.print_message)
    for ranking in rankings:
        console.print_result(format_ranking(ranking) + "\n")
    for run in runs:
        console.print_result(escape_terminal(f"{run.title}: {directory / run.relative_directory}"))
    console.print_result(f"The page is {directory / PAGE_FILENAME}")
