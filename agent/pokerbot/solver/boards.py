"""The chance tree: the boards that can be dealt, reduced by suit isomorphism.

A suit permutation that preserves the board and both ranges maps the game onto itself, so only the
lowest card of each orbit is dealt. This is exact as long as isomorphic hands have bitwise equal
values, which `sort_hands` ensures by giving them the same summation order.
"""

from collections.abc import Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerbot.equity.evaluator import compiled_kernel
from pokerbot.equity.ranges import COMBO_INDICES, COMBOS
from pokerbot.solver.hands import BLOCKED_RANK, Hands, compute_ranks

type CardPermutation = tuple[int, ...]
"""The image of each deck index."""
type SymmetryGroup = tuple[CardPermutation, ...]

_SUIT_PERMUTATIONS: SymmetryGroup = tuple(
    tuple(13 * suit + rank for suit in suits for rank in range(13))
    for suits in permutations(range(4))
)
IDENTITY = _SUIT_PERMUTATIONS[0]
_MAX_TIE_GROUP_COUNT = 140
"""A board has at most 91 distinct ranks without a flush and 45 with one."""
_HAND_BITS = 11
_HAND_MASK = (1 << _HAND_BITS) - 1
_RANK_SHIFT = 2 * _HAND_BITS
"""A sort key holds the rank, the hash of the orbit, and the hand index."""
_HASH_MULTIPLIER = 1265
"""Odd, so that the hash is a bijection on `_HAND_BITS` bits."""


class Board(NamedTuple):
    cards: tuple[int, ...]
    """Deck indices."""
    probability: float
    """The probability of dealing the last card or an isomorphic one, given both players' hands."""
    symmetry: SymmetryGroup


class HandOrder(NamedTuple):
    """The hands on each board, strongest first. Blocked hands follow the last group."""

    hands: NDArray[np.uint16]
    """Shape (board_count, 2, capacity)."""
    group_ends: NDArray[np.uint16]
    """Where each group of tied hands ends in `hands`, shape (board_count, 2, max_group_count)."""
    group_counts: NDArray[np.uint16]
    """Shape (board_count,)."""
    symmetry_indices: NDArray[np.uint16]
    """Each board's index into `orbits`; 0 is the trivial group."""
    orbits: NDArray[np.uint16]
    """The lowest hand index in each hand's orbit, shape (symmetry_count, 2, capacity)."""


@cache
def permute_combos(permutation: CardPermutation) -> NDArray[np.intp]:
    """Return the image of each index into `COMBOS`."""
    first_cards, second_cards = np.array(permutation)[COMBOS.T]
    return np.asarray(COMBO_INDICES[first_cards, second_cards])


def enumerate_boards(root_cards: Sequence[int], hands: Hands, use_isomorphism: bool) -> list[Board]:
    """List the root board and all later ones in preorder, one for each isomorphism class."""
    boards = []

    def visit_board(board: Board) -> None:
        boards.append(board)
        if len(board.cards) == 5:
            return
        unseen_count = 48 - len(board.cards)
        for card in range(52):
            orbit = {permutation[card] for permutation in board.symmetry}
            if card == min(orbit) and card not in board.cards:
                stabilizer = tuple(item for item in board.symmetry if item[card] == card)
                visit_board(Board((*board.cards, card), len(orbit) / unseen_count, stabilizer))

    symmetry = _find_symmetry(root_cards, hands) if use_isomorphism else (IDENTITY,)
    visit_board(Board(tuple(root_cards), 1.0, symmetry))
    return boards


def _find_symmetry(cards: Sequence[int], hands: Hands) -> SymmetryGroup:
    """Return the suit permutations that preserve the set of `cards` and both ranges."""
    weights = np.take_along_axis(hands.weights, hands.index_by_combo, axis=1)
    return tuple(
        permutation
        for permutation in _SUIT_PERMUTATIONS
        if all(permutation[card] in cards for card in cards)
        and np.array_equal(weights[:, permute_combos(permutation)], weights)
    )


def sort_hands(hands: Hands, boards: Sequence[Board]) -> HandOrder:
    """Sort both players' hands by rank on each board."""
    symmetries: dict[SymmetryGroup, int] = {(IDENTITY,): 0}
    symmetry_indices = [symmetries.setdefault(board.symmetry, len(symmetries)) for board in boards]
    orbits = np.empty((len(symmetries), *hands.combos.shape), np.uint16)
    orbits[0] = np.arange(hands.combos.shape[1])
    for symmetry, index in list(symmetries.items())[1:]:
        lowest_combos = np.stack([permute_combos(item)[hands.combos] for item in symmetry]).min(0)
        lowest_hands = np.take_along_axis(hands.index_by_combo, lowest_combos, axis=1)
        orbits[index] = np.where(hands.weights > 0, lowest_hands, orbits[0])  # excludes padding
    # Ties are ordered by a hash of the orbit, so that consecutive hands rarely share a card: a
    # shared card would serialize the updates of its running sum.
    tie_keys = (orbits * np.int64(_HASH_MULTIPLIER) & _HAND_MASK) << _HAND_BITS | orbits[0]
    padded_boards = np.array([(*board.cards, -1, -1)[:5] for board in boards], np.int8)
    keys = np.left_shift(compute_ranks(hands, padded_boards), _RANK_SHIFT, dtype=np.int64)
    keys |= tie_keys[symmetry_indices]
    keys.sort()
    group_ends = np.zeros((len(boards), 2, _MAX_TIE_GROUP_COUNT), np.uint16)
    group_counts = np.zeros(len(boards), np.uint16)
    _find_tie_groups(keys, group_ends, group_counts)
    order = keys.astype(np.uint16)
    order &= np.uint16(_HAND_MASK)
    return HandOrder(order, group_ends, group_counts, np.array(symmetry_indices, np.uint16), orbits)


@compiled_kernel
def _find_tie_groups(
    keys: NDArray[np.int64], group_ends: NDArray[np.uint16], group_counts: NDArray[np.uint16]
) -> None:
    """Merge both players' sorted `keys` by rank. Padding ends each list with `BLOCKED_RANK`."""
    for board in range(len(keys)):
        oop_end = ip_end = 0
        while True:
            rank = min(keys[board, 0, oop_end], keys[board, 1, ip_end]) >> _RANK_SHIFT
            if rank == BLOCKED_RANK:
                break
            while keys[board, 0, oop_end] >> _RANK_SHIFT == rank:
                oop_end += 1
            while keys[board, 1, ip_end] >> _RANK_SHIFT == rank:
                ip_end += 1
            group_ends[board, 0, group_counts[board]] = oop_end
            group_ends[board, 1, group_counts[board]] = ip_end
            group_counts[board] += 1
