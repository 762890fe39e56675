"""Selection of the game's executable."""

import pytest

from pokerbot.desktop.errors import DesktopError
from pokerbot.desktop.pokerth.versions import find_game_executable


def stub_installed_programs(monkeypatch, programs):
    monkeypatch.setattr("shutil.which", lambda name, path: f"/{name}" if name in programs else None)


@pytest.mark.parametrize(
    ("programs", "expected_path"),
    [
        (["pokerth_client", "pokerth"], "/pokerth"),
        (["pokerth_qml-client", "pokerth_client"], "/pokerth_client"),
    ],
)
def test_find_game_executable_prefers_classic_client(monkeypatch, programs, expected_path):
    stub_installed_programs(monkeypatch, programs)
    assert find_game_executable() == expected_path


@pytest.mark.parametrize(
    ("programs", "expected_message"),
    [(["pokerth_qml-client"], "QML client"), ([], "apt-get install pokerth")],
)
def test_find_game_executable_without_classic_client_raises(
    monkeypatch, programs, expected_message
):
    stub_installed_programs(monkeypatch, programs)
    with pytest.raises(DesktopError, match=expected_message):
        find_game_executable()
