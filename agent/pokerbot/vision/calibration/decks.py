"""Extraction of a deck's templates, and verification that they distinguish all cards."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from pokerbot import TEMPLATE_DIRECTORY
from pokerbot.poker import DECK
from pokerbot.vision.calibration.limits import MAX_SPRITE_PIXEL_COUNT, read_xml_files
from pokerbot.vision.errors import (
    AmbiguousCardError,
    CalibrationError,
    UnknownCardError,
    Unreadable,
)
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import SEARCH_MARGIN
from pokerbot.vision.imaging.filters import alpha_composite
from pokerbot.vision.imaging.io import load_template, open_image_file
from pokerbot.vision.matching.background import matches_background
from pokerbot.vision.matching.cards import CARD_BACK, CardMatcher, Occlusion, add_search_margin
from pokerbot.vision.model.layout import get_layout, get_version_layouts
from pokerbot.vision.regions.seat_cards import get_badge_matcher, get_occluded_rows

type _CardPairs = set[tuple[str, ...]]

_BACKGROUND_COLOR = (0, 100, 28)
_TEST_SCALE = 0.75


def calibrate_deck(source: Path, calibration_directory: Path, output_directory: Path) -> str:
    """Store the deck's templates unless a card would be misclassified, and return a report."""
    known_decks = [
        file.parent
        for root in (TEMPLATE_DIRECTORY, calibration_directory)
        for file in root.glob("cards/*/back.png")
    ]
    with tempfile.TemporaryDirectory() as temporary_directory:
        deck = Path(temporary_directory, "deck")
        extract_deck_templates(source, deck)
        native_pairs, resized_pairs = _verify_deck(deck, known_decks, _get_badge_rows(source))
        shutil.copytree(deck, output_directory)
    warnings = [
        f"Ambiguous {condition}, and then rejected: " + ", ".join(map(" and ".join, sorted(pairs)))
        for pairs, condition in (
            (native_pairs, "when whole or partly occluded"),
            (resized_pairs - native_pairs, "when resized"),
        )
        if pairs
    ]
    summary = "\n".join(warnings) or "All cards are distinguishable."
    return f"Calibrated the deck into {output_directory}\n{summary}"


def extract_deck_templates(source: Path, output_directory: Path) -> None:
    """Convert a PokerTH deck, `0.png` to `51.png` and `flipside.png`, to templates."""
    output_directory.mkdir(parents=True)
    size = get_layout().center.card[2:]  # the game stretches a card of any size to its slot
    for stem, name in (*enumerate(DECK), ("flipside", CARD_BACK)):
        file = source / f"{stem}.png"
        try:
            with open_image_file(file, MAX_SPRITE_PIXEL_COUNT) as image:
                card = image.convert("RGBA").resize(size, Image.Resampling.BILINEAR)
        except Unreadable as error:
            raise CalibrationError(f"the deck was not calibrated: {file.name}: {error}") from error
        card.save(output_directory / f"{name}.png")


def _get_badge_rows(source: Path) -> range:
    """Return the card rows under a badge, whose offset the deck's XML file selects."""
    pattern = rb"""<BigIndexesActionBottom\s+value\s*=\s*["']1"""
    has_large_indices = any(re.search(pattern, xml) for xml in read_xml_files(source).values())
    seat = get_layout().seat
    box = seat.top.badge.translate(0, seat.badge_offsets[has_large_indices])
    return get_occluded_rows(get_badge_matcher(TEMPLATE_DIRECTORY / "badges"), box, seat.top.card)


def _iter_occlusions(badge_rows: range) -> Iterator[Occlusion]:
    """Yield each occlusion of a card that occurs in a game."""
    widths = get_layout().center.card.width, get_layout().seat.second_card_offset + 2
    yield from (Occlusion(rows, width) for rows in (range(0), badge_rows) for width in widths)
    showdowns = filter(None, (version.showdown for version in get_version_layouts().values()))
    yield from (Occlusion(range(*showdown.occluded_rows), widths[0]) for showdown in showdowns)


def _simulate_resize(slot: ImageArray) -> ImageArray:
    height, width = slot.shape[:2]
    size = round(width * _TEST_SCALE), round(height * _TEST_SCALE)
    downscaled = Image.fromarray(slot).resize(size, Image.Resampling.BILINEAR)
    return cv2.resize(np.asarray(downscaled), (width, height))


def _verify_deck(deck: Path, known_decks: list[Path], badge_rows: range) -> list[_CardPairs]:
    """Match each card under each occlusion. Return the ambiguous pairs, native and resized."""
    previous_matcher, matcher = CardMatcher(known_decks), CardMatcher([*known_decks, deck])
    ambiguous_pairs: list[_CardPairs] = [set(), set()]
    for name in (*DECK, CARD_BACK):
        prefix = f"the deck was not calibrated: its card {name}"
        template = load_template(deck / f"{name}.png")
        background = np.full((*template.shape[:2], 3), _BACKGROUND_COLOR, np.uint8)
        card, slot = alpha_composite(template, background), add_search_margin(background)
        slot[SEARCH_MARGIN:-SEARCH_MARGIN, SEARCH_MARGIN:-SEARCH_MARGIN] = card
        if matches_background(card, background):
            raise CalibrationError(f"{prefix} is invisible on the table")
        duplicate = previous_matcher.match_exact(slot, Occlusion(range(0), card.shape[1]))
        if duplicate and duplicate.name != name:
            raise CalibrationError(f"{prefix} is identical to a known deck's {duplicate.name}")
        for occlusion in _iter_occlusions(badge_rows):
            for is_resized, image in ((False, slot), (True, _simulate_resize(slot))):
                try:
                    match = matcher.match_exact(image, occlusion) or matcher.match_least_squares(
                        image, background, occlusion, is_resized
                    )
                except AmbiguousCardError as error:
                    ambiguous_pairs[is_resized].add(tuple(sorted(error.names)))
                except UnknownCardError as error:
                    if not is_resized:
                        raise CalibrationError(f"{prefix} matches no template") from error
                else:
                    if match.name != name:
                        raise CalibrationError(f"{prefix} is misclassified as {match.name}")
    return ambiguous_pairs
