"""`Solver`: a two-player postflop game, solved by discounted CFR over whole ranges."""

from collections.abc import Callable, Iterable
from numbers import Integral

from pokerbot.equity.ranges import Range
from pokerbot.poker import DECK, Card, parse_cards
from pokerbot.solver.boards import enumerate_boards
from pokerbot.solver.engine import Engine
from pokerbot.solver.errors import SolverError
from pokerbot.solver.hands import index_hands
from pokerbot.solver.line import Line, split_line
from pokerbot.solver.locks import Locks, resolve_locks
from pokerbot.solver.node import Game, SolvedNode
from pokerbot.solver.traversal import Mode
from pokerbot.solver.tree import IP, OOP, PotFractionSizing, Sizing, build_tree

MAX_CHIPS = 10**9
MAX_STACK_TO_POT_RATIO = 10_000
"""Beyond this, float32 values lose the precision that a small exploitability needs."""
_BYTES_PER_BATCH = 256 << 20
"""Storage traversed between two progress calls: about 0.1 s of work."""
_DEFAULT_SIZING = PotFractionSizing()


class Solver:
    """A game and its current approximate equilibrium. Not thread-safe.

    Args:
        board: Three, four or five cards.
        oop_range: The out-of-position player's 1,326 weights, in the order of `COMBOS`.
        ip_range: The same for the other player.
        pot: Chips in the pot at the start of the street.
        stack: Chips behind for each player.
        sizing: Returns the bets and raises at each node.
        locks: Strategies that are forced with some probability. The rest of the game is solved,
            and best responses are computed, under that constraint.
        thread_count: None uses all cores. The results do not depend on it.

    Raises:
        SolverError: If an argument is invalid, or the game does not fit in memory.
    """

    def __init__(
        self,
        board: str | Iterable[Card],
        oop_range: Range,
        ip_range: Range,
        *,
        pot: int,
        stack: int,
        sizing: Sizing = _DEFAULT_SIZING,
        locks: Locks = frozendict(),
        thread_count: int | None = 1,
    ) -> None:
        self.board = parse_cards(board)
        if not 3 <= len(self.board) <= 5:
            raise SolverError(f"board must have 3, 4 or 5 cards, not {len(self.board)}")
        for name, chips in (("pot", pot), ("stack", stack)):
            if not isinstance(chips, Integral) or not 1 <= chips <= MAX_CHIPS:
                raise SolverError(
                    f"{name} must be an integer from 1 to {MAX_CHIPS:,}, not {chips!r}"
                )
        if stack > MAX_STACK_TO_POT_RATIO * pot:
            raise SolverError(f"stack {stack} exceeds {MAX_STACK_TO_POT_RATIO:,} times pot {pot}")
        if thread_count is not None and thread_count < 1:
            raise SolverError(f"thread_count must be at least 1, not {thread_count}")
        self.pot, self.stack = int(pot), int(stack)
        self.iteration_count = 0
        deck_indices = [DECK.index(card) for card in self.board]
        street_count = 6 - len(self.board)
        hands = index_hands(deck_indices, (oop_range, ip_range))
        streets = build_tree(self.pot, self.stack, street_count, sizing)
        boards = enumerate_boards(
            deck_indices, hands, use_isomorphism=street_count > 1 and not locks
        )
        locked_strategies = resolve_locks(locks, streets[0][0], hands)
        self._engine = Engine(streets, hands, boards, locked_strategies, thread_count)
        self._game = Game(streets[0][0][0], boards, hands, locked_strategies, self._engine)

    @property
    def memory_bytes(self) -> int:
        """The size of the solver's arrays."""
        return self._engine.memory_bytes

    def run_iterations(self, count: int, on_progress: Callable[[], object] | None = None) -> None:
        """Run `count` more iterations. Each updates one player and then the other."""
        batch_size = max(_BYTES_PER_BATCH // (self._engine.storage_bytes + 1), 1)
        target_count = self.iteration_count + count
        while self.iteration_count < target_count:
            end = min(self.iteration_count + batch_size, target_count)
            self._engine.run_passes(Mode.UPDATE, range(2 * self.iteration_count, 2 * end))
            self.iteration_count = end
            if on_progress:
                on_progress()

    def compute_exploitability_pct(self) -> float:
        """Compute the mean gain of both players' best responses, as a percentage of the pot."""
        values = [
            self._engine.compute_root_value(Mode.BEST_RESPONSE, player) for player in (OOP, IP)
        ]
        return max(50 * sum(values), 0.0)

    def compute_oop_ev(self) -> float:
        """Compute the out-of-position player's expected chips. The opponent's is the pot's rest."""
        return self.pot * (0.5 + self._engine.compute_root_value(Mode.EVALUATE, OOP))

    def get_node(self, line: Line = ()) -> SolvedNode:
        """Return the node that `line` leads to. Read its values before further iterations."""
        return SolvedNode(self._game, split_line(line))
