"""Localization, step 3: the version and window size whose sprite edges best match the frame."""

import copy
from collections.abc import Iterator
from functools import cache, partial

import cv2
import numpy as np

from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box, get_bounds
from pokerbot.vision.imaging.color_cast import ColorCast, estimate_color_cast
from pokerbot.vision.imaging.filters import alpha_composite, apply_high_pass, crop_padded, to_gray
from pokerbot.vision.localization.registration import Registration
from pokerbot.vision.model.geometry import Geometry, compute_seat_lefts
from pokerbot.vision.model.layout import (
    LARGE_BUTTONS,
    VersionLayout,
    get_layout,
    get_version_layouts,
)
from pokerbot.vision.model.style import POSITION_MARKERS, Style, crop_background, get_sprite
from pokerbot.vision.model.table_model import TableModel, list_static_sprites

SEAT_AREA = Box(-440, -550, 880, 330)
"""The seats' area in the minimum window, relative to its bottom center."""
_MAX_EDGE_AMPLITUDE = 3
_SPRITE_PADDING = 4
"""The margin around a sprite that contains the filter response of its outer edges."""
_MAX_CROPPED_PIXELS = 72
"""The maximum part of the window's top and sides that may lie outside the frame."""
_MAX_CANDIDATE_COUNT = 4
_MIN_COMPRESSION_GAIN = 1.1
"""The score ratio from which compressed buttons are preferred to the default pitch."""
_MIN_VISIBLE_FRACTION = 0.25
"""The fraction of its autocorrelation from which a sprite counts as visible."""


def _list_optional_sprites(geometry: Geometry) -> list[tuple[str, Box]]:
    """Return the name and box of the ranking panel, followed by those of each avatar."""
    ranking_box = get_layout().panels.ranking.to_parent_coordinates(geometry.left_panel)
    avatars = [("avatar", geometry.get_seat_boxes(index).avatar) for index in range(10)]
    return [("ranking", ranking_box), *avatars]


@cache
def _get_sprite_edges(style: Style, name: str) -> ImageArray:
    """Return the high-pass response of a sprite on the style's median background color."""
    sprite = get_sprite(style, name)
    sprite = crop_padded(sprite, get_bounds(sprite).expand(_SPRITE_PADDING))
    median_color = np.median(get_sprite(style, "table")[-600::16, ::16], axis=(0, 1))
    image = alpha_composite(sprite, np.full_like(sprite[..., :3], median_color))
    return apply_high_pass(to_gray(image), _MAX_EDGE_AMPLITUDE)


