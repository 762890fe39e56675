"""The `read` command."""

import json
import sys
from pathlib import Path

import click

from pokerbot.cli import console, options
from pokerbot.errors import PokerbotError
from pokerbot.util.escaping import escape_terminal
lazy from pokerbot.play.replay.screenshots import read_screenshots
lazy from pokerbot.play.replay.sources import find_images
lazy from pokerbot.settings import get_calibration_directory
lazy from pokerbot.vision import Reader
lazy from pokerbot.vision.annotate import annotate_frame, save_annotated_image, serialize_reading


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.as_json
@click.option("--annotate", type=options.DIRECTORY, help="Save annotated copies in this directory.")
def read(paths: tuple[str, ...], as_json: bool, annotate: Path | None) -> None:
    """Print the table state in each screenshot.

    PATH is an image file, or a directory that is searched at any depth.
    """
    names = [name for path in paths for name in _expand_path(path)]
    reader, has_failures = Reader(get_calibration_directory()), False
    for name, reading in zip(names, read_screenshots(map(Path, names), reader), strict=True):
        if reading[1] is None:
            has_failures = True
            if as_json:
                console.print_result(json.dumps({"file": name, "error": str(reading[2])}))
            else:
                console.print_error(escape_terminal(f"{name}: {reading[2]}"))
            continue
        file, frame, view = reading
        console.print_result(
            json.dumps({"file": name} | serialize_reading(view, reader.table_model))
            if as_json
            else escape_terminal(f"{name}: {view}")
        )
        if annotate:
            save_annotated_image(annotate_frame(frame, view, reader.table_model), file, annotate)
    sys.exit(int(has_failures))


def _expand_path(path: str) -> list[str]:
    """Return a directory's image files, or else `path` exactly as it was typed."""
    if not Path(path).is_dir():
        return [path]
    if not (files := find_images([Path(path)])):
        raise PokerbotError(f"the directory {path!r} contains no image file")
    return list(map(str, files))
