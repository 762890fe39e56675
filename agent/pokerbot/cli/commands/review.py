"""The `review` command."""

from pathlib import Path
lazy import json

import click
lazy import msgspec

from pokerbot.cli import console, options
lazy from pokerbot.reports.review_export import review_directories, write_review_page
lazy from pokerbot.reports.review_text import format_review


@click.command()
@click.argument(
    "directories", metavar="DIR...", nargs=-1, required=True, type=options.EXISTING_DIRECTORY
)
@click.option(
    "--out", type=options.DIRECTORY, default="results/review", help="The directory of review.html."
)
@options.as_json
@options.verbosity
def review(directories: tuple[Path, ...], out: Path, as_json: bool) -> None:
    """Find the leaks and mistakes in one or more runs.

    Each DIR is a run, or contains runs. With several runs, the review shows whether the loss and
    each leak are shrinking.
    """
    options.announce_compilation()
    with console.open_progress_bar(" decisions", "Reviewing") as on_progress:
        result = review_directories(directories, on_progress)
    if as_json:
        click.echo(json.dumps(msgspec.to_builtins(result)))
    else:
        console.print_result(format_review(result))
    page = write_review_page(result, out, console.print_message)
    if not as_json:
        console.print_status(f"\nThe page is {page}")
