"""Widget positions in a window of a given size, as Qt's layout computes them."""

from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import astuple

from pokerbot.vision.imaging.box import Box
from pokerbot.vision.model.layout import (
    LARGE_BUTTONS,
    SeatBoxes,
    ShowdownLayout,
    VersionLayout,
    get_layout,
)


def _get_first_spacer_size(free_space: int, preferred_size: int) -> int:
    """Split `free_space` in two. The first gets an odd pixel only above `preferred_size`."""
    return max(0, free_space + (free_space > 2 * preferred_size)) // 2


def compute_seat_lefts(window_width: int) -> tuple[int, ...]:
    """Return the x coordinate of each of the ten seats."""
    seat_width, left = get_layout().seat.size[0], get_layout().side_margin
    pitch, right = (window_width - 2 * left - seat_width) // 4, window_width - left - seat_width
    x1, x2, x3 = left + pitch, left + 2 * pitch, left + 3 * pitch
    return x2, x1, left, left, x1, x2, x3, right, right, x3


@dataclass(frozen=True)
class Geometry:
    """The boxes of a table's widgets, in window coordinates at scale 1.

    >>> from pokerbot.vision.model.layout import get_version_layouts
    >>> Geometry(get_version_layouts()["2.0.6"], 1024, 621, 22).get_button_box("call")
    Box(left=428, top=527, width=168, height=43)
    """

    version: VersionLayout
    width: int
    height: int
    menu_height: int
    field_offset: int = 0
    """Vertical offset of the amount field and All-In from their default position."""
    button_offsets: tuple[int, ...] = (0, 0, 0)
    """Vertical offset of each of `LARGE_BUTTONS` from its default position."""

    @property
    def _seats_bottom(self) -> int:
        """The y coordinate between seats and controls. A short window truncates the controls."""
        preferred_height = max(self.version.controls_height, round(self._free_height / 3))
        return self._bottom - min(preferred_height, self._free_height)

    @property
    def _bottom(self) -> int:
        return self.height - self.version.bottom_margin

    @property
    def _free_height(self) -> int:
        """The height that the controls share with the gaps above and below the board."""
        fixed_height = self.menu_height + 2 * get_layout().seat.size[1] + self.version.center_height
        return self._bottom - fixed_height

    @property
    def seat_tops(self) -> tuple[int, ...]:
        top, seat_height = self.menu_height, get_layout().seat.size[1]
        bottom = self._seats_bottom - seat_height
        gap = round((bottom - top - seat_height) / 3)
        upper, lower = top + gap, bottom - gap
        return bottom, bottom, lower, upper, top, top, top, upper, lower, bottom

    @cached_property
    def seats(self) -> tuple[Box, ...]:
        corners = zip(compute_seat_lefts(self.width), self.seat_tops, strict=True)
        return tuple(Box(x, y, *get_layout().seat.size) for x, y in corners)

    def get_seat_boxes(self, seat_index: int) -> SeatBoxes:
        """Return the boxes of a seat's widgets in window coordinates."""
        boxes, seat = get_layout().seat.get_boxes(seat_index), self.seats[seat_index]
        return SeatBoxes(*(box.to_parent_coordinates(seat) for box in astuple(boxes)))

    def get_hole_cards_box(self, seat_index: int) -> Box:
        """Return the bounding box of a seat's two overlapping cards."""
        card = self.get_seat_boxes(seat_index).card
        return card._replace(width=card.width + get_layout().seat.second_card_offset)

    @cached_property
    def center(self) -> Box:
        version, layout = self.version, get_layout()
        width, side_width = layout.center.width, layout.side_margin + layout.seat.size[0]
        left = side_width + _get_first_spacer_size(self.width - 2 * side_width - width, 40)
        gap = min(
            round(self._free_height / 3),
            _get_first_spacer_size(self._free_height - version.controls_height, version.center_gap),
        )
        top = self.menu_height + layout.seat.size[1] + gap + 1
        return Box(left, top, width, version.center_height)

    @cached_property
    def controls(self) -> Box:
        width, height = get_layout().controls.width, self.version.controls_height
        top = max(self._seats_bottom, (self._seats_bottom + self._bottom - height) // 2)
        return Box((self.width - width + 1) // 2, top, width, height)

    @cached_property
    def left_panel(self) -> Box:
        width, height = get_layout().panels.size
        return Box(get_layout().side_margin, self._bottom - height, width, height)

    @cached_property
    def right_panel(self) -> Box:
        panel = self.left_panel
        return panel.translate(self.width - 2 * get_layout().side_margin - panel.width)

    def get_board_boxes(self, first_box: Box) -> list[Box]:
        """Repeat the layout box of the first board card, or of its holder, for the five slots."""
        pitch, box = get_layout().center.card_pitch, first_box.to_parent_coordinates(self.center)
        return [box.translate(index * pitch) for index in range(5)]

    def get_label_box(self, name: str, showdown: ShowdownLayout | None = None) -> Box:
        """Return the box of `total`, `bets`, `street`, `game` or `hand`."""
        return (showdown or self.version).labels[name].to_parent_coordinates(self.center)

    def get_button_box(self, name: str) -> Box:
        """Return the box of `fold`, `call`, `bet`, `all_in`, `field` or `pause`."""
        return self._button_boxes[name]

    @cached_property
    def _button_boxes(self) -> dict[str, Box]:
        layout = get_layout().controls
        field_row = self.controls.translate(0, self.field_offset)
        first_row = self.controls.translate(0, self.version.buttons_top)
        return {
            "pause": get_layout().panels.pause.to_parent_coordinates(self.right_panel),
            "field": layout.field.to_parent_coordinates(field_row),
            "all_in": layout.all_in.to_parent_coordinates(field_row),
        } | {
            name: layout.button.to_parent_coordinates(first_row).translate(
                0, row * layout.button_pitch + self.button_offsets[row]
            )
            for row, name in enumerate(LARGE_BUTTONS)
        }
