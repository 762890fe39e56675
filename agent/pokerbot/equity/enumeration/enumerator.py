"""Exact equity by counting equivalence classes of deals.

Suits matter only for flushes, and a board allows a flush in at most one suit. The first pass counts
all boards as if no flush existed, so cards differ only in rank. Then, for each suit and each count
of that suit on the board, a correction pass distinguishes cards by rank and by membership in that
suit. Indistinguishable cards form a card class, and combos with equal card classes form a hand
type. One showdown of hand types represents all of their deals.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from pokerbot.equity.enumeration import kernel as kernel
from pokerbot.equity.enumeration.kernel import (
    BATCH_SIZE,
    CARD_CLASS_COUNT,
    DEALS,
    LANE_COUNT,
    SHARES,
    Boards,
    HandTypes,
)
from pokerbot.equity.evaluator import Array
from pokerbot.equity.parallel import map_chunks
from pokerbot.equity.query import NO_VALID_DEAL_MESSAGE, EquityError, EquityQuery
from pokerbot.equity.ranges import CELL_INDICES, CELLS, COMBO_INDICES, COMBO_MASKS, COMBOS, SUITED
from pokerbot.equity.rank_tables import NO_RANK, get_rank_tables
from pokerbot.equity.results import EquityCounts, Estimate
from pokerbot.util.progress import ProgressCallback

MAX_ENUMERATION_SECONDS = 600
_CHUNK_SECONDS = 0.03
_MAX_PARTIAL_DEAL_COUNT = 1 << 19
"""The limit on deals of one choice of types to all players but the last. Larger types are split."""
_NO_SUIT = -1
_Spans = list[tuple[int, int]]


class _Pass(NamedTuple):
    boards: Boards
    multiplicity: int
    """The number of suits that this pass represents, by symmetry of the query."""
    types: HandTypes
    spans: _Spans
    """By seat, the index range of its hand types."""
    cells: Array
    """By hand type, a cell of the 13×13 grid that contains it."""
    buffer_size: int
    """The number of partial deals that the kernel must store."""
    seconds: float


class Enumeration:
    """An enumeration plan for a query. `seconds` is its estimated time on one core."""

    def __init__(self, query: EquityQuery, details: bool = False) -> None:
        self._query, self._details = query, details
        weights = np.array([query.get_weights(p) for p in range(len(query.player_ranges))])
        self._combo_counts = np.array([np.count_nonzero(row > 0) for row in weights])
        self._player_order = self._combo_counts.argsort(
            kind="stable"
        )  # by seat; the last is the cheapest
        self._weights = weights[self._player_order]
        self._passes = list(self._plan_passes())
        self.seconds = sum(suit_pass.seconds for suit_pass in self._passes)

    def run(
        self, threads: int | None = None, progress: ProgressCallback | None = None
    ) -> EquityCounts:
        """Count every deal. Raise `EquityError` immediately if the estimated time exceeds the
        limit.
        """
        if self.seconds > MAX_ENUMERATION_SECONDS:
            raise EquityError(
                f"enumeration would take about {self.seconds / 60:.2g} minutes of processor time"
                f" and the limit is {MAX_ENUMERATION_SECONDS // 60}; estimate instead"
            )
        sums = [np.zeros((len(suit_pass.cells), 4)) for suit_pass in self._passes]
        by_rank = np.zeros((NO_RANK + 1) * self._details)

        def collect_result(chunk: tuple[int, int, _Spans], result: tuple[Array, Array]) -> None:
            multiplicity = self._passes[chunk[0]].multiplicity
            sums[chunk[0]] += multiplicity * result[0]
            if self._details:
                by_rank[:] += multiplicity * result[1] / kernel.BOARD_UNIT

        threads = 1 if self.seconds < _CHUNK_SECONDS else threads
        map_chunks(self._count_chunk, list(self._iter_chunks()), collect_result, threads, progress)
        by_cell = np.zeros((len(self._player_order), len(CELLS), 4))
        for suit_pass, result in zip(self._passes, sums, strict=True):
            owners = self._player_order.repeat([stop - start for start, stop in suit_pass.spans])
            np.add.at(by_cell, (owners, suit_pass.cells), result)
        by_cell[..., SHARES] /= kernel.POT_UNIT
        totals = by_cell.sum(axis=1).tolist()
        if not totals[0][DEALS] > 0:
            raise EquityError(NO_VALID_DEAL_MESSAGE)
        estimates = [_build_estimate(*total) for total in totals]
        if not self._details:
            return EquityCounts(estimates)
        return EquityCounts(estimates, by_rank, by_cell[..., [DEALS, SHARES]])

    def _plan_passes(self) -> Iterator[_Pass]:
        board = self._query.board
        known_board, missing_count = np.array(board, np.intp), 5 - len(board)
        in_deck = np.ones(52)
        in_deck[[*board, *self._query.dead]] = 0
        for suit, multiplicity in self._group_equivalent_suits().items():
            available_counts = np.bincount(
                _get_card_classes(suit), in_deck, CARD_CLASS_COUNT
            ).astype(np.intp)
            board_suit_count = sum(card // 13 == suit for card in board)
            types, spans, cells, buffer_size = self._build_hand_types(suit)
            for extra_suit_count in (
                [0] if suit == _NO_SUIT else range(max(0, 3 - board_suit_count), missing_count + 1)
            ):
                flush_card_count = (
                    0 if suit == _NO_SUIT else 5 - board_suit_count - extra_suit_count
                )
                boards = Boards(
                    known_board,
                    _enumerate_remaining_cards(missing_count, extra_suit_count),
                    available_counts,
                    suit,
                    flush_card_count,
                )
                seconds = self._estimate_seconds(boards, types, spans)
                yield _Pass(boards, multiplicity, types, spans, cells, buffer_size, seconds)

    def _group_equivalent_suits(self) -> dict[int, int]:
        """Return the suits that need passes, each with the number of suits that it represents."""
        board, dead = self._query.board, self._query.dead
        suits = {_NO_SUIT: 1}
        for suit in range(4):
            if sum(card // 13 != suit for card in board) > 2:
                continue
            for previous_suit in list(suits)[1:]:
                cards, combos = _swap_suits(previous_suit, suit)
                is_symmetric = all(
                    set(cards[list(card_group)]) == set(card_group) for card_group in (board, dead)
                )
                if is_symmetric and np.array_equal(self._weights, self._weights[:, combos]):
                    suits[previous_suit] += 1
                    break
            else:
                suits[suit] = 1
        return suits

    def _build_hand_types(self, suit: int) -> tuple[HandTypes, _Spans, Array, int]:
        """Return the `types`, `spans`, `cells` and `buffer_size` of the passes for `suit`."""
        order, card_classes, labels, suited = _classify_combos(suit, self._details)
        seats, order_indices = np.divmod(
            np.flatnonzero((self._weights > 0).take(order, 1)), len(order)
        )
        combos = order[order_indices]
        is_type_start = np.ones(len(combos) + 1, bool)
        runs = labels[combos] * len(self._player_order) + seats
        is_type_start[1:-1] = runs[1:] != runs[:-1]
        while True:
            starts = is_type_start.nonzero()[0]
            sizes = starts[1:] - starts[:-1]
            edges = seats[starts[:-1]].searchsorted(np.arange(len(self._player_order) + 1))
            largest = np.maximum.reduceat(sizes, edges[:-1])[:-1]
            buffer_size = int(largest.cumprod().sum()) + 2
            if buffer_size <= _MAX_PARTIAL_DEAL_COUNT:
                break
            largest_types = np.flatnonzero(sizes[: edges[largest.argmax() + 1]] == largest.max())
            is_type_start[starts[largest_types] + largest.max() // 2] = True
        representatives = combos[starts[:-1]]
        holes = get_rank_tables().holes[COMBOS[representatives, 0], COMBOS[representatives, 1]]
        weights = self._weights[seats, combos]
        types = HandTypes(
            COMBO_MASKS[combos],
            weights,
            starts,
            card_classes[representatives],
            holes,
            suited[representatives],
        )
        spans = list(zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True))
        return types, spans, CELL_INDICES[representatives], buffer_size

    def _estimate_seconds(self, boards: Boards, types: HandTypes, spans: _Spans) -> float:
        """Estimate a pass's time from per-operation costs in nanoseconds, ignoring card
        collisions.
        """
        lanes = len(boards.remaining_cards) * (1 if boards.suit == _NO_SUIT else 2)
        batches = math.ceil(len(boards.remaining_cards) / BATCH_SIZE)
        cannot_flush = (types.suited < boards.flush_card_count).tolist()
        choices = math.prod(stop - start for start, stop in spans)
        showdowns = choices - math.prod(sum(cannot_flush[start:stop]) for start, stop in spans)
        *others, last = self._combo_counts[self._player_order].tolist()
        dealing = math.prod(others) * (5 + 0.15 * last) + 8 * choices + 15_000
        scoring = showdowns * len(spans) * (25 * batches + 0.15 * lanes)
        return float(batches * dealing + scoring + lanes * (20 + len(cannot_flush))) / 1e9

    def _iter_chunks(self) -> Iterator[tuple[int, int, _Spans]]:
        """Yield (pass index, first board index, type spans) for each short kernel call."""
        for pass_index, suit_pass in enumerate(self._passes):
            starts = range(0, len(suit_pass.boards.remaining_cards), BATCH_SIZE)
            parts = list(_split_spans(suit_pass.spans, suit_pass.seconds / len(starts)))
            yield from ((pass_index, start, spans) for start in starts for spans in parts)

    def _count_chunk(self, chunk: tuple[int, int, _Spans]) -> tuple[Array, Array]:
        pass_index, start, spans = chunk
        suit_pass, details = self._passes[pass_index], self._details
        boards = suit_pass.boards._replace(
            remaining_cards=suit_pass.boards.remaining_cards[start : start + BATCH_SIZE]
        )
        sums, by_rank = np.zeros((len(suit_pass.cells), 4)), np.zeros((NO_RANK + 1) * details)
        hero_span = spans[int(self._player_order.argmin())]
        by_lane = np.zeros(((hero_span[1] - hero_span[0]) * details, LANE_COUNT))
        buffers = np.empty(suit_pass.buffer_size, np.uint64), np.empty(suit_pass.buffer_size)
        batch = (
            np.empty(1, kernel.WORKSPACE),
            get_rank_tables(),
            boards,
            suit_pass.types,
            np.array(spans),
        )
        kernel.enumerate_batch(*batch, *buffers, sums, hero_span[0], by_lane, by_rank)
        return sums, by_rank


def _split_spans(spans: _Spans, seconds: float) -> Iterator[_Spans]:
    """Bisect the spans, seat by seat, until each part takes at most `_CHUNK_SECONDS`."""
    seat = next((seat for seat, (start, stop) in enumerate(spans) if stop - start > 1), None)
    if seconds <= _CHUNK_SECONDS or seat is None:
        yield spans
        return
    start, stop = spans[seat]
    middle = (start + stop) // 2
    for low, high in (start, middle), (middle, stop):
        part = [*spans[:seat], (low, high), *spans[seat + 1 :]]
        yield from _split_spans(part, seconds * (high - low) / (stop - start))


@cache
def _get_card_classes(suit: int) -> Array:
    """Return each card's class: its rank, plus 13 if it is of `suit`."""
    return np.array([card % 13 + 13 * (card // 13 == suit) for card in range(52)])


@cache
def _classify_combos(suit: int, by_cell: bool) -> tuple[Array, Array, Array, Array]:
    """Return the combos sorted by type and, by combo, its classes, type and count of `suit`."""
    low, high = np.sort(_get_card_classes(suit)[COMBOS]).T
    card_classes = CARD_CLASS_COUNT * low + high
    labels = 2 * card_classes + (SUITED & by_cell)
    return labels.argsort(kind="stable"), card_classes, labels, low // 13 + high // 13


@cache
def _enumerate_remaining_cards(cards: int, suited: int) -> Array:
    """Return every multiset of classes for `cards` cards, `suited` of which are of the pass's
    suit.
    """
    of_suit = np.array(list(combinations(range(13, CARD_CLASS_COUNT), suited)), np.intp)
    others = np.array(list(combinations_with_replacement(range(13), cards - suited)), np.intp)
    return np.hstack([of_suit.repeat(len(others), axis=0), np.tile(others, (len(of_suit), 1))])


@cache
def _swap_suits(first_suit: int, second_suit: int) -> tuple[Array, Array]:
    """Return the permutations of cards and of combos that exchange two suits."""
    suits = np.arange(52).reshape(4, 13)
    suits[[first_suit, second_suit]] = suits[[second_suit, first_suit]]
    cards = suits.ravel()
    return cards, COMBO_INDICES[cards[COMBOS[:, 0]], cards[COMBOS[:, 1]]]


def _build_estimate(deals: float, wins: float, ties: float, shares: float) -> Estimate:
    def round_count(count: float) -> float:
        """Remove the floating-point error that remains when weighted passes cancel."""
        count = max(0.0, round(count, 12 - math.floor(math.log10(deals))) if count % 1 else count)
        return int(count) if count.is_integer() else count

    return Estimate(
        equity_pct=min(100.0, max(0.0, round(100 * shares / deals, 12))),
        wins=round_count(wins),
        ties=round_count(ties),
        losses=round_count(deals - wins - ties),
        deals=round_count(deals),
        std_error_pct=0.0,
        seed=None,
    )
