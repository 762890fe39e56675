"""The `doctor` command."""

import sys

import click
lazy from msgspec.structs import asdict

from pokerbot.cli.console import print_result
lazy from pokerbot.desktop.diagnostics import DISPLAY_CHECK_NAME, run_check, run_system_checks
lazy from pokerbot.desktop.errors import DesktopError
lazy from pokerbot.desktop.pokerth.launch import open_client
lazy from pokerbot.desktop.pokerth.read_only_client import open_read_only_client
lazy from pokerbot.play.session import create_live_source
lazy from pokerbot.settings import get_calibration_directory, load_settings
lazy from pokerbot.vision import Reader


@click.command()
def doctor() -> None:
    """Check this machine's setup, and say how to fix it."""
    results = list(run_system_checks())
    if any(result.passed for result in results if result.name == DISPLAY_CHECK_NAME):
        results.append(run_check("the open table", _check_open_table, is_required=False))
    if all(result.passed for result in results if result.is_required):
        results.append(run_check("a private game", _check_private_game))
    for name, passed, is_required, detail in results:
        print_result(f"{'ok  ' if passed else 'FAIL' if is_required else 'note'}  {name}: {detail}")
    sys.exit(int(any(result.is_required and not result.passed for result in results)))


def _check_open_table() -> str:
    """Read the user's table, without sending input."""
    with open_read_only_client() as client:
        if (frame := client.wait_for_frame(0)) is None:
            raise DesktopError(client.no_table_message)
        view = Reader(get_calibration_directory()).read(frame)
        if view.not_local:
            raise DesktopError(f"pokerbot plays local games only, and {view.not_local}")
        return f"read {len(view.seats)} seats at {client.title!r}"


def _check_private_game() -> str:
    """Launch a game with the default settings, and read its table."""
    settings = load_settings()
    with open_client(asdict(settings)) as client:
        view = create_live_source(client, settings, True)[0].observe_table().view
        return f"read {len(view.seats)} seats at {client.window.title!r}"
