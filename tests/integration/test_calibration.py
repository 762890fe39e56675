"""Calibration of a table style and of a font that the real game draws."""

import os
import random
import shutil
from pathlib import Path

import pytest

from pokerbot import api
from pokerbot.settings import get_calibration_directory
from pokerbot.vision import Reader, TableNotFoundError, UnknownFontError, encode_png, open_image
from pokerbot.vision.calibration import calibrate_sources, fonts
from pokerbot.vision.errors import CalibrationError
from support import GAME_ART_DIRECTORY, assert_run_consistent, open_private_client
from support.frames import read_or_none
from support.table_styles import write_custom_style

pytestmark = pytest.mark.real_game


def test_play_with_calibrated_style_succeeds(tmp_path):
    file = write_custom_style(tmp_path / "slate", PlayerCashTextColor="80FFFF")
    assert "Calibrated" in calibrate_sources([file], get_calibration_directory(), "slate")
    api.play("pot-odds", hands=1, out=tmp_path / "run", table=str(file), deals=2000)
    _, record = next(assert_run_consistent(tmp_path / "run").iter_decisions())
    with pytest.raises(TableNotFoundError, match="custom style, run `pokerbot calibrate`"):
        Reader().read(open_image(tmp_path / "run" / record.screenshot))


@pytest.fixture
def game_with_fallback_font(tmp_path, monkeypatch):
    """Put a copy of PokerTH on PATH whose data directory lacks the bundled fonts."""
    if not Path("/usr/games/pokerth").exists():
        pytest.skip("PokerTH 2 truncates the digits of other fonts at a showdown")
    data_directory, bin_directory = tmp_path / "usr/share/games/pokerth", tmp_path / "usr/games"
    data_directory.mkdir(parents=True)
    bin_directory.mkdir()
    for entry in GAME_ART_DIRECTORY.parent.iterdir():
        if entry.name != "fonts":
            (data_directory / entry.name).symlink_to(entry)
    executable = shutil.copy("/usr/games/pokerth", bin_directory)
    (tmp_path / "fonts.conf").write_text(
        "<fontconfig><dir>/usr/share/fonts/opentype/urw-base35</dir>"
        f"<cachedir>{tmp_path}/cache</cachedir><match><edit name='family' binding='strong'"
        " mode='assign_replace'><string>Nimbus Sans</string></edit></match></fontconfig>"
    )
    script = tmp_path / "pokerth"
    script.write_text(f"#!/bin/sh\nFONTCONFIG_FILE={tmp_path}/fonts.conf exec {executable}\n")
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")


def capture_screenshots(output_directory, count):
    """Send keys without reading the table, and save `count` distinct frames."""
    rng, previous_pixels, files = random.Random(1), b"", []
    with open_private_client(players=4, start_cash=987_654, small_blind=135) as client:
        for step in range(10 * count):
            for _ in range(50):  # until the game has processed the keys and stopped drawing
                client.window.responds_to_ping(10)
                frame = client.window.capture_frame()
                if not client.window.wait_for_damage(0.1):
                    break
            if (pixels := frame[:400].tobytes()) == previous_pixels:
                client.window.send_keys(["Shift_L" if step % 2 else "F2"])
                continue
            previous_pixels = pixels
            files.append(output_directory / f"{len(files):02}.png")
            files[-1].write_bytes(encode_png(frame))
            if len(files) == count:
                return files
            is_raise = rng.random() < 0.3
            client.window.send_keys([*str(rng.randrange(300, 9000)), "F3"] if is_raise else ["F2"])
    raise AssertionError(f"the game produced only {len(files)} distinct frames")


def test_calibrate_font_stores_only_correct_glyphs(game_with_fallback_font, tmp_path, monkeypatch):
    files = capture_screenshots(tmp_path, 60)
    with pytest.raises(UnknownFontError, match="calibrate"):
        Reader().read(open_image(files[0]))
    transcribe_masks, transcriptions = fonts.transcribe_masks, {}

    def record_transcription(role, masks):
        return transcriptions.setdefault(role, transcribe_masks(role, masks))

    locate_table, models = fonts.locate_table, {}

    def locate_once(frame, styles):  # both calibrations use the same screenshots
        if (key := hash(frame.tobytes())) not in models:
            models[key] = next(locate_table(frame, styles))
        return iter([models[key]])

    monkeypatch.setattr(fonts, "locate_table", locate_once)
    monkeypatch.setattr(fonts, "transcribe_masks", record_transcription)
    calibrate_sources(files[:45], tmp_path / "correct", "font")
    reader = Reader(tmp_path / "correct")
    views = [read_or_none(reader, open_image(file), search=True) for file in files]
    assert {view.chips for view in views if view} == {4 * 987_654} and views.count(None) <= 1

    def swap_five_and_eight(role, _):
        table = str.maketrans("58", "85")
        return [label._replace(text=label.text.translate(table)) for label in transcriptions[role]]

    monkeypatch.setattr(fonts, "transcribe_masks", swap_five_and_eight)
    with pytest.raises(CalibrationError, match="the font was not calibrated"):
        calibrate_sources(files[:45], tmp_path / "mislabeled", "font")
    assert not (tmp_path / "mislabeled").exists()
