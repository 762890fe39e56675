import copy

import pytest

from pokerbot.arena.resume import find_previous_series, find_resumable_series
from pokerbot.arena.series import Series
from pokerbot.errors import PokerbotError
from support.simulation import TABLE, make_series_start

START = make_series_start()
CHANGED_STARTS = {
    "players was 2 and is now 6": make_series_start(table=copy.replace(TABLE, players=6)),
    "seed was 0 and is now 1": make_series_start(table=copy.replace(TABLE, seed=1)),
    "opponents was": make_series_start(table=copy.replace(TABLE, opponents=("all-in",))),
    "its source has changed": copy.replace(START, digests=START.digests | {"strategy": "x"}),
    "an opponent's source": make_series_start(opponents="x"),
    "simulator has changed": make_series_start(simulator="x"),
}


def test_find_resumable_series_user_code_requires_resume_and_takes_last():
    stored = [Series(START), Series(START), Series(make_series_start("other:play"))]
    assert find_resumable_series(stored, START, has_user_code=True, resume=False) is None
    assert find_resumable_series(stored, START, has_user_code=True, resume=True) is stored[1]
    assert find_resumable_series(stored[2:], START, has_user_code=True, resume=True) is None


@pytest.mark.parametrize("expected_message", CHANGED_STARTS)
def test_find_resumable_series_changed_definition_is_never_continued(expected_message):
    stored, changed = [Series(START)], CHANGED_STARTS[expected_message]
    with pytest.raises(PokerbotError, match=expected_message):
        find_resumable_series(stored, changed, has_user_code=True, resume=True)
    assert find_resumable_series(stored, changed, has_user_code=False, resume=True) is None
    stored.append(Series(changed))
    assert find_resumable_series(stored, START, has_user_code=False, resume=False) is stored[0]


def test_find_resumable_series_refuses_migrated_series():
    stored = [Series(copy.replace(START, digests={}))]
    with pytest.raises(PokerbotError, match="earlier release"):
        find_resumable_series(stored, START, has_user_code=True, resume=True)


def test_find_previous_series_skips_empty_series_and_other_tables():
    starts = START, START, CHANGED_STARTS["seed was 0 and is now 1"], START, START
    stored = [Series(start) for start in starts]
    for index in 0, 2, 4:
        stored[index].finishing_positions.append(1)
    assert find_previous_series(stored, stored[3]) is stored[0]
    assert find_previous_series(stored, stored[0]) is None
