"""Decoding of image files."""

import contextlib
import struct
import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
lazy from PIL import Image, ImageOps, UnidentifiedImageError

from pokerbot.vision.errors import NotAnImageError, Unreadable
from pokerbot.vision.imaging import ImageArray

MAX_PIXEL_COUNT = 50_000_000
IMAGE_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF")
_DECODE_ERRORS = (OSError, SyntaxError, ValueError, RuntimeError, EOFError, struct.error)

# Pillow warns of large images, which `open_image_file` limits, and of damaged metadata.
warnings.filterwarnings("ignore", module=r"PIL\.(Image|\w+ImagePlugin)$")


@contextlib.contextmanager
def open_image_file(file: Path, max_pixel_count: int = MAX_PIXEL_COUNT) -> Iterator[Image.Image]:
    """Open a user's image for lazy decoding, and convert Pillow's errors to `Unreadable`."""
    too_large = Unreadable(f"the image is too large: the limit is {max_pixel_count:,} pixels")
    try:
        with Image.open(file, formats=IMAGE_FORMATS) as image:
            if image.width * image.height > max_pixel_count:
                raise too_large
            yield image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise NotAnImageError("not an image file") from error
    except _DECODE_ERRORS as error:
        raise Unreadable(getattr(error, "strerror", None) or f"damaged image: {error}") from error


def open_image(file: Path) -> ImageArray:
    """Decode a user's image as BGR, applying its EXIF orientation unless that is damaged."""
    with open_image_file(file) as image:
        image.load()
        with contextlib.suppress(*_DECODE_ERRORS, TypeError, AttributeError, LookupError):
            ImageOps.exif_transpose(image, in_place=True)
        return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def load_template(file: Path) -> ImageArray:
    """Decode a template file with its stored channels."""
    return np.asarray(cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_UNCHANGED))
