"""Reading of valid, corrupt and old journals."""

import pytest

from pokerbot.journal.reader import read_run
from pokerbot.journal.schema import HandRecord, compute_chip_total
from pokerbot.journal.spots import iter_spots
from pokerbot.poker import Hand
from pokerbot.util.jsonl import StoreError
from support.journals import FOLD, JOURNALS_DIRECTORY, make_hand, make_start, write_journal

LINES = (JOURNALS_DIRECTORY / "six-handed" / "run.jsonl").read_text().splitlines(keepends=True)
DEEP_ARRAY = "[" * 200_000 + "]" * 200_000


def edit_line(line_number, old_text, new_text):
    index = line_number - 1
    assert old_text in LINES[index]
    return [*LINES[:index], LINES[index].replace(old_text, new_text), *LINES[line_number:]]


@pytest.mark.parametrize(
    ("lines", "line_number", "expected_reason"),
    [
        (edit_line(2, '"Qc"', '"Qx"'), 2, "'Qx' is not a card"),
        (edit_line(2, '"Qc"', '"5s"'), 2, "5s appears twice"),
        (edit_line(2, '"Qc",', ""), 2, "2 cards, not 1"),
        (edit_line(2, '"board":[]', '"board":["2d"]'), 2, "a board has"),
        (edit_line(2, '"number":1', '"number":null'), 2, "has the number None"),
        (edit_line(2, '"after"', '"aft'), 2, "malformed"),
        (edit_line(1, '"deals":250000,', ""), 1, "'deals' is missing"),
        (edit_line(1, '"raise_at":70.0', '"raise_at":"high"'), 1, "'raise_at'"),
        (edit_line(1, '"raise_at":70.0', f'"raise_at":{DEEP_ARRAY}'), 1, "nested too deeply"),
        (edit_line(2, '"number":1', f'"x":{DEEP_ARRAY},"number":1'), 2, "nested too deeply"),
        (LINES + LINES, len(LINES) + 1, "a second run"),
        (LINES + LINES[1:], len(LINES) + 1, "already ended"),
        (LINES[:2] + LINES[1:], 3, "hand 1 comes after hand 1"),
        (LINES[1:], 1, "first line is missing"),
    ],
)
def test_read_run_corrupt_journal_names_line_and_reason(
    tmp_path, lines, line_number, expected_reason
):
    (tmp_path / "run.jsonl").write_text("".join(lines))
    with pytest.raises(StoreError, match=f"line {line_number}\\b.*{expected_reason}") as error:
        read_run(tmp_path)
    assert "\n" not in str(error.value)


def test_read_run_situation_without_hero_raises(tmp_path):
    write_journal(tmp_path, make_start(), make_hand("As Ks", "", FOLD))
    file = tmp_path / "run.jsonl"
    file.write_text(file.read_text().replace('"players":[{"seat":0', '"players":[{"seat":4'))
    with pytest.raises(StoreError, match=r"line 2.*seats must ascend from 0"):
        read_run(tmp_path)


def test_read_run_later_format_raises(tmp_path):
    with pytest.raises(StoreError, match="later pokerbot"):
        write_journal(tmp_path, make_start(format=99))


@pytest.mark.parametrize("name", ["heads-up", "six-handed", "ten-handed"])
def test_iter_spots_release_0_1_journal_rebuilds_spots_from_history(name):
    rows = list(iter_spots(read_run(JOURNALS_DIRECTORY / name)))
    assert len(rows) > 20
    for _, record, spot in rows:
        assert (spot.stack, len(spot.opponents)) == (record.stack, record.opponents)
        assert spot.pot == sum(move.chips for move in spot.moves)


def make_unnumbered_hand(status, before, after):
    return HandRecord(number=None, status=status, game=1, before=before, after=after)


def make_unsettled_hand(*amounts, after, starting_stacks=frozendict({0: 5000, 1: 5000})):
    history = Hand(stacks=dict(starting_stacks), final_stacks={})
    return make_hand("As Ks", "", *amounts, after=after, history=history, settled=False)


@pytest.mark.parametrize(
    ("hands", "expected_net_chips", "expected_total"),
    [
        ([make_unsettled_hand(10, after=4960)], [None], (0, False)),
        ([make_unnumbered_hand("abandoned", 5000, 4980)], [None], (0, False)),
        ([make_unsettled_hand(FOLD, after=4990, starting_stacks={})], [None], (0, False)),
        (
            [
                make_unsettled_hand(10, after=4960),
                make_unnumbered_hand("unseen", 4960, 5100),
                make_hand("7d 2c", "", FOLD, number=2, before=5100, after=5090),
            ],
            [None, None, -10],
            (90, True),
        ),
        (
            [make_hand("7d 2c", "", FOLD, after=4990), make_unnumbered_hand("unseen", 4990, 0)],
            [-10, -4990],
            (-5000, True),
        ),
    ],
)
def test_read_run_format_2_discards_mid_hand_stacks(
    tmp_path, hands, expected_net_chips, expected_total
):
    run = write_journal(tmp_path, make_start("replay", format=2), *hands)
    assert [hand.net_chips for hand in run.hands] == expected_net_chips
    assert compute_chip_total(run.hands) == expected_total
