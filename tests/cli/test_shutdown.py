"""Failures of the output directory or of standard output, and deferred signals."""

import os
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from pokerbot.play import session
from pokerbot.settings import load_settings
from pokerbot.util.files import lock_directory
from pokerbot.util.signals import defer_signals
from support import EXAMPLE_DIRECTORY


def test_lock_directory_read_only_directory_raises(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root ignores file modes
    with pytest.raises(PermissionError, match="Permission denied"), lock_directory(tmp_path):
        pass


def test_check_disk_space_warns_only_if_screenshots_exceed_it(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50_000_000))
    messages = []
    for hand_count, save_screenshots in (5, True), (1000, False), (1000, True):
        config = session.RunConfig(
            settings=load_settings(),
            strategy=None,
            output_directory=tmp_path / "new",
            hand_count=hand_count,
            save_screenshots=save_screenshots,
            observer=SimpleNamespace(on_message=messages.append),
        )
        session._check_disk_space(config)
    assert len(messages) == 1 and "50 MB free" in messages[0]


def test_defer_signals_delivers_signal_after_block():
    events = []
    previous_handler = signal.signal(signal.SIGTERM, lambda *_: events.append("signal"))
    with defer_signals():
        signal.raise_signal(signal.SIGTERM)
        events.append("write")
    signal.signal(signal.SIGTERM, previous_handler)
    assert events == ["write", "signal"]


@pytest.mark.parametrize("closed_end", ["pipe", "descriptor"])
def test_command_closed_stdout_prints_one_error_line(closed_end):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    process = subprocess.run(
        [sys.executable, "-m", "pokerbot", "grade", EXAMPLE_DIRECTORY],
        stdout=write_descriptor,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: closed_end == "pipe" or os.close(1),
        timeout=200,
    )
    os.close(write_descriptor)
    assert (process.returncode, process.stderr) == (1, b"Error: standard output is closed\n")
