"""Golden test of a table style that release 0.2.1 calibrated."""

import json
import shutil

from pokerbot.settings import get_calibration_directory
from support import PROJECT_ROOT

FIXTURE_DIRECTORY = PROJECT_ROOT / "tests/data/released-style"


def test_read_with_released_style_gives_released_output(pokerbot, tmp_path):
    shutil.copy(FIXTURE_DIRECTORY / "flop.jpg", tmp_path)
    assert "known style" in pokerbot("read", "flop.jpg").stderr

    shutil.copytree(FIXTURE_DIRECTORY / "calibration", get_calibration_directory())
    output = json.loads(pokerbot("read", "flop.jpg", "--json").stdout)
    assert output == json.loads((FIXTURE_DIRECTORY / "read.json").read_text())
    assert (output["hole"], output["pot"]) == (["7s", "Qs"], 160)
