"""The analysis of a `Spot`, which `balanced`, the coach and the review share."""

from copy import replace
from functools import lru_cache

import numpy as np

from pokerbot.equity import estimate_equity
from pokerbot.equity.evaluator import Array
from pokerbot.poker import HERO, Action, Spot, Street, classify_action
from pokerbot.strategy.balanced import preflop
from pokerbot.strategy.balanced.hand_classes import HERO_CLASS, get_unblocked_mask
from pokerbot.strategy.balanced.history import (
    Amount,
    History,
    get_effective_stack,
    get_pot,
    reconstruct_history,
)
from pokerbot.strategy.balanced.player_model import Models
from pokerbot.strategy.balanced.player_record import estimate_models
from pokerbot.strategy.balanced.range_tracking import (
    Ranges,
    Round,
    prepare_round,
    solve_steps,
    split_rounds,
)
from pokerbot.strategy.balanced.results import ActionValue, Analysis, Method
from pokerbot.strategy.balanced.risk import avoid_marginal_risks, compute_risk_costs
from pokerbot.strategy.balanced.round_solver import ActionStatistics

_MIN_FREQUENCY = 0.08
_MAX_REGRET_POTS = 0.04
"""An action is dropped as noise below that frequency, or if it loses more than this."""
_MIN_RAISE_VALUE_RATIO = 0.93
_MAX_SIZE_RATIO = 1.25
"""A raise within this ratio of a candidate counts as that candidate."""
_MAX_ADAPTED_OPENING_OPPONENT_COUNT = 3
_EQUITY_DEAL_COUNT = 4096
_CACHED_ANALYSIS_COUNT = 1024


def analyze_spot(spot: Spot) -> Analysis:
    """Return each candidate action's frequency and expected chips, and the assumed ranges.

    The result does not depend on `spot.seed`.
    """
    return _compute_analysis(_remove_unused_fields(spot), estimate_models(spot))


def _remove_unused_fields(spot: Spot) -> Spot:
    """Return a hashable copy without `past`, `seed` and `equity`."""
    return Spot(
        hole=tuple(spot.hole),
        board=tuple(spot.board),
        pot=spot.pot,
        to_call=spot.to_call,
        min_raise=spot.min_raise,
        big_blind=spot.big_blind,
        players=tuple(spot.players),
        equity=0.0,
        dealer=spot.dealer,
        moves=tuple(spot.moves),
    )


@lru_cache(maxsize=_CACHED_ANALYSIS_COUNT)
def _compute_analysis(spot: Spot, models: Models) -> Analysis:
    if not spot.opponents:
        return _analyze_uncontested_spot(spot)
    history = reconstruct_history(spot)
    current = split_rounds(spot, history, models)
    hole, board = current.start.hole, current.start.board
    ranges, classes = prepare_round(current.start)
    adapted_seats = tuple(p.seat for p in spot.opponents if models[p.seat].is_adapted)
    is_exploitable = adapted_seats and len(spot.opponents) <= _MAX_ADAPTED_OPENING_OPPONENT_COUNT
    if history.is_complete and preflop.has_opening_table(history.state) and not is_exploitable:
        method = Method.PREFLOP_TABLE
        amounts, statistics = preflop.look_up_opening(history.state)
        statistics = statistics.select_class(preflop.get_cell(hole))
    else:
        method = _select_method(spot, history)
        amounts, statistics, ranges = _solve_decision(current, history)

    is_unblocked = get_unblocked_mask(hole + board)
    opponent_ranges = {
        player.seat: _normalize_range(ranges[player.seat] * is_unblocked)
        for player in spot.opponents
    }
    estimate = estimate_equity(
        spot.hole, spot.board, list(opponent_ranges.values()), deals=_EQUITY_DEAL_COUNT, seed=0
    )
    hero_range = _normalize_range(ranges[HERO])
    is_weaker = classes.strengths[classes.class_indices] < classes.strengths[HERO_CLASS]
    equity, pot = estimate.equity_pct / 100, get_pot(history.state) + spot.to_call
    frequencies = _remove_noise(statistics, pot)
    if (
        spot.street is Street.PREFLOP
        and spot.to_call
        and history.state.current_bet <= spot.big_blind
    ):
        frequencies = _replace_premium_limp(frequencies, statistics.expected_chips, spot.pot)
    risk_costs = compute_risk_costs(spot, history.state, models, amounts, statistics, equity)
    frequencies = avoid_marginal_risks(frequencies, statistics.expected_chips, risk_costs, pot)
    actions = _build_actions(spot, amounts, statistics._replace(frequencies=frequencies))
    return Analysis(
        actions=tuple(
            replace(value, risk_cost=cost)
            for value, cost in zip(actions, risk_costs.tolist(), strict=True)
        ),
        method=method,
        equity=equity,
        range_percentile=min(1.0, float(hero_range[is_weaker].sum())),
        range_fractions=frozendict(
            (seat, min(1.0, float(1 / (weights**2).sum() / is_unblocked.sum())))
            for seat, weights in opponent_ranges.items()
        ),
        adapted_seats=adapted_seats,
        ranges=frozendict(opponent_ranges),
        hero_range=hero_range,
    )


