"""The `eval` command, and the language model options that other commands share."""

import json
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import click
lazy import msgspec

from pokerbot.cli import console, options
from pokerbot.cli.commands.audit import open_audit_log, output_directory_option
from pokerbot.errors import PokerbotError
lazy from pokerbot.evaluation.export import export_evaluation
lazy from pokerbot.evaluation.formatting import format_scoreboard
lazy from pokerbot.evaluation.harness import Evaluation
lazy from pokerbot.evaluation.players import PlayerSet
lazy from pokerbot.evaluation.scoreboard import get_displayed_rows
lazy from pokerbot.evaluation.tasks import make_task
lazy from pokerbot.llm.model import ModelOptions
lazy from pokerbot.settings import load_settings
lazy from pokerbot.strategy.base import Strategy
lazy from pokerbot.strategy.watchdog import redirect_stdout_to_stderr, run_with_watchdog

_add_model_option = partial(click.option, cls=options.ModelOption, default=None)


def _build_model_options(default_max_calls: str) -> options.Decorator:
    """Return the options, each named as its setting. An option that is not given is None."""
    return options.combine_options(
        _add_model_option(
            "--base-url", metavar="URL", help="A compatible server to call instead of the provider."
        ),
        _add_model_option(
            "--effort",
            metavar="LEVEL",
            help="The reasoning effort, such as none, low or high."
            "  [default: low for reasoning models]",
        ),
        _add_model_option(
            "--max-tokens",
            type=click.IntRange(1, 10**6),
            metavar="N",
            help="The maximum length of a reply.  [default: 1024; 8192 with reasoning]",
        ),
        _add_model_option(
            "--max-calls",
            type=click.IntRange(1, 10**9),
            metavar="N",
            help=f"The maximum number of new calls.  [default: {default_max_calls}]",
        ),
        _add_model_option(
            "--no-temperature", is_flag=True, help="Omit the temperature, if the model rejects 0."
        ),
        _add_model_option("--mocked", is_flag=True, help="Label the server's answers as mocked."),
    )


add_model_options = _build_model_options("500")


@click.command("eval", cls=options.Command)
@click.option(
    "--task",
    "task_name",
    type=click.Choice(["spots", "partition"], case_sensitive=False),
    default="spots",
    help="The problem to solve.",
)
@click.option(
    "--player",
    "player_names",
    multiple=True,
    metavar="NAME",
    help="exact; for spots a strategy or random; for partition greedy or singletons;"
    """ anthropic:MODEL, openai:MODEL or 'openai:MODEL(effort="high")'. Repeat for more."""
    "  [default: every built-in player]",
)
@click.option(
    "--baseline",
    metavar="NAME",
    help="The player that differences are paired against.  [default: pot-odds, or greedy]",
)
@click.option(
    "--hands", "hand_count", type=click.IntRange(1, 100_000), default=30, help="Hands to deal."
)
@click.option("--seed", type=click.IntRange(0, 10**15), default=2019, help="The first hand's seed.")
@click.option(
    "--cards",
    "card_count",
    type=click.IntRange(6, 10),
    help="Cards in a partition hand.  [default: 10]",
)
@_build_model_options("no limit")
@_add_model_option(
    "--timeout",
    type=click.IntRange(1, 86_400),
    metavar="SECONDS",
    help="The timeout of each attempt.  [default: 600]",
)
@output_directory_option
@options.as_json
@options.verbosity
def evaluate(
    task_name: str,
    player_names: tuple[str, ...],
    baseline: str | None,
    hand_count: int,
    seed: int,
    card_count: int | None,
    max_calls: int | None,
    output_directory: Path,
    as_json: bool,
    **option_values: Any,
) -> None:
    """Score strategies and language models on seeded hands.

    No data leaves this machine unless a player is a language model. A rerun reuses the replies
    in the audit log.
    """
    log, timeout = open_audit_log(output_directory), load_settings().timeout
    model_options = ModelOptions(**{key: value for key, value in option_values.items() if value})
    with redirect_stdout_to_stderr(), ExitStack() as stack:

        def wrap_strategy(strategy: Strategy, name: str) -> Strategy:
            return stack.enter_context(
                run_with_watchdog(strategy, name, output_directory, timeout, console.print_error)
            )

        try:
            task = make_task(task_name, card_count, wrap_strategy)
            players = PlayerSet(task, player_names, model_options, baseline)
        except PokerbotError as error:
            raise options.UsageError(str(error)) from error
        output_directory.mkdir(parents=True, exist_ok=True)
        evaluation = Evaluation(players, range(seed, seed + hand_count), log)
        try:
            with console.open_progress_bar("answer") as on_progress:
                results = evaluation.run(max_calls, console.print_message, on_progress)
        except KeyboardInterrupt:
            if players.models:
                console.print_error(f"\nReplies so far are in {log.path}; rerun to resume.")
            raise
    if as_json:
        for row in results.scoreboard:
            console.print_result(json.dumps(msgspec.to_builtins(row), separators=(",", ":")))
    else:
        console.print_result(format_scoreboard(results, get_displayed_rows(results)))
    page_path = export_evaluation(
        results, task, evaluation.problems, output_directory, console.print_error
    )
    (console.print_message if as_json else console.print_status)(f"Report: {page_path}")
    if results.stopped:
        errors = "; ".join(dict.fromkeys(results.stopped.values()))
        raise PokerbotError(f"{errors}. A rerun requests only the missing replies")
