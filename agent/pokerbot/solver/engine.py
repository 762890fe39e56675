"""Allocation of a game's arrays, and traversals of it on one or several threads."""

import os
from collections.abc import Mapping, Sequence
from itertools import pairwise
lazy from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from pokerbot.solver.arrays import STEP_DTYPE, Buffers, HandArrays
from pokerbot.solver.boards import Board, sort_hands
from pokerbot.solver.decisions import MIN_PROBABILITY
from pokerbot.solver.hands import Hands
from pokerbot.solver.layout import flatten_tree
from pokerbot.solver.memory import check_memory
from pokerbot.solver.simd import LANE_COUNT, VECTOR_BYTES, FloatArray, allocate_vectors
from pokerbot.solver.terminals import get_lane_buffer_size
from pokerbot.solver.traversal import Mode, traverse
from pokerbot.solver.tree import BettingRound, Node

_MIN_CHUNK_BYTES = 4 << 20
_MIN_CHUNK_TO_WORKSPACE_RATIO = 12


class Engine:
    """The regrets and average strategy of one game.

    The cards of the second street are split into chunks, each with its own workspace. The split
    depends only on the game, and the chunks' values are summed in order, so results are bitwise
    independent of `thread_count`.
    """

    def __init__(
        self,
        streets: Sequence[Sequence[BettingRound]],
        hands: Hands,
        boards: Sequence[Board],
        locked_strategies: Mapping[Node, FloatArray],
        thread_count: int | None,
    ) -> None:
        self._hands = hands
        self._thread_count = thread_count or os.process_cpu_count() or 1
        self._capacity = capacity = hands.combos.shape[1]
        self._vector_counts = -(-hands.counts[0] // LANE_COUNT), -(-hands.counts[1] // LANE_COUNT)
        self._layout = layout = flatten_tree(
            streets, locked_strategies, self._vector_counts, capacity // LANE_COUNT
        )
        regret_size, average_size = self._plan_steps(boards)

        self.storage_bytes = (regret_size + average_size) * VECTOR_BYTES
        workspace_sizes = layout.rows_size, layout.rows_size, get_lane_buffer_size(capacity)
        workspace_bytes = sum(workspace_sizes) * VECTOR_BYTES
        self._chunks = self._split_steps(boards, workspace_bytes)
        check_memory(self.storage_bytes + len(self._chunks) * workspace_bytes)
        storage = allocate_vectors(regret_size), allocate_vectors(average_size)
        self._buffers = [
            Buffers(*storage, *map(allocate_vectors, workspace_sizes)) for _ in self._chunks
        ]

        identical_hands = [
            hands.index_by_combo[1 - player, hands.combos[player]] for player in (0, 1)
        ]
        self._hand_arrays = HandArrays(
            hands.weights,
            hands.cards,
            np.array(identical_hands, np.uint16),
            *sort_hands(hands, boards),
        )

    @property
    def memory_bytes(self) -> int:
        """The size of all arrays that traversals use."""
        workspaces = [array for buffers in self._buffers[1:] for array in buffers[2:]]
        arrays = (
            *self._buffers[0],
            *workspaces,
            self._steps,
            *self._layout.arrays,
            *self._hand_arrays,
        )
        return sum(array.nbytes for array in arrays)

    def _plan_steps(self, boards: Sequence[Board]) -> tuple[int, int]:
        """Build the steps of a traversal, and return the sizes of the regrets and the averages."""
        steps: list[tuple[object, ...]] = []
        open_boards: list[tuple[int, tuple[object, ...]]] = []
        self._first_steps = [0] * len(boards)
        self._last_steps = [0] * len(boards)
        regret_size = average_size = 0

        def leave_boards(street_index: int) -> None:
            while len(open_boards) > street_index:
                board_index, fields = open_boards.pop()
                self._last_steps[board_index] = len(steps)
                steps.append((*fields, False, True))

        for index, board in enumerate(boards):
            street_index = len(board.cards) - len(boards[0].cards)
            leave_boards(street_index)
            segments = self._layout.street_segments[street_index]
            fields = (
                index,
                segments.start,
                segments.stop,
                regret_size,
                average_size,
                board.probability,
            )
            is_last_street = len(board.cards) == len(boards[-1].cards)
            self._first_steps[index] = self._last_steps[index] = len(steps)
            steps.append((*fields, True, is_last_street))
            if not is_last_street:
                open_boards.append((index, fields))
            regret_size += self._layout.street_storage_sizes[street_index][0]
            average_size += self._layout.street_storage_sizes[street_index][1]
        leave_boards(0)
        self._steps = np.array(steps, STEP_DTYPE)
        return regret_size, average_size

    def _split_steps(self, boards: Sequence[Board], workspace_bytes: int) -> list[NDArray[np.void]]:
        """Split the steps below the first street into a power of two of chunks, or one per card."""
        starts = [
            step
            for step, board in zip(self._first_steps, boards, strict=True)
            if len(board.cards) == len(boards[0].cards) + 1
        ]
        min_chunk_bytes = max(_MIN_CHUNK_BYTES, _MIN_CHUNK_TO_WORKSPACE_RATIO * workspace_bytes)
        max_chunk_count = max(self.storage_bytes // min_chunk_bytes, 1)
        chunk_count = min(1 << (max_chunk_count.bit_length() - 1), len(starts))
        bounds = [starts[len(starts) * index // chunk_count] for index in range(chunk_count)]
        return [self._steps[start:end] for start, end in pairwise([*(bounds or [0]), -1])]

    def run_passes(self, mode: Mode, passes: range) -> None:
        """Traverse the whole game once for each pass. Pass 2t + p is player p's in iteration t."""
        if len(self._chunks) == 1:
            self._traverse(mode, passes, self._steps)
        elif self._thread_count == 1:
            for index in passes:
                self._run_chunked_pass(mode, range(index, index + 1), None)
        else:
            with ThreadPoolExecutor(self._thread_count) as executor:
                for index in passes:
                    self._run_chunked_pass(mode, range(index, index + 1), executor)

    def _run_chunked_pass(
        self, mode: Mode, passes: range, executor: ThreadPoolExecutor | None
    ) -> None:
        def traverse_chunk(chunk_index: int) -> None:
            self._traverse(mode, passes, self._chunks[chunk_index], chunk_index)

        main, *others = self._buffers
        size = self._layout.first_street_size * LANE_COUNT
        self._traverse(mode, passes, self._steps[:1])
        for workspace in others:
            workspace.rows[:size] = main.rows[:size]
            workspace.average_rows[:size] = main.average_rows[:size]
        list((executor.map if executor else map)(traverse_chunk, range(len(self._chunks))))
        accumulators = slice(self._layout.arrays.chances[0]["source_row"] * LANE_COUNT, size)
        for workspace in others:
            main.rows[accumulators] += workspace.rows[accumulators]
        self._traverse(mode, passes, self._steps[-1:])

    def _traverse(
        self, mode: Mode, passes: range, steps: NDArray[np.void], workspace_index: int = 0
    ) -> None:
        traverse(
            mode.value,
            passes.start,
            passes.stop,
            steps,
            self._vector_counts,
            self._layout.arrays,
            self._hand_arrays,
            self._buffers[workspace_index],
        )

    def compute_root_value(self, mode: Mode, player: int) -> float:
        """Compute `player`'s zero-sum expected value, in units of the pot."""
        self.run_passes(mode, range(player, player + 1))
        count = self._hands.counts[player]
        values, weights = self._buffers[0].rows[:count], self._hands.weights[player, :count]
        return float(np.vecdot(values, weights, dtype=np.float64)) / self._hands.pair_weight

    def compute_values(self, node: Node, board_path: Sequence[int], player: int) -> FloatArray:
        """Compute `player`'s counterfactual values under the average strategy.

        Args:
            board_path: The index of the board on each street, down to that of `node`.

        Returns:
            Shape (1 + action_count, capacity): the values at `node`, then those of each action.
        """
        passes = range(player, player + 1)
        *ancestors, board = board_path
        if ancestors:
            subtree = range(self._first_steps[board], self._last_steps[board] + 1)
            steps = self._steps[[*(self._first_steps[index] for index in ancestors), *subtree]]
            # Later segments would overwrite the node's rows.
            steps[-1]["end_segment"] = self._layout.node_segments[node] + 1
            self._traverse(Mode.EVALUATE, passes, steps)
        else:
            self.run_passes(Mode.EVALUATE, passes)
        rows = self._buffers[0].rows.reshape(-1, self._capacity)
        nodes = node, *node.children[: len(node.actions)]
        return rows[[self._layout.node_rows[item] * LANE_COUNT // self._capacity for item in nodes]]

    def get_strategy(self, node: Node, board: int) -> FloatArray:
        """Return the average strategy at a decision node, shape (action_count, capacity)."""
        vector_count, stored_count = self._vector_counts[node.state.player], len(node.actions) - 1
        step = self._steps[self._first_steps[board]]
        start = step["average_offset"] + self._layout.average_offsets[node]
        vectors = self._buffers[0].averages.reshape(-1, LANE_COUNT)
        stored = vectors[start : start + vector_count * stored_count]
        stored = stored.reshape(vector_count, stored_count, LANE_COUNT)
        row_size = self._capacity // LANE_COUNT
        strategy = np.zeros((stored_count + 1, row_size, LANE_COUNT), np.float32)
        strategy[:-1, :vector_count] = stored.swapaxes(0, 1)
        strategy[-1] = np.maximum(1 - strategy.sum(axis=0), MIN_PROBABILITY)
        return strategy.reshape(-1, self._capacity)
