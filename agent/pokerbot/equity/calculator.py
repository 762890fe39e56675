"""The equity calculator: chooses enumeration or sampling, and computes the breakdowns."""

from contextlib import suppress

import numpy as np
from treys.lookup import LookupTable

from pokerbot.equity.enumeration.enumerator import Enumeration
from pokerbot.equity.evaluator import Array
from pokerbot.equity.monte_carlo.sampler import CHUNK_SIZE, DEFAULT_DEALS, sample_equity
from pokerbot.equity.query import Cards, EquityError, EquityQuery, Hands, Opponents
from pokerbot.equity.ranges import CELLS
from pokerbot.equity.results import Answer, Details, EquityCounts, Estimate, Player
from pokerbot.poker import DECK, CardError
from pokerbot.util.progress import ProgressCallback

_MAX_AUTO_ENUMERATION_SECONDS = 0.1
"""Enumeration is the default if its estimated time is at most this."""
_MAX_RANK_BY_CATEGORY = {
    "straight flush": LookupTable.MAX_STRAIGHT_FLUSH,
    "four of a kind": LookupTable.MAX_FOUR_OF_A_KIND,
    "full house": LookupTable.MAX_FULL_HOUSE,
    "flush": LookupTable.MAX_FLUSH,
    "straight": LookupTable.MAX_STRAIGHT,
    "three of a kind": LookupTable.MAX_THREE_OF_A_KIND,
    "two pair": LookupTable.MAX_TWO_PAIR,
    "pair": LookupTable.MAX_PAIR,
    "high card": LookupTable.MAX_HIGH_CARD,
}
"""The weakest rank of each hand category."""


def calculate_equity(
    hole: Hands,
    board: Cards = (),
    opponents: Opponents = 1,
    *,
    dead: Cards = (),
    deals: int | None = None,
    seed: int | None = None,
    exact: bool | None = None,
    details: bool = False,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Answer:
    """Return every player's equity, by enumeration if that is fast and otherwise by sampling.

    `exact=True` forces enumeration; `exact=False`, `deals` or `seed` forces sampling.

    >>> answer = calculate_equity("QQ+, AKs", "2c 4c 5h", ["A2s+"], dead="Jc")
    >>> [(player.combos, round(player.equity_pct, 1)) for player in answer.players]
    [(22, 61.4), (48, 38.6)]
    """
    query = EquityQuery.parse(hole, board, opponents, dead)
    counts = None
    if exact or (exact is None and deals is None and seed is None):
        enumeration = Enumeration(query, details)
        if exact or enumeration.seconds <= _MAX_AUTO_ENUMERATION_SECONDS:
            counts = enumeration.run(threads, progress)
    if counts is None:
        deals = DEFAULT_DEALS if deals is None else deals
        counts = sample_equity(query, deals, seed, threads=threads, progress=progress)
    return Answer(
        **vars(counts.estimates[0]),
        players=tuple(_build_player(query, *item) for item in enumerate(counts.estimates)),
        details=_compute_details(query, counts) if details else None,
    )


def _build_player(query: EquityQuery, player: int, estimate: Estimate) -> Player:
    player_range = query.player_ranges[player]
    return Player(
        range=player_range.label,
        combos=player_range.combos,
        live_combos=int(np.count_nonzero(query.get_weights(player))),
        equity_pct=estimate.equity_pct,
        win_pct=100 * estimate.wins / estimate.deals,
        tie_pct=100 * estimate.ties / estimate.deals,
        wins=estimate.wins,
        ties=estimate.ties,
        losses=estimate.losses,
        std_error_pct=estimate.std_error_pct,
    )


def _compute_details(query: EquityQuery, counts: EquityCounts) -> Details:
    """Return the breakdowns. Those that enumeration did not produce are sampled from one chunk."""
    seed = counts.estimates[0].seed
    next_cards: dict[str, float] = {}
    sampled = []
    if seed is not None:
        counts, sampled = (
            sample_equity(query, CHUNK_SIZE, seed, details=True),
            ["hand_classes", "grids"],
        )
    if len(query.board) in (3, 4):
        next_cards = _enumerate_next_cards(query) if seed is None else {}
        with suppress(EquityError):  # ranges that collide too often to sample keep the exact result
            if not next_cards:
                sampled_counts = (
                    counts if sampled else sample_equity(query, CHUNK_SIZE, 0, details=True)
                )
                assert sampled_counts.by_card is not None
                next_cards, sampled = (
                    _compute_equities(DECK, sampled_counts.by_card),
                    [*sampled, "next_cards"],
                )
    assert counts.by_rank is not None and counts.by_cell is not None
    cumulative_counts = counts.by_rank.cumsum()[[0, *_MAX_RANK_BY_CATEGORY.values()]]
    category_pcts = (np.diff(cumulative_counts) / cumulative_counts[-1] * 100).round(10).clip(
        0
    ) + 0.0
    return Details(
        hand_classes=dict(zip(_MAX_RANK_BY_CATEGORY, category_pcts.tolist(), strict=True)),
        next_cards=next_cards,
        grids=[
            {} if player_range.cards else _compute_equities(CELLS, by_cell)
            for player_range, by_cell in zip(query.player_ranges, counts.by_cell, strict=True)
        ],
        sampled=sampled,
    )


def _enumerate_next_cards(query: EquityQuery) -> dict[str, float]:
    """Return the exact equity after each possible next card; empty if that would be slow."""
    cards = [card for card in range(len(DECK)) if card not in query.known_cards]
    equities = {}
    for card in cards:
        with suppress(CardError, EquityError):  # no valid deal remains without this card
            enumeration = Enumeration(
                EquityQuery(query.player_ranges, (*query.board, card), query.dead)
            )
            if enumeration.seconds * len(cards) > 2 * _MAX_AUTO_ENUMERATION_SECONDS:
                return {}
            equities[DECK[card]] = enumeration.run().estimates[0].equity_pct
    return equities


def _compute_equities(names: tuple[str, ...], counts: Array) -> dict[str, float]:
    """Return the equity by name, from `counts` of (deals, pot shares). Zero rows are omitted."""
    return {
        name: min(100.0, max(0.0, round(100 * shares / deals, 10)))
        for name, (deals, shares) in zip(names, counts.tolist(), strict=True)
        if deals > 0
    }
