"""Localization, step 2: registration of the style's background with the frame.

PokerTH anchors the background at the window's bottom center. Cross-correlating its texture gives
that point to a fraction of a pixel, and the scale to about 0.05%. All boxes in this module are in
table pixels relative to that point.
"""

import itertools
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box, get_bounds
from pokerbot.vision.imaging.filters import apply_high_pass, crop_padded, resample, to_gray
from pokerbot.vision.localization.anchors import Anchor
from pokerbot.vision.model.style import Style, crop_background

_MAX_TEXTURE_AMPLITUDE = 2
_ANCHOR_NEIGHBORHOOD = Box(-256, -128, 512, 224)
_BLOCKS = [
    Box(x, y, 112, 96)
    for x, y in itertools.product((-500, -340, -200, 88, 228, 388), (-550, -430, -310, -100))
]
"""A grid of correlation blocks that spans the minimum window."""
_EMPTY_AREAS = Box(-248, -96, 160, 92), Box(88, -96, 160, 92)
"""Areas beside the buttons that no widget occupies."""
_MIN_EMPTY_AREA_CORRELATION = 0.4
_MIN_TEXTURE_CORRELATION = 0.25
"""Only aligned texture reaches this. The table's rim alone correlates less, at any scale."""
_PIVOT_HEIGHT = 300
_UPSAMPLING_FACTOR = 4


class Registration(NamedTuple):
    """The window's bottom center in image coordinates, and the table's scale."""

    x: float
    y: float
    scale: float
    correlation: float = 0
    """Normalized cross-correlation of the texture: 1 for an unoccluded background."""

    def resample_box(self, frame: ImageArray, box: Box, as_gray: bool = False) -> ImageArray:
        """Resample `box` of `frame` to scale 1."""
        x, y = self.x + box.left * self.scale, self.y + box.top * self.scale
        source_box = Box(int(x), int(y), *box.scale(self.scale)[2:]).expand(4)
        image = crop_padded(frame, source_box)
        origin = x - source_box.left, y - source_box.top
        return resample(to_gray(image) if as_gray else image, origin, self.scale, box[2:])

    def get_visible_box(self, frame: ImageArray) -> Box:
        return get_bounds(frame).translate(-round(self.x), -round(self.y)).scale(1 / self.scale)


def _extract_texture(frame: ImageArray, registration: Registration, box: Box) -> ImageArray:
    gray_image = registration.resample_box(frame, box, as_gray=True)
    return apply_high_pass(gray_image, _MAX_TEXTURE_AMPLITUDE)


@lru_cache(200)
def _get_style_texture(style: Style, box: Box) -> ImageArray:
    gray_image = to_gray(crop_background(style, box.expand(4)))
    return apply_high_pass(gray_image, _MAX_TEXTURE_AMPLITUDE)[4:-4, 4:-4]


