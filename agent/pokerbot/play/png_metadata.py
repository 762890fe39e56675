"""Storage of `ScreenshotMetadata` in PNG text chunks.

Some actions leave no trace in any later screenshot: an uncalled bet is returned. A replay uses the
metadata for those, after checking that it is legal and fits the pixels.
"""

from pathlib import Path

import msgspec

from pokerbot.tracking.executed_action import ExecutedAction
from pokerbot.tracking.observation import Observation, ScreenshotMetadata
from pokerbot.vision.imaging.png import add_text_chunk, read_text_chunk

_ACTION_KEY = "pokerbot"
_DECISION_COUNT_KEY = "pokerbot-decisions"


def encode_screenshot(observation: Observation) -> bytes:
    """Return the observation's PNG with a text chunk for each known metadata value."""
    png = observation.png()
    for key, value in zip((_ACTION_KEY, _DECISION_COUNT_KEY), observation.metadata, strict=True):
        if value is not None:
            png = add_text_chunk(png, key, msgspec.json.encode(value))
    return png


def read_metadata(file: Path) -> ScreenshotMetadata:
    """Return the metadata in an image file. A missing or malformed value is None."""
    return ScreenshotMetadata(
        _read_value(file, _ACTION_KEY, ExecutedAction), _read_value(file, _DECISION_COUNT_KEY, int)
    )


def _read_value[T](file: Path, key: str, value_type: type[T]) -> T | None:
    try:
        return msgspec.json.decode(read_text_chunk(file, key) or "", type=value_type)
    except msgspec.DecodeError, RecursionError:
        return None
