"""Reading of whole frames: as captured, distorted, occluded and inconsistent."""

import copy
import random
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from pokerbot.poker import Impossible
from pokerbot.vision import (
    Box,
    Reader,
    TableCroppedError,
    TableNotFoundError,
    TableTooSmallError,
    UnknownCardError,
    Unreadable,
    get_bounds,
    open_image,
)
from support import EXAMPLE_DIRECTORY, get_recorded_values, get_view_values
from support.frames import (
    BOARD_BOXES,
    EXPECTED_VALUES,
    GEOMETRY,
    apply_night_light,
    clear_box,
    compress_jpeg,
    load_frame,
    read_or_none,
    resize_frame,
    select_frame,
    summarize_view,
)


def test_read_example_run_matches_journal(reader, turns):
    actual = [get_view_values(reader.read(frame)) for _, frame in turns]
    assert actual == [get_recorded_values(record) for record, _ in turns] != []


@pytest.mark.parametrize("name", EXPECTED_VALUES)
def test_read_sample_frame_gives_expected_values(reader, name):
    view = reader.read(load_frame(name))
    assert summarize_view(view) == EXPECTED_VALUES[name] and view.not_local is None
    assert reader.table_model.geometry.version.name == name[:5]


@pytest.mark.parametrize(
    ("name", "distort"),
    [
        ("2.0.6-turn", lambda frame: resize_frame(frame, 0.8)),
        ("2.0.6-turn", lambda frame: resize_frame(frame, 1.054, Image.Resampling.BICUBIC)),
        ("2.0.6-showdown", lambda frame: resize_frame(frame, 1.37, Image.Resampling.BICUBIC)),
        ("2.0.6-danuxi", lambda frame: apply_night_light(frame[30:-20, 40:-15])),
        ("1.1.2-dpi-144", lambda frame: frame & np.uint8([0xF8, 0xFC, 0xF8])),
    ],
    ids=["scale 0.8", "scale 1.054", "scale 1.37", "crop and color cast", "16-bit color"],
)
def test_read_distorted_frame_gives_expected_values(reader, name, distort):
    assert summarize_view(reader.read(distort(load_frame(name)))) == EXPECTED_VALUES[name]


@pytest.mark.parametrize("encoding", ["RGBA", "P", "adaptive palette", "jpeg", "desktop"])
def test_read_reencoded_screenshot_matches_journal(turns, tmp_path, encoding):
    for record, _ in turns[::4]:
        image, file = Image.open(EXAMPLE_DIRECTORY / record.screenshot), tmp_path / "screenshot"
        if encoding == "jpeg":
            image.save(file, "JPEG", quality=75)
        elif encoding == "desktop":
            desktop = Image.effect_mandelbrot((1600, 900), (-2, -1, 1, 1), 50).convert("RGB")
            desktop.paste(image, (401, 237))
            desktop.save(file, "BMP")
        else:
            image = image.quantize() if encoding == "adaptive palette" else image.convert(encoding)
            image.save(file, "PNG", compress_level=0)
        assert get_view_values(Reader().read(open_image(file))) == get_recorded_values(record)


@pytest.mark.parametrize(
    ("name", "filter_name"),
    [("2.0.6-turn", "BICUBIC"), ("2.0.6-showdown", "LANCZOS"), ("2.0.6-danuxi", "BILINEAR")],
)
def test_read_1080p_desktop_reduced_to_720p_gives_expected_values(reader, name, filter_name):
    desktop, frame = np.full((1080, 1920, 3), 80, np.uint8), load_frame(name)
    get_bounds(frame).translate(449, 230).crop(desktop)[:] = frame
    capture = compress_jpeg(resize_frame(desktop, 2 / 3, Image.Resampling[filter_name]), 85)
    assert summarize_view(reader.read(capture)) == EXPECTED_VALUES[name]


def test_read_below_min_scale_raises_table_too_small(reader):
    with pytest.raises(TableTooSmallError, match="55% of its native size") as error:
        reader.read(resize_frame(load_frame(), 0.55))
    assert error.value.lasting and error.value.scale == pytest.approx(0.55, abs=0.002)


def test_read_cropped_seat_raises_table_cropped(reader):
    with pytest.raises(TableCroppedError, match="seat 7 is cropped"):
        reader.read(load_frame()[:, :930])


