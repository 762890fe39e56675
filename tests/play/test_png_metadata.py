"""Screenshot metadata in PNG text chunks."""

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from pokerbot.play.png_metadata import encode_screenshot, read_metadata
from pokerbot.poker import Action
from pokerbot.tracking.executed_action import ExecutedAction
from pokerbot.tracking.observation import NO_METADATA, Observation, ScreenshotMetadata
from pokerbot.vision import encode_png, open_image

IMAGE = np.random.default_rng(1).integers(0, 256, (8, 8, 3), np.uint8)


@pytest.mark.parametrize(
    "metadata",
    [
        NO_METADATA,
        ScreenshotMetadata(None, 0),
        ScreenshotMetadata(ExecutedAction(Action.BET, 137), 2),
    ],
)
def test_encode_screenshot_keeps_metadata_and_pixels(tmp_path, metadata):
    file = tmp_path / "table.png"
    file.write_bytes(encode_screenshot(Observation(None, lambda: encode_png(IMAGE), metadata)))
    assert read_metadata(file) == metadata
    assert np.array_equal(open_image(file), IMAGE)


@pytest.mark.parametrize("text", ["", "bet", '["blind"]', '["bet", 1.5]', "[" * 100_000])
def test_read_metadata_malformed_chunk_returns_none(tmp_path, text):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("pokerbot", text)
    chunks.add_text("pokerbot-decisions", text)
    Image.fromarray(IMAGE).save(tmp_path / "table.png", pnginfo=chunks)
    assert read_metadata(tmp_path / "table.png") == NO_METADATA
