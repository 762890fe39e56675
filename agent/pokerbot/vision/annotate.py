"""Output of a reading as a JSON object and as an annotated image."""

import itertools
from dataclasses import asdict
from pathlib import Path

import cv2

from pokerbot.poker import Seat, TableView
from pokerbot.poker.table_view import get_amount_to_call
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box
from pokerbot.vision.imaging.png import encode_png
from pokerbot.vision.matching.text import TextMatcher
from pokerbot.vision.model.layout import get_layout
from pokerbot.vision.model.table_model import TableModel
from pokerbot.vision.regions.center import detect_showdown_layout
from pokerbot.vision.regions.table_image import TableImage

_BOX_COLOR = (255, 0, 255)
_TEXT_COLOR = (255, 255, 255)
_CENTER_LABELS = ("total", "bets", "street", "hand")


def serialize_reading(view: TableView, model: TableModel) -> dict[str, object]:
    """Return the object that `read --json` prints."""
    hero, buttons = view.hero or Seat(number=0, stack=0), view.offer
    return {
        "my_turn": view.my_turn,
        "hole": hero.cards,
        "board": view.board,
        "pot": view.pot,
        "to_call": buttons.to_call if buttons else get_amount_to_call(hero, view.seats),
        "stack": hero.stack,
        "opponents": len(view.opponents),
        "street": view.street,
        "raise_amount": buttons and buttons.raise_amount,
        "finished": view.finished,
        "game": view.game,
        "hand": view.hand,
        "local": not view.not_local,
        "seats": [asdict(seat) for seat in view.seats],
        "look": {
            "style": model.style.name,
            "version": model.geometry.version.name,
            "scale": model.scale,
            "window": model.window,
        },
    }


def annotate_frame(frame: ImageArray, view: TableView, model: TableModel) -> ImageArray:
    """Return a copy of `frame` with each region outlined and labeled with its value."""
    geometry = model.geometry
    showdown = detect_showdown_layout(TableImage(frame, model, TextMatcher((), 1), {}))
    annotations: list[tuple[Box, object]] = [
        *zip(geometry.get_board_boxes(get_layout().center.card), view.board, strict=False),
        *((geometry.get_label_box(name, showdown), getattr(view, name)) for name in _CENTER_LABELS),
        (geometry.get_button_box("pause"), view.pause),
    ]
    if view.offer:
        annotations += [
            (geometry.get_button_box("call"), view.offer.to_call),
            (geometry.get_button_box("bet"), view.offer.raise_amount),
        ]
    for seat in view.seats:
        boxes, cards = (
            geometry.get_seat_boxes(seat.number),
            seat.cards or ["??"] * 2 * seat.has_cards,
        )
        cards_text = " ".join([*cards, seat.badge or ""]).strip()
        annotations += [
            (geometry.get_hole_cards_box(seat.number), cards_text or None),
            (boxes.stack, seat.stack),
            (boxes.bet, seat.bet or None),
            (boxes.marker, seat.puck and seat.puck.partition("_")[0]),
            (boxes.avatar, "to act" if seat.lit else None),
        ]
    image = frame.copy()
    for box, value in annotations:
        if value is not None:
            _draw_annotation(image, model.to_image_coordinates(box), str(value), model.scale)
    return image


def _draw_annotation(image: ImageArray, box: Box, text: str, scale: float) -> None:
    font, font_scale = cv2.FONT_HERSHEY_SIMPLEX, 0.38 * scale
    (width, height), _ = cv2.getTextSize(text, font, font_scale, 1)
    right, bottom = corner = box.left + box.width, box.top + box.height
    cv2.rectangle(image, (box.left, box.top), corner, _BOX_COLOR)
    cv2.rectangle(image, (right - width - 3, bottom - height - 3), corner, _BOX_COLOR, cv2.FILLED)
    text_origin = right - width - 1, bottom - 2
    cv2.putText(image, text, text_origin, font, font_scale, _TEXT_COLOR, 1, cv2.LINE_AA)


def save_annotated_image(image: ImageArray, source_file: Path, output_directory: Path) -> None:
    """Save `image` under the stem of `source_file`, with a numeric suffix if that name exists."""
    output_directory.mkdir(parents=True, exist_ok=True)
    suffixes = itertools.chain([""], (f"_read{number}" for number in itertools.count(1)))
    files = (output_directory / f"{source_file.stem}{suffix}.png" for suffix in suffixes)
    next(file for file in files if not file.exists()).write_bytes(encode_png(image))
