"""Explanations of an `Analysis` in poker terminology. Every figure comes from the analysis."""

from collections.abc import Mapping
from typing import NamedTuple

from pokerbot.analysis.range_profile import DRAW, NO_PAIR, RangeProfile, compute_range_profile
from pokerbot.poker import Action, Category, Spot, Street, draws, made_hand, position
from pokerbot.strategy.balanced import ActionValue, Analysis
from pokerbot.strategy.pot_odds import compute_call_odds

_CLOSE_MARGIN_BIG_BLINDS, _CLOSE_MARGIN_POTS = 0.1, 0.03
_MIN_PURE_FREQUENCY = 0.99
_MIN_VALUE_EQUITY = 0.5
_MIN_STEAL_FOLD_PROBABILITY = 0.2
_MIN_SLOW_PLAY_EQUITY = 0.75
_MIN_SHOWDOWN_EQUITY = 0.35
_MIN_BLUFF_FRACTION = 0.75
"""A bluff-catcher beats mostly unpaired hands: at least this fraction of what it beats."""
_MIN_RANDOM_RANGE_FRACTION = 0.97
_MAX_LISTED_CLASS_COUNT = 4
_MIN_LISTED_PROBABILITY = 0.005


class Explanation(NamedTuple):
    reason: str
    """Why the action is taken. It starts with the concept, such as "Value:" or "Price:"."""
    opponent: str
    """What the most relevant opponent likely holds."""
    threats: str
    """Which part of that opponent's range beats the hero."""


def get_close_margin(spot: Spot) -> float:
    """Return the difference in expected chips up to which two actions count as close."""
    return max(_CLOSE_MARGIN_BIG_BLINDS * spot.big_blind, _CLOSE_MARGIN_POTS * spot.pot)


def is_unraised_preflop(spot: Spot) -> bool:
    """Return whether the hero can limp: it faces no more than the big blind, and can raise."""
    is_raised = any(player.bet > spot.big_blind for player in spot.players)
    return not spot.board and spot.to_call > 0 and not is_raised and spot.min_raise is not None


def format_action(value: ActionValue) -> str:
    """Return the label of the game's button and the chips added, such as "Raise 1,200"."""
    is_shove = value.all_in and value.action is not Action.CALL
    label = "All-in" if is_shove else value.action.capitalize()
    return f"{label} {value.amount:,}" if value.amount else label


def describe_bet_faced(spot: Spot) -> str:
    if not spot.to_call:
        return f"Nothing to call, with {spot.pot:,} in the pot."
    return f"{spot.to_call:,} to call into a pot of {spot.pot:,}."


def explain_action(spot: Spot, analysis: Analysis, value: ActionValue) -> Explanation:
    """Explain why `value`, one of `analysis.actions`, is played."""
    if not spot.opponents:
        return Explanation("No opponent is left.", "", "")
    seat = _select_main_opponent(spot, analysis)
    profile = compute_range_profile(spot, analysis.ranges[seat])
    risk = _describe_declined_risk(analysis, value)
    if risk and value.action is Action.FOLD:
        reason = ""
    elif value.action is Action.CHECK:
        reason = _explain_check(spot, analysis)
    elif value.action is Action.CALL:
        reason = _explain_call(spot, analysis, value, profile)
    elif value.action is Action.FOLD:
        reason = _explain_fold(spot, analysis)
    else:
        reason = _explain_bet(spot, analysis, value)
    return Explanation(
        reason=" ".join(filter(None, [reason, risk, _describe_position(spot)])),
        opponent=_describe_holdings(spot, analysis, seat, profile),
        threats=_describe_threats(spot, seat, profile),
    )


def describe_close_actions(spot: Spot, analysis: Analysis, value: ActionValue) -> str:
    """Name the other actions that are mixed with `value`, or within the close margin of it."""
    min_chips = value.expected_chips - get_close_margin(spot)
    labels = [
        format_action(other)
        for other in analysis.actions
        if other != value
        and (other.frequency or other.expected_chips >= min_chips)
        and not _is_declined_for_risk(other, value)
    ]
    if not labels:
        return ""
    verb = "is" if len(labels) == 1 else "are"
    suffix = "; the advice is drawn by frequency" * (value.frequency < _MIN_PURE_FREQUENCY)
    return f"Close: {' and '.join(labels)} {verb} about as good{suffix}."


