"""Monte Carlo equity estimation: preparing the kernel's inputs, and summarizing its counts."""

import math
import secrets
from typing import NamedTuple

import numpy as np

from pokerbot.equity.evaluator import MAX_PLAYER_COUNT, Array
from pokerbot.equity.monte_carlo.dealing import BLOCK_SIZE, Groups, fill_aliases
from pokerbot.equity.monte_carlo.kernel import (
    PAIR_COUNT,
    WORKSPACE,
    DealConfig,
    Tally,
    simulate_deals,
)
from pokerbot.equity.parallel import map_chunks
from pokerbot.equity.query import NO_VALID_DEAL_MESSAGE, EquityError, EquityQuery
from pokerbot.equity.ranges import CELL_INDICES, CELLS, COMBO_MASKS, COMBOS
from pokerbot.equity.rank_tables import NO_RANK, get_rank_tables
from pokerbot.equity.results import EquityCounts, Estimate
from pokerbot.util.progress import ProgressCallback

DEFAULT_DEALS = 250_000
"""Keeps the standard error of independent deals at or below 0.1 point."""
MAX_DEAL_COUNT = 10**10
CHUNK_SIZE = 1024 * BLOCK_SIZE
"""The number of deals per kernel call."""
_SMALL_SAMPLE_SIZE = 2000
_DECIMAL_PLACES = 10
"""Removes floating-point noise, as in 53.70740000000001, from stored results."""
_MAX_GROUP_ENTRY_COUNT = 1 << 13
"""Keeps a group's table within the processor's cache."""
_POT_SHARE_BY_OUTCOME = np.array(
    [0, *(1 / winner_count for winner_count in range(1, MAX_PLAYER_COUNT + 1))]
)
"""By outcome: a loss, a win, and ties among 2 to 10."""
_FIRST_CARDS, _SECOND_CARDS = np.ascontiguousarray(COMBOS.T)


class _Group(NamedTuple):
    """The joint assignments of combos to some players, without duplicate cards."""

    players: list[int]
    combos: list[Array]
    """By player and entry, an index into `COMBOS`."""
    cards: Array
    weights: Array
    """Normalized to a maximum of 1."""


