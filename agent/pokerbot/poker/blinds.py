"""The blind schedule."""

from typing import NamedTuple


class BlindSchedule(NamedTuple):
    """Blinds that double every `hands_per_level` hands, capped at half of `total_chips`."""

    initial_small_blind: int
    hands_per_level: int
    total_chips: int

    def get_small_blind(self, hand_number: int) -> int:
        """Return the small blind of a game's hand `hand_number`, counted from 1.

        >>> [BlindSchedule(10, 8, 10_000).get_small_blind(hand) for hand in (1, 8, 9, 999)]
        [10, 10, 20, 5000]
        """
        return min(
            self.initial_small_blind << min(30, (hand_number - 1) // self.hands_per_level),
            self.total_chips // 2,
        )
