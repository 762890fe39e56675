"""Replay of screenshots and journals, from each kind of source."""

import csv
import shutil
import zipfile

import pytest
from click.testing import CliRunner
from PIL import Image

from pokerbot.cli.commands.replay import replay
from pokerbot.journal.reader import read_run
from pokerbot.play.replay import sources
from support import EXAMPLE_DIRECTORY, read_csv_rows

OBSERVED_COLUMNS = ("hand_num", "hole_cards", "community_cards", "street", "pot_size")
HANDS = list(read_run(EXAMPLE_DIRECTORY).iter_played_hands())
SCREENSHOTS = sorted(EXAMPLE_DIRECTORY.glob("hand_*.png"))
EXPECTED_ROWS = read_csv_rows(EXAMPLE_DIRECTORY, *OBSERVED_COLUMNS, "result")


@pytest.fixture
def run_replay(tmp_path, monkeypatch):
    """Return a function that runs the command in `tmp_path`, with `out` as the output directory."""
    monkeypatch.chdir(tmp_path)

    def invoke_replay(*arguments):
        options = ["--out", "out", "--deals", "2000"]
        return CliRunner().invoke(replay, [*options, *map(str, arguments)])

    return invoke_replay


def copy_file(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(source, target)


def read_observed_rows(directory):
    return read_csv_rows(directory, *OBSERVED_COLUMNS, "result")


def test_replay_renamed_jpegs_are_ordered_by_content(run_replay, tmp_path):
    (tmp_path / "shots").mkdir()
    (tmp_path / "shots/Thumbs.db").write_bytes(b"\0" * 99)
    Image.new("RGB", (64, 64)).save(tmp_path / "shots/cat.png")
    for index, file in enumerate(reversed(SCREENSHOTS)):
        Image.open(file).save(tmp_path / f"shots/Screenshot ({index}).JPG", quality=90)
    result = run_replay("shots")
    assert "Skipped 1 " in result.stderr and "cat.png" in result.stderr
    assert read_observed_rows(tmp_path / "out") == EXPECTED_ROWS


@pytest.mark.parametrize("delivery", ["nested", "zip", "files", "duplicates", "own output"])
def test_replay_delivery_form_does_not_change_rows(run_replay, tmp_path, delivery):
    files = [
        copy_file(file, tmp_path / "shots" / f"day {file.name[5:7]}" / file.name)
        for file in SCREENSHOTS
    ]
    (tmp_path / "shots/notes.txt").write_text("notes")
    arguments = ["shots"]
    if delivery in ("zip", "duplicates"):
        shutil.make_archive("shots", "zip", base_dir="shots")
        arguments = ["shots.zip", "shots"][: 1 + (delivery == "duplicates")]
    elif delivery == "files":
        arguments = [*reversed(files), "shots/notes.txt"]
    elif delivery == "own output":
        assert run_replay("shots", "--out", "shots/replayed").exit_code == 0
    assert run_replay(*arguments).exit_code == 0
    assert read_observed_rows(tmp_path / "out") == EXPECTED_ROWS


def test_replay_run_directory_ignores_archived_runs_and_other_images(run_replay, tmp_path):
    run_directory = shutil.copytree(EXAMPLE_DIRECTORY, tmp_path / "run")
    shutil.copytree(EXAMPLE_DIRECTORY, run_directory / "2027-01-01_00-00-00")
    copy_file(SCREENSHOTS[0], run_directory / "favorite.png")
    run_replay("run")
    assert read_observed_rows(tmp_path / "out") == EXPECTED_ROWS


def test_replay_decision_screenshots_only_leaves_last_result_empty(run_replay, tmp_path):
    files = [EXAMPLE_DIRECTORY / turn.screenshot for hand in HANDS for turn in hand.turns]
    run_replay(*files)
    assert read_csv_rows(tmp_path / "out", *OBSERVED_COLUMNS) == [r[:-1] for r in EXPECTED_ROWS]
    expected_chips, last_count = read_csv_rows(EXAMPLE_DIRECTORY, "net_chips"), len(HANDS[-1].turns)
    assert read_csv_rows(tmp_path / "out", "net_chips") == (
        expected_chips[:-last_count] + [("",)] * last_count
    )


def test_replay_reads_users_final_table(run_replay, tmp_path):
    for file in SCREENSHOTS:
        name = "final_table.png" if file.name == HANDS[-1].screenshot else file.name
        copy_file(file, tmp_path / "shots" / name)
    run_replay("shots")
    assert read_observed_rows(tmp_path / "out") == EXPECTED_ROWS
    assert (tmp_path / "out/final_table.png").is_file()


@pytest.mark.parametrize("kept_count", [0, 1, len(SCREENSHOTS) - 1])
def test_replay_missing_screenshots_uses_journal(run_replay, tmp_path, kept_count):
    for file in [EXAMPLE_DIRECTORY / "run.jsonl", *SCREENSHOTS[:kept_count]]:
        copy_file(file, tmp_path / "run" / file.name)
    copy_file(SCREENSHOTS[0], tmp_path / "run/favorite.png")
    result = run_replay("run")
    assert f"since {len(SCREENSHOTS) - kept_count} of its" in result.stderr
    columns = (*OBSERVED_COLUMNS, "result", "action", "amount", "net_chips")
    assert read_csv_rows(tmp_path / "out", *columns) == read_csv_rows(EXAMPLE_DIRECTORY, *columns)
    assert len(list(tmp_path.glob("out/hand_*.png"))) == kept_count


def test_replay_journal_with_same_strategy_has_no_differences(run_replay, tmp_path):
    copy_file(EXAMPLE_DIRECTORY / "run.jsonl", tmp_path / "run/run.jsonl")
    result = run_replay("run/run.jsonl", "--strategy", "threshold")
    assert f"In {len(HANDS)} hands" in result.stdout
    assert f"in 0 of {len(EXPECTED_ROWS)} decisions" in result.stdout
    assert not list((tmp_path / "out").iterdir())


def test_replay_journal_with_other_strategy_writes_escaped_differences(run_replay, tmp_path):
    copy_file(EXAMPLE_DIRECTORY / "run.jsonl", tmp_path / "run/run.jsonl")
    (tmp_path / "folding.py").write_text(
        "from pokerbot.poker import Decision, Verdict\n"
        "def play(spot): return Decision(Verdict.FOLD, '=1+1\\x1b')\n"
    )
    result = run_replay("run", "--strategy", "./folding.py:play")
    (file,) = tmp_path.glob("out/differences-*.csv")
    rows = list(csv.DictReader(file.read_text().splitlines()))
    reasons = [turn.reason for hand in HANDS for turn in hand.turns if turn.decision != "Fold"]
    assert [row["old_reason"] for row in rows] == reasons
    assert {row["new_reason"] for row in rows} == {"'=1+1\x1b"}
    assert "\x1b" not in result.stdout and str(file) in result.stdout


@pytest.mark.parametrize(
    ("name", "content", "expected_message"),
    [
        ("hands.phhs", b"[1]", "is a report, not a capture"),
        ("notes.txt", b"notes", "is not an image, a zip file or a video"),
        ("a.zip", b"not a zip", "is not a valid zip file"),
        ("a.png", b"\x89PNG\r\n\x1a\n", "no screenshot"),
        ("a.mp4", b"", "cannot be decoded as a video"),
        ("a.mp4", b"\0\0\0\x18ftypmp42" + bytes(99), "video"),
    ],
)
def test_replay_invalid_source_names_cause(run_replay, tmp_path, name, content, expected_message):
    (tmp_path / name).write_bytes(content)
    assert expected_message in str(run_replay(name).exception)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILE_COUNT", 2), ("MAX_UNPACKED_BYTES", 10**6)])
def test_replay_zip_over_limit_is_refused(run_replay, tmp_path, monkeypatch, limit, value):
    with zipfile.ZipFile(tmp_path / "large.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for index in range(3):
            archive.writestr(f"{index}.png", bytes(10**6))
    monkeypatch.setattr(sources, limit, value)
    assert "is too large" in str(run_replay("large.zip").exception)
