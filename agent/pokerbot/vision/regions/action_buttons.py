"""Reading of the action buttons."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import cv2
import numpy as np

from pokerbot.poker import HERO, ActionButtons, Seat
from pokerbot.poker.table_view import get_amount_to_call
from pokerbot.vision.errors import Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box
from pokerbot.vision.imaging.filters import alpha_composite, to_gray
from pokerbot.vision.matching.text_mask import is_blank
from pokerbot.vision.model.layout import TextRole, get_layout
from pokerbot.vision.model.style import BUTTON_STATES, Style, get_sprite, parse_color
from pokerbot.vision.regions.table_image import TableImage, select_channel

_BUTTON_TITLES = {"fold": "Fold", "call": "Check/Call", "bet": "Bet/Raise", "all_in": "All-In"}
_MAX_POINTER_COVERAGE = -0.25
"""A pointer is black and white, so one of its colors has negative coverage for any text color."""
_EDGE_COLUMNS = [0, 1, -2, -1]
_MIN_ACTIVE_INTENSITY = 0.84
"""The peak coverage of a caption while the hero is to act, in a pixel-exact frame."""
_RESAMPLED_INTENSITY_FACTOR = 0.7


def read_action_buttons(
    table: TableImage, seats: Sequence[Seat], is_preflop: bool
) -> ActionButtons | None:
    """Return the offered actions; None if the buttons are blank or accept only a preselection.

    The hero is to act if its seat is highlighted and the captions have their active color. If a
    style uses that color for preselection too, the highlight alone decides.
    """
    if not seats or seats[0].number != HERO:
        return None
    hero = seats[0]
    if not _is_caption_visible(table, "call"):
        if not hero.lit or not hero.stack or hero.badge or hero.dimmed:
            return None
        to_call = _infer_amount_to_call(seats, is_preflop)
        return ActionButtons(to_call=to_call, raise_amount=None, all_in=True)

    def read_button[T](button: str, read: Callable[[TableImage, str], T]) -> T:
        name = f"the {_BUTTON_TITLES[button]} {'amount' if read is _read_amount else 'button'}"
        box = table.model.geometry.get_button_box(button)
        return table.read_region(name, box, partial(read, table, button))

    intensities = [
        read_button(button, _measure_caption)
        for button in ("fold", "call")
        if _is_caption_visible(table, button)
    ]
    if not hero.lit or hero.badge:
        if min(intensities) > _MIN_ACTIVE_INTENSITY and _has_preselection_color(table.model.style):
            raise Unreadable("the action buttons are active, but seat 0 is not to act")
        return None
    if not any(intensities):
        return None
    if not _is_active(table, min(intensities)):
        raise Unreadable("seat 0 is highlighted, but Fold and Check/Call are not both active")
    call_amount = read_button("call", _read_amount)
    return ActionButtons(
        to_call=_infer_amount_to_call(seats, is_preflop) if call_amount is None else call_amount,
        raise_amount=read_button("bet", _read_amount),
        all_in=_is_active(table, read_button("all_in", _measure_caption)),
    )


def _is_caption_visible(table: TableImage, button: str) -> bool:
    box = table.model.geometry.get_button_box(button)
    return table.visible_box.contains(_get_caption_box(button).to_parent_coordinates(box))


def _get_caption_box(button: str) -> Box:
    """Return the box relative to `button`. Fold's is smaller: a short window truncates it."""
    controls = get_layout().controls
    if button == "all_in":
        return controls.all_in_caption
    return controls.caption.expand(-4) if button == "fold" else controls.caption


def _infer_amount_to_call(seats: Sequence[Seat], is_preflop: bool) -> int:
    """Derive the amount from the bets, unless a short all-in big blind makes it ambiguous."""
    highest_bet = max(seat.bet for seat in seats)
    is_blind_all_in = any(s.puck == "big_blind" and s.has_cards and not s.stack for s in seats)
    # A player who has bet and still has chips has paid at least the small blind.
    is_full_blind = any(seat.stack and 0 < 2 * seat.bet <= highest_bet for seat in seats)
    if is_preflop and is_blind_all_in and not is_full_blind:
        raise Unreadable("the Check/Call button is hidden, and the big blind may be a short all-in")
    return get_amount_to_call(seats[0], seats)


