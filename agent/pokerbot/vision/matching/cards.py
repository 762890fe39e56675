"""Classification of a card slot against the templates of all known decks."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pokerbot.poker import DECK
from pokerbot.vision.errors import AmbiguousCardError, UnknownCardError, Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import SEARCH_MARGIN, Box, get_bounds
from pokerbot.vision.imaging.filters import alpha_composite, apply_gaussian_blur, to_bgr, to_gray
from pokerbot.vision.imaging.io import load_template
from pokerbot.vision.matching.background import blur_and_desaturate

CARD_BACK = "back"
_FACE_BOX = Box(3, 3, 42, 69)
"""A card without its border, which varies with the background and the scale."""
_CORNER_BOX = Box(0, 0, 19, 46)
"""The rank and suit, relative to `_FACE_BOX`. They remain visible under the second card."""
_KEY_BOX = Box(4, 4, 16, 12)
"""The hash key for exact matches: a patch that no badge or second card occludes."""
_EXACT_MATCH_TOLERANCE = 3
"""In levels. The game's card back is slightly translucent."""
_BLOCK_SIZE = 3
_CANDIDATE_COUNT = 10
"""The number of templates, preselected on block averages, that are compared at full size."""
_MAX_CACHED_FACE_COUNT = 500
_MIN_OPACITY = 0.15
_DIMMED_OPACITY = 0.86
"""Midway between two steps of the game's fade animation, which are 0.04 apart."""
_OPACITY_TOLERANCE = 0.006
"""After resampling, an estimate this close to `_DIMMED_OPACITY` is rejected."""
_MAX_RMS_ERROR = 26
"""For an opaque card, in levels."""
_MAX_LOCAL_ERROR = 63
"""For any 3×3 patch of the corner, where a pointer could turn a heart into a diamond."""
_MIN_SQUARED_DISTANCE = 1500
"""Squared L2 distance up to which two templates are ambiguous."""
_RESAMPLED_SQUARED_DISTANCE = 40_000
"""Added to `_MIN_SQUARED_DISTANCE` after resampling, which can blur a club into a spade."""
_MAX_RESIDUAL_RATIO = 0.3
"""Upper bound on the residual, as a fraction of the difference between two templates."""


class Occlusion(NamedTuple):
    """The part of a card that a badge, a banner or the second card hides."""

    rows: range
    visible_width: int


class CardMatch(NamedTuple):
    name: str
    opacity: float
    template: ImageArray
    """BGRA."""

    @property
    def is_dimmed(self) -> bool:
        # A back's low contrast makes its opacity estimate imprecise.
        return self.opacity < (0.6 if self.name == CARD_BACK else _DIMMED_OPACITY)

    def composite_over(self, background: ImageArray) -> ImageArray:
        foreground = cv2.multiply(self.template, np.array([1, 1, 1, self.opacity]))
        return alpha_composite(foreground, background)


def add_search_margin(image: ImageArray) -> ImageArray:
    margin = SEARCH_MARGIN
    return cv2.copyMakeBorder(image, margin, margin, margin, margin, cv2.BORDER_REPLICATE)


