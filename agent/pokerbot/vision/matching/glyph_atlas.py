"""A font's glyph templates, and their matching against a text mask.

Matching uses normalized cross-correlation, so it is invariant to contrast and offset. A glyph's
match error is 1 minus its correlation.
"""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pokerbot.vision.errors import Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.io import load_template
from pokerbot.vision.matching.text_mask import DOWNSAMPLING_SCALE, SMOOTHING_SIGMA

DIGIT_INDICES = slice(0, 10)
_RESAMPLING_SIGMAS = (0.0, 0.45, 0.62)
"""The blur that interpolating filters add, in table pixels."""
_MIN_DIGIT_CORRELATION = 0.88
"""No group separator correlates with a digit this strongly."""
_EDGE_COLUMN_WEIGHT = 0.6
"""The weight of a glyph's first and last column, which adjacent glyphs overlap."""
_DILATION_KERNEL = np.ones((1, 3), np.uint8)


class GlyphMatch(NamedTuple):
    x: int
    symbol_index: int
    error: float
    second_best_error: float
    contrast: float
    """Relative to the template's."""


class _AxisResampler:
    """Builds matrices that map one axis of a template to that of a smoothed mask."""

    def __init__(self, template_length: int, template_scale: float, scale: float) -> None:
        self._scale = scale
        self.length = round(template_length / template_scale * scale)
        targets = (np.arange(self.length) - (self.length - 1) / 2) / scale
        sources = (np.arange(template_length) - (template_length - 1) / 2) / template_scale
        self._distances = np.subtract.outer(targets, sources)
        self._smoothing = _build_gaussian(np.subtract.outer(targets, targets), SMOOTHING_SIGMA)

    def _get_shifted_distances(self, phase_count: int) -> ImageArray:
        shifts = ((np.arange(phase_count) + 0.5) / phase_count - 0.5) / self._scale
        return np.asarray(self._distances + shifts[:, None, None])

    def build_gaussian_filters(self, sigma: float, phase_count: int) -> ImageArray:
        """Return a matrix for each subpixel phase, shape (phases, length, template length)."""
        distances = self._get_shifted_distances(phase_count)
        return _build_gaussian(distances, np.hypot(SMOOTHING_SIGMA, sigma))

    def build_box_filters(self, width: float) -> ImageArray:
        """Return a matrix for each distinct phase of a box filter, `width` table pixels wide."""
        supports = abs(self._get_shifted_distances(120) + 1e-4) < width / 2
        supports = np.array(list({support.tobytes(): support for support in supports}.values()))
        weights = supports / np.maximum(supports.sum(axis=2, keepdims=True), 1)
        return np.asarray(self._smoothing @ weights, np.float32)


def _build_gaussian(distances: ImageArray, sigma: float) -> ImageArray:
    weights = np.exp(-(distances**2) / (2 * sigma**2))
    return np.asarray(weights / weights.sum(axis=-1).max(), np.float32)


def _build_resampling_variants(
    rows: _AxisResampler, columns: _AxisResampler, scale: float, is_aliased: bool
) -> list[tuple[ImageArray, ImageArray]]:
    """Return pairs of one vertical filter, shared by a line, and several horizontal filters."""
    if scale == 1 or scale >= DOWNSAMPLING_SCALE:
        # After downsampling, the baseline can lie between two rows.
        filters = rows.build_gaussian_filters(0, 1 if scale == 1 else 5)
        return [(vertical, columns.build_gaussian_filters(0, 1)) for vertical in filters]
    if not is_aliased:
        return [
            (vertical, columns.build_gaussian_filters(sigma, 1))
            for sigma in _RESAMPLING_SIGMAS
            for vertical in rows.build_gaussian_filters(sigma, 4)
        ]
    widths = (1, 1 / scale) if scale < 1 else (1,)  # nearest neighbor, and box filter
    horizontal_sets = [columns.build_box_filters(width) for width in widths]
    max_count = max(map(len, horizontal_sets))
    return [
        (vertical, horizontal[np.arange(max_count) % len(horizontal)])
        for width, horizontal in zip(widths, horizontal_sets, strict=True)
        for vertical in rows.build_box_filters(width)
    ]