def _is_declined_for_risk(option: ActionValue, advised: ActionValue) -> bool:
    """Return whether `option` has more expected chips than `advised` only before its risk cost."""
    gain = option.expected_chips - advised.expected_chips
    return not option.frequency and 0 < gain <= option.risk_cost - advised.risk_cost


def _describe_declined_risk(analysis: Analysis, value: ActionValue) -> str:
    options = [option for option in analysis.actions if _is_declined_for_risk(option, value)]
    if not options:
        return ""
    option = max(options, key=lambda option: option.expected_chips)
    return (
        f"Risk: {format_action(option)} gains {option.expected_chips - value.expected_chips:,.0f}"
        " more chips on average, too few to risk this much against an opponent whom you can beat"
        " in smaller pots."
    )


def _select_main_opponent(spot: Spot, analysis: Analysis) -> int:
    """Return the last aggressor still in the hand, or else the seat with the narrowest range."""
    for move in reversed(spot.moves):
        if move.action in (Action.BET, Action.RAISE) and move.seat in analysis.ranges:
            return move.seat
    return min(analysis.ranges, key=analysis.range_fractions.__getitem__)


def _explain_bet(spot: Spot, analysis: Analysis, value: ActionValue) -> str:
    equity = value.equity_when_called or 0
    folds = f"wins the pot at once {_format_percent(value.fold_probability or 0)} of the time"
    when_called = f"{_format_percent(equity)} equity when called"
    hand, own_draws = made_hand(spot), draws(spot)
    is_only_draw = own_draws and (hand.on_board or hand.category is Category.HIGH_CARD)
    if equity >= _MIN_VALUE_EQUITY and not is_only_draw:
        return f"Value: worse hands call. You have {when_called}, and the {value.action} {folds}."
    if spot.street is Street.PREFLOP:
        if (value.fold_probability or 0) < _MIN_STEAL_FOLD_PROBABILITY:
            return f"Price: with the chips already in the pot, {when_called} justifies a raise."
        concept = "Steal" if is_unraised_preflop(spot) else "Semi-bluff"
        return f"{concept}: the raise {folds}, and you still have {when_called}."
    if own_draws:
        out_count = len({card for draw in own_draws for card in draw.outs})
        return (
            f"Semi-bluff: the {value.action} {folds}, and your {out_count} outs help to keep"
            f" {when_called}."
        )
    if analysis.equity >= _MIN_VALUE_EQUITY:
        concept = "Thin value" if spot.street is Street.RIVER else "Protection"
        return (
            f"{concept}: you have {_format_percent(analysis.equity)} equity now and {when_called}."
            f" The {value.action} {folds}."
        )
    return f"Bluff: the {value.action} {folds}. You have only {when_called}."


def _explain_check(spot: Spot, analysis: Analysis) -> str:
    equity = f"{_format_percent(analysis.equity)} equity"
    bets = [value for value in analysis.actions if value.fold_probability is not None]
    if not bets:
        return f"Free card: you have {equity}, and nobody can call a bet."
    bet = max(bets, key=lambda value: value.expected_chips)
    folds = f"{_format_percent(bet.fold_probability or 0)} of the time"
    when_called = _format_percent(bet.equity_when_called or 0)
    if analysis.equity >= _MIN_SLOW_PLAY_EQUITY and spot.board:
        return (
            f"Slow play: you have {equity}, and a bet would end the hand {folds}."
            " Checking keeps worse hands in."
        )
    if analysis.equity >= _MIN_SHOWDOWN_EQUITY:
        concept = "Showdown value" if spot.street is Street.RIVER else "Pot control"
        return f"{concept}: you have {equity}, and {when_called} if a {bet.action} is called."
    concept = "Give up" if spot.street is Street.RIVER else "Free card"
    return f"{concept}: you have only {equity}, and a bluff would win at once {folds}."


