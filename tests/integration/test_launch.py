"""Launching a private game: isolation, sandboxed launchers and startup failures."""

import shutil
import subprocess

import pytest

from pokerbot import api
from pokerbot.desktop.errors import DesktopError
from pokerbot.desktop.pokerth import isolated_client
from pokerbot.play.live.table_verifier import TableMismatchError
from support import assert_run_consistent, open_private_client
from support.desktops import install_wrapper, open_x11_session, read_log_events

pytestmark = pytest.mark.real_game


@pytest.mark.both_versions
def test_private_game_writes_nothing_to_user_directories(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    with open_private_client():
        assert list(tmp_path.iterdir()) == []


def test_private_home_is_writable_with_read_only_installation(monkeypatch, tmp_path):
    config_directory = shutil.copytree(isolated_client.CONFIG_DIRECTORY, tmp_path / "config")
    for path in config_directory.rglob("*"):
        path.chmod(0o555)
    monkeypatch.setattr(isolated_client, "CONFIG_DIRECTORY", config_directory)
    with open_private_client() as client:
        modes = [path.stat().st_mode for path in client._directory.rglob("*")]
    assert modes and all(mode & 0o200 for mode in modes)


@pytest.mark.both_versions
def test_play_stops_when_launcher_overrides_home(monkeypatch, tmp_path):
    with open_private_client(players=3, small_blind=25) as client:
        shutil.copytree(client._directory / "home", tmp_path / "home")
    install_wrapper(monkeypatch, tmp_path, f'HOME={tmp_path}/home exec "$game"')
    with pytest.raises(TableMismatchError, match=r"3 players, expected 2.*HOME.*--attach"):
        api.play(hands=1, out=tmp_path / "run")
    inputs = [text for category, text in read_log_events(tmp_path / "run") if category == "input"]
    assert inputs and not any(text.startswith("click") for text in inputs)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="no bubblewrap")
@pytest.mark.both_versions
def test_play_finds_window_of_game_in_pid_namespace(pokerbot, monkeypatch, tmp_path):
    sandbox = "bwrap --dev-bind / / --unshare-pid --proc /proc"
    if subprocess.run([*sandbox.split(), "true"], capture_output=True).returncode:
        pytest.skip("PID namespaces are not permitted")
    install_wrapper(monkeypatch, tmp_path, f'exec {sandbox} "$game"')
    with open_x11_session() as variables:
        monkeypatch.setenv("DISPLAY", variables["DISPLAY"])
        with open_private_client(watch=True, players=3):  # another game, with the same inner PID
            result = pokerbot("play", "--watch", "--hands", 2)
    assert result.returncode == 0, result.stderr
    assert len(assert_run_consistent(tmp_path / "results").played) == 2


@pytest.mark.parametrize(
    ("program", "script", "expected_message"),
    [
        ("pokerth", "exit 127", "exited with status 127: run `xvfb-run -a {file}`"),
        ("pokerth", "kill -9 $$", "killed by signal 9 (Killed): run `xvfb-run -a {file}`"),
        ("openbox", "exit 1", "openbox did not start: run `xvfb-run -a openbox`"),
        ("Xvfb", "exit 1", "Xvfb did not start: run `Xvfb "),
    ],
)
def test_startup_failure_names_program_and_command(
    monkeypatch, tmp_path, program, script, expected_message
):
    file = install_wrapper(monkeypatch, tmp_path, script, program)
    with pytest.raises(DesktopError) as error, open_private_client():
        pass
    assert expected_message.format(file=file) in str(error.value)


@pytest.mark.parametrize("strategy", ["treshold", "missing_module:play"])
def test_play_rejects_unknown_strategy_before_launch(pokerbot, monkeypatch, tmp_path, strategy):
    install_wrapper(monkeypatch, tmp_path, f"touch {tmp_path}/launched")
    result = pokerbot("play", "--strategy", strategy)
    assert result.returncode == 1 and strategy in result.stderr
    assert not (tmp_path / "launched").exists()


def disable_extension(monkeypatch, directory, extension):
    script = f'exec {shutil.which("Xvfb")} "$@" -extension {extension}'
    install_wrapper(monkeypatch, directory, script, "Xvfb")


@pytest.mark.parametrize(
    ("extension", "input_backend"), [("XTEST", "xtest"), ("XTEST", "pyautogui"), ("DAMAGE", "auto")]
)
def test_play_names_missing_x_extension(monkeypatch, tmp_path, extension, input_backend):
    disable_extension(monkeypatch, tmp_path, extension)
    with pytest.raises(DesktopError, match=f"lacks the {extension} extension"):
        api.play(hands=1, out=tmp_path / "run", input=input_backend)


def test_play_with_auto_input_needs_no_xtest(monkeypatch, tmp_path):
    disable_extension(monkeypatch, tmp_path, "XTEST")
    api.play(hands=2, out=tmp_path / "run")
    assert len(assert_run_consistent(tmp_path / "run").played) == 2
