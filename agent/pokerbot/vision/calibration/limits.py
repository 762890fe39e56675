"""Limits on the input of `calibrate`, checked before any image is decoded."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pokerbot.vision.errors import CalibrationError, Unreadable
from pokerbot.vision.imaging.io import open_image_file

MAX_FILE_COUNT = 2000
MAX_UNPACKED_BYTES = 200_000_000
MAX_XML_FILE_COUNT = 20
MAX_XML_BYTES = 1_000_000
MAX_SPRITE_PIXEL_COUNT = 2_000_000
"""For a card, and for any image of a style except its background."""
MAX_WINDOW_SIDE = 4096
"""For a style's background and window, in pixels."""
MAX_SCREENSHOT_PIXEL_COUNT = 1_000_000_000
"""For all screenshots of a font together."""


def read_xml_files(directory: Path) -> dict[Path, bytes]:
    """Return the content of each XML file in `directory`, ordered by name."""
    files = sorted(filter(Path.is_file, directory.glob("*.xml")))
    if len(files) > MAX_XML_FILE_COUNT:
        raise CalibrationError(
            f"{directory.name!r} contains {len(files)} XML files: the limit is {MAX_XML_FILE_COUNT}"
        )
    for file in files:
        if (size := file.stat().st_size) > MAX_XML_BYTES:
            raise CalibrationError(
                f"{file.name!r} has {size:,} bytes: the limit for XML is {MAX_XML_BYTES:,}"
            )
    return {file: file.read_bytes() for file in files}


def validate_screenshot_sizes(files: Sequence[Path]) -> None:
    if len(files) > MAX_FILE_COUNT:
        raise CalibrationError(f"{len(files):,} files were passed: the limit is {MAX_FILE_COUNT:,}")
    pixel_count = 0
    for file in files:
        with suppress(Unreadable), open_image_file(file) as image:
            pixel_count += image.width * image.height
    if pixel_count > MAX_SCREENSHOT_PIXEL_COUNT:
        raise CalibrationError(
            f"the screenshots have {pixel_count:,} pixels in total: the limit is"
            f" {MAX_SCREENSHOT_PIXEL_COUNT:,}, and about 40 screenshots suffice"
        )
