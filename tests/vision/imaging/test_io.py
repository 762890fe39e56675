"""Decoding of image files."""

import random
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from pokerbot.vision import Unreadable, open_image

RGB_PIXELS = np.random.default_rng(1).integers(0, 255, (20, 30, 3), np.uint8)


def test_open_image_above_pixel_limit_fails_before_decoding(tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 9000, 9000, 8, 2, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    (tmp_path / "large.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\0IDAT")
    with pytest.raises(Unreadable, match="too large"):
        open_image(tmp_path / "large.png")


def test_open_image_applies_exif_orientation(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(RGB_PIXELS).rotate(90, expand=True).save(tmp_path / "rotated.png", exif=exif)
    assert np.array_equal(open_image(tmp_path / "rotated.png"), RGB_PIXELS[..., ::-1])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("extension", ["png", "jpg", "webp"])
def test_open_image_with_damaged_exif_decodes_pixels(tmp_path, extension):
    exif, rng = Image.Exif(), random.Random(extension)
    exif.update({ExifTags.Base.Orientation: 3, ExifTags.Base.Make: "make"})
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ExposureTime] = 0.5
    valid_data, file = exif.tobytes(), tmp_path / f"image.{extension}"
    Image.fromarray(RGB_PIXELS).save(file)
    expected = open_image(file)
    for length in range(7, len(valid_data)):
        mutated_data = bytearray(valid_data)
        mutated_data[length] = rng.choice([0, 1, 2, 5, 7, 11, 255])
        for data in (valid_data[:length], bytes(mutated_data)):
            Image.fromarray(RGB_PIXELS).save(file, exif=data)
            assert np.array_equal(np.sort(open_image(file), None), np.sort(expected, None)), data


def test_open_image_decodes_avif(tmp_path):
    Image.new("RGB", (30, 20), (200, 100, 0)).save(tmp_path / "image.avif")
    assert np.allclose(open_image(tmp_path / "image.avif"), (0, 100, 200), atol=3)
