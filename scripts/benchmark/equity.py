"""Equity next to eval7 and a plain treys loop, on randomly drawn cards."""

import random
from functools import partial
from itertools import combinations

import eval7
import timing
import treys

from pokerbot.equity import calculate_equity, estimate_equity
from pokerbot.poker import DECK, Street

DEAL_COUNT, PEER_DEAL_COUNT = 50_000_000, 4_000_000
RANGE = "22+,A2s+,KTs+,ATo+"
QUERIES = [
    ("QsJd", "", [RANGE], 10**8),
    ("QsJd", "", [RANGE] * 3, 5 * 10**7),
    ("QsJd", "", ["random"], None),
    ("QsJd", "", [RANGE], None),
    ("QsJd", "Qh7h2c", ["random"] * 2, None),
    ("TT+,AQs+,AKo", "", [RANGE], None),
    ("random", "Qh7h2c", ["random"], None),
]
"""The first player, the board, the opponents, and the deals or None for all of them."""


def simulate_with_treys(hole, deals):
    rank, hole_cards = treys.Evaluator().evaluate, [treys.Card.new(card) for card in hole]
    deck = [treys.Card.new(card) for card in DECK if card not in hole]
    deals = (random.sample(deck, 7) for _ in range(deals))
    return sum(rank(hole_cards, cards[2:]) < rank(cards[:2], cards[2:]) for cards in deals)


def run_benchmark(scratch_directory):
    random_range = [(pair, 1) for pair in combinations(eval7.Deck().cards, 2)]
    estimate_equity("As Ks", deals=1)
    for street in Street:
        cards = random.sample(DECK, 2 + street.card_count)
        hole, board = cards[:2], cards[2:]
        peer_cards = [eval7.Card(card) for card in cards]
        peer_rate = PEER_DEAL_COUNT / timing.measure_call(
            partial(
                eval7.py_hand_vs_range_monte_carlo,
                peer_cards[:2],
                random_range,
                peer_cards[2:],
                PEER_DEAL_COUNT,
            )
        )
        for opponents, target in ((1, "≥ 5"), (5, "≥ 2" if not board else "")):
            measured = DEAL_COUNT / timing.measure_call(
                partial(estimate_equity, hole, board, opponents, deals=DEAL_COUNT, threads=1)
            )
            description = f"Equity, {street}, {opponents} opponent{'s' * (opponents > 1)}, one core"
            yield (
                description,
                f"{measured / 1e6:.0f} M deals/s",
                f"eval7, 1 opponent: {peer_rate / 1e6:.1f} M",
                f"{measured / peer_rate:.1f}",
                target,
            )
    for hero_range, board, opponent_ranges, deals in QUERIES:
        calculate = partial(
            calculate_equity,
            hero_range,
            board,
            opponent_ranges,
            deals=deals,
            exact=not deals,
            threads=1,
        )
        description = (
            f"Equity, {' v '.join([hero_range, *opponent_ranges])}, {board or 'preflop'}, one core"
        )
        method = f"{deals:,} deals" if deals else "exact"
        yield f"{description}, {method}", f"{timing.measure_call(calculate, 3):.3f} s", "", "", ""
    one_core_seconds, two_core_seconds = (
        timing.measure_call(partial(estimate_equity, hole, deals=10 * DEAL_COUNT, threads=n), 3)
        for n in (1, 2)
    )
    yield (
        "Equity, 5 × 10⁸ deals, two cores",
        f"{two_core_seconds:.2f} s",
        f"one core: {one_core_seconds:.2f} s",
        f"{one_core_seconds / two_core_seconds:.2f}",
        "≥ 1.8",
    )
    measured, treys_seconds = (
        timing.measure_call(partial(estimate_equity, hole, deals=2000)),
        timing.measure_call(partial(simulate_with_treys, hole, 2000)),
    )
    yield (
        "Equity, 2,000 deals",
        f"{measured * 1e3:.2f} ms",
        f"treys loop: {treys_seconds * 1e3:.0f} ms",
        f"{treys_seconds / measured:.0f}",
        "",
    )
