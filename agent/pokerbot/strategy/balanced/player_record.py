"""Bayesian estimation of each opponent's `PlayerModel` from this game's earlier hands.

The unknowns are log odds ratios against the reference player, one for each context and stage, on
a grid. Their prior is heavy-tailed, so that a few actions barely move an ordinary player's
estimate and still identify an extreme one. Related contexts, and opponents whose records
resemble each other, share their observations.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pokerbot.equity.evaluator import MAX_PLAYER_COUNT, Array
from pokerbot.poker import HERO, Spot
from pokerbot.strategy.balanced.history import (
    MAX_RECORD_HAND_COUNT,
    HandKey,
    Step,
    get_effective_stack,
    get_pot,
    replay_moves,
)
from pokerbot.strategy.balanced.player_model import (
    DEFAULT_MODEL,
    MIN_MODEL_WEIGHT,
    Models,
    PlayerModel,
    compute_raise_size,
    is_overbet,
)
from pokerbot.strategy.balanced.reference_player import (
    Context,
    Stage,
    compute_reference_probabilities,
    get_context,
)

_GRID = np.linspace(-8, 8, 33)
_RECORD_SHAPE = MAX_PLAYER_COUNT, len(Context), len(Stage)
_MAX_MODEL_WEIGHT = 0.97
_UNOBSERVED_CONTEXT_DISCOUNT = 0.15
"""The reduction of the weight in a context without observations; it decays as 1 / (count + 1)."""
_INITIAL_LOG_ODDS, _MATURE_ACTION_COUNT = -0.5, 30
_MATURE_LOG_ODDS = np.where(np.arange(len(Context)) < Context.POSTFLOP_FREE_CHECK, 9.0, 2.5)
"""The prior log odds for using a model rise with the observed actions, up to these by context.

Before the flop even a sound player acts by hand strength, so the model costs little if it is wrong.
"""
_EVIDENCE_SCALE = 1.2
_SIMILARITY_BONUS = 1.0
"""Added to the log Bayes factor for two opponents having the same style."""
_STANDARD_SIZE = 0.8
"""The prior of a typical raise, in pots."""
_MAX_REFERENCE_PROBABILITY = 0.999


def _mix_normal_densities(points: Array, *components: tuple[float, float]) -> Array:
    """Return a distribution over the last axis, from pairs of weight and standard deviation."""
    densities = sum(
        (weight / scale * np.exp(-0.5 * (points / scale) ** 2) for weight, scale in components),
        np.zeros(1),
    )
    return np.asarray(densities / densities.sum(axis=-1, keepdims=True))


_STYLE_PRIOR = _mix_normal_densities(_GRID, (0.8, 0.5), (0.2, 3.5))
"""The prior of the log odds ratio that a player's contexts have in common."""
_CONTEXT_KERNEL = _mix_normal_densities(_GRID[:, None] - _GRID, (0.85, 0.5), (0.15, 2.5))
"""By that common value, the distribution of the value in one context."""
_CONTEXT_PRIOR = _STYLE_PRIOR @ _CONTEXT_KERNEL

_PRIOR_MEANS = np.zeros(_RECORD_SHAPE[1:])
"""The model bets and calls fewer weak hands than an equilibrium, so it folds less later."""
_PRIOR_MEANS[[Context.FACING_RERAISE, Context.POSTFLOP_FACING_RAISE], Stage.CONTINUE] = 1.0
_PRIOR_MEANS[Context.POSTFLOP_FACING_LATER_BET, Stage.CONTINUE] = 0.5


def _build_sound_prior() -> Array:
    """Return a sound player's distribution over the grid, by context and stage."""
    means, scales = -_PRIOR_MEANS, np.full(_PRIOR_MEANS.shape, 0.4)
    scales[:, Stage.OVERBET] = 1
    never_limping = [Context.OPENING, Context.SHORT_STACK_OPENING], Stage.RAISE
    means[never_limping], scales[never_limping] = 1.5, 1.5
    return _mix_normal_densities((_GRID - means[..., None]) / scales[..., None], (1, 1))