def evaluate_action(spot: Spot, amount: Amount) -> ActionValue:
    """Return the value of any action, on the scale of `analyze_spot(spot).actions`.

    Args:
        spot: The decision.
        amount: None for a fold; otherwise the chips added. Up to `spot.to_call`, or where no
            raise is offered, it is a check or a call. A raise is clamped to the legal amounts.
    """
    analysis = analyze_spot(spot)
    if amount is None:
        fold = ActionValue(
            action=Action.FOLD, amount=0, all_in=False, frequency=0.0, expected_chips=0.0
        )
        return analysis.actions[0] if spot.to_call else fold
    call = analysis.actions[bool(spot.to_call)]
    if amount <= spot.to_call or spot.min_raise is None:
        return call
    amount = min(spot.stack, max(spot.min_raise, amount))
    history = reconstruct_history(spot)
    effective_stack = get_effective_stack(history.state)

    def compute_size_ratio(value: ActionValue) -> float:
        sizes = sorted(min(size, effective_stack) for size in (amount, value.amount))
        return max(1, sizes[1]) / max(1, sizes[0])

    raises = [value for value in analysis.actions if value.amount > spot.to_call]
    nearest = min(raises or [call], key=compute_size_ratio)
    if compute_size_ratio(nearest) <= _MAX_SIZE_RATIO:
        action = _classify_amount(spot, amount)
        return replace(nearest, action=action, amount=amount, all_in=amount == spot.stack)
    current = split_rounds(spot, history, estimate_models(spot))
    amounts, statistics, _ = _solve_decision(current, history, amount)
    value = _build_actions(spot, amounts, statistics)[amounts.index(amount)]
    loss = float(statistics.expected_chips.max()) - value.expected_chips
    return replace(value, frequency=0.0, expected_chips=analysis.best.expected_chips - loss)


def _solve_decision(
    current: Round, history: History, extra_amount: int | None = None
) -> tuple[list[Amount], ActionStatistics, Ranges]:
    ranges, tree, solution = solve_steps(
        current, history.state, is_history_complete=history.is_complete, extra_amount=extra_amount
    )
    node = tree.line_nodes[-1]
    return tree.get_amounts(node), solution.compute_hero_statistics(node), ranges


def _select_method(spot: Spot, history: History) -> Method:
    if not history.is_complete:
        return Method.INCOMPLETE_HISTORY
    if spot.street is Street.PREFLOP:
        return Method.PREFLOP_SOLVE
    if len(spot.opponents) > 1:
        return Method.MULTIWAY_APPROXIMATION
    return Method.RIVER_SOLVE if spot.street is Street.RIVER else Method.DEPTH_LIMITED_SOLVE


def _normalize_range(weights: Array) -> Array:
    """Return a read-only copy that sums to 1; cached results share it."""
    normalized: Array = weights / weights.sum()
    normalized.flags.writeable = False
    return normalized


def _remove_noise(statistics: ActionStatistics, pot: int) -> Array:
    """Return the frequencies without the residue of an unconverged solve."""
    values, frequencies = statistics.expected_chips, statistics.frequencies
    is_sound = values >= values.max() - _MAX_REGRET_POTS * pot
    frequencies = frequencies * (is_sound & (frequencies >= _MIN_FREQUENCY))
    if not frequencies.any():
        frequencies[values.argmax()] = 1
    return np.asarray(frequencies / frequencies.sum())


def _replace_premium_limp(frequencies: Array, values: Array, pot: int) -> Array:
    """Move the frequency of a limp worth more than `pot` to a raise of nearly the same value."""
    limp_value, raise_values = values[preflop.LIMP], values[preflop.RAISE :]
    if limp_value > pot and raise_values.max(initial=0) >= _MIN_RAISE_VALUE_RATIO * limp_value:
        frequencies = frequencies.copy()
        frequencies[preflop.RAISE + raise_values.argmax()] += frequencies[preflop.LIMP]
        frequencies[preflop.LIMP] = 0
    return frequencies


def _classify_amount(spot: Spot, amount: Amount) -> Action:
    if amount is None:
        return Action.FOLD
    has_bet = spot.to_call > 0 or any(player.bet for player in spot.players)
    return classify_action(amount, spot.to_call, has_bet=has_bet)


def _build_actions(
    spot: Spot, amounts: list[Amount], statistics: ActionStatistics
) -> tuple[ActionValue, ...]:
    actions = []
    for amount, (frequency, value, fold_probability, equity) in zip(
        amounts, np.transpose(statistics).tolist(), strict=True
    ):
        is_raise = amount is not None and amount > spot.to_call
        actions.append(
            ActionValue(
                action=_classify_amount(spot, amount),
                amount=amount or 0,
                all_in=bool(amount) and amount == spot.stack,
                frequency=frequency,
                expected_chips=0.0 if amount is None else max(value, -amount),
                fold_probability=min(1.0, fold_probability) if is_raise else None,
                equity_when_called=min(1.0, equity) if is_raise else None,
            )
        )
    return tuple(actions)


def _analyze_uncontested_spot(spot: Spot) -> Analysis:
    amounts: list[Amount] = [None, spot.to_call] if spot.to_call else [0]
    is_call = np.array([amount is not None for amount in amounts], float)
    statistics = ActionStatistics(is_call, is_call * spot.pot, is_call, is_call)
    return Analysis(
        actions=_build_actions(spot, amounts, statistics),
        method=Method.INCOMPLETE_HISTORY,
        equity=1.0,
        range_percentile=0.5,
        range_fractions={},
        adapted_seats=(),
        ranges={},
        hero_range=_normalize_range(get_unblocked_mask(()).astype(float)),
    )
