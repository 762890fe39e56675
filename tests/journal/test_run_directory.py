"""Archiving of a previous run, and conflicts with other files."""

import shutil

import pytest

from pokerbot.errors import PokerbotError
from pokerbot.journal.derived_files import MANIFEST_FILENAME
from pokerbot.journal.reader import read_run
from pokerbot.journal.run_directory import DERIVED_FILENAMES, archive_previous_run
from pokerbot.util import jsonl
from support import EXAMPLE_DIRECTORY


def read_files(directory):
    files = (file for file in directory.iterdir() if file.is_file())
    return {file.name: file.read_bytes() for file in files if file.name != MANIFEST_FILENAME}


@pytest.fixture
def run_directory(tmp_path):
    return shutil.copytree(EXAMPLE_DIRECTORY, tmp_path / "run")


@pytest.mark.parametrize(
    "name", [*DERIVED_FILENAMES, "run.jsonl", "actions.log", "final_table.png", "hand_02_flop.png"]
)
def test_archive_previous_run_foreign_file_raises_and_moves_nothing(tmp_path, name):
    (tmp_path / name).write_text("My own notes\n")
    with pytest.raises(PokerbotError, match=f"{name} is not part of a pokerbot run"):
        archive_previous_run(tmp_path, 15)
    assert list(tmp_path.iterdir()) == [tmp_path / name]


def test_archive_previous_run_moves_run_files_and_edits_only(run_directory):
    next_number = len(list(read_run(run_directory).iter_played_hands())) + 1
    unfinished_screenshot = f"hand_{next_number:02}_preflop.png"
    for name in (unfinished_screenshot, "actions.log", "summary.md", "hands.backup-1.csv"):
        (run_directory / name).write_text(f"the content of {name}")
    run_files = read_files(run_directory)
    user_files = {"hand_drawn_logo.png": b"1", "hand_99_flop.png": b"2", "notes.backup-1.md": b"3"}
    for name, content in user_files.items():
        (run_directory / name).write_bytes(content)
    archive = archive_previous_run(run_directory, 15)
    assert (read_files(archive), read_files(run_directory)) == (run_files, user_files)
    assert (archive / MANIFEST_FILENAME).is_file()


def test_archive_previous_run_oversized_line_raises_and_moves_nothing(run_directory, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE_LENGTH", 100)
    expected_files = read_files(run_directory)
    with pytest.raises(PokerbotError, match="line 1, exceeds 100 characters"):
        archive_previous_run(run_directory, 15)
    assert read_files(run_directory) == expected_files
