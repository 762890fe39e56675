"""The real game under different window managers, keymaps and pointer mappings."""

import contextlib
import shutil
import subprocess

import pytest
from Xlib import X

from pokerbot import api
from pokerbot.desktop.pokerth import isolated_client, titles
from pokerbot.desktop.pokerth.read_only_client import open_read_only_client
from pokerbot.desktop.x11 import pointer
from pokerbot.errors import PokerbotError
from support import assert_run_consistent, open_private_client
from support.desktops import (
    DesktopSession,
    assert_recovered,
    install_wrapper,
    open_wayland_session,
    open_x11_session,
    wait_until,
)

pytestmark = pytest.mark.real_game

SCROLL_LOCK_KEYCODE = 78
requires_mutter = pytest.mark.skipif(
    not (shutil.which("mutter") and shutil.which("Xwayland")), reason="no mutter or XWayland"
)


@pytest.fixture
def open_session(tmp_path, monkeypatch):
    """Return a function that enters a desktop, runs setup commands and opens a table on it."""
    with contextlib.ExitStack() as stack:

        def open_table(desktop, *commands, **settings):
            for name, value in stack.enter_context(desktop).items():
                monkeypatch.setenv(name, value)
            for command in commands:
                subprocess.run(command, shell=True, check=True, timeout=30)
            client = stack.enter_context(open_private_client(watch=True, **settings))
            session = DesktopSession(client, tmp_path)
            stack.callback(session.connection.close)
            return session

        yield open_table


@pytest.fixture
def enable_new_game_dialog(monkeypatch, tmp_path_factory):
    """Make the game show its new-game dialog, as it does by default."""
    config_directory = shutil.copytree(
        isolated_client.CONFIG_DIRECTORY, tmp_path_factory.mktemp("dialog") / "config"
    )
    for file in (config_directory / "home").rglob("*.xml"):
        file.write_text(file.read_text().replace('OnNewGame value="0"', 'OnNewGame value="1"'))
    monkeypatch.setattr(isolated_client, "CONFIG_DIRECTORY", config_directory)


@pytest.fixture
def forbid_xtest(monkeypatch):
    monkeypatch.setattr(pointer.xtest, "fake_input", lambda *_, **__: pytest.fail("used XTEST"))


@requires_mutter
@pytest.mark.usefixtures("forbid_xtest")
@pytest.mark.both_versions
def test_attach_under_mutter_plays_occluded_window(open_session):
    session = open_session(open_x11_session("mutter"))
    session.play_hands(lambda: session.create_window(0, 0, 1500, 1000))
    assert_recovered(session)


@requires_mutter
@pytest.mark.usefixtures("forbid_xtest")
@pytest.mark.both_versions
def test_attach_on_wayland_keeps_input_focus(open_session, pokerbot):
    session = open_session(open_wayland_session())
    terminal = session.create_window(0, 0, 1500, 1000)
    session.client.display.run_tool("xdotool", "windowactivate", terminal.id)
    wait_until(lambda: session.connection.get_input_focus().focus == terminal)
    session.play_hands()
    assert_recovered(session)
    assert session.connection.get_input_focus().focus == terminal
    assert "Ctrl-C" in next(session.client.get_startup_messages())
    output = pokerbot("doctor").stdout
    assert "XWayland" in output and output.count("read 2 seats") == 2


@requires_mutter
def test_attach_on_wayland_without_x_window_suggests_xcb(pokerbot, tmp_path):
    (tmp_path / "timeout.toml").write_text("timeout = 1")
    with open_wayland_session() as variables:
        result = pokerbot("play", "--attach", "--config", "timeout.toml", **variables)
    assert result.returncode == 1 and "QT_QPA_PLATFORM=xcb pokerth" in result.stderr


