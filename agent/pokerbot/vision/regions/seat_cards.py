"""Reading of a seat's two overlapping cards and the badge over them."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pokerbot.poker import HERO, Card
from pokerbot.vision.errors import UnknownCardError, Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import SEARCH_MARGIN, Box
from pokerbot.vision.imaging.io import load_template
from pokerbot.vision.matching.background import blur_and_desaturate, matches_background
from pokerbot.vision.matching.cards import CARD_BACK, CardMatch, CardMatcher, Occlusion
from pokerbot.vision.matching.sprites import SpriteMatcher
from pokerbot.vision.model.layout import get_layout
from pokerbot.vision.regions.table_image import TableImage

_MAX_DUPLICATE_ERROR = 30
"""The maximum local difference between two copies of one image, in levels."""
_BORDER_WIDTH = 3
"""The width of a card's edge that resampling mixes with its surroundings, in pixels."""


class SeatCards(NamedTuple):
    """The fields of a `Seat` that its cards and badge determine."""

    has_cards: bool = False
    cards: tuple[Card, ...] = ()
    """A single card if the hero's other card is occluded."""
    dimmed: bool = False
    badge: str | None = None


@cache
def get_badge_matcher(directory: Path) -> SpriteMatcher:
    return SpriteMatcher({f.stem: load_template(f) for f in sorted(directory.glob("*.png"))}, 36)


def get_occluded_rows(badge_matcher: SpriteMatcher, badge_box: Box, cards_box: Box) -> range:
    """Return the card rows that a badge in `badge_box` occludes."""
    top = badge_box.top + badge_matcher.bounding_box.top - cards_box.top
    return range(top, top + badge_matcher.bounding_box.height)


def read_seat_cards(
    table: TableImage, matcher: CardMatcher, seat_index: int, cards_box: Box, badge_box: Box
) -> SeatCards:
    model, empty_table = table.model, table.model.empty_table_image
    image, background = table.crop_table(cards_box), cards_box.crop(empty_table)
    if matches_background(image, background):
        return SeatCards()
    badge, occluded_rows, badge_matcher = None, range(0), get_badge_matcher(model.badge_directory)
    for badge_offset in get_layout().seat.badge_offsets[::-1]:
        box = badge_box.translate(0, badge_offset)
        badge = badge_matcher.match_sprite(table.crop_table(box.expand()), model.search_offsets)
        if badge:
            occluded_rows = get_occluded_rows(badge_matcher, box, cards_box)
            image, background = (
                np.concatenate([rows[: occluded_rows.start], rows[occluded_rows.stop :]])
                for rows in (image, background)
            )
            if matches_background(image, background):
                return SeatCards(badge=badge)
            break

    offset = get_layout().seat.second_card_offset
    left_box = cards_box._replace(width=cards_box.width - offset)
    right_box = left_box.translate(offset)

    def match_slot(box: Box, visible_width: int, underlay: ImageArray | None = None) -> CardMatch:
        return matcher.match_card(
            table.crop_table(box.expand()),
            box.crop(empty_table) if underlay is None else underlay,
            Occlusion(occluded_rows, visible_width),
            not model.is_pixel_exact,
        )

    # With fading on and flipping off, the game does not draw an opponent's faded card.
    for box, remainder in ((left_box, np.s_[:, 2 - offset :]), (right_box, np.s_[:, : offset - 2])):
        if seat_index != HERO and matches_background(image[remainder], background[remainder]):
            match_slot(box, box.width)
            return SeatCards(has_cards=True, dimmed=True, badge=badge)
    try:
        first = match_slot(left_box, offset + 2)
        second = matcher.match_exact(
            table.crop_table(right_box.expand()), Occlusion(occluded_rows, right_box.width)
        )
        if not second:
            underlay = cards_box.crop(empty_table).copy()
            underlay[:, :-offset] = first.composite_over(underlay[:, :-offset])
            second = match_slot(right_box, right_box.width, underlay[:, offset:])
    except UnknownCardError:
        if seat_index == HERO and not badge:
            # An undetected badge would occlude both cards, so one match excludes it.
            for box, visible_width in ((left_box, offset + 2), (right_box, right_box.width)):
                with suppress(Unreadable):
                    card = match_slot(box, visible_width)
                    if card.name != CARD_BACK and not card.is_dimmed:
                        return SeatCards(has_cards=True, cards=(card.name,))
        if seat_index == HERO or not _has_identical_cards(table, cards_box, occluded_rows):
            raise
        return SeatCards(has_cards=True, badge=badge)
    if (first.name == CARD_BACK) != (second.name == CARD_BACK):
        raise Unreadable("only one card is face up")
    cards = () if first.name == CARD_BACK else (first.name, second.name)
    return SeatCards(True, cards, first.is_dimmed or second.is_dimmed, badge)


def _has_identical_cards(table: TableImage, cards_box: Box, occluded_rows: range) -> bool:
    """Return whether both cards show the same image, which identifies a custom card back.

    No two faces are identical, and an occluder would extend beyond the cards' edges.
    """
    offset, border = get_layout().seat.second_card_offset, _BORDER_WIDTH
    height = min(occluded_rows.start, cards_box.height) if occluded_rows else cards_box.height
    strip = cards_box._replace(width=border, height=height)
    strip_offsets = -SEARCH_MARGIN - border, cards_box.width + SEARCH_MARGIN
    if not all(table.is_empty(strip.translate(dx)) for dx in strip_offsets):
        return False
    rows = [row for row in range(1, cards_box.height - 1) if row not in occluded_rows]
    image, background = (
        blur_and_desaturate(pixels)[rows]
        for pixels in (table.crop_table(cards_box), cards_box.crop(table.model.empty_table_image))
    )
    first_left, second_left, second_right = (
        image[:, x + border : x + offset - border] for x in (0, offset, 2 * offset)
    )
    # A translucent second card transmits the first card's right half, which equals its own. Each
    # pixel's transmittance is fitted, bounded by its difference from the background.
    background = background[:, border : offset - border]
    difference, underlay = second_left - first_left, second_right - background
    bounds = np.minimum(first_left / (background + 1), (256 - first_left) / (256 - background))
    transmittance = np.vecdot(difference, underlay) / (np.vecdot(underlay, underlay) + 1)
    transmittance = np.clip(transmittance, 0, bounds.min(axis=2).clip(0, 1))
    residual = difference - transmittance[..., None] * underlay
    return cv2.norm(cv2.blur(residual, (3, 3)), cv2.NORM_INF) < _MAX_DUPLICATE_ERROR
