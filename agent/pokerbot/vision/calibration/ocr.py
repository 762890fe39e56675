"""Extraction of labels from screenshots, and their transcription with Tesseract."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
lazy import pytesseract

from pokerbot.vision.errors import CalibrationError, Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.filters import crop_padded
from pokerbot.vision.matching.text_mask import find_text_box, is_blank
from pokerbot.vision.model.layout import TextRole, get_layout
from pokerbot.vision.regions.action_buttons import extract_caption_mask
from pokerbot.vision.regions.center import detect_showdown_layout, extract_label_mask
from pokerbot.vision.regions.table_image import TableImage

_OCR_HEIGHT = 64
_AMOUNT_PATTERN = re.compile(r"\$(0|[1-9]\d*|[1-9]\d{0,2}( \d\d)*( \d{3})+)")


class LabeledMask(NamedTuple):
    """A text mask and its transcription, with a space for each group separator."""

    mask: ImageArray
    text: str


def iter_label_masks(table: TableImage) -> Iterator[tuple[TextRole, ImageArray]]:
    """Yield the role and text mask of each label that is not blank."""
    style, showdown = table.model.style, detect_showdown_layout(table)
    labels = [(TextRole.STREET, extract_label_mask(table, "street", showdown))]
    for boxes in map(table.model.geometry.get_seat_boxes, range(10)):
        labels.append((TextRole.SEAT, table.extract_text_mask(boxes.stack, style.stack_color)))
        labels.append((TextRole.SEAT, table.extract_text_mask(boxes.bet, style.bet_color)))
    with contextlib.suppress(Unreadable):
        for name in ("total", "bets"):
            labels.append((TextRole.CENTER, extract_label_mask(table, name, showdown)))
    for button in ("call", "bet"):
        with contextlib.suppress(Unreadable):
            mask = extract_caption_mask(table, button, get_layout().controls.amount)
            labels.append((TextRole.BUTTON, mask))
    return ((role, mask) for role, mask in labels if not is_blank(mask) and mask.max() > 0.6)


def _render_page(mask: ImageArray) -> Image.Image:
    """Render `mask` for Tesseract: enlarged, black on white, with a margin."""
    factor = _OCR_HEIGHT / len(mask)
    text = crop_padded(mask, find_text_box(mask).expand(1)._replace(top=0, height=len(mask)))
    text = cv2.resize(text, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC)
    page = np.pad(255 - 255 * text.clip(0, 1), 24, constant_values=255)
    return Image.fromarray(page.astype(np.uint8))


def transcribe_masks(role: TextRole, masks: Sequence[ImageArray]) -> list[LabeledMask]:
    """Return the masks that Tesseract transcribes as an amount, or as a word for streets."""
    if not masks:
        return []
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # OpenMP is very slow under CPU contention
    is_word = role is TextRole.STREET
    whitelist = "" if is_word else ' -c "tessedit_char_whitelist=$0123456789,.\' "'
    with tempfile.NamedTemporaryFile(suffix=".tif") as file:  # multi-page, for a single process
        first_page, *other_pages = map(_render_page, masks)
        first_page.save(file.name, save_all=True, append_images=other_pages)
        try:
            output = pytesseract.image_to_string(file.name, config=f"--psm 7{whitelist}")
        except pytesseract.TesseractNotFoundError as error:
            raise CalibrationError(
                "tesseract is not installed: sudo apt-get install tesseract-ocr"
            ) from error
    texts = [re.sub(r"[,.' ]+", " ", page.strip().lower()) for page in output.split("\f")]
    return [
        LabeledMask(mask, text)
        for mask, text in zip(masks, texts, strict=False)
        if is_word or _AMOUNT_PATTERN.fullmatch(text)
    ]
