"""Reading of the seats' amounts and highlights."""

import random

import pytest

from pokerbot.vision import Unreadable
from support import get_recorded_values, get_view_values
from support.frames import GEOMETRY, draw_stack, select_frame


@pytest.mark.parametrize("separator", [",", ".", "\u202f", "\u00a0", ""])
def test_read_stack_up_to_ten_million_succeeds(reader, turns, separator):
    (_, frame), rng = select_frame(turns, board_size=0), random.Random(separator)
    for amount in (7, 1420, 24_500, 10_000_000, *(rng.randrange(10**7) for _ in range(20))):
        draw_stack(frame, 1, f"${amount:,}".replace(",", separator))
        assert reader.read(frame).seats[1].stack == amount


@pytest.mark.parametrize("text", ["$1.42", "$1,4", "1,420", "$1,42O0", "$01"])
def test_read_malformed_stack_is_rejected(reader, turns, text):
    _, frame = select_frame(turns, board_size=0)
    draw_stack(frame, 1, text)
    with pytest.raises(Unreadable, match="seat 1's stack"):
        reader.read(frame)


def test_read_stack_with_quantized_yellow_succeeds(reader, turns):
    record, frame = select_frame(turns, board_size=0)
    draw_stack(frame, 0, f"${record.stack:,}", color=(10, 60, 190))
    assert get_view_values(reader.read(frame)) == get_recorded_values(record)


@pytest.mark.parametrize("gray_level", [0, 128, 255])
def test_read_partly_occluded_border_preserves_highlight(reader, turns, gray_level):
    _, frame = select_frame(turns, board_size=0)
    for seat_box in GEOMETRY.seats[:2]:
        seat_box._replace(width=66).crop(frame)[:] = gray_level
    assert [seat.lit for seat in reader.read(frame).seats] == [True, False]
