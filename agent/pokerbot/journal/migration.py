"""Migration of journal formats 1 and 2, which stored the last observed stack for an unknown one."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from msgspec.structs import replace

from pokerbot.journal.schema import HandRecord, RunStart
from pokerbot.poker import Action


def migrate_unknown_stacks(hands: Iterable[HandRecord], start: RunStart) -> Iterator[HandRecord]:
    """Yield `hands` with None for each stack that was observed in the middle of a hand."""
    previous = None
    for hand, following in pairwise(chain(hands, [None])):
        assert hand
        if not hand.settled or hand.status not in ("played", "no decision"):
            is_first_in_game = previous is None or previous.game != hand.game
            before, after = hand.before, hand.after
            if hand.history:
                before = before if hand.history.stacks else None
            elif previous and not is_first_in_game:
                before = previous.after
            elif hand.status != "unseen" and start.source != "private":
                before = None
            hand = replace(hand, before=before, after=after if _has_end(hand, following) else None)
        yield (previous := hand)


def _has_end(hand: HandRecord, following: HandRecord | None) -> bool:
    """Return whether `hand.after` is a stack after the payout."""
    if hand.status == "unseen" and not hand.history:  # it ends at the next hand's `before`
        return not hand.after or bool(following and following.history and following.history.stacks)
    has_folded = bool(hand.turns) and hand.turns[-1].action is Action.FOLD
    return has_folded or bool(hand.history and hand.history.final_stacks)