def sample_equity(
    query: EquityQuery,
    deals: int,
    seed: int | None,
    *,
    include_opponents: bool = True,
    details: bool = False,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> EquityCounts:
    """Estimate equity from `deals` random deals. The result is independent of `threads`."""
    if not 1 <= deals <= MAX_DEAL_COUNT:
        raise EquityError(f"deals must be from 1 to {MAX_DEAL_COUNT:,}, not {deals:,}")
    seed = secrets.randbits(32) if seed is None else seed
    player_ranges, tables = query.player_ranges, get_rank_tables()
    is_unknown = np.ones(52, bool)
    is_unknown[query.known_cards] = False
    known_hands = [
        player for player, player_range in enumerate(player_ranges) if player_range.cards
    ]
    groups = _join_ranges(query, min(_MAX_GROUP_ENTRY_COUNT, deals // 32))
    order = known_hands + [player for group in groups for player in group.players]
    order += [player for player in range(len(player_ranges)) if player not in order]
    config = DealConfig(
        board=np.array(query.board, np.intp),
        deck=is_unknown.nonzero()[0],
        known_hands=np.array(
            [tables.holes[player_ranges[player].cards] for player in known_hands], np.uint64
        ),
        range_player_count=sum(len(group.players) for group in groups),
        players=len(player_ranges),
    )
    pair_codes = _encode_pairs(is_unknown) if groups or details else np.empty(0)
    kernel_arguments = (
        tables,
        config,
        _pack_groups(groups, pair_codes) if groups else None,
        np.uint64(seed % 2**64),
    )
    # Up to the default, deals stay independent unless ranges collide very often. Beyond it,
    # correlated deals reduce the error faster than rejection sampling does.
    draw_budget = max(4, int(400 * min(1, DEFAULT_DEALS / deals) ** 3))
    counted_player_count = len(order) if include_opponents else order.index(0) + 1

    def simulate_chunk(start: int) -> tuple[Tally, int]:
        tally = Tally(
            outcomes=np.zeros((counted_player_count, len(_POT_SHARE_BY_OUTCOME)), np.int64),
            by_lane=np.zeros((counted_player_count * (len(groups) > 1), BLOCK_SIZE)),
            by_pair=np.zeros((counted_player_count * details, PAIR_COUNT, 2)),
            by_card=np.zeros((counted_player_count * details, 64, 2)),
            by_rank=np.zeros((counted_player_count * details, NO_RANK + 1)),
        )
        stop = min(deals, start + CHUNK_SIZE)
        metropolis_block_count = simulate_deals(
            np.empty(1, WORKSPACE), *kernel_arguments, start, stop, draw_budget, tally
        )
        if metropolis_block_count < 0:
            raise EquityError(NO_VALID_DEAL_MESSAGE)
        return tally, metropolis_block_count

    if deals <= CHUNK_SIZE:
        total, metropolis_block_count = simulate_chunk(0)
    else:
        (total, metropolis_block_count), metropolis_block_counts = (
            simulate_chunk(deals),
            [],
        )  # no deals: it only loads the compiled code

        def collect_result(_: int, result: tuple[Tally, int]) -> None:
            metropolis_block_counts.append(result[1])
            for sums, chunk_sums in zip(total, result[0], strict=True):
                sums += chunk_sums

        map_chunks(simulate_chunk, range(0, deals, CHUNK_SIZE), collect_result, threads, progress)
        metropolis_block_count = sum(metropolis_block_counts)
    rows = [order.index(player) for player in range(len(order) if include_opponents else 1)]
    estimates = [
        _build_estimate(
            total.outcomes[row], total.by_lane[row] if metropolis_block_count else None, deals, seed
        )
        for row in rows
    ]
    if not details:
        return EquityCounts(estimates)
    by_card, by_cell = np.zeros((52, 2)), np.zeros((len(rows), len(CELLS), 2))
    by_card[config.deck] = total.by_card[rows[0], : len(config.deck)]
    is_unblocked = is_unknown[COMBOS].all(axis=1)
    pairs = pair_codes[is_unblocked]
    for cells, by_pair in zip(by_cell, total.by_pair[rows], strict=True):
        np.add.at(
            cells,
            CELL_INDICES[is_unblocked],
            by_pair[pairs] + by_pair[pairs % 64 * 64 + pairs // 64],
        )
    return EquityCounts(estimates, total.by_rank[rows[0]], by_cell, by_card)


def _encode_pairs(is_unknown: Array) -> Array:
    """Return each combo's two indices in the deck of unknown cards, as 64 × first + second."""
    deck_indices = is_unknown.cumsum() - 1
    return np.asarray((64 * deck_indices)[_FIRST_CARDS] + deck_indices[_SECOND_CARDS])


def _join_ranges(query: EquityQuery, max_entry_count: int) -> list[_Group]:
    """Merge ranges into groups, narrowest first, so that one collision-free draw serves several."""
    single_player_groups = []
    for player, player_range in enumerate(query.player_ranges):
        if player_range.weights is not None:
            weights = query.get_weights(player)
            combos = (weights > 0).nonzero()[0]
            single_player_groups.append(
                _Group([player], [combos], COMBO_MASKS[combos], weights[combos])
            )
    groups: list[_Group] = []
    for group_to_add in sorted(single_player_groups, key=lambda group: len(group.cards)):
        if groups and len(groups[-1].cards) * len(group_to_add.cards) <= 16 * max_entry_count:
            last_group = groups[-1]
            is_compatible = last_group.cards[:, None] & group_to_add.cards == 0
            entry_count = np.count_nonzero(is_compatible)
            if not entry_count:
                raise EquityError(NO_VALID_DEAL_MESSAGE)
            if entry_count <= max_entry_count:
                i, j = np.divmod(np.flatnonzero(is_compatible), len(group_to_add.cards))
                weights = last_group.weights[i] * group_to_add.weights[j]
                groups[-1] = _Group(
                    players=last_group.players + group_to_add.players,
                    combos=[
                        *(combos[i] for combos in last_group.combos),
                        group_to_add.combos[0][j],
                    ],
                    cards=last_group.cards[i] | group_to_add.cards[j],
                    weights=weights / weights.max(),
                )
                continue
        groups.append(group_to_add)
    return groups


def _pack_groups(groups: list[_Group], pair_codes: Array) -> Groups:
    sizes = [len(group.cards) for group in groups]
    members = [
        (group_index, combos) for group_index, group in enumerate(groups) for combos in group.combos
    ]
    packed = Groups(
        sizes=np.array(sizes, np.uint32),
        weighted=np.array([group.weights[group.weights.argmin()] < 1 for group in groups]),
        aliases=np.empty((len(groups), max(sizes)), np.uint64),
        cards=np.empty((len(groups), max(sizes)), np.uint64),
        pairs=np.empty((len(members), max(sizes)), np.uint16),
        group_indices=np.array([group_index for group_index, _ in members], np.intp),
    )
    for group_index, group in enumerate(groups):
        packed.cards[group_index, : sizes[group_index]] = group.cards
        if packed.weighted[group_index]:
            fill_aliases(
                group.weights * (sizes[group_index] / group.weights.sum()),
                packed.aliases[group_index],
            )
    for pairs, (_, combos) in zip(packed.pairs, members, strict=True):
        pairs[: len(combos)] = pair_codes[combos]
    return packed


def _build_estimate(outcomes: Array, by_lane: Array | None, deals: int, seed: int) -> Estimate:
    """Return the mean and standard error. `by_lane` is given if a lane's deals are correlated."""
    wins, *ties = outcomes[1:].tolist()
    losses = outcomes[0] = deals - wins - sum(ties)
    mean = float((outcomes / deals) @ _POT_SHARE_BY_OUTCOME)
    if deals < _SMALL_SAMPLE_SIZE:  # add one pseudo-win and one pseudo-loss
        squares = (
            wins + 1 + sum(count / winner_count**2 for winner_count, count in enumerate(ties, 2))
        )
        variance = squares / (deals + 2) - ((mean * deals + 1) / (deals + 2)) ** 2
    else:
        variance = float(outcomes @ (_POT_SHARE_BY_OUTCOME - mean) ** 2) / (deals - 1)
    if by_lane is not None and variance:
        deals_per_lane = deals // BLOCK_SIZE + (np.arange(BLOCK_SIZE) < deals % BLOCK_SIZE)
        variance = max(variance, float(((by_lane - mean * deals_per_lane) ** 2).sum()) / deals)
    return Estimate(
        equity_pct=round(100 * mean, _DECIMAL_PLACES),
        wins=wins,
        ties=sum(ties),
        losses=losses,
        deals=deals,
        std_error_pct=round(100 * math.sqrt(variance / deals), _DECIMAL_PLACES),
        seed=seed,
    )
