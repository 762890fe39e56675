"""Calibration of decks."""

import shutil
import zipfile

import cv2
import pytest
from PIL import Image, ImageDraw, ImageFont

from pokerbot.errors import PokerbotError
from pokerbot.poker import DECK
from pokerbot.vision import Reader, UnknownCardError
from pokerbot.vision.calibration import calibrate_sources
from pokerbot.vision.calibration.limits import MAX_FILE_COUNT
from pokerbot.vision.errors import AmbiguousCardError, CalibrationError
from support import GAME_ART_DIRECTORY, get_recorded_values, get_view_values
from support.frames import BOARD_BOXES, draw_hole_cards, select_frame


@pytest.fixture
def deck(tmp_path):
    """A translucent deck whose black jacks differ only in the area under the second card."""
    (directory := tmp_path / "deck").mkdir()
    font = ImageFont.truetype("DejaVuSans-Bold.ttf", 15)
    for index, (rank, suit) in enumerate(DECK):
        card = Image.new("RGBA", (48, 76), (250, 230, 170, 200))
        draw = ImageDraw.Draw(card)
        draw.text((6, 3), rank, "black", font)
        draw.text((6, 52), "S" if rank + suit == "Jc" else suit.upper(), "navy", font)
        draw.text((30, 3), suit.upper(), "navy", font)
        card.save(directory / f"{index}.png")
    alpha = Image.linear_gradient("L").resize((96, 152))
    Image.merge("LA", (alpha.point(lambda _: 255), alpha)).save(directory / "flipside.png")
    return directory


def test_calibrate_inverted_deck_makes_it_readable(turns, tmp_path):
    (tmp_path / "deck").mkdir()
    for name in (*range(52), "flipside"):
        card = cv2.imread(GAME_ART_DIRECTORY / f"cards/default_800x480/{name}.png")
        cv2.imwrite(tmp_path / f"deck/{name}.png", 255 - card)
    record, frame = select_frame(turns, board_size=3)
    for box in BOARD_BOXES[:3]:
        box.crop(frame)[:] = 255 - box.crop(frame)
    with pytest.raises(UnknownCardError, match="board card 1"):
        Reader(tmp_path).read(frame)
    calibrate_sources([tmp_path / "deck"], tmp_path, "night")
    assert get_view_values(Reader(tmp_path).read(frame)) == get_recorded_values(record)


def test_calibrate_zipped_deck_reports_and_rejects_ambiguous_cards(deck, turns, tmp_path):
    def render_frame(*hole_cards):
        _, frame = select_frame(turns, board_size=0)
        draw_hole_cards(frame, 0, [deck / f"{DECK.index(card)}.png" for card in hole_cards])
        draw_hole_cards(frame, 1, [deck / "flipside.png"] * 2)
        return frame

    with pytest.raises(UnknownCardError):
        Reader().read(render_frame("Ah", "Jc"))
    archive = shutil.make_archive(tmp_path / "custom", "zip", tmp_path, "deck")
    report = calibrate_sources([tmp_path / archive], tmp_path / "calibration", "custom")
    assert "partly occluded, and then rejected: Jc and Js\n" in report + "\n"
    reader = Reader(tmp_path / "calibration")
    view = reader.read(render_frame("Ah", "Jc"))
    assert view.hero.cards == ("Ah", "Jc") and not view.opponents[0].dimmed
    with pytest.raises(AmbiguousCardError) as error:
        reader.read(render_frame("Jc", "Ah"))
    assert set(error.value.names) == {"Jc", "Js"}


def test_read_two_unknown_faces_are_not_card_backs(reader, deck, turns):
    _, frame = select_frame(turns, board_size=0)
    draw_hole_cards(frame, 1, [deck / "0.png", deck / "13.png"])
    with pytest.raises(UnknownCardError, match="seat 1's hand"):
        reader.read(frame)


def test_calibrate_conflicting_or_incomplete_deck_stores_nothing(tmp_path):
    deck = shutil.copytree(GAME_ART_DIRECTORY / "cards/default", tmp_path / "deck")
    shutil.copyfile(deck / "1.png", deck / "0.png")
    with pytest.raises(CalibrationError, match="2d is identical to a known deck's 3d"):
        calibrate_sources([deck], tmp_path / "calibration", "custom")
    (deck / "7.png").unlink()
    with pytest.raises(CalibrationError, match=r"7\.png: No such file"):
        calibrate_sources([deck], tmp_path / "calibration", "custom")
    assert not (tmp_path / "calibration").exists()


def test_calibrate_oversized_or_truncated_zip_fails(tmp_path):
    file = tmp_path / "deck.zip"
    with zipfile.ZipFile(file, "w") as archive:
        for index in range(MAX_FILE_COUNT + 1):
            archive.writestr(f"{index}.png", "")
    with pytest.raises(PokerbotError, match="too large"):
        calibrate_sources([file], tmp_path / "calibration", "custom")
    file.write_bytes(file.read_bytes()[:999])
    with pytest.raises(PokerbotError, match="not a valid zip"):
        calibrate_sources([file], tmp_path / "calibration", "custom")


def test_calibrate_oversized_images_fail_before_decoding(deck, tmp_path, monkeypatch):
    Image.new("1", (7000, 7000)).save(deck / "0.png")
    monkeypatch.delattr("PIL.PngImagePlugin.PngImageFile.load_prepare")
    monkeypatch.delattr("PIL.ImageFile.ImageFile.load_prepare")
    with pytest.raises(CalibrationError, match=r"0\.png: .* limit is 2,000,000 pixels"):
        calibrate_sources([deck], tmp_path / "calibration", "deck")
    with pytest.raises(CalibrationError, match="1,029,000,000 pixels in total"):
        calibrate_sources([deck / "0.png"] * 21, tmp_path / "calibration", "font")