class CardMatcher:
    """Matches against all decks at once, since a card is the same class in each of them.

    In all methods, `slot` is a card's area including `SEARCH_MARGIN`, and `background` is the
    expected image behind the card, without the margin.
    """

    def __init__(self, deck_directories: Sequence[Path]) -> None:
        files = [deck / f"{name}.png" for deck in deck_directories for name in (*DECK, CARD_BACK)]
        self._names = [file.stem for file in files]
        self._templates = [cv2.cvtColor(load_template(file), cv2.COLOR_BGR2BGRA) for file in files]
        self._bgr_templates = [to_bgr(template) for template in self._templates]
        self._keys = np.array([_KEY_BOX.crop(image) for image in self._bgr_templates], np.float32)
        self._indices_by_key = defaultdict(list)
        for index, template in enumerate(self._bgr_templates):
            self._indices_by_key[_KEY_BOX.crop(template).tobytes()].append(index)
        self._back_indices = [index for index, name in enumerate(self._names) if name == CARD_BACK]
        self._get_visible_layers = lru_cache(_MAX_CACHED_FACE_COUNT)(self._build_visible_layers)
        self._get_visible_blocks = cache(self._build_visible_blocks)

    def _build_layers(self, index: int) -> ImageArray:
        """Return a face's premultiplied color and its alpha, shape (2, height, width, 3)."""
        alpha = self._templates[index][..., [3, 3, 3]] / np.float32(255)
        color = blur_and_desaturate(self._bgr_templates[index] * alpha)
        return np.stack([_FACE_BOX.crop(color), _FACE_BOX.crop(apply_gaussian_blur(alpha))])

    @cached_property
    def _block_layers(self) -> ImageArray:
        """Block averages of all layers, shape (2, templates, height, width, 3)."""
        layers = map(self._build_layers, range(len(self._templates)))
        return np.array([list(map(_average_blocks, kind)) for kind in zip(*layers, strict=True)])

    def _build_visible_layers(self, index: int, occlusion: Occlusion) -> ImageArray:
        """Return the visible columns of a face's layers, with zeros in the occluded rows."""
        face, visible_rows = _get_visible_face(*occlusion)
        layers = self._build_layers(index)[:, :, : face.width]
        return np.ascontiguousarray(layers * visible_rows[:, None, None])

    def _build_visible_blocks(self, occlusion: Occlusion) -> tuple[ImageArray, ImageArray]:
        """Return the visible part of `_block_layers` likewise, and the mask of its rows."""
        face, visible_rows = _get_visible_face(*occlusion)
        mask = visible_rows.reshape(-1, _BLOCK_SIZE, 1, 1).min(axis=1).astype(np.float32)
        layers = self._block_layers[:, :, :, : face.width // _BLOCK_SIZE]
        return np.ascontiguousarray(layers * mask), mask

    def match_card(
        self, slot: ImageArray, background: ImageArray, occlusion: Occlusion, is_resampled: bool
    ) -> CardMatch:
        """Classify `slot` with the cheapest method that succeeds."""
        return (
            self.match_exact(slot, occlusion)
            or (not is_resampled and self._match_faded(slot, background, occlusion))
            or self.match_least_squares(slot, background, occlusion, is_resampled)
        )

    def match_exact(self, slot: ImageArray, occlusion: Occlusion) -> CardMatch | None:
        """Look up an opaque card as the game draws it at scale 1."""
        image = to_bgr(slot[SEARCH_MARGIN:, SEARCH_MARGIN:])
        matches = {
            self._names[index]: self._templates[index]
            for index in self._indices_by_key.get(
                _KEY_BOX.crop(image).tobytes(), self._back_indices
            )
            if _is_exact_match(image, self._bgr_templates[index], occlusion)
        }
        if len(matches) > 1:
            raise AmbiguousCardError(*matches)
        return next((CardMatch(name, 1, template) for name, template in matches.items()), None)

    def _match_faded(
        self, slot: ImageArray, background: ImageArray, occlusion: Occlusion
    ) -> CardMatch | None:
        """Match a faded card at scale 1, estimating its opacity from `_KEY_BOX` alone."""
        image = to_bgr(slot[SEARCH_MARGIN:, SEARCH_MARGIN:])
        key_background = _KEY_BOX.crop(background).astype(np.float32)
        opacities, errors = _fit_opacities(
            self._keys - key_background, _KEY_BOX.crop(image) - key_background
        )
        matches = {}
        for index in np.flatnonzero(errors < key_background.size).tolist():  # RMS below 1 level
            name, opacity = self._names[index], float(opacities[index])
            faded = cv2.addWeighted(self._bgr_templates[index], opacity, background, 1 - opacity, 0)
            if _is_exact_match(image, faded, occlusion):
                matches[name] = CardMatch(name, opacity, self._templates[index])
        return matches.popitem()[1] if len(matches) == 1 else None

    def match_least_squares(
        self, slot: ImageArray, background: ImageArray, occlusion: Occlusion, is_resampled: bool
    ) -> CardMatch:
        """Match a card that is faded, translucent, resized or compressed.

        Raises:
            UnknownCardError: If the best template leaves a large residual.
            AmbiguousCardError: If the residual does not exclude another card.
        """
        # Resampling spreads the second card's edge by one pixel.
        occlusion = occlusion._replace(visible_width=occlusion.visible_width - is_resampled)
        face, visible_rows = _get_visible_face(*occlusion)
        face_in_slot = face.translate(SEARCH_MARGIN, SEARCH_MARGIN)
        background = add_search_margin(blur_and_desaturate(background))
        foreground = blur_and_desaturate(slot, is_resampled) - background
        foreground, background = (
            face_in_slot.expand().crop(foreground),
            face_in_slot.crop(background).copy(),
        )
        mask = visible_rows[:, None, None].astype(np.float32)

        def render_foreground(index: int) -> ImageArray:
            color, alpha = self._get_visible_layers(index, occlusion)
            return np.asarray(color - alpha * background)

        (colors, alphas), block_mask = self._get_visible_blocks(occlusion)
        block_templates = alphas * -_average_blocks(background)
        block_templates += colors
        observed, aligned_index = get_bounds(foreground).expand(-SEARCH_MARGIN).crop(foreground), -1
        for _ in range(3):  # alternate between classification and alignment
            _, block_errors = _fit_opacities(
                block_templates, _average_blocks(observed) * block_mask
            )
            indices = block_errors.argsort()[:_CANDIDATE_COUNT].tolist()
            if indices[0] == aligned_index:
                break
            aligned_index = indices[0]
            template = render_foreground(aligned_index)
            observed = _align_to_template(foreground, template, visible_rows, is_resampled) * mask
        candidates = np.array([render_foreground(index) for index in indices])
        opacities, errors = _fit_opacities(candidates, observed)
        best, *competitors = errors.argsort().tolist()
        name, opacity = self._names[indices[best]], float(opacities[best])
        expected = opacity * candidates[best]
        residual = observed - expected
        if is_resampled:
            residual = _remove_blur_component(residual, expected, visible_rows)
        if not _is_residual_small(
            residual[visible_rows], expected[visible_rows], opacity, is_resampled
        ):
            raise UnknownCardError
        min_distance = (
            _MIN_SQUARED_DISTANCE + is_resampled * _RESAMPLED_SQUARED_DISTANCE * opacity**2
        )
        for competitor in competitors:
            other_name = self._names[indices[competitor]]
            difference = opacities[competitor] * candidates[competitor] - expected
            # The corner suffices if a pointer occludes the pips; otherwise they add evidence.
            if other_name != name and not any(
                _is_distinguishable(box.crop(residual), box.crop(difference), min_distance)
                for box in (get_bounds(residual), _CORNER_BOX)
            ):
                raise AmbiguousCardError(name, other_name)
        if (
            is_resampled
            and name != CARD_BACK
            and abs(opacity - _DIMMED_OPACITY) < _OPACITY_TOLERANCE
        ):
            raise Unreadable("the card is fading, and its opacity is ambiguous")
        return CardMatch(name, opacity, self._templates[indices[best]])


def _average_blocks(image: ImageArray) -> ImageArray:
    factor = 1 / _BLOCK_SIZE
    return cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def _fit_opacities(templates: ImageArray, image: ImageArray) -> tuple[ImageArray, ImageArray]:
    """Return each template's least-squares opacity for `image`, and its squared error."""
    templates, image = templates.reshape(len(templates), -1), image.ravel()
    products, squared_norms = templates @ image, np.vecdot(templates, templates) + 1
    opacities = np.clip(products / squared_norms, _MIN_OPACITY, 1)
    return opacities, image @ image - opacities * (2 * products - opacities * squared_norms)


def _is_distinguishable(
    residual: ImageArray, template_difference: ImageArray, min_squared_distance: float
) -> bool:
    """Return whether the image matches the best template and excludes a competing one.

    Args:
        residual: The image minus the best template, shape (height, width, 3).
        template_difference: The competing template minus the best one, same shape.
        min_squared_distance: Squared L2 distance up to which two templates are ambiguous.
    """
    residual, difference = residual.ravel(), template_difference.ravel()
    weights = difference**2
    return bool(
        (squared_distance := weights.sum()) > min_squared_distance
        and residual @ difference < _MAX_RESIDUAL_RATIO * squared_distance
        and weights @ residual**2 < _MAX_RESIDUAL_RATIO * (weights @ weights)
    )


def _align_to_template(
    image: ImageArray, template: ImageArray, visible_rows: ImageArray, subpixel: bool
) -> ImageArray:
    """Crop `image`, which includes `SEARCH_MARGIN`, at the peak of its masked correlation."""
    pattern, gray_image = to_gray(template), to_gray(image)
    mask = np.repeat(visible_rows[:, None], template.shape[1], 1).astype(np.float32)
    pattern = (pattern - pattern[visible_rows].mean()) * mask
    products, sums, squared_sums = (
        cv2.matchTemplate(signal, kernel, cv2.TM_CCORR)
        for signal, kernel in ((gray_image, pattern), (gray_image, mask), (gray_image**2, mask))
    )
    scores = products / np.sqrt(abs(squared_sums - sums**2 / mask.sum()) + 1)
    x, y = cv2.minMaxLoc(scores)[3]

    def interpolate_peak(profile: ImageArray, index: int) -> float:
        if not subpixel or not 0 < index < len(profile) - 1:
            return index
        left, peak, right = profile[index - 1 : index + 2]
        return index + float((right - left) / (2 * (2 * peak - left - right) + 1e-6))

    dx, dy = interpolate_peak(scores[y], x), interpolate_peak(scores[:, x], y)
    matrix, flags = (
        np.array([[1, 0, dx], [0, 1, dy]], float),
        cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
    )
    return cv2.warpAffine(image, matrix, pattern.shape[::-1], None, flags, cv2.BORDER_REPLICATE)


@cache
def _get_visible_face(occluded_rows: range, visible_width: int) -> tuple[Box, ImageArray]:
    """Return the face's box left of the second card, and a Boolean mask of its visible rows."""
    width = min(_FACE_BOX.width, (visible_width - 5) // _BLOCK_SIZE * _BLOCK_SIZE)
    face = _FACE_BOX._replace(width=width)
    return face, np.array([face.top + row not in occluded_rows for row in range(face.height)])


@cache
def _get_visible_boxes(occlusion: Occlusion) -> list[Box]:
    """Return `_KEY_BOX`, which rejects most mismatches, then the face's visible row bands."""
    face, visible_rows = _get_visible_face(*occlusion)
    bands = np.flatnonzero(np.diff(visible_rows, prepend=False, append=False)).reshape(-1, 2)
    boxes = (face._replace(top=face.top + top, height=end - top) for top, end in bands.tolist())
    return [_KEY_BOX, *boxes]


def _is_exact_match(image: ImageArray, template: ImageArray, occlusion: Occlusion) -> bool:
    return all(
        cv2.norm(box.crop(image), box.crop(template), cv2.NORM_INF) <= _EXACT_MATCH_TOLERANCE
        for box in _get_visible_boxes(occlusion)
    )


def _remove_blur_component(
    residual: ImageArray, template: ImageArray, visible_rows: ImageArray
) -> ImageArray:
    """Subtract the residual's projection on the template's Laplacian, which models blur."""
    laplacian: ImageArray = cv2.Laplacian(template, -1)
    laplacian[np.convolve(visible_rows, [1, 1, 1], "same") < 3] = 0  # excludes the mask's edges
    weight = np.clip(np.vdot(residual, laplacian) / (np.vdot(laplacian, laplacian) + 1), -0.1, 0.4)
    return np.asarray(residual - weight * laplacian)


def _is_residual_small(
    residual: ImageArray, template: ImageArray, opacity: float, is_resampled: bool
) -> bool:
    """Test the residual's RMS and its local maximum against limits that scale with `opacity`."""
    if is_resampled:  # tolerates a half-pixel shift of each edge
        gradient = cv2.morphologyEx(template, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        tolerance = gradient * opacity / 6
        residual = residual - np.clip(residual, -tolerance, tolerance)
    limit_factor, contrast = 0.3 + 0.7 * opacity, cv2.meanStdDev(template)[1].mean()
    local_error = cv2.norm(cv2.blur(to_gray(_CORNER_BOX.crop(residual)), (3, 3)), cv2.NORM_INF)
    return bool(
        np.sqrt(np.mean(residual**2)) < min(_MAX_RMS_ERROR * limit_factor, 2.5 + 0.4 * contrast)
        and local_error < _MAX_LOCAL_ERROR * limit_factor
    )
