"""Options and help formatting that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pokerbot.cli import console
lazy from pokerbot.util.jit import register_compile_callback

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# Resolved to absolute paths, since a user's strategy may change the working directory.
DIRECTORY = click.Path(file_okay=False, resolve_path=True, path_type=Path)
EXISTING_DIRECTORY = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


class UsageError(click.ClickException):
    """Invalid arguments, reported in one line without the usage text."""

    exit_code = 2


class ModelOption(click.Option):
    """An option that `Command` lists under its own heading in `--help`."""


class Command(click.Command):
    """A command whose help separates each `ModelOption` from the other options."""

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, is_model_option in ("Options", False), ("Language model options", True):
            rows = [
                row
                for parameter in self.get_params(context)
                if isinstance(parameter, ModelOption) == is_model_option
                and (row := parameter.get_help_record(context))
            ]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def combine_options(*decorators: Decorator) -> Decorator:
    """Return one decorator that adds these options, in this order in `--help`."""

    def add_options(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return add_options


def announce_compilation() -> None:
    """Print a message when numba first compiles a function in this process."""
    message = "Compiling. This happens only at first use, and takes a few seconds."
    register_compile_callback(lambda: console.print_message(message))


config = click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML file of settings.",
)
players = click.option(
    "--players", type=click.IntRange(2, 10), help="At the table, the bot included.  [default: 2]"
)
deals = click.option(
    "--deals",
    type=click.IntRange(2000, 10**10),
    help="Monte Carlo deals for each decision.  [default: 250000]",
)
seed = click.option(
    "--seed", type=int, help="Seeds the estimates, not the cards.  [default: random]"
)
strategy = click.option(
    "--strategy",
    metavar="NAME",
    help="threshold, pot-odds, balanced, shark, a baseline such as tight-aggressive, module:name,"
    " file.py:name, anthropic:MODEL or openai:MODEL. Add literal arguments as name(key=value)."
    "  [default: threshold]",
)
directory = click.argument("directory", metavar="DIR", type=EXISTING_DIRECTORY)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
verbosity = combine_options(
    click.option(
        "-q",
        "--quiet",
        is_flag=True,
        expose_value=False,
        callback=lambda context, parameter, value: console.set_quiet(value),
        help="Print only the result and errors.",
    ),
    click.option(
        "-v",
        "--verbose",
        is_flag=True,
        expose_value=False,
        callback=lambda context, parameter, value: console.set_verbose(value),
        help="Print the log to standard error.",
    ),
)
