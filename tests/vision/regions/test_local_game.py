"""Detection of the indicators of a local game."""

from functools import partial

import cv2
import pytest

from pokerbot.vision import Box
from pokerbot.vision.model.layout import get_layout
from pokerbot.vision.regions.local_game import NonLocalReason
from support.frames import GEOMETRY, clear_box, draw_text, load_frame, select_frame


def draw_second_tab(frame, top=412):
    tab_box = Box(10, top, 60, 22)
    tab_box.translate(58).crop(frame)[:] = tab_box.crop(frame).copy()


def draw_lobby_button(frame):
    box = get_layout().panels.pause_caption.to_parent_coordinates(GEOMETRY.right_panel)
    box.crop(frame)[:] = box.crop(frame)[:, -2:-1]
    draw_text(frame, box.translate(17), "Lobby", (0, 213, 153), "DejaVuSans.ttf", 12)


@pytest.mark.parametrize(
    ("edit_frame", "expected_reason", "is_network"),
    [
        (draw_second_tab, NonLocalReason.CHAT_TAB, True),
        (draw_lobby_button, NonLocalReason.LOBBY_BUTTON, True),
        (partial(clear_box, box=Box(936, 572, 86, 24)), NonLocalReason.PAUSE_BUTTON_MISSING, False),
        (partial(clear_box, box=GEOMETRY.right_panel), NonLocalReason.PAUSE_BUTTON_MISSING, False),
        (partial(clear_box, box=GEOMETRY.left_panel), NonLocalReason.HANDS_TAB_MISSING, False),
    ],
)
def test_read_edited_indicator_gives_reason(reader, turns, edit_frame, expected_reason, is_network):
    _, frame = select_frame(turns, board_size=0)
    assert reader.read(frame).not_local is None
    edit_frame(frame)
    view = reader.read(frame)
    assert (view.not_local, view.network) == (expected_reason, is_network)


def test_read_second_tab_on_version_2_is_network_game(reader):
    draw_second_tab(frame := load_frame(), top=436)
    assert reader.read(frame).network


def test_read_occluded_tabs_is_not_network_game(reader):
    frame = load_frame()
    terminal = Box(0, 430, 200, 60).crop(frame)
    terminal[:] = 90
    for word, left in (("ls", 10), ("-l", 70)):
        cv2.putText(terminal, word, (left, 22), 0, 0.5, (255, 255, 255), 2)
    view = reader.read(frame)
    assert (view.network, view.not_local) == (False, NonLocalReason.HANDS_TAB_OCCLUDED)
