"""Detection of a local game's indicators: a Stop/Start button and a single Hands tab."""

from enum import StrEnum
from functools import cache, partial
from typing import NamedTuple

import cv2
import numpy as np

from pokerbot import TEMPLATE_DIRECTORY
from pokerbot.poker import PauseState
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box
from pokerbot.vision.imaging.filters import to_bgr, to_gray
from pokerbot.vision.imaging.io import load_template
from pokerbot.vision.matching.sprites import SpriteMatcher
from pokerbot.vision.model.layout import get_layout
from pokerbot.vision.model.style import Style, get_sprite, parse_color
from pokerbot.vision.regions.table_image import TableImage

_WORD_DESCRIPTOR_SIZE = (48, 12)
_MIN_CAPTION_CONTRAST = 45
_MAX_COLOR_ERROR = 70
_STATE_ERROR_TOLERANCE = 8
_MIN_BOLD_STROKE_WIDTH = 1.95
_MAX_LETTER_GAP = 14
_RANKING_SAMPLE_HEIGHT = 22


class NonLocalReason(StrEnum):
    """An indicator of a network game, or a missing indicator of a local game."""

    LOBBY_BUTTON = "the table has a Lobby button"
    CHAT_TAB = "the left panel has a second tab, as the Chat tab of a network game"
    PAUSE_BUTTON_MISSING = "the Stop/Start button is not showing"
    HANDS_TAB_OCCLUDED = "the Hands tab is occluded"
    HANDS_TAB_BLANK = "the Hands tab has no caption: install a font for the game's language"
    HANDS_TAB_MISSING = "the Hands tab is not showing"


class LocalGameIndicators(NamedTuple):
    pause_state: PauseState | None
    non_local_reason: NonLocalReason | None

    @property
    def is_network_game(self) -> bool:
        return self.non_local_reason in (NonLocalReason.LOBBY_BUTTON, NonLocalReason.CHAT_TAB)


def read_local_game_indicators(table: TableImage) -> LocalGameIndicators:
    geometry, panels = table.model.geometry, get_layout().panels
    caption_box = panels.pause_caption.to_parent_coordinates(geometry.right_panel)
    pause_state, is_lobby = table.read_region(
        "the Stop/Start button", caption_box, partial(_read_pause_button, table, caption_box)
    )
    if is_lobby:
        return LocalGameIndicators(None, NonLocalReason.LOBBY_BUTTON)
    tabs_box = panels.tabs.to_parent_coordinates(geometry.left_panel)
    reason = table.read_region(
        "the left panel",
        tabs_box._replace(height=tabs_box.height + 30),
        partial(_check_tabs, table, tabs_box),
    )
    return LocalGameIndicators(
        pause_state, reason or (None if pause_state else NonLocalReason.PAUSE_BUTTON_MISSING)
    )


