"""One frame's table, addressed in table coordinates, with a cache of region readings."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

import cv2
import numpy as np

from pokerbot.vision.errors import Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box, get_bounds
from pokerbot.vision.imaging.filters import (
    crop_padded,
    extract_channel,
    to_gray,
    to_red_weighted_gray,
)
from pokerbot.vision.matching.background import matches_background
from pokerbot.vision.matching.text import TextMatcher
from pokerbot.vision.matching.text_mask import compute_text_mask, find_text_box, is_low_contrast
from pokerbot.vision.model.style import parse_color
from pokerbot.vision.model.table_model import TableModel

type RegionCache = dict[Hashable, Any]
type ChannelExtractor = Callable[[ImageArray], ImageArray]

MIN_TEXT_CONTRAST = 35
"""The minimum readable difference between text and background, in levels."""
_MAX_CACHE_SIZE = 3000
TEXT_NOISE_TOLERANCE, CARD_NOISE_TOLERANCE = 6, 20
"""In levels. A region of a video that changes no more since its last reading is not read again."""
_YELLOW = "FFFF00"
_BGR_EXTRACTORS = [partial(extract_channel, index) for index in range(3)]


def compute_contrast(
    extractor: ChannelExtractor, text_color: ImageArray, background: ImageArray
) -> float:
    """Return the minimum contrast over a subsample of `background`; negative if its sign varies."""
    difference = extractor(text_color)[0, 0] - extractor(background[::2, ::4])
    return float(max(difference.min(), -difference.max()))


def select_channel(text_color: ImageArray, background: ImageArray) -> ChannelExtractor:
    """Select luma if its contrast suffices, and otherwise the channel of highest contrast."""
    if compute_contrast(to_gray, text_color, background) >= MIN_TEXT_CONTRAST:
        return to_gray
    extractors: list[ChannelExtractor] = [to_gray, *_BGR_EXTRACTORS]
    return max(extractors, key=lambda extract: compute_contrast(extract, text_color, background))


class TableImage:
    """All boxes are in table coordinates, and all images have the color cast removed."""

    def __init__(
        self,
        frame: ImageArray,
        model: TableModel,
        text_matcher: TextMatcher,
        cache: RegionCache,
        *,
        is_video: bool = False,
    ) -> None:
        self.model, self.text_matcher, self._cache = model, text_matcher, cache
        self._is_video = is_video
        window = model.window
        self._window_image = crop_padded(frame, window)
        if model.color_cast:
            self._window_image = model.color_cast.correct_image(self._window_image)
        self.visible_box = model.to_table_coordinates(get_bounds(frame))
        """The frame's bounds. Outside them, the image is filled with the empty table."""
        if not get_bounds(frame).expand(2).contains(window):
            overlap = window.intersect(get_bounds(frame)).translate(-window.left, -window.top)
            empty_table = model.empty_table_image
            filled = model.resample_to_image(empty_table, get_bounds(empty_table)).copy()
            overlap.crop(filled)[:] = overlap.crop(self._window_image)[..., :3]
            self._window_image = filled

    def crop_table(self, box: Box) -> ImageArray:
        """Return `box` at scale 1, for matching sprites. Text is matched at the frame's scale."""
        if self.model.is_pixel_exact:
            return box.crop(self._window_image)
        return self.model.resample_to_table(self._window_image, box)

    def sample_pixels(self, xs: ImageArray, ys: ImageArray) -> ImageArray:
        """Return the colors at the table coordinates in two 2-D arrays of equal shape."""
        if (model := self.model).is_pixel_exact:
            return np.asarray(self._window_image[ys, xs])
        x, y = np.subtract(model.origin, model.window[:2]) + (model.scale - 1) / 2
        map_x, map_y = (v.astype(np.float32) for v in (x + xs * model.scale, y + ys * model.scale))
        return cv2.remap(self._window_image, map_x, map_y, cv2.INTER_CUBIC)

    def set_highlighted_seats(self, seat_indices: Iterable[int]) -> None:
        """Update the expected background: in some styles a highlight fills the whole seat."""
        self.model = self.model.with_highlighted_seats(tuple(seat_indices))

    def crop_frame(self, box: Box) -> ImageArray:
        """Return `box` at the frame's scale, without resampling."""
        if self.model.is_pixel_exact:
            return box.crop(self._window_image)
        window = self.model.window
        image_box = self.model.to_image_coordinates(box).translate(-window.left, -window.top)
        return crop_padded(self._window_image, image_box)

    def extract_text_mask(
        self, box: Box, hex_color: str, background: ImageArray | None = None
    ) -> ImageArray:
        """Return the mask of `box` at the frame's scale. `background` defaults to the table."""
        text_color = parse_color(hex_color)
        background = box.crop(self.model.empty_table_image) if background is None else background
        key = box, hex_color, hash(background.tobytes())

        def prepare_levels(extractor: ChannelExtractor) -> tuple[ImageArray, ImageArray, float]:
            levels = self.model.resample_to_image(extractor(background), box)
            text_level = extractor(text_color)[0, 0]
            # A lower bound on the contrast prevents the amplification of noise.
            min_contrast = np.copysign(MIN_TEXT_CONTRAST * 0.7, text_level - levels.mean())
            is_too_close = abs(text_level - levels) < abs(min_contrast)
            clamped_levels = np.where(is_too_close, text_level - min_contrast, levels)
            return clamped_levels - levels, clamped_levels, float(text_level)

        def compute_mask(extractor: ChannelExtractor) -> ImageArray:
            offset, levels, text_level = self.get_cached(
                (key, extractor), partial(prepare_levels, extractor)
            )
            return compute_text_mask(extractor(self.crop_frame(box)) + offset, levels, text_level)

        extractor = self.get_cached(key, partial(select_channel, text_color, background))
        if hex_color != _YELLOW or extractor is not to_gray:
            return compute_mask(extractor)
        mask = compute_mask(to_red_weighted_gray)
        # Palette quantization can leave yellow text visible in the red channel only.
        is_quantized = is_low_contrast(mask) and not self.is_empty(box.expand(-3))
        return compute_mask(_BGR_EXTRACTORS[2]) if is_quantized else mask

    def is_empty(self, box: Box) -> bool:
        return matches_background(self.crop_table(box), box.crop(self.model.empty_table_image))

    def require_unoccluded(self, box: Box, mask: ImageArray | None) -> None:
        """Raise `Unreadable` unless the background is visible on both sides of a label's text.

        An occluder with the background's luma is absent from the mask, yet can hide digits.
        `mask` covers `box` or its right end, and is None for a blank label.
        """
        margins = [inner := box.expand(-3)]
        if mask is not None:
            text, scale, right = find_text_box(mask), self.model.scale, box.left + box.width
            left_width = min(20, int(text.left / scale) - 6)
            left = right - int((mask.shape[1] - text.left) / scale) - 4 - left_width
            right_width = int((mask.shape[1] - text.left - text.width) / scale) - 4
            margins = [
                inner._replace(left=left, width=left_width),
                inner._replace(left=right - right_width, width=min(20, right_width)),
            ]
        if not all(self.is_empty(margin) for margin in margins if margin.width > 0):
            raise Unreadable("the label is occluded")

    def read_region[T](
        self, name: str, box: Box, read: Callable[[], T], tolerance: int = TEXT_NOISE_TOLERANCE
    ) -> T:
        """Call `read`, cached by the pixels of `box`. Error messages get `name` as a prefix."""
        image = self.crop_frame(box)
        try:
            if not self._is_video:
                return self.get_cached((name, hash(image.tobytes())), read)
            entry: tuple[ImageArray, T] | None = self._cache.get((name, box))
            if not entry or cv2.norm(image, entry[0], cv2.NORM_INF) > tolerance:
                entry = self._cache[name, box] = image.copy(), read()
            return entry[1]
        except Unreadable as error:
            error.args = (f"{name}: {error}",)
            raise

    def get_cached[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return `compute()`, memoized by `key` across the frames of one table."""
        if key not in self._cache:
            value = compute()
            if len(self._cache) >= _MAX_CACHE_SIZE:
                self._cache.clear()
            self._cache[key] = value
        cached_value: T = self._cache[key]
        return cached_value
