"""Localization, step 1: multi-scale template matching of a high-contrast sprite."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box, get_bounds
from pokerbot.vision.imaging.filters import alpha_composite, crop_padded
from pokerbot.vision.model.layout import LARGE_BUTTONS, get_layout
from pokerbot.vision.model.style import Style, crop_background, get_sprite

_MIN_SEARCH_SCALE = 0.48
_MIN_VISIBLE_SIZE = (880, 330)
"""Size of the area that contains the cards and amounts, in table pixels."""
_MIN_COARSE_CORRELATION = 0.55
_MIN_CORRELATION = 0.7
_MAX_CANDIDATE_COUNT = 3


class Anchor(NamedTuple):
    """An image point at which a sprite of `style` matches."""

    style: Style
    x: float
    y: float
    scale: float
    search_range: Box
    """The point's possible positions, in table pixels from the window's bottom center."""


class _Peak(NamedTuple):
    correlation: float
    x: float
    y: float
    scale: float


class AnchorFinder:
    def __init__(self, frame: ImageArray) -> None:
        self._pyramid = [frame]
        self._max_scale = float(np.divide(frame.shape[1::-1], _MIN_VISIBLE_SIZE).min())
        self._width = frame.shape[1]

    def find_buttons(self, style: Style, centered_only: bool = False) -> Iterator[Anchor]:
        """Find the three large buttons. `centered_only` assumes that the window fills the frame."""
        min_scale = self._width / get_sprite(style, "table").shape[1] if centered_only else 0
        for _, x, y, scale in self._search(_render_buttons(style), 12, min_scale, centered_only):
            yield Anchor(style, x, y, scale, Box(-4, -190, 9, 140))

    def find_ranking_panels(self, style: Style) -> Iterator[Anchor]:
        """Find the Hands panel, which remains after the hero's elimination hides the buttons."""
        sprite = get_sprite(style, "ranking")
        template = alpha_composite(sprite, np.full_like(sprite[..., :3], 32))
        half_width = get_sprite(style, "table").shape[1] // 2
        for _, x, y, scale in self._search(template, 8, self._width / 2600):
            yield Anchor(style, x, y, scale, Box(120 - half_width, -100, half_width - 490, 30))

    def find_avatars(self, style: Style) -> Iterator[Anchor]:
        """Find avatars, for a table whose buttons and panels are cropped.

        A small template is slow to match, so scales that are small for the frame are skipped.
        """
        sprite = get_sprite(style, "avatar")
        template = alpha_composite(sprite, np.full_like(sprite[..., :3], 64))[3:-3, 3:-3]
        height, width = get_sprite(style, "table").shape[:2]
        for _, x, y, scale in self._search(template, 4, self._width / 2600):
            yield Anchor(style, x, y, scale, Box(-width // 2, -height, width, height))

    def _search(
        self, template: ImageArray, reduction: int, min_scale: float, centered_only: bool = False
    ) -> Iterator[_Peak]:
        """Yield the best peaks of a coarse-to-fine search that starts at 1/`reduction` size."""
        coarse, fine = (_downsample(template, factor) for factor in (reduction, reduction // 4))
        log_range = np.log(max(min_scale, _MIN_SEARCH_SCALE)), np.log(self._max_scale) + 0.05
        peaks: list[_Peak] = []
        for scale in np.exp(np.arange(*log_range, 0.1)).tolist():
            area = get_bounds(self._pyramid[0])
            if centered_only:
                width = round((template.shape[1] + 2 * reduction) * scale)
                area = area._replace(left=(area.width - width) // 2, width=width)
            peaks += islice(self._iter_peaks(area, coarse, reduction, scale), 2)
        candidates: list[_Peak] = []
        for peak in sorted(peaks, reverse=True):
            if (
                peak.correlation < _MIN_COARSE_CORRELATION
                or len(candidates) == _MAX_CANDIDATE_COUNT
            ):
                return
            min_distance = len(template) * peak.scale
            if all(math.dist(peak[1:3], other[1:3]) > min_distance for other in candidates):
                candidates.append(peak)
                area = get_bounds(template).expand(2 * reduction).scale(peak.scale * 1.1)
                area = area.translate(
                    round(peak.x) - area.center[0], round(peak.y) - area.center[1]
                )
                for factors in (np.linspace(0.91, 1.09, 7), (0.99, 1, 1.01)):
                    peak = max(
                        next(self._iter_peaks(area, fine, reduction // 4, scale))
                        for scale in np.multiply(factors, peak.scale).tolist()
                    )
                if peak.correlation > _MIN_CORRELATION:
                    yield peak

    def _iter_peaks(
        self, area: Box, template: ImageArray, reduction: int, scale: float
    ) -> Iterator[_Peak]:
        """Yield normalized cross-correlation peaks in `area`, with non-maximum suppression.

        `template` has been downsampled by `reduction`.
        """
        step = reduction * scale
        level = max(0, int(math.log2(step)))
        while len(self._pyramid) <= level:
            self._pyramid.append(cv2.resize(self._pyramid[-1], None, fx=0.5, fy=0.5))
        area, factor = area.scale(0.5**level), 2**level / step
        image = cv2.resize(crop_padded(self._pyramid[level], area), None, fx=factor, fy=factor)
        correlations = cv2.matchTemplate(image[..., :3], template, cv2.TM_CCOEFF_NORMED)
        height, width = template.shape[:2]
        while True:
            _, correlation, _, (left, top) = cv2.minMaxLoc(correlations)
            x, y = (left + width / 2) * step, (top + height / 2) * step
            yield _Peak(correlation, x + area.left * 2**level, y + area.top * 2**level, scale)
            neighborhood = Box(left - width // 2, top - height // 2, width, height)
            neighborhood.intersect(get_bounds(correlations)).crop(correlations)[:] = 0


def _downsample(image: ImageArray, factor: int) -> ImageArray:
    return cv2.resize(image, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)


@cache
def _render_buttons(style: Style) -> ImageArray:
    """Render the large buttons, without the bottom rows, which a short window truncates."""
    controls = get_layout().controls
    image = crop_background(style, Box(-96, -140, 192, 140)).copy()
    for row, name in enumerate(LARGE_BUTTONS):
        box = controls.button.translate(12, row * controls.button_pitch)
        box.crop(image)[:] = alpha_composite(get_sprite(style, name), box.crop(image))
    return image[:120]
