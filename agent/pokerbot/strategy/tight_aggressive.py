"""A tight-aggressive baseline in the style of PokerTH 2.1.9's computer players.

This is not PokerTH's engine: the ranges and constants are this project's own.
"""

import random
from functools import cache

from pokerbot.equity import Range, estimate_equity, parse_range
from pokerbot.equity.ranges import COMBO_INDICES
from pokerbot.poker import DECK, Action, Decision, Spot, Verdict, position
from pokerbot.poker.player_stats import Rate, compute_tendencies
from pokerbot.strategy.baselines import check_or_fold

_OPENING_RANGE_PCT = frozendict(
    {"early": 12, "middle": 18, "cutoff": 28, "button": 45, "small blind": 36, "big blind": 20}
)
_PREMIUM_RANGE_PCT = 4
_MAX_PUSH_BIG_BLINDS = 12
_BLUFF_PROBABILITY = 0.18
_HISTORY_HAND_COUNT = 30
_PRIOR_WEIGHT = 8
"""The number of observations that the prior of an opponent's rate counts as."""
_EQUITY_DEAL_COUNT = 1024


def play_tight_aggressive(spot: Spot) -> Decision:
    """Open by position for three big blinds, re-raise only premium hands, and push or fold at 12
    big blinds or fewer. After the flop, compare equity against each opponent's estimated range
    with the pot odds, and sometimes bluff in position. This is not PokerTH's engine."""
    return _decide_postflop(spot) if spot.board else _decide_preflop(spot)


def _decide_preflop(spot: Spot) -> Decision:
    hero, hero_position = spot.players[0], position(spot)
    opening_pct = _OPENING_RANGE_PCT[hero_position.name if hero_position else "middle"]
    opponent_stack = max(player.stack + player.bet for player in spot.opponents)
    big_blinds = min(hero.stack + hero.bet, opponent_stack) / spot.big_blind
    raisers = [move.seat for move in spot.moves if move.action is Action.RAISE]
    is_short = big_blinds <= _MAX_PUSH_BIG_BLINDS
    if is_short:
        opening_pct *= (_MAX_PUSH_BIG_BLINDS / big_blinds) ** 0.5
    if not raisers:
        if not _is_in_top_range(spot, opening_pct):
            return check_or_fold(spot, "Outside the opening range.")
        amount = spot.stack if is_short else 3 * spot.big_blind - hero.bet
        amount = min(spot.stack, max(amount, spot.min_raise or 0))
        return Decision(Verdict.RAISE, "In the opening range.", amount)
    entry_rate = _estimate_rates(spot, raisers[-1])[0]
    calling_pct = 100 * entry_rate * (1.25 - 2 * spot.price) / raisers.count(raisers[-1])
    is_callable = _is_in_top_range(spot, calling_pct)
    if _is_in_top_range(spot, _PREMIUM_RANGE_PCT) or (is_short and is_callable):
        amount = spot.stack if is_short else spot.raise_by(1) or 0
        return Decision(Verdict.RAISE, "In the re-raising range.", amount)
    if is_callable:
        return Decision(Verdict.CALL, "In the calling range.")
    return check_or_fold(spot, "Outside the calling range.")


def _decide_postflop(spot: Spot) -> Decision:
    rates = [_estimate_rates(spot, player.seat) for player in spot.opponents]
    # A range below 30% could leave no legal deal when many opponents share it.
    ranges = [_get_top_range(max(30, round(100 * entry_rate))) for entry_rate, _ in rates]
    estimate = estimate_equity(
        spot.hole, spot.board, ranges, deals=_EQUITY_DEAL_COUNT, seed=spot.seed
    )
    equity, rng = estimate.equity_pct / 100, random.Random(spot.seed)
    reason = f"Equity {equity:.0%} against the estimated ranges."
    bet_amount = spot.raise_by(rng.choice((0.55, 0.75)))
    fair_share = 1 / (len(rates) + 1)
    if equity >= fair_share + (0.3 if spot.to_call else 0.12):
        return Decision(Verdict.RAISE, reason, bet_amount)
    if spot.to_call:
        margin = 0.25 * (1 - max(aggression for _, aggression in rates))
        return Decision(Verdict.CALL if equity >= spot.price + margin else Verdict.FOLD, reason)
    hero_position = position(spot)
    is_in_position = hero_position is not None and not hero_position.behind
    if is_in_position and rng.random() < _BLUFF_PROBABILITY:
        return Decision(Verdict.RAISE, "A bluff in position.", bet_amount)
    return Decision(Verdict.CALL, reason)


def _estimate_rates(spot: Spot, seat: int) -> tuple[float, float]:
    """Return the posterior means of a seat's VPIP and its postflop aggression frequency."""
    tendencies = compute_tendencies(spot.past[-_HISTORY_HAND_COUNT:], seat)
    prior_entry_rate = 0.15 + 1 / len(spot.players)
    return _smooth_rate(tendencies.enters, prior_entry_rate), _smooth_rate(tendencies.bets, 0.3)


def _smooth_rate(rate: Rate, prior: float) -> float:
    return (rate.times + _PRIOR_WEIGHT * prior) / (rate.chances + _PRIOR_WEIGHT)


def _is_in_top_range(spot: Spot, range_pct: float) -> bool:
    combo = COMBO_INDICES[DECK.index(spot.hole[0]), DECK.index(spot.hole[1])]
    return bool(_get_top_range(min(100, max(1, round(range_pct))))[combo])


@cache
def _get_top_range(range_pct: int) -> Range:
    return parse_range(f"{range_pct}%")
