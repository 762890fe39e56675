"""Random dealing kernels, vectorized over a block of deals.

Each deal in a block occupies one lane. A card is represented by its index in the deck of unknown
cards, and a pair of cards by 64 × first + second.

Users' logs store seeded results against random hands, so `mix_splitmix64`, `draw_lehmer_code` and
`decode_lehmer_code` must keep producing the same cards.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint8, uint16, uint32, uint64

from pokerbot.equity.evaluator import (
    MAX_PLAYER_COUNT,
    Array,
    Record,
    compiled_helper,
    compiled_kernel,
)

BLOCK_SIZE = 1024
GOLDEN_GAMMA = uint64(0x9E3779B97F4A7C15)
"""SplitMix64's counter increment."""
MAX_DRAWS_PER_BLOCK = 10**8
"""Ranges that collide too often to fill a block within this many draws are rejected."""
_LOW_32_BITS, _HALF_WORD_BITS = uint64(0xFFFFFFFF), uint64(32)

DRAWS = np.dtype(
    [
        ("selections", "u4", (MAX_PLAYER_COUNT, BLOCK_SIZE)),  # by group, the entry dealt
        ("proposals", "u4", (MAX_PLAYER_COUNT, BLOCK_SIZE)),  # by group, an entry that may collide
        (
            "selected_masks",
            "u8",
            (MAX_PLAYER_COUNT, BLOCK_SIZE),
        ),  # by group, the selected entry's cards
        ("proposal_masks", "u8", BLOCK_SIZE),  # the latest proposal's cards
        ("alias_randoms", "u4", BLOCK_SIZE),  # random numbers for the alias table
        ("words", "u8", BLOCK_SIZE),  # random numbers for four cards
        ("used_masks", "u8", BLOCK_SIZE),  # a bit for each card drawn
        ("collision_masks", "u8", BLOCK_SIZE),  # a bit for each card drawn twice
        ("accept_masks", "u8", BLOCK_SIZE),  # all ones where a proposal is accepted
        ("valid_lanes", "u2", BLOCK_SIZE),  # the lanes with no collision
    ]
)


class Groups(NamedTuple):
    """The players with ranges, in groups. One entry assigns a combo to each player of its group."""

    sizes: Array
    """By group: its number of entries."""
    weighted: Array
    """By group: whether its entries differ in weight."""
    aliases: Array
    """By weighted group and slot: the slot's own probability × 2³² (high half), and its alias."""
    cards: Array
    """By group and entry: the card mask."""
    pairs: Array
    """By player and entry: the two cards."""
    group_indices: Array
    """By player."""


@compiled_kernel
def fill_aliases(weights: Array, aliases: Array) -> None:
    """Build Walker's alias table from `weights`, which have mean 1 and are overwritten."""
    size = len(weights)
    for slot in range(size):
        aliases[slot] = slot
    heavy = 0
    for scanned in range(size):
        light = scanned
        while light <= scanned and weights[light] < 1:
            while heavy < size - 1 and weights[heavy] < 1:
                heavy += 1
            if weights[heavy] < 1:  # only rounding error remains
                return
            aliases[light] = uint64(weights[light] * 2.0**32) << _HALF_WORD_BITS | uint64(heavy)
            weights[heavy] -= 1 - weights[light]
            if heavy > scanned:
                break
            light = heavy


@compiled_helper
def mix_splitmix64(counter: uint64) -> uint64:
    """Return SplitMix64's output for `counter`, which allows random access to the stream."""
    word = (counter ^ counter >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> uint64(27)) * uint64(0x94D049BB133111EB)
    return word ^ word >> uint64(31)


@compiled_helper
def _draw_proposals(
    draws: Record, groups: Groups, group: int, count: int, stream: uint64
) -> uint64:
    """Draw `count` lanes of the proposals of `group`, and return the new stream counter."""
    proposals, size = draws.proposals[group], uint64(groups.sizes[group])
    for i in range(count):
        stream += GOLDEN_GAMMA
        word = mix_splitmix64(stream)
        proposals[i], draws.alias_randoms[i] = (
            (word >> _HALF_WORD_BITS) * size >> _HALF_WORD_BITS,
            word & _LOW_32_BITS,
        )
    aliases = groups.aliases[group]
    for i in range(count if groups.weighted[group] else 0):
        alias = aliases[proposals[i]]
        keep_mask = uint64(0) - uint64(
            draws.alias_randoms[i] < alias >> _HALF_WORD_BITS
        )  # all ones or none: no branch
        proposals[i] = uint32(proposals[i] & keep_mask | alias & ~keep_mask)
    return stream


@compiled_helper
def _gather_values(values: Array, indices: Array, count: int, output: Array) -> None:
    """Gather from `values`. Gathers do not vectorize, so they are separate from loops that do."""
    for i in range(count):
        output[i] = values[indices[i]]


