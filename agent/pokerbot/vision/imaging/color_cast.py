"""Estimation and removal of a per-channel gain and offset, such as a night light's."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.filters import to_gray

_MIN_CORRELATION = 0.9
_MIN_CHANNEL_DEVIATION = 8
"""In levels. The gain of a more uniform channel would be determined by noise."""
_MIN_LEVEL_SHIFT = 12
"""A smaller shift of black or white, which lossy compression also causes, is tolerated."""


class ColorCast(NamedTuple):
    """The observed BGR levels of black and of white."""

    black: tuple[int, ...]
    white: tuple[int, ...]

    def correct_image(self, image: ImageArray) -> ImageArray:
        gains = 255 / np.subtract(self.white, self.black)
        return cv2.transform(image[..., :3], np.c_[np.diag(gains), -gains * self.black])


def estimate_color_cast(pairs: Sequence[tuple[ImageArray, ImageArray]]) -> ColorCast | None:
    """Match the channel means and deviations of (observed patch, template) pairs.

    Pairs that do not correlate are ignored. Return None if the cast is negligible or unknown.
    """
    matches = []
    for pair in pairs:
        observed, expected = (cv2.blur(image[..., :3], (7, 7))[4:-4:2, 4:-4:2] for image in pair)
        correlation = cv2.matchTemplate(to_gray(observed), to_gray(expected), cv2.TM_CCOEFF_NORMED)
        if correlation[0, 0] > _MIN_CORRELATION:
            contrast = to_gray(observed).std() / max(to_gray(expected).std(), 1)
            matches.append((contrast, np.dstack([observed, expected]).reshape(-1, 6)))
    if not matches:
        return None
    # The game fades the avatars of inactive players, so low-contrast matches are excluded.
    min_contrast = 0.7 * max(contrast for contrast, _ in matches)
    samples = np.vstack([rows for contrast, rows in matches if contrast >= min_contrast])
    observed, expected = np.hsplit(samples.astype(float), 2)
    if expected.std(axis=0).min() < _MIN_CHANNEL_DEVIATION:
        return None
    gains = observed.std(axis=0) / expected.std(axis=0)
    black = observed.mean(axis=0) - gains * expected.mean(axis=0)
    white = black + 255 * gains
    if max(*abs(black), *abs(white - 255)) < _MIN_LEVEL_SHIFT or gains.min() < 0.1:
        return None
    return ColorCast(tuple(map(round, black)), tuple(map(round, white)))
