"""The `read` command."""

import json
import shutil

from PIL import Image

from pokerbot.journal.reader import read_run
from support import EXAMPLE_DIRECTORY


def test_read_continues_after_unreadable_file(pokerbot, tmp_path):
    (tmp_path / "text.png").write_text("not an image")
    Image.new("RGB", (1100, 700), "green").save(tmp_path / "green.png")
    _, record = next(read_run(EXAMPLE_DIRECTORY).iter_decisions())
    files = "text.png", "green.png", "missing.png", EXAMPLE_DIRECTORY / record.screenshot
    result = pokerbot("read", *files, "--json", "--annotate", "annotated")
    *failures, reading = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 1
    expected_prefixes = ["not an image", "no PokerTH t", "No such file"]
    assert [failure["error"][:12] for failure in failures] == expected_prefixes
    assert reading["my_turn"] and (reading["hole"], reading["pot"]) == ([*record.hole], record.pot)
    assert Image.open(tmp_path / "annotated" / record.screenshot).size == (1024, 600)


def test_read_and_calibrate_escape_control_characters_in_file_names(pokerbot, tmp_path):
    name, escaped_name = "a\x1b[2J\nb", r"a\x1b[2J\nb"
    shutil.copy(EXAMPLE_DIRECTORY / "hand_01_result.png", tmp_path / f"{name}.png")
    (tmp_path / f"{name}.zip").write_text("neither an image nor a zip")
    result = pokerbot("read", f"{name}.png", f"{name}.zip")
    assert result.stdout.startswith(f"{escaped_name}.png: result")
    assert result.stderr == f"{escaped_name}.zip: not an image file\n"
    assert f"{escaped_name}.zip is not a valid zip" in pokerbot("calibrate", f"{name}.zip").stderr


def test_read_directory_reads_nested_images_in_natural_order(pokerbot, tmp_path):
    (tmp_path / "captures/day").mkdir(parents=True)
    (tmp_path / "captures/notes.txt").write_text("not an image")
    assert "contains no image file" in pokerbot("read", "captures").stderr

    expected_files = ["captures/day/2.png", "captures/day/10.png"]
    for name in expected_files:
        shutil.copy(EXAMPLE_DIRECTORY / "hand_01_result.png", tmp_path / name)
    result = pokerbot("read", "captures", "--json")
    assert [json.loads(line)["file"] for line in result.stdout.splitlines()] == expected_files
    assert result.returncode == 0