class GlyphAtlas:
    """The templates of `x<scale>/<role>-<n>.png`, resampled for masks at one scale.

    The file has a column per symbol and `n` rows of renderings. With `is_aliased`, the variants
    model filters that drop or repeat whole rows and columns; otherwise, interpolating filters.
    """

    def __init__(self, file: Path, symbol_count: int, scale: float, is_aliased: bool) -> None:
        row_count, template_scale = int(file.stem.rpartition("-")[2]), float(file.parent.name[1:])
        image = load_template(file).astype(np.float32) / 255
        cells = image.reshape(row_count, len(image) // row_count, symbol_count, -1).swapaxes(1, 2)
        mask_scale = scale if scale < DOWNSAMPLING_SCALE else 1
        rows, columns = (
            _AxisResampler(size, template_scale, mask_scale) for size in cells.shape[2:]
        )
        self.height, self.width = rows.length, columns.length
        self.pitch = cells.shape[3] / template_scale * mask_scale
        """The glyph advance, in mask pixels."""
        self._has_whole_words = self.width > 2 * self.height
        weights = np.ones((self.height, self.width), np.float32)
        weights[:, [0, -1]] = _EDGE_COLUMN_WEIGHT
        self._weights = weights.ravel()
        self._mean_basis = self._weights / np.linalg.norm(weights)

        variants = [
            (vertical @ cells).reshape(-1, cells.shape[3]) @ horizontal.swapaxes(1, 2)
            for vertical, horizontal in _build_resampling_variants(rows, columns, scale, is_aliased)
        ]
        templates = np.reshape(variants, (len(variants), -1, symbol_count, weights.size))
        peaks = templates[0].max(axis=2).mean(axis=0)
        self.min_peak_ratio = float(peaks.min() / peaks.max())
        """The lowest peak coverage of a symbol, such as an Arabic zero, over the highest."""
        templates *= self._weights
        templates -= np.vecdot(templates, self._mean_basis)[..., None] * self._mean_basis
        norms = np.sqrt(np.vecdot(templates, templates)) + 1e-6
        templates /= norms[..., None]
        self._templates = np.ascontiguousarray(templates.transpose(2, 0, 1, 3))
        """Shape (symbols, variants, renderings, pixels), with zero mean and unit norm."""
        self._norms = norms.mean(axis=1).tolist()

    def _extract_windows(
        self, mask: ImageArray, rows: range, columns: range
    ) -> tuple[ImageArray, ImageArray]:
        """Return the weighted windows at these corners, flattened, and their zero-mean norms."""
        row_stride, column_stride = mask.strides
        views: ImageArray = np.ndarray(
            (len(rows), len(columns), self.height, self.width),
            np.float32,
            mask,
            rows.start * row_stride + columns.start * column_stride,
            mask.strides * 2,
        )
        windows = views.reshape(len(rows) * len(columns), -1) * self._weights
        squared_norms = np.vecdot(windows, windows) - (windows @ self._mean_basis) ** 2
        return windows, np.sqrt(abs(squared_norms) + 1e-4)

    def match_line(
        self, mask: ImageArray, first_column: int, last_column: int, first_symbols: slice
    ) -> list[GlyphMatch]:
        """Match one of `first_symbols`, followed by digits, to the given columns of `mask`."""
        if len(mask) < self.height - 1:
            raise Unreadable("the text is cropped")
        padding = min(self.width, 12)
        mask = cv2.copyMakeBorder(mask, 1, 1, padding, 2 * self.width + 4, cv2.BORDER_CONSTANT)
        starts = range(first_column + padding - padding // 2, first_column + padding + 2)
        windows, norms = self._extract_windows(mask, range(len(mask) - self.height + 1), starts)
        templates = self._templates[first_symbols]
        correlations = templates.reshape(-1, windows.shape[1]) @ windows.T / norms
        template_index, window_index = divmod(int(correlations.argmax()), len(windows))
        variant_count, rendering_count = templates.shape[1:3]
        variant, row = (
            template_index // rendering_count % variant_count,
            window_index // len(starts),
        )

        end = starts.stop if self._has_whole_words else last_column + padding + self.width // 2 + 3
        columns = range(starts.start, end)
        glyphs = self._decode_greedily(mask, variant, row, columns, len(starts), first_symbols)
        if variant_count > 1:  # the whole line identifies the variant better than one glyph
            refined = self._select_variant(mask, row, glyphs)
            if refined != (variant, row):
                glyphs = self._decode_greedily(mask, *refined, columns, len(starts), first_symbols)
        return [GlyphMatch(glyph.x - padding, *glyph[1:]) for glyph in glyphs]

    def _decode_greedily(
        self,
        mask: ImageArray,
        variant: int,
        row: int,
        columns: range,
        search_width: int,
        symbols: slice,
    ) -> list[GlyphMatch]:
        """Advance from glyph to glyph along `row`. A step may skip a group separator."""
        templates = self._templates[:, variant]
        windows, norms = self._extract_windows(mask, range(row, row + 1), columns)
        products = templates.reshape(-1, windows.shape[1]) @ windows.T
        correlations = products.reshape(len(templates), -1, len(windows)).max(axis=1) / norms
        local_maxima = cv2.dilate(correlations, _DILATION_KERNEL)
        min_advance, max_advance = math.ceil(self.pitch - 1.45), int(1.6 * self.pitch + 1.4)
        # A small dollar sign resembles a 5 or an 8, so it competes only in the first position.
        scores, digit_scores = (
            np.maximum.reduce(correlations[subset]).tolist() for subset in (symbols, DIGIT_INDICES)
        )
        glyphs: list[GlyphMatch] = []
        cursor = 0
        while not glyphs or cursor + self.width // 2 + 5 < len(windows):
            next_scores = scores[cursor : cursor + search_width]
            step = next_scores.index(max(next_scores))
            # A long step must not skip a digit.
            if glyphs and step >= min_advance and max(next_scores[:3]) > _MIN_DIGIT_CORRELATION:
                step = next_scores.index(max(next_scores[:3]))
            cursor += step
            index = int(correlations[symbols, cursor].argmax())
            competitors = local_maxima[symbols, cursor].tolist()
            errors = 1 - competitors.pop(index), 1 - max(competitors, default=0)
            contrast = float(norms[cursor]) / self._norms[variant][symbols.start + index]
            glyphs.append(GlyphMatch(columns[cursor], symbols.start + index, *errors, contrast))
            cursor, search_width = cursor + min_advance, max_advance - min_advance + 1
            symbols, scores = DIGIT_INDICES, digit_scores
        return glyphs

    def _select_variant(
        self, mask: ImageArray, row: int, glyphs: list[GlyphMatch]
    ) -> tuple[int, int]:
        """Return the variant, and the row within 1 of `row`, that maximize total correlation."""
        rows = range(max(0, row - 1), min(row + 2, len(mask) - self.height + 1))
        totals = np.zeros((self._templates.shape[1], len(rows)))
        worst_glyph = max(glyphs, key=lambda glyph: glyph.error)
        for glyph in glyphs:
            windows, norms = self._extract_windows(mask, rows, range(glyph.x, glyph.x + 1))
            # Under a wrong variant, the worst glyph may have been misclassified.
            symbols = slice(None) if glyph is worst_glyph else [glyph.symbol_index]
            templates = self._templates[symbols]
            products = windows @ templates.reshape(-1, windows.shape[1]).T
            products = products.reshape(len(rows), len(templates), len(totals), -1)
            totals += products.max(axis=(1, 3)).T / norms
        variant, row_index = divmod(int(totals.argmax()), len(rows))
        return variant, rows[row_index]
