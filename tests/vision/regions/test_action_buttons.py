"""Reading of the action buttons."""

from pokerbot.vision import Reader
from support.frames import GEOMETRY, add_pointer, clear_box, load_frame, select_frame


def test_read_cropped_buttons_infers_amount_to_call(reader):
    view = reader.read(load_frame("2.0.6-no-pot-buttons")[:415])
    assert (view.offer.to_call, view.offer.raise_amount) == (100, None)
    assert view.not_local and not view.network


def test_read_pointer_on_call_button_infers_amount_to_call(reader):
    reader.read(frame := load_frame("2.0.6-no-pot-buttons"))
    position = reader.table_model.geometry.get_button_box("call").center
    assert reader.read(add_pointer(frame, position)).offer.to_call == 100


def test_read_compressed_buttons_locates_each_button(reader, turns):
    """At `Xft.dpi` 192, PokerTH 1.1.2 moves the buttons down and crops each to 39 rows."""
    _, original = select_frame(turns, board_size=0)
    frame, expected_offsets = original.copy(), {"bet": 19, "call": 15, "fold": 11}
    clear_box(frame, GEOMETRY.get_button_box("bet")._replace(height=141))
    for name, offset in expected_offsets.items():
        box = GEOMETRY.get_button_box(name).translate(0, 2)._replace(height=39)
        box.translate(0, offset).crop(frame)[:] = box.crop(original)
    new_reader = Reader()
    assert new_reader.read(frame) == reader.read(original)
    assert new_reader.table_model.geometry.button_offsets == tuple(expected_offsets.values())
