"""The coach at a real table."""

import subprocess
import time

import pytest
from Xlib.protocol.display import Display

from pokerbot.desktop.pokerth.read_only_client import open_read_only_client
from pokerbot.play.coach.session import run_coach
from pokerbot.play.session import RunConfig
from pokerbot.settings import load_settings
from pokerbot.strategy import Threshold
from support import open_private_client

pytestmark = pytest.mark.real_game

MUTATING_REQUEST_PREFIXES = (
    *("FakeInput", "SendEvent", "Warp", "Grab"),
    *("SetInput", "Configure", "Map", "Circulate"),
)


def test_coach_real_table_advises_and_sends_no_input(tmp_path, monkeypatch):
    request_names, commands, spots = set(), set(), []
    send_request, run_process = Display.send_request, subprocess.run

    def record_request(display, request, wait):
        request_names.add(type(request).__name__)
        send_request(display, request, wait)

    def record_command(arguments, **options):
        commands.add(tuple(arguments))
        return run_process(arguments, **options)

    def record_advice(spot, decision):
        spots.append(spot)
        raise KeyboardInterrupt

    config = RunConfig(
        settings=load_settings(deals=2000), strategy=Threshold(), output_directory=tmp_path
    )
    # With ten players, the hero has a decision in the first hand.
    with open_private_client(players=10) as client, monkeypatch.context() as patch:
        patch.setenv("DISPLAY", client.display.name)
        patch.setattr(Display, "send_request", record_request)
        patch.setattr(subprocess, "run", record_command)
        with open_read_only_client() as table:
            wait_for_frame, deadline = table.wait_for_frame, time.monotonic() + 120

            def wait_with_deadline(timeout):
                assert time.monotonic() < deadline
                return wait_for_frame(timeout)

            table.wait_for_frame = wait_with_deadline
            run_coach(config, table, record_advice)
    assert len(spots) == 1 and "GetGeometry" in request_names
    assert {arguments[1:] for arguments in commands} <= {("-lpx",)}  # wmctrl lists the windows
    assert not [name for name in request_names if name.startswith(MUTATING_REQUEST_PREFIXES)]