def compute_word_descriptor(mask: ImageArray) -> ImageArray:
    """Resize a word to a fixed size and blur it, which makes it nearly font-independent."""
    word = Box(*cv2.boundingRect((mask > 0.4).astype(np.uint8))).crop(mask)
    word = cv2.resize(word, _WORD_DESCRIPTOR_SIZE, interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(word, (5, 3), 0)


@cache
def _load_word_descriptors(kind: str) -> ImageArray:
    width, height = _WORD_DESCRIPTOR_SIZE
    return load_template(TEMPLATE_DIRECTORY / f"captions/{kind}.png").reshape(-1, width * height)


@cache
def _get_ranking_matcher(style: Style) -> SpriteMatcher:
    return SpriteMatcher({"ranking": get_sprite(style, "ranking")[:_RANKING_SAMPLE_HEIGHT]}, 40)


def _compute_segment_distance(color: ImageArray, start: ImageArray, end: ImageArray) -> float:
    """Return the Chebyshev distance from `color` to the segment between two colors."""
    return float(abs(np.linspace(start, end, 9) - color).max(axis=-1).min())


def _apply_fusion_shading(color: ImageArray) -> ImageArray:
    """Lighten and desaturate a button's color as Qt's Fusion theme does."""
    gain = 1.12 * (1 + max(1, (180 - color.mean()) / 6) / 100)
    return np.asarray(np.minimum(255, (0.75 * color + 0.25 * color.max()) * gain))


def _match_pause_states(style: Style, image: ImageArray) -> tuple[set[str], float]:
    """Return the states whose colors match `image`, and the best one's background color error."""
    colors = image[..., :3].reshape(-1, 3).astype(float)
    background = np.median(colors, axis=0)
    text = colors[np.argsort(abs(colors - background).sum(axis=1))[-12:]].mean(axis=0)
    matches = []
    for state, hex_colors in style.pause_colors.items():
        fill, text_color = (parse_color(code).ravel().astype(float) for code in hex_colors)
        fill_error = _compute_segment_distance(background, fill, _apply_fusion_shading(fill))
        text_error = _compute_segment_distance(text, (background + text_color) / 2, text_color)
        matches.append((fill_error + text_error, state, fill_error))
    min_error, _, fill_error = min(matches)
    max_error = min_error + _STATE_ERROR_TOLERANCE
    return {state for error, state, _ in matches if error < max_error}, fill_error


def _is_bold(contrast: ImageArray, scale: float) -> bool:
    """Estimate the mean stroke width as twice the area over the horizontal total variation."""
    mask = np.maximum(0, contrast - 0.15 * contrast.max())
    return bool(2 * mask.sum() > _MIN_BOLD_STROKE_WIDTH * scale * abs(np.diff(mask)).sum())


def _read_pause_button(table: TableImage, caption_box: Box) -> tuple[PauseState | None, bool]:
    """Return the state of the button beside the speed slider, and whether it reads Lobby."""
    states, color_error = _match_pause_states(table.model.style, table.crop_frame(caption_box))
    gray_image = to_gray(table.crop_frame(caption_box))
    contrast = abs(gray_image - np.median(gray_image[:, -3:], axis=1, keepdims=True))
    lobby_score = local_score = 0.0
    if contrast.max() > _MIN_CAPTION_CONTRAST:
        word = compute_word_descriptor(contrast / contrast.max()).ravel()
        lobby_score, local_score = (
            np.corrcoef(word, _load_word_descriptors(kind))[0, 1:].max() if word.std() else 0
            for kind in ("lobby", "local")
        )
    # A button with the panel's color is detectable only by its caption.
    box = table.model.geometry.get_button_box("pause")
    fill = cv2.absdiff(table.crop_table(box)[..., :3], box.crop(table.model.empty_table_image))
    has_fill = (fill.max(axis=2) > 20).mean(axis=1).min() >= 0.5
    if color_error > _MAX_COLOR_ERROR or (not has_fill and max(lobby_score, local_score) < 0.5):
        return None, False
    # In some styles, the armed state differs only by its bold caption.
    is_armed = "armed" in states and (len(states) == 1 or _is_bold(contrast, table.model.scale))
    is_lobby = bool(lobby_score > max(0.75, local_score))
    return PauseState.ARMED if is_armed else PauseState.ENABLED, is_lobby


def _find_tab_text_columns(table: TableImage, box: Box) -> ImageArray:
    """Return the x offsets of text in the tab row, detected at the frame's scale."""
    model, observed = table.model, to_gray(table.crop_frame(box))
    fill, text = (
        to_gray(parse_color(code))[0, 0]
        for code in (model.style.tab_background_color, model.style.tab_text_color)
    )
    is_text = (observed - fill) * (text - fill) > 0.49 * (text - fill) ** 2
    background = model.resample_to_image(to_gray(box.crop(model.empty_table_image)), box)
    is_foreground = abs(observed - background).max(axis=0) > 40
    is_border = is_text.mean(axis=0) > 0.85
    return np.flatnonzero(is_text.any(axis=0) & is_foreground & ~is_border) / model.scale


def _are_tabs_occluded(table: TableImage, box: Box) -> bool:
    """Return whether a patch wider than a stroke matches neither a tab nor the table."""
    observed, style = to_bgr(table.crop_table(box)).astype(np.int16), table.model.style
    expected_images = [
        box.crop(table.model.empty_table_image),
        *map(parse_color, (style.tab_background_color, style.tab_text_color)),
    ]
    errors = np.min([abs(observed - image).max(axis=2) for image in expected_images], axis=0)
    patch_errors = cv2.erode(errors.astype(np.uint8), np.ones((6, 6), np.uint8), borderValue=0)
    return bool(patch_errors.max() > _MAX_COLOR_ERROR)


def _check_tabs(table: TableImage, tabs_box: Box) -> NonLocalReason | None:
    model, text_columns = table.model, _find_tab_text_columns(table, tabs_box)
    has_second_caption = (np.diff(text_columns) > _MAX_LETTER_GAP).any()
    if has_second_caption and table.visible_box.contains(tabs_box.translate(60)):
        is_occluded = _are_tabs_occluded(table, tabs_box)
        return NonLocalReason.HANDS_TAB_OCCLUDED if is_occluded else NonLocalReason.CHAT_TAB
    box = get_layout().panels.ranking.to_parent_coordinates(model.geometry.left_panel)
    box = box._replace(height=_RANKING_SAMPLE_HEIGHT).expand()
    if not any(
        _get_ranking_matcher(model.style).match_sprite(
            table.crop_table(box.translate(0, dy)), model.search_offsets
        )
        for dy in (0, -3, 3)  # the tabs' height depends on the desktop's font
    ):
        return NonLocalReason.HANDS_TAB_MISSING
    return None if len(text_columns) else NonLocalReason.HANDS_TAB_BLANK
