"""PNG encoding and text chunks."""

import struct
from pathlib import Path

import cv2
from isal import isal_zlib

from pokerbot.vision.errors import Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.io import open_image_file

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_HEADER_LENGTH = 33
"""Length of the signature and the IHDR chunk, in bytes."""


def _encode_chunk(chunk_type: bytes, data: bytes) -> bytes:
    checksum = isal_zlib.crc32(data, isal_zlib.crc32(chunk_type))
    return b"".join((struct.pack(">I", len(data)), chunk_type, data, struct.pack(">I", checksum)))


def encode_png(frame: ImageArray) -> bytes:
    """Encode a BGR or BGRA frame with no row filter and ISA-L's deflate.

    OpenCV and Pillow take about five times as long, which would limit the speed of play.
    """
    height, width = frame.shape[:2]
    rgb = cv2.cvtColor(frame, cv2.COLOR_BGRA2RGB).reshape(height, -1)
    scanlines = cv2.copyMakeBorder(rgb, 0, 0, 1, 0, cv2.BORDER_CONSTANT)
    header = _encode_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    data = _encode_chunk(b"IDAT", isal_zlib.compress(scanlines.data, 1))
    return b"".join((_SIGNATURE, header, data, _encode_chunk(b"IEND", b"")))


def add_text_chunk(png: bytes, key: str, text: bytes) -> bytes:
    """Insert a tEXt chunk after the header, unless an identical one is already there."""
    chunk = _encode_chunk(b"tEXt", key.encode() + b"\0" + text)
    if png.startswith(chunk, _HEADER_LENGTH):
        return png
    return png[:_HEADER_LENGTH] + chunk + png[_HEADER_LENGTH:]


def read_text_chunk(file: Path, key: str) -> str | None:
    """Return the text stored under `key`; None if it is absent or `file` is not a valid PNG."""
    try:
        with open_image_file(file) as image:
            return image.info.get(key) if image.format == "PNG" else None
    except Unreadable:
        return None