def _explain_call(spot: Spot, analysis: Analysis, value: ActionValue, profile: RangeProfile) -> str:
    comparison, has_odds = _compare_equity_with_price(spot, analysis)
    bluffs = profile.weaker[NO_PAIR] + profile.weaker[DRAW]
    beats_only_bluffs = bluffs > _MIN_BLUFF_FRACTION * sum(profile.weaker.values())
    if has_odds and beats_only_bluffs and bluffs >= _MIN_LISTED_PROBABILITY and not draws(spot):
        return (
            f"Bluff-catch: you beat mainly unpaired hands, {_format_percent(bluffs)} of the"
            f" bettor's range. {comparison}."
        )
    if has_odds:
        return f"Price: the pot pays for a call. {comparison}."
    chips = f"{round(value.expected_chips):+,} chips"
    if _has_later_betting(spot):
        return f"Implied odds: with the betting to come, a call is worth {chips}. {comparison}."
    return f"Price: this is a marginal call, worth {chips}. {comparison}."


def _explain_fold(spot: Spot, analysis: Analysis) -> str:
    if is_unraised_preflop(spot):
        best_chips = max(value.expected_chips for value in analysis.actions[1:])
        count = len(spot.opponents)
        return (
            f"Starting hand: too weak against {count} opponent{'s' * (count != 1)}."
            f" Playing it is worth {round(best_chips):+,} chips at best."
        )
    comparison, has_odds = _compare_equity_with_price(spot, analysis)
    if not has_odds:
        return f"Price: a call is too expensive. {comparison}."
    call = next(value for value in analysis.actions if value.action is Action.CALL)
    chips = f"{round(call.expected_chips):+,} chips"
    if _has_later_betting(spot):
        return (
            f"Playability: with the betting to come, a call is worth {chips}. {comparison},"
            " but this hand seldom realizes its equity."
        )
    return f"Price: this is a marginal fold, as a call is worth {chips}. {comparison}."


def _compare_equity_with_price(spot: Spot, analysis: Analysis) -> tuple[str, bool]:
    """Describe the equity and the price for the same callers, and say if the equity suffices."""
    odds = compute_call_odds(spot)
    subject = "If everyone still in calls, you" if odds.pending_caller_count else "You"
    comparison = (
        f"{subject} have {_format_percent(analysis.equity)} equity and need"
        f" {_format_percent(odds.price)}"
    )
    return comparison, analysis.equity >= odds.price


def _has_later_betting(spot: Spot) -> bool:
    has_chips = spot.stack > spot.to_call and any(player.stack for player in spot.opponents)
    return has_chips and spot.street is not Street.RIVER


def _describe_position(spot: Spot) -> str:
    if not _has_later_betting(spot) or not (hero_position := position(spot)):
        return ""
    if not (count := hero_position.behind):
        return "Position: you act last on the later streets."
    subject = "1 opponent acts" if count == 1 else f"{count} opponents act"
    return f"Position: {subject} after you on the later streets."


def _describe_holdings(spot: Spot, analysis: Analysis, seat: int, profile: RangeProfile) -> str:
    if not spot.board and analysis.range_fractions[seat] > _MIN_RANDOM_RANGE_FRACTION:
        return f"Player {seat} can hold any two cards: the betting reveals nothing yet."
    width = f" plays about {analysis.range_fractions[seat]:.0%} of hands this way, and" * (
        not spot.board
    )
    source = " (adjusted to their play so far)" * (seat in analysis.adapted_seats)
    return f"Player {seat}{width} likely holds{source}: {_list_classes(profile.holdings)}."


def _describe_threats(spot: Spot, seat: int, profile: RangeProfile) -> str:
    verb = "beats you now" if spot.board else "dominates you"
    if not (probability := sum(profile.stronger.values())):
        return f"Nothing in Player {seat}'s range {verb}."
    names = ", ".join(_get_likeliest_classes(profile.stronger))
    return (
        f"Of Player {seat}'s range, {_format_percent(probability)} {verb}"
        f"{', such as' if len(profile.stronger) > _MAX_LISTED_CLASS_COUNT else ':'} {names}."
    )


def _list_classes(probabilities: Mapping[str, float]) -> str:
    return ", ".join(
        f"{name} {probabilities[name]:.0%}"
        for name in _get_likeliest_classes(probabilities)
        if probabilities[name] > _MIN_LISTED_PROBABILITY
    )


def _get_likeliest_classes(probabilities: Mapping[str, float]) -> list[str]:
    return sorted(probabilities, key=lambda name: -probabilities[name])[:_MAX_LISTED_CLASS_COUNT]


def _format_percent(fraction: float) -> str:
    if 0 < fraction < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= fraction < 1 else f"{fraction:.0%}"