def test_read_is_independent_of_previous_frames(reader):
    frame, tinted_frame = load_frame(), apply_night_light(load_frame())
    view, tinted_view = reader.read(frame), Reader().read(tinted_frame)
    assert reader.read(tinted_frame) == tinted_view == copy.replace(view, pause=tinted_view.pause)
    with pytest.raises(TableNotFoundError, match="changed color"):
        reader.read(frame, search=False)


def test_read_partially_repainted_frame_is_rejected(reader, turns):
    pairs = [(a, b) for a, b in pairwise(turns) if len(b[0].board) == len(a[0].board) + 1]
    assert pairs
    for (_, previous_frame), (record, next_frame) in pairs:
        card_box = BOARD_BOXES[len(record.board) - 1]
        lower_half = card_box._replace(height=38).translate(0, 38)
        for stale_box in (card_box.expand(), lower_half, GEOMETRY.get_label_box("street")):
            frame = next_frame.copy()
            stale_box.crop(frame)[:] = stale_box.crop(previous_frame)
            with pytest.raises((Unreadable, Impossible)):
                reader.read(frame)


def test_read_inconsistent_bets_raises_impossible(reader, turns):
    _, frame = select_frame(turns, board_size=0)
    clear_box(frame, GEOMETRY.get_seat_boxes(0).bet)
    with pytest.raises(Impossible, match="the Bets label is"):
        reader.read(frame)


def test_read_duplicate_card_raises_impossible(reader, turns):
    _, frame = select_frame(turns, board_size=3)
    BOARD_BOXES[1].crop(frame)[:] = BOARD_BOXES[0].crop(frame)
    with pytest.raises(Impossible, match="duplicate card"):
        reader.read(frame)


def test_read_occluded_frame_is_correct_or_rejected(reader, turns):
    colors = [(0, 0, 0), (255, 255, 255), (128, 128, 128), (48, 48, 48), (200, 90, 30)]
    rng, read_count = random.Random(3), 0
    reader.read(turns[0][1])
    for _ in range(600):
        record, frame = rng.choice(turns)
        box = Box(*(rng.randrange(*r) for r in ((200, 700), (150, 560), (15, 200), (15, 120))))
        box.crop(frame := frame.copy())[:] = rng.choice(colors)
        if view := read_or_none(reader, frame):
            assert view.my_turn and get_view_values(view) == get_recorded_values(record), box
            read_count += 1
    assert 40 < read_count < 480


def test_read_without_search_reuses_position_of_unreadable_frame(monkeypatch):
    desktop, window = np.full((800, 1300, 3), 80, np.uint8), Box(200, 90, 1024, 621)
    window.crop(desktop)[:] = load_frame()
    occluded_desktop, reader = desktop.copy(), Reader()
    Box(600, 280, 40, 40).crop(occluded_desktop)[:] = 0
    with pytest.raises(UnknownCardError):
        reader.read(occluded_desktop)
    assert reader.table_window == window

    monkeypatch.delattr("pokerbot.vision.localization.locate.AnchorFinder")
    with pytest.raises(TableNotFoundError):
        reader.read(np.full_like(desktop, 80), search=False)
    assert summarize_view(reader.read(desktop, search=False)) == EXPECTED_VALUES["2.0.6-turn"]


def test_read_resized_sequence_with_noise_matches_journal(turns):
    """Regions are reused across frames only while their change is within the noise."""
    reader, rng = Reader(), np.random.default_rng(1)
    for index, (record, frame) in enumerate(turns[:8]):
        frame = resize_frame(frame, 2 / 3)
        frame = (frame + rng.integers(-2, 3, frame.shape)).clip(0, 255).astype(np.uint8)
        assert get_view_values(reader.read(frame, search=not index)) == get_recorded_values(record)


def test_read_without_search_returns_to_last_readable_position():
    desktop, displaced = np.full((2, 800, 1300, 3), 80, np.uint8)
    Box(200, 90, 1024, 621).crop(desktop)[:] = load_frame()
    Box(20, 10, 1024, 621).crop(displaced)[:] = load_frame()
    Box(420, 200, 40, 40).crop(displaced)[:] = 0
    reader = Reader()
    expected = reader.read(desktop)
    with pytest.raises(UnknownCardError):
        reader.read(displaced)
    assert reader.read(desktop, search=False) == expected
    assert reader.table_window == Box(200, 90, 1024, 621)
