"""Text masks: each pixel's coverage by text, nominally from 0 to 1, as float32."""

import math
import re

import cv2
import numpy as np

from pokerbot.vision.errors import Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box

SMOOTHING_SIGMA = 0.6
"""In table pixels. Suppresses JPEG noise and preserves the glyphs."""
DOWNSAMPLING_SCALE = 1.3
"""Masks at this scale or above are reduced to scale 1. Smaller ones would lose detail."""
MAX_BLANK_COVERAGE = 0.2
"""The maximum mean coverage of a column that contains no glyph."""
_RASTERIZATION_SIGMA = 0.27
"""The blur that pixel sampling adds to text at scale 1."""
_TEXT_THRESHOLD = 0.45
"""The coverage from which a pixel is text, as a fraction of the mask's maximum."""


def compute_text_mask(image: ImageArray, background: ImageArray, text_level: float) -> ImageArray:
    """Invert the alpha blending of one channel, after removing a small constant offset."""
    difference = image - background
    samples = np.sort(difference[:, ::3], axis=None)
    offset = min(12.0, max(-12.0, float(samples[len(samples) // 2])))
    return np.asarray((difference - offset) / (text_level - offset - background), np.float32)


def smooth_mask(mask: ImageArray, scale: float = 1) -> ImageArray:
    """Low-pass filter `mask`, and resample it to the scale at which glyphs are matched."""
    size, is_large = 2 * round(1.4 * scale) + 1, scale >= DOWNSAMPLING_SCALE
    sigma = scale * math.hypot(SMOOTHING_SIGMA, is_large * _RASTERIZATION_SIGMA)
    mask = cv2.GaussianBlur(mask, (size, size), sigma, None, 0, cv2.BORDER_CONSTANT)
    if not is_large:
        return mask
    return cv2.resize(mask, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_CUBIC)


def _crop_central_rows(mask: ImageArray) -> ImageArray:
    """Drop the top and bottom fifth, which adjacent widgets may overlap."""
    margin = len(mask) // 5
    return mask[margin:-margin]


def compute_column_profile(mask: ImageArray) -> ImageArray:
    """Return each column's mean absolute coverage."""
    return cv2.reduce(abs(_crop_central_rows(mask)), 0, cv2.REDUCE_AVG).ravel()


def is_blank(mask: ImageArray) -> bool:
    return bool(compute_column_profile(smooth_mask(mask)).max() < MAX_BLANK_COVERAGE)


def is_low_contrast(mask: ImageArray) -> bool:
    return bool(_crop_central_rows(mask).max() < 0.6)


def _find_text_columns(mask: ImageArray, min_peak_ratio: float = 1) -> ImageArray:
    peaks = np.maximum.reduce(_crop_central_rows(mask))
    max_peak = min(1.0, max(0.55, float(peaks.max())))
    return np.asarray(peaks > _TEXT_THRESHOLD * min_peak_ratio * max_peak)


def find_text_box(mask: ImageArray, min_peak_ratio: float = 1) -> Box:
    """Return the full-height box around the text. `min_peak_ratio` scales the threshold."""
    (columns,) = _find_text_columns(mask, min_peak_ratio).nonzero()
    if not len(columns):
        raise Unreadable("the text is occluded")
    return Box(int(columns[0]), 0, int(columns[-1] - columns[0] + 1), len(mask))


def crop_after_colon(mask: ImageArray) -> ImageArray:
    """Crop the value from a mask that starts with the end of a caption, such as "l: $30".

    The value follows the first gap, since a bold colon may touch the caption. If that gap precedes
    a narrow run of text and a wider gap, the run is the colon and the value follows it.
    """
    min_gap, max_colon_width = round(0.15 * len(mask)), round(len(mask) / 4)
    pattern = rb"\x01(\x00{%d,})(?=\x01)(?:\x01{1,%d}(\x00\1\x00*)\x01)?"
    columns = _find_text_columns(smooth_mask(mask)).tobytes()
    if not (match := re.search(pattern % (min_gap, max_colon_width), columns)):
        raise Unreadable("no colon precedes the value")
    start, end = match.span(2 if match[2] else 1)
    return mask[:, start + min(min_gap, (end - start) // 2) :]
