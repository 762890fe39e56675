"""Sample frames with their expected values, and functions that edit frames."""

import io

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pokerbot.poker import ActionButtons, Impossible
from pokerbot.vision import TableModel, Unreadable, open_image
from pokerbot.vision.imaging.filters import alpha_composite
from pokerbot.vision.model.geometry import Geometry
from pokerbot.vision.model.layout import get_layout, get_version_layouts
from pokerbot.vision.model.style import load_styles
from support import PROJECT_ROOT

FRAME_DIRECTORY = PROJECT_ROOT / "tests/data/frames"
# The model of the example run's screenshots.
GEOMETRY = Geometry(get_version_layouts()["1.1.2"], 1024, 600, 22)
MODEL = TableModel(load_styles()[0], 1, GEOMETRY, (0, 0))
BOARD_BOXES = GEOMETRY.get_board_boxes(get_layout().center.card)
YELLOW = (0, 255, 255)

_CHECK = ActionButtons(to_call=0, raise_amount=100, all_in=True)
# Model-labelled: hole cards, board, pot, the first six stacks, and the action buttons.
EXPECTED_VALUES = {
    "1.1.2-dpi-144": ("Th Ks", "9d 6h 3d", 300, [4900, 4900, 5000, 5000, 5000, 4900], _CHECK),
    "2.0.6-turn": ("3c 8d", "Jd 4c 5h Ah", 250, [4900, 4950, 4900, 5000, 5000, 5000], _CHECK),
    "2.0.6-showdown": ("3c 8d", "Jd 4c 5h Ah Jh", 0, [4900, 4950, 5150, 5000, 5000, 5000], None),
    "2.0.6-danuxi": ("9c 3s", "6s Kd 6c 3h", 450, [4800, 5000, 5000, 5000, 4800, 4950], _CHECK),
    "2.0.6-no-pot-buttons": (
        "Jc Kc",
        "4d Jh 2c Kd",
        500,
        [4900, 4900, 5000, 5000, 5000, 5000],
        ActionButtons(to_call=100, raise_amount=200, all_in=True),
    ),
}


def load_frame(name="2.0.6-turn"):
    return open_image(FRAME_DIRECTORY / f"{name}.jpg")


def summarize_view(view):
    """Return the fields of `view` in the format of `EXPECTED_VALUES`."""
    stacks = [seat.stack for seat in view.seats[:6]]
    return " ".join(view.hero.cards), " ".join(view.board), view.pot, stacks, view.offer


def select_frame(decisions, board_size):
    """Return the first (record, copy of its frame) with `board_size` board cards."""
    return next((r, frame.copy()) for r, frame in decisions if len(r.board) == board_size)


def read_or_none(reader, frame, search=False):
    try:
        return reader.read(frame, search=search)
    except Unreadable, Impossible:
        return None


def resize_frame(frame, factor, resampling=Image.Resampling.LANCZOS):
    size = round(frame.shape[1] * factor), round(len(frame) * factor)
    return np.array(Image.fromarray(frame).resize(size, resampling))


def compress_jpeg(frame, quality):
    Image.fromarray(frame[..., ::-1]).save(stream := io.BytesIO(), "JPEG", quality=quality)
    return np.asarray(Image.open(stream))[..., ::-1].copy()


def apply_night_light(frame):
    return (frame * (0.45, 0.72, 1)).astype(np.uint8)


def clear_box(frame, box):
    box.crop(frame)[:] = box.crop(MODEL.empty_table_image)


def draw_sprite(frame, box, file):
    sprite = np.array(Image.open(file).convert("RGBA").resize(box[2:]))[..., [2, 1, 0, 3]]
    box.crop(frame)[:] = alpha_composite(sprite, box.crop(frame))


def draw_hole_cards(frame, seat_index, files):
    clear_box(frame, GEOMETRY.get_hole_cards_box(seat_index).expand())
    box, offset = GEOMETRY.get_seat_boxes(seat_index).card, get_layout().seat.second_card_offset
    for index, file in enumerate(files):
        draw_sprite(frame, box.translate(index * offset), file)


def draw_text(frame, box, text, color, font_name="DejaVuSans-Bold.ttf", font_size=10):
    image, font = Image.fromarray(frame), ImageFont.truetype(font_name, font_size)
    ImageDraw.Draw(image).text((box.left + 2, box.center[1]), text, color, font, anchor="lm")
    frame[:] = image


def draw_stack(frame, seat_index, text, color=YELLOW):
    clear_box(frame, box := GEOMETRY.get_seat_boxes(seat_index).stack)
    draw_text(frame, box, text, color)


def add_pointer(frame, position):
    """Return a copy of `frame` with an arrow pointer whose tip is at `position`."""
    polygon = np.array([[(0, 0), (0, 15), (4, 11), (10, 10)]]) + np.array(position)
    frame = cv2.fillPoly(frame.copy(), polygon, (0, 0, 0))
    return cv2.polylines(frame, polygon, True, (255, 255, 255))