def _build_context_weights() -> Array:
    """Return the exponent with which each context's likelihood informs each other context."""
    weights = np.full((len(Context), len(Context)), 0.2)
    for first, last, weight in (
        (Context.OPENING, Context.FACING_ALL_IN_RERAISE, 0.4),
        (Context.POSTFLOP_FREE_CHECK, Context.POSTFLOP_FACING_RAISE, 0.4),
        (Context.OPENING, Context.SHORT_STACK_OPENING, 1),
        (Context.FACING_OPENING, Context.FACING_ALL_IN, 1),
        (Context.FACING_RERAISE, Context.FACING_ALL_IN_RERAISE, 1),
    ):
        weights[first : last + 1, first : last + 1] = weight
    np.fill_diagonal(weights, 0)
    return weights


_SOUND_PRIOR = _build_sound_prior()
_CONTEXT_WEIGHTS = _build_context_weights()


class _Observations(NamedTuple):
    """The opponents' binary choices. The first axis of each array is the choice."""

    cells: Array
    """Flat indices into `_RECORD_SHAPE`."""
    log_likelihoods: Array
    """Shape (choices, grid points)."""
    totals: Array
    """Shape (choices, 3): 1; and for a raise other than an all-in, 1 and its size's logarithm."""


def _iter_choices(step: Step) -> Iterator[tuple[Stage, bool]]:
    """Yield each stage in which the actor had a choice, and whether it went on."""
    state, amount = step
    if state.to_call:
        yield Stage.CONTINUE, amount is not None
    effective_stack = get_effective_stack(state)
    if amount is None or state.min_raise is None or effective_stack <= state.to_call:
        return
    yield Stage.RAISE, amount > state.to_call
    if amount > state.to_call and is_overbet(state, effective_stack):
        yield Stage.OVERBET, is_overbet(state, amount)


@lru_cache(maxsize=4 * MAX_RECORD_HAND_COUNT)
def _observe_hand(key: HandKey) -> _Observations:
    cells, rows = [], []
    for step in replay_moves(key.hand.stacks, key.hand.small_blind, key.hand.moves)[0]:
        state, amount = step
        if state.actor == HERO:
            continue
        context, pot = get_context(state), get_pot(state)
        references = compute_reference_probabilities(state, context, pot)
        for stage, is_chosen in _iter_choices(step):
            size = 0.0, 0.0
            if stage is Stage.RAISE and state.to_call < (amount or 0) < get_effective_stack(state):
                size = 1.0, math.log(compute_raise_size(state, amount or 0, pot))
            cells.append((state.actor, context, stage))
            rows.append((is_chosen, min(_MAX_REFERENCE_PROBABILITY, references[stage]), 1, *size))
    indices, columns = np.array(cells, np.intp).reshape(-1, 3).T, np.reshape(rows, (-1, 5)).T
    signs = 1 - 2 * columns[0]
    log_odds = np.log(columns[1] / (1 - columns[1])) + _PRIOR_MEANS[*indices[1:]]
    log_likelihoods = -np.logaddexp(0, signs[:, None] * (log_odds[:, None] + _GRID))
    flat_indices = np.asarray(np.ravel_multi_index(indices, _RECORD_SHAPE))
    return _Observations(flat_indices, log_likelihoods, columns[2:].T)


def estimate_models(spot: Spot) -> Models:
    """Return a model of each opponent from `spot.past`, and the default model for the hero."""
    models = {player.seat: DEFAULT_MODEL for player in spot.players}
    if spot.past:
        adapted_models = _fit_models(tuple(map(HandKey, spot.past[-MAX_RECORD_HAND_COUNT:])))
        models = {seat: adapted_models.get(seat, DEFAULT_MODEL) for seat in models}
    return frozendict(models)


