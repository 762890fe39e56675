# ruff: noqa: F811
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pokerbot.poker import Betting, Player, Spot
from pokerbot.settings import load_settings
from pokerbot.strategy import (
    StrategyError,
    describe_strategy,
    is_unanswered,
    load_configured_strategy,
    open_call_budget,
    open_strategy,
    prompt,
    request_decision,
)
from support.language_models import harness, server  # noqa: F401

FACING_BET = Spot.from_betting(
    Betting.start({0: 1000, 1: 1000}, 0, 10), ("Ah", "Kh"), (), equity=0.67
)
UNOPENED_FLOP = replace(
    FACING_BET,
    board=("Qh", "7h", "2c"),
    to_call=0,
    min_raise=20,
    players=(Player(0, 980), Player(1, 980)),
)


def make_reply(action, amount=0, reason="A reason."):
    return {"text": json.dumps({"action": action, "amount": amount, "reason": reason})}


@pytest.fixture
def session(harness, server):
    """Return helpers that play spots as one run does, and the run's messages and strategy."""

    def make_settings(strategy="openai:mock", **overrides):
        return load_settings(strategy=strategy, base_url=server.url, mocked=True, **overrides)

    def play_spots(spots_with_seeds, budget=None, **overrides):
        settings = make_settings(**overrides)
        state.strategy = strategy = load_configured_strategy(settings)
        directory, on_message = harness.output_directory, state.messages.append
        with open_strategy(strategy, directory, settings, on_message, budget) as player:
            return [
                request_decision(player, replace(spot, seed=seed))
                for seed, spot in spots_with_seeds
            ]

    server.default_text = make_reply("call")["text"]
    state = SimpleNamespace(make_settings=make_settings, play_spots=play_spots, messages=[])
    return state


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_each_reply_gives_legal_decision_and_is_counted(harness, server, session, provider):
    cases = [
        (FACING_BET, make_reply("Raise", 60, "Strong\x1b[2J"), ("Raise", 60, False)),
        (UNOPENED_FLOP, make_reply("bet", "980"), ("Raise", 980, False)),
        (UNOPENED_FLOP, make_reply("check"), ("Call", None, False)),
        (FACING_BET, make_reply("raise", 29), ("Fold", None, True)),
        (FACING_BET, make_reply("check"), ("Fold", None, True)),
        (UNOPENED_FLOP, make_reply("bet", 20.5), ("Call", None, True)),
        (UNOPENED_FLOP, make_reply("bet", "inf"), ("Call", None, True)),
        (UNOPENED_FLOP, {"text": "I bet."}, ("Call", None, True)),
        (FACING_BET, {"status": 400}, ("Fold", None, True)),
    ]
    spots, replies, expected_moves = zip(*cases, strict=True)
    server.script = list(replies)
    decisions = session.play_spots(enumerate(spots), strategy=f"{provider}:mock")
    moves = [(move.verdict, move.amount, is_unanswered(move.reason)) for move in decisions]
    assert tuple(moves) == expected_moves
    assert decisions[0].reason == r"(mocked) Strong\x1b[2J"
    assert len(server.requests) == len(harness.export_calls("--task", "play")) == len(cases)
    assert "At most 500 calls" in session.messages[0]
    assert "illegal 4, answered 3, malformed 1, failed call 1; recovered 2" in session.messages[-1]


def test_pop_outcome_counts_includes_cached_replies_and_resets(server, session):
    server.script = [{"text": "Prose."}, make_reply("check"), make_reply("call")]
    for _ in range(2):
        session.play_spots(enumerate([FACING_BET] * 3))
        assert session.strategy.pop_outcome_counts() == {
            "malformed": 1,
            "illegal": 1,
            "answered": 1,
        }
    assert (session.strategy.pop_outcome_counts(), len(server.requests)) == ({}, 3)


def test_request_schema_has_only_legal_moves(harness, session):
    session.play_spots(enumerate([FACING_BET, UNOPENED_FLOP, replace(FACING_BET, min_raise=None)]))
    calls = harness.export_calls()
    assert [call["schema"]["properties"]["action"]["enum"] for call in calls] == [
        ["fold", "call", "raise"],
        ["fold", "check", "bet"],
        ["fold", "call"],
    ]
    assert all(text in calls[1]["prompt"] for text in ("Ah Kh", "flush draw", "from 20 to 980"))


@pytest.mark.parametrize(
    ("reply", "limit", "expected_message"),
    [
        ({"status": 404, "text": "no such model"}, 5, "5 calls in a row.*no such model"),
        ({"stop_reason": "length"}, 10, "cut off at 1,024 tokens.*--max-tokens.*--effort none"),
        ({"text": "Prose."}, 10, "10 unusable replies in a row: the last was malformed"),
        (make_reply("check"), 10, "the last was illegal"),
    ],
)
def test_consecutive_errors_stop_run(server, session, reply, limit, expected_message):
    server.script = [*[reply] * (limit - 1), {}, *[reply] * 20]
    with pytest.raises(StrategyError, match=expected_message):
        session.play_spots(enumerate([FACING_BET] * 30))
    assert len(server.requests) == 2 * limit


def test_max_calls_is_shared_by_workers_and_rerun_reuses_replies(harness, server, session):
    settings = session.make_settings(max_calls=7)
    strategies = [load_configured_strategy(settings)]
    games = [[(seed, FACING_BET) for seed in range(start, start + 4)] for start in (0, 10, 20)]
    with (
        open_call_budget(strategies, harness.output_directory, settings, print) as budget,
        ThreadPoolExecutor(3) as pool,
    ):
        budget_copy = pickle.loads(pickle.dumps(budget))
        futures = [pool.submit(session.play_spots, game, budget_copy) for game in games]
        errors = [future.exception() for future in futures]
    assert len(server.requests) == 7 and "limit of 7 calls" in str(next(filter(None, errors)))
    session.play_spots([spot for game in games for spot in game], max_calls=5)
    assert len(server.requests) == 12


def test_identity_depends_on_settings_and_rendered_prompt(session, monkeypatch):
    def get_identity(**overrides):
        return load_configured_strategy(session.make_settings(**overrides)).identity

    assert get_identity() == get_identity(max_calls=9)
    assert get_identity(effort="low") == get_identity(strategy="openai:mock(effort='low')")
    changes = [{}, {"max_tokens": 9}, {"effort": "low"}, {"strategy": "openai:other"}]
    identities = {get_identity(**change) for change in changes}
    monkeypatch.setattr(Player, "__str__", lambda player: f"player {player.seat}")
    identities.add(get_identity())
    monkeypatch.setattr(prompt, "SYSTEM_PROMPT", "Play well.")
    identities.add(get_identity())
    assert len(identities) == 6


def test_description_of_mocked_model_names_mock(session):
    description = describe_strategy(load_configured_strategy(session.make_settings()))
    assert description.startswith("A mock of the language model openai:mock")


def test_missing_key_is_reported_on_load(server):
    with pytest.raises(StrategyError, match="set ANTHROPIC_API_KEY"):
        load_configured_strategy(load_settings(strategy="anthropic:mock"))
