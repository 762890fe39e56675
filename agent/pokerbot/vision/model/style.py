"""Table styles: the sprites and colors with which PokerTH draws a table."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct, field

from pokerbot import TEMPLATE_DIRECTORY
from pokerbot.vision.errors import CalibrationError
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box
from pokerbot.vision.imaging.filters import crop_padded
from pokerbot.vision.imaging.io import load_template

STYLE_FILENAME = "style.toml"
BUTTON_STATES = ("", "_hover", "_checked", "_checked_hover")
POSITION_MARKERS = ("dealer", "small_blind", "big_blind")


class Style(Struct, eq=False):
    """A style's directory and the content of its `style.toml`. Colors are RRGGBB strings."""

    directory: Path
    fixed_size: tuple[int, int] | None = field(name="size")
    """The window's size; None if the window is resizable."""
    stack_color: str = field(name="seat_text")
    bet_color: str = field(name="bet_text")
    center_text_color: str = field(name="centre_text")
    street_color: str = field(name="street_text")
    tab_background_color: str = field(name="tab_face")
    tab_text_color: str = field(name="tab_text")
    preselection_color: str = field(name="preselection_text")
    """The color of Fold's caption while another player is to act."""
    caption_colors: dict[str, str] = field(name="button_text")
    pause_colors: dict[str, tuple[str, str]] = field(name="pause")
    """(background, text) of Stop/Start in the states `enabled`, `armed` and `blinking`."""

    @property
    def name(self) -> str:
        return self.directory.name


@cache
def load_style(directory: Path) -> Style:
    file = directory / STYLE_FILENAME
    try:
        fields = msgspec.toml.decode(file.read_bytes())
        return msgspec.convert({"size": None} | fields | {"directory": directory}, Style)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise CalibrationError(
            f"{file} is invalid ({error}): delete its directory and calibrate the style again"
        ) from None


def load_styles(calibration_directory: Path | None = None) -> list[Style]:
    """Load the bundled and the calibrated styles, with the game's default first."""
    styles = [
        load_style(file.parent)
        for root in filter(None, (TEMPLATE_DIRECTORY, calibration_directory))
        for file in sorted(root.glob(f"tables/*/{STYLE_FILENAME}"))
    ]
    return sorted(styles, key=lambda style: style.name != "default")


@cache
def get_sprite(style: Style, name: str) -> ImageArray:
    """Return a BGRA sprite at its widget's size, or the BGR background if `name` is `table`."""
    return load_template(style.directory / ("table.jpg" if name == "table" else f"{name}.png"))


def crop_background(style: Style, box: Box) -> ImageArray:
    """Crop `box`, which is relative to the window's bottom center, from the background."""
    background = get_sprite(style, "table")
    return crop_padded(background, box.translate(background.shape[1] // 2, len(background)))


def parse_color(hex_code: str) -> ImageArray:
    """Convert RRGGBB to a BGR image of shape (1, 1, 3)."""
    return np.frombuffer(bytes.fromhex(hex_code)[::-1], np.uint8).reshape(1, 1, 3)
