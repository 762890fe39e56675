import os
import subprocess
import sys
import threading
from functools import partial

import pytest

from pokerbot.arena.participant import create_participants
from pokerbot.settings import load_settings
from pokerbot.strategy import StrategyError

DIGEST_PROGRAM = """
from pokerbot.arena.digests import compute_digest
SUITS = {"spades", "hearts", "clubs", "diamonds"}
class Player:
    def __call__(self, spot):
        return spot in SUITS
print(compute_digest(Player(), lambda spot: spot in {"a", "b", "c"}))
"""


def make_closure(margin):
    return lambda spot, scale=1: margin * scale


def test_create_participants_names_are_canonical_and_distinct():
    closure = make_closure(1)
    strategies = ["Pot_Odds", " mine:play( a = .5 )", closure, make_closure(2), closure]
    participants = create_participants([*strategies, partial(closure, scale=3)], load_settings())
    assert [participant.name for participant in participants] == [
        *("pot-odds", "mine:play(a=0.5)", "<lambda>", "<lambda> 2", "<lambda>", "<lambda>(scale=3)")
    ]


def test_participant_digest_depends_on_closure_and_thresholds():
    def get_digest(strategy, **settings):
        return create_participants([strategy], load_settings(**settings))[0].digest

    assert get_digest(make_closure(1)) == get_digest(make_closure(1)) != get_digest(make_closure(2))
    assert get_digest("threshold") != get_digest("threshold", call_at=30)
    assert get_digest("pot-odds") == get_digest("pot-odds", call_at=30)


def test_compute_digest_is_equal_across_hash_seeds():
    command = [sys.executable, "-c", DIGEST_PROGRAM]
    environments = (os.environ | {"PYTHONHASHSEED": seed} for seed in "12")
    assert len({subprocess.check_output(command, env=env) for env in environments}) == 1


def test_create_participants_unpicklable_function_raises():
    with pytest.raises(StrategyError, match=r"cannot be pickled.*module:name"):
        create_participants([make_closure(threading.Lock())], load_settings())
