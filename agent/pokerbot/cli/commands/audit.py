"""The `audit` command."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from pokerbot.cli import console, options
from pokerbot.errors import PokerbotError
lazy from pokerbot.evaluation.formatting import format_csv, format_table
lazy from pokerbot.llm.audit_log import AuditLog, ReviewDecision

_LIST_COLUMNS = ("id", "time", "task", "seed", "player", "label", "outcome", "decision", "note")
output_directory_option = click.option(
    "--out",
    "output_directory",
    type=options.DIRECTORY,
    default="results/eval",
    help="The directory of the audit log and of each evaluation's results.",
)
_add_filter_options = options.combine_options(
    click.option("--task", type=click.Choice(["spots", "partition", "play"], case_sensitive=False)),
    click.option("--player", metavar="NAME"),
    click.option("--seed", type=int, help="The seed of one hand or decision."),
    click.option(
        "--outcome",
        type=click.Choice(["answered", "malformed", "cut-off", "refused", "failed-call"]),
        callback=lambda context, parameter, value: value and value.replace("-", " "),
    ),
    click.option("--recovered", is_flag=True, default=None, help="Only recovered answers."),
    click.option("--decision", type=click.Choice(["accepted", "rejected", "unreviewed"])),
    output_directory_option,
)


def open_audit_log(output_directory: Path) -> AuditLog:
    return AuditLog(output_directory, console.print_message)


def _open_existing_log(output_directory: Path) -> AuditLog:
    log = open_audit_log(output_directory)
    if not log.path.exists():
        raise PokerbotError(f"{log.path} does not exist: pass the --out of a run with a model")
    return log


@click.group(invoke_without_command=True)
@output_directory_option
@click.pass_context
def audit(context: click.Context, output_directory: Path) -> None:
    """List, review, export or clear the logged model calls."""
    context.default_map = {name: {"output_directory": output_directory} for name in audit.commands}
    if not context.invoked_subcommand:
        context.invoke(list_calls, output_directory=output_directory)


@audit.command("list")
@_add_filter_options
def list_calls(output_directory: Path, **filters: Any) -> None:
    """List the calls in chronological order."""
    log = open_audit_log(output_directory)
    rows = [
        {column: record[column] for column in _LIST_COLUMNS}
        | {"outcome": record["outcome"] + " (recovered)" * record["recovered"]}
        for record in log.query_records(**filters)
    ]
    console.print_result(format_table(rows) or f"No matching calls in {log.path}.")


@audit.command("show")
@click.argument("call_id", metavar="CALL")
@output_directory_option
def show_call(call_id: str, output_directory: Path) -> None:
    """Print the record of a CALL as JSON."""
    record = _open_existing_log(output_directory).get_record(call_id)
    console.print_result(json.dumps(record, indent=2))


def _add_review_command(verb: str, decision: ReviewDecision) -> None:
    @audit.command(verb, help=f"{verb.capitalize()} a CALL's answer. Scores do not change.")
    @click.argument("call_id", metavar="CALL")
    @click.option("--note", default="", help="The reason.")
    @output_directory_option
    def review_call(call_id: str, note: str, output_directory: Path) -> None:
        _open_existing_log(output_directory).add_review(call_id, decision, note)
        console.print_result(f"{decision.capitalize()} {call_id}.")


_add_review_command("accept", "accepted")
_add_review_command("reject", "rejected")


@audit.command("export")
@click.option("--format", "output_format", type=click.Choice(["csv", "json"]), default="csv")
@_add_filter_options
def export_calls(output_format: str, output_directory: Path, **filters: Any) -> None:
    """Print the full records, with their current reviews."""
    records = _open_existing_log(output_directory).query_records(**filters)
    if output_format == "json":
        console.print_result(json.dumps(records, indent=2))
    elif records and sys.stdout.isatty():
        console.print_result(format_csv(records).replace("\r\n", "\n").rstrip("\n"))
    elif records:
        click.echo(format_csv(records).encode(), nl=False)


@audit.command("clear")
@click.option("--yes", "is_confirmed", is_flag=True, help="Skip the confirmation prompt.")
@output_directory_option
def clear_log(is_confirmed: bool, output_directory: Path) -> None:
    """Delete the log. A rerun then repeats its calls."""
    log = _open_existing_log(output_directory)
    calls, _ = log.read_entries()
    if not is_confirmed:
        console.print_result(f"{log.path} has {len(calls):,} calls and their reviews.")
        click.confirm("Delete it?", abort=True)
    log.path.unlink()
    console.print_result(f"Deleted {log.path}.")