@lru_cache(maxsize=8)
def _fit_models(keys: tuple[HandKey, ...]) -> Models:
    """Return the models of the seats whose record gives a model any weight."""
    cells, *arrays = map(np.concat, zip(*map(_observe_hand, keys), strict=True))
    seats = np.unique(np.unravel_index(cells, _RECORD_SHAPE)[0])
    log_likelihoods, totals = (_sum_by_cell(cells, rows)[seats] for rows in arrays)
    similarities = _compute_similarities(log_likelihoods)
    log_likelihoods = np.einsum("ij,jcsx->icsx", similarities, log_likelihoods)
    totals = np.einsum("ij,jcsk->kics", similarities, totals)
    counts, size_counts, log_size_sums = totals
    action_counts = counts.max(axis=2)
    maturity = np.minimum(1, action_counts.sum(axis=1, keepdims=True) / _MATURE_ACTION_COUNT)
    evidence = _INITIAL_LOG_ODDS + maturity * (_MATURE_LOG_ODDS - _INITIAL_LOG_ODDS)
    evidence += _compute_evidence(log_likelihoods)[:, None]
    confidence = _MAX_MODEL_WEIGHT * (1 - np.exp(-np.maximum(0, evidence) / _EVIDENCE_SCALE))
    context_factors = 1 - _UNOBSERVED_CONTEXT_DISCOUNT / (action_counts + 1)
    weights = np.maximum(MIN_MODEL_WEIGHT, confidence * context_factors)
    typical_sizes = np.exp(
        (log_size_sums.sum(axis=2) + math.log(_STANDARD_SIZE)) / (size_counts.sum(axis=2) + 1)
    )
    odds_ratios = np.exp(_compute_posterior_means(log_likelihoods) + _PRIOR_MEANS)
    return frozendict(
        (
            int(seats[index]),
            PlayerModel(
                tuple(map(tuple, odds_ratios[index].tolist())),
                tuple(weights[index].tolist()),
                tuple(typical_sizes[index].tolist()),
                float(confidence[index].min()),
            ),
        )
        for index in np.flatnonzero(evidence.max(axis=1) > 0)
    )


def _sum_by_cell(cells: Array, rows: Array) -> Array:
    """Return the sums of `rows`, with the shape `_RECORD_SHAPE` in place of the first axis."""
    width = rows.shape[1]
    indices = cells[:, None] * width + np.arange(width)
    sums = np.bincount(indices.ravel(), rows.ravel(), math.prod(_RECORD_SHAPE) * width)
    return sums.reshape(*_RECORD_SHAPE, width)


def _compute_evidence(log_likelihoods: Array) -> Array:
    """Return, by seat, the log Bayes factor for an arbitrary style against a sound player."""
    likelihoods = _compute_likelihoods(log_likelihoods)
    arbitrary, sound = (
        np.log((likelihoods * prior).sum(axis=-1) + 1e-300).sum(axis=(1, 2))
        for prior in (_CONTEXT_PRIOR, _SOUND_PRIOR)
    )
    return np.asarray(arbitrary - sound)


def _compute_likelihoods(log_likelihoods: Array) -> Array:
    """Return likelihoods in an arbitrary scale for each row of grid points."""
    return np.asarray(np.exp(log_likelihoods - log_likelihoods.max(axis=-1, keepdims=True)))


def _compute_similarities(log_likelihoods: Array) -> Array:
    """Return the weight, from 0 to 1, of each seat's observations in each seat's record."""
    likelihoods = _compute_likelihoods(log_likelihoods)
    likelihoods /= np.einsum("icsx,x->ics", likelihoods, _CONTEXT_PRIOR)[..., None]
    bayes_factors = np.einsum("icsx,jcsx->ijcs", likelihoods * _CONTEXT_PRIOR, likelihoods)
    evidence = np.log(bayes_factors + 1e-300).sum(axis=(2, 3)) + _SIMILARITY_BONUS
    weights = np.maximum(0, np.tanh(evidence / 2))
    np.fill_diagonal(weights, 1)
    return np.asarray(weights)


def _compute_posterior_means(log_likelihoods: Array) -> Array:
    """Return the mean over the grid, under a prior that the seat's other contexts inform."""
    likelihoods = _compute_likelihoods(log_likelihoods)
    messages = np.log(np.einsum("icsx,yx->icsy", likelihoods, _CONTEXT_KERNEL))
    styles = _STYLE_PRIOR * _compute_likelihoods(
        np.einsum("cd,idsy->icsy", _CONTEXT_WEIGHTS, messages)
    )
    posteriors = likelihoods * np.einsum("icsy,yx->icsx", styles, _CONTEXT_KERNEL)
    return np.asarray((posteriors * _GRID).sum(axis=-1) / posteriors.sum(axis=-1))
