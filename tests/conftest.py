import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from pokerbot.journal.reader import read_run
from pokerbot.vision import Reader, open_image
from support import EXAMPLE_DIRECTORY

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolate_environment(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def pokerbot(tmp_path):
    """Return a function that runs the command in a temporary directory."""

    def run_command(*arguments, **environment):
        return subprocess.run(
            [Path(sys.executable).with_name("pokerbot"), *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=200,
        )

    return run_command


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture(scope="session")
def turns():
    """The example run's decisions, each with its screenshot."""
    return [
        (turn, open_image(EXAMPLE_DIRECTORY / turn.screenshot))
        for _, turn in read_run(EXAMPLE_DIRECTORY).iter_decisions()
    ]
