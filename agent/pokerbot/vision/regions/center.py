"""Reading of the table's center: pot, street, game and hand numbers, and board."""

from functools import partial

import cv2

from pokerbot.poker import Street
from pokerbot.vision.errors import Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box
from pokerbot.vision.matching.cards import CARD_BACK, CardMatch, CardMatcher, Occlusion
from pokerbot.vision.matching.text_mask import crop_after_colon, is_blank
from pokerbot.vision.model.layout import ShowdownLayout, TextRole, get_layout
from pokerbot.vision.regions.table_image import CARD_NOISE_TOLERANCE, TableImage


def detect_showdown_layout(table: TableImage) -> ShowdownLayout | None:
    """Return the version's showdown layout if it has one and the frame uses it."""
    geometry, color = table.model.geometry, table.model.style.center_text_color
    if not (showdown := geometry.version.showdown):
        return None
    box = showdown.blank_box.to_parent_coordinates(geometry.center)
    is_showdown = table.read_region(
        "the showdown layout", box, lambda: is_blank(table.extract_text_mask(box, color))
    )
    return showdown if is_showdown else None


def extract_label_mask(table: TableImage, name: str, showdown: ShowdownLayout | None) -> ImageArray:
    """Return the text mask of a center label's value, without its caption."""
    geometry, style = table.model.geometry, table.model.style
    box = geometry.get_label_box(name, showdown)
    color = style.street_color if name == "street" else style.center_text_color
    mask = table.extract_text_mask(box, color)
    if showdown:  # the labels are adjacent, so padding restores their default height
        padding = round((geometry.get_label_box(name).height - box.height) * table.model.scale)
        top = padding // 2
        mask = cv2.copyMakeBorder(mask, top, padding - top, 0, 0, cv2.BORDER_CONSTANT)
    return mask if name == "street" else crop_after_colon(mask)


def read_number(table: TableImage, name: str, showdown: ShowdownLayout | None) -> int:
    """Read the label `total`, `bets`, `game` or `hand`."""
    box = table.model.geometry.get_label_box(name, showdown)

    def read_value() -> int:
        mask = extract_label_mask(table, name, showdown)
        table.require_unoccluded(box, mask)
        if name in ("total", "bets"):
            return table.text_matcher.read_amount(mask, TextRole.CENTER)
        return table.text_matcher.read_counter(mask)

    return table.read_region(f"the {name.title()} label", box, read_value)


def read_street(table: TableImage, showdown: ShowdownLayout | None) -> Street | None:
    def read_value() -> Street | None:
        mask = extract_label_mask(table, "street", showdown)
        return None if is_blank(mask) else table.text_matcher.read_street(mask)

    box = table.model.geometry.get_label_box("street", showdown)
    return table.read_region("the street label", box, read_value)


def read_board(
    table: TableImage, matcher: CardMatcher, showdown: ShowdownLayout | None
) -> list[CardMatch]:
    card_box = get_layout().center.card
    occlusion = Occlusion(range(*showdown.occluded_rows) if showdown else range(0), card_box.width)
    name = "board card {} at the showdown" if showdown else "board card {}"
    slots = [
        table.read_region(
            name.format(number),
            box.expand(),
            partial(_read_card, table, matcher, box, occlusion),
            CARD_NOISE_TOLERANCE,
        )
        for number, box in enumerate(table.model.geometry.get_board_boxes(card_box), 1)
    ]
    cards = [card for card in slots if card]
    if not all(slots[: len(cards)]):
        raise Unreadable("the board has an empty slot before a card")
    return cards


def _read_card(
    table: TableImage, matcher: CardMatcher, box: Box, occlusion: Occlusion
) -> CardMatch | None:
    if table.is_empty(box.expand(-2)):
        return None
    slot, background = table.crop_table(box.expand()), box.crop(table.model.empty_table_image)
    card = matcher.match_card(slot, background, occlusion, not table.model.is_pixel_exact)
    if card.name == CARD_BACK:
        raise Unreadable("the card is face down")
    return card
