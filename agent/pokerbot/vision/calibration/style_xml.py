"""Access to the values and images of a table style's XML file."""

from pathlib import Path
from typing import Never
from xml.etree.ElementTree import TreeBuilder
from xml.parsers import expat

from PIL import Image, ImageColor

from pokerbot.vision.calibration.limits import MAX_SPRITE_PIXEL_COUNT, MAX_WINDOW_SIDE
from pokerbot.vision.errors import CalibrationError, Unreadable
from pokerbot.vision.imaging.io import open_image_file


def _reject_declaration(*_: object) -> Never:
    raise CalibrationError("the XML declares entities or attributes, which is not supported")


class StyleXml:
    """All methods raise `CalibrationError` for a missing or invalid entry."""

    def __init__(self, document: bytes, directory: Path) -> None:
        self._directory = directory.resolve()
        parser, builder = expat.ParserCreate(), TreeBuilder()
        parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
        # Both kinds of declaration can expand a small file to an unbounded size.
        parser.EntityDeclHandler = parser.AttlistDeclHandler = _reject_declaration
        try:
            parser.Parse(document, True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise CalibrationError(f"the XML is invalid: {error}") from None
        entries = builder.close().findall("TableStyle/*")
        self._values = {entry.tag: entry.get("value", "").strip() for entry in entries}

    def get_optional(self, key: str) -> str | None:
        value = self._values.get(key)
        return None if value in ("", "NULL") else value

    def get_required(self, key: str) -> str:
        if value := self.get_optional(key):
            return value
        raise CalibrationError(f"the entry {key} is missing")

    def get_window_size(self, prefix: str) -> tuple[int, int]:
        width, height = (self.get_required(f"{prefix}Window{s}") for s in ("Width", "Height"))
        if not all(s.isdecimal() and float(s) <= MAX_WINDOW_SIDE for s in (width, height)):
            raise CalibrationError(
                f"the window size is {width!r} by {height!r}: expected integers up to"
                f" {MAX_WINDOW_SIDE}"
            )
        return int(float(width)), int(float(height))

    def get_color(self, prefix: str, default: str | None = None) -> str:
        """Return `<prefix>Color` as RRGGBB. `default` replaces an invalid value."""
        code = self.get_required(f"{prefix}Color")
        try:
            return bytes(ImageColor.getrgb(f"#{code}")[:3]).hex().upper()
        except ValueError:
            if default:
                return default
            raise CalibrationError(f"{prefix}Color is {code!r}, which is not a color") from None

    def load_image(self, key: str, max_pixel_count: int = MAX_SPRITE_PIXEL_COUNT) -> Image.Image:
        """Decode the image that the entry `key` names, as RGBA."""
        file = (self._directory / (name := self.get_required(key))).resolve()
        if not file.is_relative_to(self._directory) or not file.is_file():
            raise CalibrationError(f"the {key} image {name!r} is not in the style's directory")
        try:
            with open_image_file(file, max_pixel_count) as image:
                return image.convert("RGBA")
        except Unreadable as error:
            raise CalibrationError(f"the {key} image {name!r} is invalid: {error}") from None