@compiled_helper
def rejection_sample(draws: Record, groups: Groups, stream: uint64) -> int:
    """Fill the block's selections by rejection sampling: discard deals with a duplicate card.

    Return the number of draws, which exceeds `MAX_DRAWS_PER_BLOCK` on failure.
    """
    count = len(groups.sizes)
    filled_count = draw_count = 0
    while filled_count < BLOCK_SIZE and draw_count <= MAX_DRAWS_PER_BLOCK:
        size = BLOCK_SIZE - filled_count if filled_count < BLOCK_SIZE - 64 else 64
        draw_count += size * count
        for i in range(size):
            draws.used_masks[i] = draws.collision_masks[i] = 0
        for group in range(count):
            stream = _draw_proposals(draws, groups, group, size, stream)
            if count == 1:
                for i in range(BLOCK_SIZE):
                    draws.selections[0, i] = draws.proposals[0, i]
                return draw_count
            _gather_values(groups.cards[group], draws.proposals[group], size, draws.proposal_masks)
            for i in range(size):
                draws.collision_masks[i] |= draws.used_masks[i] & draws.proposal_masks[i]
                draws.used_masks[i] |= draws.proposal_masks[i]
        valid_count = 0
        for i in range(size):
            draws.valid_lanes[uint64(valid_count)] = uint16(i)
            valid_count += draws.collision_masks[i] == 0
        valid_count = (
            valid_count if filled_count + valid_count < BLOCK_SIZE else BLOCK_SIZE - filled_count
        )
        for group in range(count):
            _gather_values(
                draws.proposals[group],
                draws.valid_lanes,
                valid_count,
                draws.selections[group][filled_count:],
            )
        filled_count += valid_count
    return draw_count


@compiled_helper
def metropolis_step(draws: Record, groups: Groups, is_initial: bool, stream: uint64) -> None:
    """Propose a new entry for each group of each deal, and accept it if no card collides.

    This Metropolis step has the distribution of `rejection_sample`, at a cost that is independent
    of the collision rate, but a lane's successive deals are correlated. `is_initial` is whether the
    selections come directly from `rejection_sample`.
    """
    used_masks, proposal_masks, accept_masks, lanes = (
        draws.used_masks,
        draws.proposal_masks,
        draws.accept_masks,
        len(draws.used_masks),
    )
    for group in range(len(groups.sizes) if is_initial else 0):
        selected_masks = draws.selected_masks[group]
        _gather_values(groups.cards[group], draws.selections[group], lanes, selected_masks)
        for i in range(BLOCK_SIZE):
            used_masks[i] = used_masks[i] * uint64(group > 0) | selected_masks[i]
    for group in range(len(groups.sizes)):
        selections, proposals, selected_masks = (
            draws.selections[group],
            draws.proposals[group],
            draws.selected_masks[group],
        )
        stream = _draw_proposals(draws, groups, group, lanes, stream)
        _gather_values(groups.cards[group], proposals, lanes, proposal_masks)
        for i in range(BLOCK_SIZE):
            accept_masks[i] = uint64(0) - uint64(
                (used_masks[i] ^ selected_masks[i]) & proposal_masks[i] == 0
            )
            change = (selected_masks[i] ^ proposal_masks[i]) & accept_masks[i]
            used_masks[i] ^= change
            selected_masks[i] ^= change
        for i in range(BLOCK_SIZE):
            selections[i] ^= (selections[i] ^ proposals[i]) & accept_masks[i]


@compiled_helper
def draw_lehmer_code(
    draws: Record, deck_indices: Array, first: int, last: int, deck: int, stream: uint64
) -> None:
    """Draw card j's index among the `deck - j` remaining cards, four cards per random word.

    Multiplying 32 random bits by n leaves an index below n in the high half, and nearly uniform
    bits for the next card in the low half. A pair's relative probability error is below 1e-6.
    """
    for j in range(first, last, 2):
        half = (j - first) // 2 % 2
        for i in range(0 if half else BLOCK_SIZE):
            stream += GOLDEN_GAMMA
            draws.words[i] = mix_splitmix64(stream)
        first_indices, second_indices, remaining_count, shift = (
            deck_indices[j],
            deck_indices[j + 1],
            uint8(deck - j),
            uint8(32 * half),
        )
        for i in range(BLOCK_SIZE):
            scaled = (draws.words[i] >> shift & _LOW_32_BITS) * remaining_count
            first_indices[i], second_indices[i] = (
                scaled >> _HALF_WORD_BITS,
                (scaled & _LOW_32_BITS) * uint8(remaining_count - 1) >> _HALF_WORD_BITS,
            )


@compiled_helper
def decode_lehmer_code(deck_indices: Array, fixed_count: int, count: int) -> None:
    """Decode the Lehmer code in `deck_indices` in place, without branches or swaps.

    The first `fixed_count` rows are already deck indices, so they are encoded first.
    """
    for j in range(fixed_count):
        for m in range(j + 1, fixed_count):
            earlier, later = deck_indices[j], deck_indices[m]
            for i in range(BLOCK_SIZE):
                later[i] -= later[i] > earlier[i]
    for j in range(count - 2, -1, -1):
        for m in range(j + 1, count):
            earlier, later = deck_indices[j], deck_indices[m]
            for i in range(BLOCK_SIZE):
                later[i] += later[i] >= earlier[i]
