"""The files of real runs that are short, change directory, or receive many signals."""

import contextlib
import os
import signal
import subprocess
import sys

import pytest

from pokerbot import api
from pokerbot.journal.run_directory import DERIVED_FILENAMES
from support import assert_run_consistent

pytestmark = pytest.mark.real_game


def test_play_short_run_warns_that_grade_would_fail(pokerbot):
    process = pokerbot("play", "--hands", 1, "--screenshots", "none")
    assert process.returncode == 0
    assert "would fail `pokerbot grade`" in process.stderr and "hand_*.png" in process.stderr


def test_play_strategy_changing_directory_keeps_output_directory(tmp_path, monkeypatch):
    def fold_after_chdir(spot):
        os.chdir("/")
        return api.Decision(api.Verdict.FOLD)

    monkeypatch.chdir(tmp_path)
    api.play(fold_after_chdir, hands=1, out="here")
    assert len(assert_run_consistent(tmp_path / "here").played) == 1


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGHUP], ids=lambda s: s.name)
def test_play_repeated_signals_leave_complete_files(tmp_path, signal_number):
    arguments = ["play", "--hands", "1000", "--screenshots", "none", "--out", tmp_path]
    with subprocess.Popen(
        [sys.executable, "-m", "pokerbot", *arguments],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal_number, signal.SIG_DFL),
    ) as process:
        next(line for line in process.stdout if line.startswith("hand 3 "))
        for _ in range(12_000):
            process.send_signal(signal_number)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.005)
                break
        process.kill()
    run = assert_run_consistent(tmp_path)
    assert run.end.cause and all((tmp_path / name).is_file() for name in DERIVED_FILENAMES)
    assert api.read(tmp_path / "final_table.png").hero.stack == run.played[-1].after
