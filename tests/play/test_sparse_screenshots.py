"""Inference from real screenshots with decisions missing between them."""

import pytest
from PIL import Image, PngImagePlugin

from pokerbot.journal.reader import read_run
from pokerbot.play.png_metadata import read_metadata
from pokerbot.tracking.observation import Observation
from pokerbot.vision import Reader, open_image
from support import EXAMPLE_DIRECTORY
from support.scripted import get_hand_records, run_spectator

HANDS = list(read_run(EXAMPLE_DIRECTORY).iter_played_hands())


@pytest.fixture(scope="module")
def views_by_filename():
    reader = Reader()
    filenames = [record.screenshot for hand in HANDS for record in (*hand.turns, hand)]
    return {name: reader.read(open_image(EXAMPLE_DIRECTORY / name)) for name in filenames}


@pytest.mark.parametrize(
    "get_group", [lambda row: row.street, lambda row: None], ids=["one a street", "one a hand"]
)
def test_spectator_sparse_screenshots_fill_no_wrong_cell(views_by_filename, get_group):
    observations, expected_rows = [], []
    for hand in HANDS:
        rows = list({get_group(row): row for row in reversed(hand.turns)}.values())[::-1]
        expected_rows += [(r.action, r.amount, hand.result, hand.net_chips) for r in rows]
        observations += [Observation(views_by_filename[r.screenshot], bytes) for r in (*rows, hand)]
    records = get_hand_records(run_spectator(observations)[0], "played")
    rows = [
        (r.action, r.amount, hand.result, hand.net_chips) for hand in records for r in hand.turns
    ]
    for row, expected_row in zip(rows, expected_rows, strict=True):
        assert all(
            cell in (None, expected) for cell, expected in zip(row, expected_row, strict=True)
        )
    assert sum(result is not None for _, _, result, _ in rows) >= 0.75 * len(rows)


def test_spectator_metadata_with_illegal_amount_is_ignored(views_by_filename, tmp_path):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("pokerbot", '["bet",999999]')
    Image.new("RGB", (1, 1)).save(tmp_path / "edited.png", pnginfo=chunks)
    metadata = read_metadata(tmp_path / "edited.png")
    assert metadata.action.chips == 999_999
    observations = [Observation(view, bytes, metadata) for view in views_by_filename.values()]
    records = get_hand_records(run_spectator(observations)[0], "played")
    for record, hand in zip(records, HANDS, strict=True):
        for row, expected_row in zip(record.turns, hand.turns, strict=True):
            assert row.amount in (None, expected_row.amount)
