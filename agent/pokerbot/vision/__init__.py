"""Recognition of a `TableView` in an image. No display is required."""

from pokerbot.vision.errors import (
    HoleCardOccludedError,
    MultipleTablesError,
    NotAnImageError,
    TableCroppedError,
    TableNotFoundError,
    TableTooSmallError,
    UnknownCardError,
    UnknownFontError,
    UnknownTemplateError,
    Unreadable,
)
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box, get_bounds
from pokerbot.vision.imaging.io import IMAGE_FORMATS, MAX_PIXEL_COUNT, open_image
from pokerbot.vision.imaging.png import encode_png
from pokerbot.vision.model.table_model import TableModel
from pokerbot.vision.reader import Reader

__all__ = [
    "IMAGE_FORMATS",
    "MAX_PIXEL_COUNT",
    "Box",
    "HoleCardOccludedError",
    "ImageArray",
    "MultipleTablesError",
    "NotAnImageError",
    "Reader",
    "TableCroppedError",
    "TableModel",
    "TableNotFoundError",
    "TableTooSmallError",
    "UnknownCardError",
    "UnknownFontError",
    "UnknownTemplateError",
    "Unreadable",
    "encode_png",
    "get_bounds",
    "open_image",
]