@pytest.mark.parametrize(
    ("initial_layouts", "final_layouts", "settings"),
    [
        ("ru", "ir", {}),  # no N; then digits on the keypad only
        ("fr", "fr", {"language": "vi"}),  # digits require Shift; no Ctrl+N shortcut
        ("ir,us", "us,fr", {"input": "pyautogui"}),
    ],
)
def test_attach_supports_keymaps_swapped_buttons_and_16_bit_depth(
    open_session, initial_layouts, final_layouts, settings
):
    session = open_session(open_x11_session(depth=16), f"setxkbmap {initial_layouts}", **settings)
    connection = session.connection
    subprocess.run(
        ["setxkbmap", final_layouts, "-option", "grp:sclk_toggle"], check=True, timeout=30
    )
    if "," in final_layouts:
        for event_type in (X.KeyPress, X.KeyRelease):
            connection.xtest_fake_input(event_type, SCROLL_LOCK_KEYCODE)
        assert connection.screen().root.query_pointer().mask >> 13 == 1, "group 2 is not active"
    connection.set_pointer_mapping([3, 2, 1, *connection.get_pointer_mapping()[3:]])
    session.play_hands(input=settings.get("input", "xtest"))
    assert_recovered(session)


@pytest.mark.parametrize("dpi", [144, 192])
@pytest.mark.both_versions
def test_attach_supports_high_font_dpi(open_session, monkeypatch, tmp_path, dpi):
    # The private game's environment would override the desktop's Xft.dpi.
    install_wrapper(
        monkeypatch,
        tmp_path,
        'unset QT_FONT_DPI QT_SCALE_FACTOR QT_AUTO_SCREEN_SCALE_FACTOR; exec "$game"',
    )
    session = open_session(
        open_x11_session(screen_size=(2400, 1500)),
        f"xprop -root -f RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi:\t{dpi}'",
    )
    session.play_hands()
    assert_recovered(session)


@pytest.mark.usefixtures("enable_new_game_dialog")
@pytest.mark.both_versions
def test_attach_at_start_window_starts_consecutive_games(open_session):
    session = open_session(open_x11_session(), language="ru", start_cash=1000, small_blind=400)
    session.client.window.close()
    wait_until(lambda: not session.client.display.find_table())

    def raise_all_in(spot):
        return api.Decision(api.Verdict.RAISE, amount=spot.stack)

    def play_into_second_game():
        api.play(raise_all_in, hands=8, out=session.output_directory, attach=True)
        return assert_run_consistent(session.output_directory).hands[-1].game > 1

    wait_until(play_into_second_game, 300)  # the deck cannot be seeded


@pytest.mark.parametrize("input_backend", ["xtest", "direct"])
def test_attach_sends_no_input_to_settings_dialog(open_session, input_backend):
    session = open_session(open_x11_session())
    client = session.client
    wait_until(lambda: client.window.send_keys(["Alt+s"]))
    wait_until(lambda: not client.window.send_keys([]))  # the menu is open
    client.display.run_tool("xdotool", "key", "Up", "Return")
    title = wait_until(client.get_dialog_title)
    assert not titles.is_new_game_dialog(title) and not client.accept_new_game_dialog()
    with pytest.raises(PokerbotError, match=f"{title}.*close it"):
        session.play_hands(input=input_backend, timeout=3)
    assert client.get_dialog_title() == title


def test_read_only_client_preserves_stacking_and_focus(open_session, reader):
    session = open_session(open_x11_session())
    connection, root = session.connection, session.connection.screen().root
    top_window = session.create_window(0, 0, 1500, 1000)
    wait_until(lambda: connection.get_input_focus().focus == top_window)
    root.warp_pointer(0, 0)
    stacking_order = root.query_tree().children

    def read_view():
        with contextlib.suppress(PokerbotError):
            return (frame := client.wait_for_frame(0.5)) is not None and reader.read(frame)

    with open_read_only_client() as client:
        first_view = wait_until(read_view)
        assert titles.is_local_table(client.title)
        assert root.query_tree().children == stacking_order
        assert connection.get_input_focus().focus == top_window
        assert session.pop_input_events() == []
        session.client.start_new_game()
        wait_until(lambda: (view := read_view()) and view.game == first_view.game + 1)


def test_attach_reports_untested_version_and_plays(open_session):
    session = open_session(open_x11_session())
    session.set_table_title("PokerTH 2.3.1 - The Open-Source Texas Holdem Engine")
    assert "2.3.1 is untested" in next(session.client.get_startup_messages())
    session.play_hands()
    assert_recovered(session)