@cache
def _has_preselection_color(style: Style) -> bool:
    """Return whether Fold's caption has clearly less contrast as a preselection."""
    background = get_layout().controls.caption.crop(get_sprite(style, "fold"))
    active_color = parse_color(style.caption_colors["fold"])
    extractor = select_channel(active_color, background)
    active, preselection = (
        extractor(color)[0, 0] - extractor(background).mean()
        for color in (active_color, parse_color(style.preselection_color))
    )
    return bool(preselection / active < _MIN_ACTIVE_INTENSITY - 0.15)


def extract_caption_mask(table: TableImage, button: str, relative_box: Box) -> ImageArray:
    """Return the text mask of a part of `button`, on the background of its current state.

    All-In is not tested for occlusion: it shows no amount, and palettes often distort its color.
    """
    model = table.model
    box = relative_box.to_parent_coordinates(model.geometry.get_button_box(button))

    def render_states() -> tuple[list[ImageArray], ImageArray]:
        sprites = (relative_box.crop(get_sprite(model.style, button + s)) for s in BUTTON_STATES)
        images = [alpha_composite(sprite, box.crop(model.empty_table_image)) for sprite in sprites]
        edges = [model.resample_to_image(to_gray(image), box)[:, _EDGE_COLUMNS] for image in images]
        return images, np.stack(edges)

    backgrounds, expected_edges = table.get_cached((button, relative_box), render_states)
    observed_edges = to_gray(table.crop_frame(box))[:, _EDGE_COLUMNS]
    edge_errors = abs(observed_edges - expected_edges).mean(axis=(1, 2))
    background = backgrounds[int(edge_errors.argmin())]
    mask = table.extract_text_mask(box, model.style.caption_colors[button], background)
    # Erosion removes the strokes of text and preserves a wider occluder.
    kernel = np.ones((round(8 * model.scale),) * 2, np.uint8)
    coverage = cv2.erode(abs(mask), kernel, borderValue=0).max()
    color_difference = cv2.absdiff(table.crop_table(box)[..., :3], background)
    color_error = cv2.erode(color_difference, np.ones((8, 8), np.uint8), borderValue=0).max()
    max_coverage, max_color_error = (0.15, 80) if model.is_pixel_exact else (0.33, 110)
    if button != "all_in" and (
        edge_errors.min() > 22 or coverage > max_coverage or color_error > max_color_error
    ):
        raise Unreadable("the caption is occluded")
    return mask


def _measure_caption(table: TableImage, button: str) -> float:
    return _compute_intensity(extract_caption_mask(table, button, _get_caption_box(button)))


def _compute_intensity(mask: ImageArray) -> float:
    """Return the mean coverage of the strongest pixels; 0 for a blank mask."""
    return 0 if is_blank(mask) else float(np.sort(mask, axis=None)[-len(mask) :].mean())


def _is_active(table: TableImage, intensity: float) -> bool:
    factor = 1 if table.model.is_pixel_exact else _RESAMPLED_INTENSITY_FACTOR
    return intensity > _MIN_ACTIVE_INTENSITY * factor


def _read_amount(table: TableImage, button: str) -> int | None:
    """Return the amount on a button's second line, or 0 for Check.

    Return None if the button is blank, or if a recorded pointer occludes the amount.
    """
    controls = get_layout().controls
    mask = extract_caption_mask(table, button, controls.caption)
    if not (intensity := _compute_intensity(mask)):
        return None
    rows = np.flatnonzero(mask.max(axis=1) > 0.5)
    if button == "call" and rows[0] > len(mask) / 4 and rows[-1] < len(mask) * 3 / 4:
        return 0
    try:
        if not _is_active(table, intensity):
            raise Unreadable("the button is inactive, although seat 0 is highlighted")
        amount_mask = extract_caption_mask(table, button, controls.amount)
        return table.text_matcher.read_amount(amount_mask, TextRole.BUTTON)
    except Unreadable:
        if mask.min() > _MAX_POINTER_COVERAGE:
            raise
        return None
