"""The schema and loaders of `config/layout.toml` and `config/versions/*.toml`."""

from enum import StrEnum
from functools import cache

import msgspec
from msgspec import Struct, field

from pokerbot import CONFIG_DIRECTORY
from pokerbot.vision.imaging.box import Box

LARGE_BUTTONS = ("bet", "call", "fold")
"""Ordered from top to bottom."""


class TextRole(StrEnum):
    """A class of labels with one font size. The values name the stored glyph files."""

    SEAT = "seat"
    BUTTON = "button"
    CENTER = "centre"
    STREET = "street"


class SeatBoxes(Struct):
    stack: Box
    bet: Box
    card: Box
    badge: Box
    marker: Box
    avatar: Box


class SeatLayout(Struct):
    size: tuple[int, int]
    second_card_offset: int
    badge_offsets: tuple[int, ...]
    top_seats: tuple[int, ...]
    top: SeatBoxes
    bottom: SeatBoxes

    def get_side(self, seat_index: int) -> str:
        return "top" if seat_index in self.top_seats else "bottom"

    def get_boxes(self, seat_index: int) -> SeatBoxes:
        return self.top if seat_index in self.top_seats else self.bottom


class CenterLayout(Struct):
    width: int
    card: Box
    card_pitch: int
    holder: Box


class ControlsLayout(Struct):
    width: int
    field: Box
    all_in: Box
    button: Box
    button_pitch: int
    search_radius: int
    max_compression: int
    caption: Box
    amount: Box
    all_in_caption: Box


class PanelLayout(Struct):
    size: tuple[int, int]
    ranking: Box
    tabs: Box
    pause: Box
    pause_caption: Box


class Layout(Struct):
    min_window_size: tuple[int, int]
    side_margin: int
    menu_heights: tuple[int, ...]
    font_sizes: dict[TextRole, int]
    seat: SeatLayout
    center: CenterLayout
    controls: ControlsLayout
    panels: PanelLayout


class ShowdownLayout(Struct):
    occluded_rows: tuple[int, int] = field(name="covered_rows")
    blank_box: Box = field(name="vacated")
    labels: dict[str, Box]


class VersionLayout(Struct, eq=False):
    """The layout values that depend on PokerTH's version."""

    name: str
    bottom_margin: int
    center_height: int = field(name="centre_height")
    center_gap: int = field(name="centre_gap")
    controls_height: int
    buttons_top: int
    labels: dict[str, Box]
    showdown: ShowdownLayout | None = None


@cache
def get_layout() -> Layout:
    return msgspec.toml.decode((CONFIG_DIRECTORY / "layout.toml").read_bytes(), type=Layout)


@cache
def get_version_layouts() -> dict[str, VersionLayout]:
    files = sorted(CONFIG_DIRECTORY.glob("versions/*.toml"))
    return {
        config["name"]: msgspec.convert(config["layout"] | {"name": config["name"]}, VersionLayout)
        for config in (msgspec.toml.decode(file.read_bytes()) for file in files)
    }