def register_full_frame(frame: ImageArray, style: Style) -> Registration:
    """Register a frame that shows only the window at scale 1. Otherwise the correlation is 0."""
    registration = Registration(frame.shape[1] // 2, len(frame), 1)
    observed = np.hstack([_extract_texture(frame, registration, box) for box in _EMPTY_AREAS])
    expected = np.hstack([_get_style_texture(style, box) for box in _EMPTY_AREAS])
    correlation = (observed * expected).mean() / max(observed.std() * expected.std(), 1e-6)
    if correlation > _MIN_EMPTY_AREA_CORRELATION:
        registration = refine_registration(frame, style, registration)
    is_valid = registration.scale == 1 and registration.correlation > _MIN_TEXTURE_CORRELATION
    return registration if is_valid else registration._replace(correlation=0)


def register_at_anchor(frame: ImageArray, anchor: Anchor) -> Registration:
    """Register the table that contains `anchor`, whose scale may be off by a few percent."""
    candidates = []
    for factor in (1, 1.035, 0.965):
        candidates.append(_register_at_scale(frame, anchor._replace(scale=anchor.scale * factor)))
        if candidates[-1].correlation > _MIN_TEXTURE_CORRELATION:
            break
    best = max(candidates, key=lambda candidate: candidate.correlation)
    return refine_registration(frame, anchor.style, best)


def _register_at_scale(frame: ImageArray, anchor: Anchor) -> Registration:
    observed = _extract_texture(frame, Registration(*anchor[1:4]), _ANCHOR_NEIGHBORHOOD)
    search_box = Box(*(np.add(anchor.search_range, _ANCHOR_NEIGHBORHOOD) - (0, 0, 1, 1)).tolist())
    scores = cv2.matchTemplate(_get_style_texture(anchor.style, search_box), observed, cv2.TM_CCORR)
    x, y = np.add(anchor.search_range[:2], cv2.minMaxLoc(scores)[3])
    estimate = Registration(anchor.x - x * anchor.scale, anchor.y - y * anchor.scale, anchor.scale)
    return _align_blocks(frame, anchor.style, estimate, (x, y), 0.024)


def refine_registration(frame: ImageArray, style: Style, estimate: Registration) -> Registration:
    """Refine `estimate`, snapping to scale 1 and integer coordinates where those fit as well."""
    x, y, scale, correlation = _align_blocks(frame, style, estimate, (0, -_PIVOT_HEIGHT), 0.003)
    if abs(scale - 1) < 0.004:  # the scale's uncertainty on a smooth background
        snapped = Registration(round(x), round(y + _PIVOT_HEIGHT * (1 - scale)), 1)
        aligned = _align_blocks(frame, style, snapped, (0, 0), 0, max_shift=0)
        if aligned.correlation > 0.95 * correlation:
            return snapped._replace(correlation=correlation)
    return Registration(round(x, 2), round(y, 2), round(scale, 4), correlation)


def _align_blocks(
    frame: ImageArray,
    style: Style,
    estimate: Registration,
    pivot: tuple[float, float],
    scale_tolerance: float,
    max_shift: int = 2,
) -> Registration:
    """Search scales within `scale_tolerance` of `estimate`, and shifts of `pivot` to `max_shift`.

    Each block is cross-correlated once. A scale change shifts each block in proportion to its
    offset from `pivot`, so a scale's score is the sum of the correspondingly shifted maps.
    """
    visible_box = estimate.get_visible_box(frame).expand(-4)
    blocks = [box for block in _BLOCKS if min((box := block.intersect(visible_box))[2:]) > 32]
    if not blocks:
        return estimate._replace(correlation=0)
    block_offsets = np.array([box.center for box in blocks]) - pivot
    radius = max_shift + 1 + int(scale_tolerance * abs(block_offsets).max())
    score_maps, normalizer = [], 0.0
    for box in blocks:
        expected = _get_style_texture(style, box)
        observed = _extract_texture(frame, estimate, box.expand(radius))
        score_maps.append(_upsample_scores(cv2.matchTemplate(observed, expected, cv2.TM_CCORR)))
        observed_deviation = observed[radius:-radius, radius:-radius].std()
        normalizer += float(expected.std() * observed_deviation) * expected.size
    size, candidates = 2 * max_shift * _UPSAMPLING_FACTOR + 1, []
    for change in np.linspace(-scale_tolerance, scale_tolerance, 25 if scale_tolerance else 1):
        corners = np.rint((block_offsets * change + radius - max_shift) * _UPSAMPLING_FACTOR)
        shifted_maps = [
            scores[y : y + size, x : x + size]
            for scores, (x, y) in zip(score_maps, corners.astype(int), strict=True)
        ]
        _, score, _, peak = cv2.minMaxLoc(np.asarray(np.sum(shifted_maps, axis=0)))
        candidates.append((score, -abs(change), float(change), peak))
    score, _, scale_change, peak = max(candidates)
    shift = np.divide(peak, _UPSAMPLING_FACTOR) - max_shift - np.multiply(pivot, scale_change)
    x, y = (shift * estimate.scale + estimate[:2]).tolist()
    return Registration(x, y, estimate.scale * (1 + scale_change), score / max(normalizer, 1))


def _upsample_scores(scores: ImageArray) -> ImageArray:
    """Interpolate a square correlation map at subpixel shifts."""
    size = (len(scores) - 1) * _UPSAMPLING_FACTOR + 1
    matrix = np.eye(2, 3) * _UPSAMPLING_FACTOR
    return cv2.warpAffine(scores, matrix, (size, size), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
