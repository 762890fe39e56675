import fcntl

import pytest

from pokerbot.llm.budget import Budget


def test_reserve_call_denial_blocks_while_call_is_in_flight(tmp_path, monkeypatch):
    """With non-blocking locks, a wait shows as `BlockingIOError`."""
    blocking_flock = fcntl.flock
    monkeypatch.setattr(
        fcntl, "flock", lambda file, mode: blocking_flock(file, mode | fcntl.LOCK_NB)
    )
    budget = Budget(tmp_path, 2)
    with budget.reserve_call() as is_first_allowed, budget.reserve_call() as is_second_allowed:
        assert is_first_allowed and is_second_allowed
        with pytest.raises(BlockingIOError), budget.reserve_call():
            pass
    with budget.reserve_call() as is_allowed:
        assert not is_allowed
