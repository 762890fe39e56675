"""Reading of the ten seats."""

from functools import cache, partial

import cv2
import numpy as np

from pokerbot.poker import HERO, Seat
from pokerbot.vision.errors import Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box
from pokerbot.vision.imaging.filters import to_bgr
from pokerbot.vision.matching.cards import CardMatcher
from pokerbot.vision.matching.sprites import SpriteMatcher
from pokerbot.vision.matching.text_mask import is_blank
from pokerbot.vision.model.layout import TextRole
from pokerbot.vision.model.style import POSITION_MARKERS, Style, get_sprite, parse_color
from pokerbot.vision.model.table_model import TableModel
from pokerbot.vision.regions.seat_cards import read_seat_cards
from pokerbot.vision.regions.table_image import CARD_NOISE_TOLERANCE, TableImage

_SAMPLES_PER_HALF = 75
_BORDER_NOISE_LEVEL = 12
_MIN_VISIBLE_BORDER_FRACTION = 0.1
_WHITE_RANGE = (240, 240, 240), (255, 255, 255)
"""The pointer's colors. Its tip is as bright as an amount, and could be classified as text."""
_MIN_NEAR_WHITE_LEVEL = 160


@cache
def _get_marker_matcher(style: Style) -> SpriteMatcher:
    return SpriteMatcher({name: get_sprite(style, name) for name in POSITION_MARKERS}, 32)


class SeatReader:
    def __init__(self, model: TableModel, card_matcher: CardMatcher) -> None:
        self._model, self._card_matcher = model, card_matcher
        geometry = model.geometry
        self._boxes = [
            (geometry.get_seat_boxes(index), geometry.get_hole_cards_box(index))
            for index in range(len(geometry.seats))
        ]
        samples = map(self._select_highlight_samples, range(len(geometry.seats)))
        self._ys, self._xs, self._deltas = map(np.stack, zip(*samples, strict=True))
        self._base_colors = model.empty_table_image[self._ys, self._xs].astype(np.float32)
        self._squared_deltas = np.vecdot(self._deltas, self._deltas) + 1

    def _select_highlight_samples(self, index: int) -> tuple[ImageArray, ImageArray, ImageArray]:
        """Return y, x and the BGR change of the pixels that a seat's highlight changes most."""
        seat, (boxes, cards_box) = self._model.geometry.seats[index], self._boxes[index]
        highlight = self._model.render_highlight(index).astype(np.float32)
        delta = highlight - seat.crop(self._model.empty_table_image)
        magnitude = cv2.blur(np.linalg.norm(delta, axis=2), (3, 3))
        for box in (boxes.avatar, boxes.stack, boxes.bet, boxes.marker, boxes.badge, cards_box):
            box.translate(-seat.left, -seat.top).expand(2).crop(magnitude)[:] = 0
        # Sampling both halves tolerates a crop or a window over one of them.
        halves = magnitude.T.reshape(2, -1)
        indices = np.argpartition(halves, -_SAMPLES_PER_HALF)[:, -_SAMPLES_PER_HALF:]
        indices[1] += halves.shape[1]
        xs, ys = np.divmod(indices.ravel(), seat.height)
        return ys + seat.top, xs + seat.left, delta[ys, xs]

    def _estimate_highlights(self, table: TableImage, samples: ImageArray) -> ImageArray:
        """Return each seat's highlight opacity from 0 to 1; NaN if its border is occluded."""
        difference = samples - self._base_colors
        projections = np.vecdot(difference, self._deltas)
        opacities = (projections / self._squared_deltas).clip(0, 1)
        residual = difference - opacities[..., None] * self._deltas
        left, top, width, height = table.visible_box
        inliers = np.vecdot(residual, residual) < _BORDER_NOISE_LEVEL**2 + self._squared_deltas / 4
        inliers &= (left <= self._xs) & (self._xs < left + width)
        inliers &= (top <= self._ys) & (self._ys < top + height)
        weights = np.vecdot(self._squared_deltas, inliers)
        is_occluded = weights < _MIN_VISIBLE_BORDER_FRACTION * self._squared_deltas.sum(axis=1)
        return np.where(is_occluded, np.nan, np.vecdot(projections, inliers) / (weights + 1))

    def read_seats(self, table: TableImage) -> tuple[Seat, ...]:
        """Return the occupied seats, ordered by index."""
        samples = table.sample_pixels(self._xs, self._ys)
        highlights = table.get_cached(
            ("highlights", hash(samples.tobytes())),
            lambda: self._estimate_highlights(table, to_bgr(samples)),
        )
        table.set_highlighted_seats(np.flatnonzero(highlights > 0.5).tolist())
        seats, style = [], self._model.style
        for index, (boxes, cards_box) in enumerate(self._boxes):
            prefix, is_highlighted = f"seat {index}'s", bool(highlights[index] > 0.5)
            stack = table.read_region(
                f"{prefix} stack",
                boxes.stack,
                partial(_read_amount, table, boxes.stack, style.stack_color),
            )
            bet = table.read_region(
                f"{prefix} bet", boxes.bet, partial(_read_amount, table, boxes.bet, style.bet_color)
            )
            cards = table.read_region(
                f"{prefix} hand",
                cards_box.expand(),
                partial(read_seat_cards, table, self._card_matcher, index, cards_box, boxes.badge),
                CARD_NOISE_TOLERANCE,
            )
            if stack is None:
                if bet or cards.has_cards or (index == HERO and is_highlighted):
                    raise Unreadable(f"{prefix} stack is missing")
                continue
            if np.isnan(highlights[index]):
                raise Unreadable(f"{prefix} border is occluded")
            marker = table.read_region(
                f"{prefix} marker", boxes.marker, partial(_read_marker, table, boxes.marker)
            )
            seats.append(
                Seat(
                    number=index,
                    stack=stack,
                    bet=bet or 0,
                    puck=marker,
                    lit=is_highlighted,
                    **cards._asdict(),
                )
            )
        return tuple(seats)


def _read_marker(table: TableImage, box: Box) -> str | None:
    matcher = _get_marker_matcher(table.model.style)
    return matcher.match_sprite(table.crop_table(box.expand()), table.model.search_offsets)


def _read_amount(table: TableImage, box: Box, hex_color: str) -> int | None:
    """Return a seat label's amount, or None if the label is blank."""
    mask = table.extract_text_mask(box, hex_color)
    has_text = not is_blank(mask)
    table.require_unoccluded(box, mask if has_text else None)
    inner = box.expand(-4)
    if cv2.countNonZero(cv2.inRange(to_bgr(table.crop_frame(inner)), *_WHITE_RANGE)):
        expected_colors = parse_color(hex_color), inner.crop(table.model.empty_table_image)
        if max(colors.min(axis=2).max() for colors in expected_colors) < _MIN_NEAR_WHITE_LEVEL:
            raise Unreadable("the label is occluded")
    return table.text_matcher.read_amount(mask, TextRole.SEAT) if has_text else None
