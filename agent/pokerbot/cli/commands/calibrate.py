"""The `calibrate` command."""

from pathlib import Path

import click

from pokerbot.cli import console
from pokerbot.errors import PokerbotError
from pokerbot.util.escaping import escape_terminal
lazy from pokerbot.settings import get_calibration_directory
lazy from pokerbot.vision.calibration import calibrate_sources


@click.command()
@click.argument(
    "sources",
    metavar="PATH...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
@click.option("--name", help="The name to store it under.  [default: the first path's name]")
def calibrate(sources: tuple[Path, ...], name: str | None) -> None:
    """Add a custom deck, table style or font.

    PATH is the directory, zip or XML file of a deck or a table style, or screenshots of a font.
    """
    name = name or sources[0].resolve().stem
    try:
        console.print_result(calibrate_sources(sources, get_calibration_directory(), name))
    except PokerbotError as error:  # a file name in the message may contain a line feed
        raise PokerbotError(escape_terminal(str(error))) from error
