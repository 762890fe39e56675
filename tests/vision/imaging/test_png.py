"""PNG encoding and text chunks."""

import numpy as np

from pokerbot.vision import encode_png, open_image
from pokerbot.vision.imaging.png import add_text_chunk, read_text_chunk

FRAME = np.random.default_rng(1).integers(0, 255, (20, 30, 4), np.uint8)


def test_add_text_chunk_round_trips_and_preserves_pixels(tmp_path):
    png = add_text_chunk(encode_png(FRAME), "key", b"value")
    (file := tmp_path / "frame.png").write_bytes(png)
    assert (read_text_chunk(file, "key"), read_text_chunk(file, "other")) == ("value", None)
    assert np.array_equal(open_image(file), FRAME[..., :3])
    assert add_text_chunk(png, "key", b"value") == png


def test_read_text_chunk_of_invalid_file_returns_none(tmp_path):
    (file := tmp_path / "frame.png").write_bytes(encode_png(FRAME)[:20])
    assert read_text_chunk(file, "key") is None
