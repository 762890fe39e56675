"""Totals and results of journal entries with unknown values."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokerbot.journal.schema import HandRecord, Run, compute_chip_total
from pokerbot.journal.writer import JournalWriter
from support.journals import FOLD, make_hand, make_start, write_journal

STACK_OBSERVATIONS = st.lists(
    st.tuples(st.integers(0, 9999), st.booleans()), min_size=2, max_size=8
)


@given(st.lists(STACK_OBSERVATIONS, max_size=3))
def test_compute_chip_total_hidden_stacks_counts_only_known_changes(games):
    hands, expected_chips, is_expected_complete = [], 0, True
    for game, observations in enumerate(games):
        stacks = [stack if is_known else None for stack, is_known in observations]
        hands += [
            HandRecord(number=None, status="unseen", game=game, before=before, after=after)
            for before, after in pairwise(stacks)
        ]
        known_stacks = [stack for stack in stacks if stack is not None] or [0]
        expected_chips += known_stacks[-1] - known_stacks[0]
        is_expected_complete &= None not in (stacks[0], stacks[-1])
    assert compute_chip_total(hands) == (expected_chips, is_expected_complete)


def test_run_str_unfinished_hand_says_incomplete():
    run = Run(make_start(), [make_hand("As Ks", "", 10, after=None)], [], None)
    assert str(run).startswith("1 hand, +0 chips (incomplete")


@pytest.mark.parametrize(
    ("fields", "expected_result"),
    [
        ({"after": 5010}, "W"),
        ({"after": 4000}, "L"),
        ({"after": None}, None),
        ({"after": None, "inferred_result": "W"}, "W"),
        ({"after": 4000, "inferred_result": None}, None),
    ],
)
def test_hand_result_survives_round_trip(tmp_path, fields, expected_result):
    (hand,) = write_journal(tmp_path, make_start(), make_hand("As Ks", "", 10, **fields)).hands
    assert hand.result == expected_result


def test_journal_writer_unknown_stack_stores_null_and_unsettled(tmp_path):
    writer = JournalWriter(tmp_path)
    writer.append_entry(make_hand("As Ks", "", FOLD, before=None))
    writer.close()
    line = (tmp_path / "run.jsonl").read_text()
    assert '"before":null' in line and '"settled":false' in line