class GeometryFitter:
    """Scores candidate geometries for one style and registration.

    Buffer coordinates refer to the area around the largest possible window, at scale 1.
    """

    def __init__(self, frame: ImageArray, style: Style, registration: Registration) -> None:
        self._style, self._registration = style, registration
        visible_box = registration.get_visible_box(frame)
        half_width = max(-visible_box.left, visible_box.left + visible_box.width)
        max_size = 2 * (half_width + _MAX_CROPPED_PIXELS), _MAX_CROPPED_PIXELS - visible_box.top
        background_size = get_sprite(style, "table").shape[1::-1]
        self._max_size = width, height = style.fixed_size or tuple(
            np.clip(max_size, get_layout().min_window_size, background_size).tolist()
        )
        self._area = area = Box(-(width // 2), -height, width, height).expand(64)
        self._visible_box = visible_box.intersect(area).translate(-area.left, -area.top)
        self._seat_area = SEAT_AREA.translate(-area.left, -area.top).intersect(self._visible_box)
        self._image = registration.resample_box(frame, area)
        self._background = crop_background(style, area)
        observed, expected = (
            to_gray(self._visible_box.crop(image)) for image in (self._image, self._background)
        )
        inner = self._seat_area.translate(-self._visible_box.left, -self._visible_box.top)
        expected *= np.median(inner.crop(observed)[::8, ::8] / (inner.crop(expected)[::8, ::8] + 1))
        self._edges = np.zeros(self._image.shape[:2], np.float32)
        self._visible_box.crop(self._edges)[:] = apply_high_pass(
            observed - expected, _MAX_EDGE_AMPLITUDE
        )

    def iter_models(self) -> Iterator[TableModel]:
        """Yield candidates by descending score. Similar ones are distinguished only by reading."""
        versions = get_version_layouts().values()
        if size := self._style.fixed_size:
            menu_heights = get_layout().menu_heights
            geometries = [Geometry(v, *size, height) for height in menu_heights for v in versions]
        else:
            score_maps = self._compute_seat_score_maps()
            geometries = [self._fit_window_size(version, score_maps) for version in versions]
        geometries.sort(key=self._score_geometry, reverse=True)
        x, y, scale, _ = self._registration
        for geometry in map(self._fit_buttons, geometries[:_MAX_CANDIDATE_COUNT]):
            origin = x - geometry.width // 2 * scale, y - geometry.height * scale
            yield TableModel(self._style, scale, geometry, origin, self._fit_color_cast(geometry))

    def compute_color_error(self, color_cast: ColorCast | None) -> float:
        """Return the lower quartile of the difference from the style's background, in levels."""
        observed, expected = (
            cv2.resize(self._seat_area.crop(image), (40, 15), interpolation=cv2.INTER_AREA)
            for image in (self._image, self._background)
        )
        observed = color_cast.correct_image(observed) if color_cast else observed[..., :3]
        return float(np.quantile(cv2.absdiff(observed, expected).max(axis=2), 0.25))

    def _to_buffer_coordinates(self, geometry: Geometry, box: Box) -> Box:
        return box.translate(
            -(geometry.width // 2) - self._area.left, -geometry.height - self._area.top
        )

    def _score_sprite(self, geometry: Geometry, name: str, box: Box) -> float:
        edges = self._to_buffer_coordinates(geometry, box).expand(_SPRITE_PADDING).crop(self._edges)
        return float(np.einsum("ij,ij", edges, _get_sprite_edges(self._style, name)))

    def _get_min_score(self, name: str) -> float:
        return _MIN_VISIBLE_FRACTION * float(np.square(_get_sprite_edges(self._style, name)).sum())

    def _score_geometry(self, geometry: Geometry) -> float:
        sprites = list_static_sprites(geometry) + _list_optional_sprites(geometry)
        return sum(self._score_sprite(geometry, name, box) for name, box in sprites)

    def _compute_seat_score_maps(self) -> list[ImageArray]:
        """Return, for each seat, the cross-correlation of its sprite with the buffer."""
        top, bottom = (_get_sprite_edges(self._style, f"seat_{side}") for side in ("top", "bottom"))
        top_scores = bottom_scores = cv2.matchTemplate(self._edges, top, cv2.TM_CCORR)
        if not np.array_equal(top, bottom):
            bottom_scores = cv2.matchTemplate(self._edges, bottom, cv2.TM_CCORR)
        top_seats = get_layout().seat.top_seats
        return [top_scores if index in top_seats else bottom_scores for index in range(10)]

    def _fit_window_size(self, version: VersionLayout, score_maps: list[ImageArray]) -> Geometry:
        """Search all window sizes. The menu height is absorbed by the window's height."""
        min_width, min_height = get_layout().min_window_size
        menu_height, max_menu_height = get_layout().menu_heights[0], max(get_layout().menu_heights)
        widths = np.arange(min_width, self._max_size[0] + 1)
        heights = np.arange(min_height - max_menu_height + menu_height, self._max_size[1] + 1)
        lefts = np.array([compute_seat_lefts(width) for width in widths.tolist()])
        tops = np.array([Geometry(version, 0, h, menu_height).seat_tops for h in heights.tolist()])
        lefts -= widths[:, None] // 2 + self._area.left + _SPRITE_PADDING
        tops -= heights[:, None] + self._area.top + _SPRITE_PADDING
        total = sum(scores[tops[:, i]][:, lefts[:, i]] for i, scores in enumerate(score_maps))
        column, row = cv2.minMaxLoc(np.asarray(total))[3]
        return Geometry(version, int(widths[column]), int(heights[row]), menu_height)

    def _fit_buttons(self, geometry: Geometry) -> Geometry:
        """Fit the buttons' vertical offsets, which depend on the font and the pot-size buttons.

        A large font also compresses the three large buttons, which reduces their pitch.
        """
        controls = get_layout().controls
        offsets = range(-controls.search_radius, controls.search_radius + 1)

        @cache
        def score_button(name: str, dy: int) -> float:
            return self._score_sprite(
                geometry, name, geometry.get_button_box(name).translate(0, dy)
            )

        def score_column(column: tuple[int, ...]) -> float:
            return sum(map(score_button, LARGE_BUTTONS, column, strict=True))

        field_offset = max(offsets, key=partial(score_button, "all_in"))
        if score_button("all_in", field_offset) <= self._get_min_score("all_in"):
            field_offset = 0
        column = max(((dy, dy, dy) for dy in offsets), key=score_column)
        compressed_columns = (
            (dy, dy - (reduction + 1) // 2, dy - reduction)
            for dy in offsets[controls.search_radius :]
            for reduction in range(1, controls.max_compression + 1)
        )
        compressed_column = max(compressed_columns, key=score_column)
        if score_column(compressed_column) > _MIN_COMPRESSION_GAIN * score_column(column):
            column = compressed_column
        if score_column(column) <= sum(map(self._get_min_score, LARGE_BUTTONS)):
            column = 0, 0, 0
        return copy.replace(geometry, field_offset=field_offset, button_offsets=column)

    def _fit_color_cast(self, geometry: Geometry) -> ColorCast | None:
        """Estimate the color cast from the visible avatars and position markers."""
        sprites = _list_optional_sprites(geometry)[1:] + [
            (name, geometry.get_seat_boxes(index).marker)
            for index in range(10)
            for name in POSITION_MARKERS
        ]
        table = TableModel(self._style, 1, geometry, (0, 0)).empty_table_image
        return estimate_color_cast(
            [
                (
                    buffer_box.expand(-6).crop(self._image),
                    alpha_composite(get_sprite(self._style, name), box.crop(table))[6:-6, 6:-6],
                )
                for name, box in sprites
                if self._visible_box.contains(
                    buffer_box := self._to_buffer_coordinates(geometry, box)
                )
                and self._score_sprite(geometry, name, box) > self._get_min_score(name)
            ]
        )
