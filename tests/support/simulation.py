"""Builders of spots, simulated games and arena journals."""

import random

from pokerbot.arena.journal import ArenaJournal
from pokerbot.arena.schema import GameEnd, SeriesStart, TableConfig
from pokerbot.equity import estimate_equity
from pokerbot.poker import Betting, BlindSchedule, Decision, Spot, Verdict
from pokerbot.simulator.game import SimulatedGame

TABLE = TableConfig(
    players=2, start_cash=1000, small_blind=100, double_blinds_every=8, deals=4096, seed=0
)


def start_betting(player_count=2, small_blind_seat=0, stack=5000):
    return Betting.start(dict.fromkeys(range(player_count), stack), small_blind_seat, 10)


def make_spot(hole="Ah Kh", board="", betting=None, equity=None, **fields):
    """Return the spot of the actor of `betting`. `equity` defaults to a seeded estimate."""
    betting = betting or start_betting()
    if equity is None:
        opponent_count = len(betting.active_seats) - 1
        equity = estimate_equity(hole, board, opponent_count, deals=20_000, seed=1).equity_pct / 100
    cards = tuple(hole.split()), tuple(board.split())
    return Spot.from_betting(
        betting, *cards, equity=equity, seat_count=len(betting.stacks), **fields
    )


def play_randomly(spot):
    """Choose a legal action from `spot.seed`, without reading a card."""
    rng = random.Random(spot.seed)
    verdict = rng.choices(list(Verdict), (1, 6, 2))[0]
    return Decision(verdict, amount=spot.raise_by(rng.choice([0, 0.3, 1, 4])))


def iter_random_betting(rng):
    """Yield each state of a hand with random seats, stacks and legal actions."""
    stacks = {seat: rng.randint(1, 300) for seat in rng.sample(range(10), rng.randint(2, 10))}
    betting = Betting.start(stacks, rng.choice(list(stacks)), 5)
    while betting.actor is not None:
        yield betting
        stack, choice = betting.stacks[betting.actor], rng.random()
        if choice < 0.2:
            betting = betting.fold()
        elif choice < 0.8 or betting.min_raise is None:
            betting = betting.add_chips(betting.to_call)
        else:
            betting = betting.add_chips(rng.choice([betting.min_raise, stack]))
    yield betting


def make_game(strategy, player_count=3, *, seed=0, number=1, game_type=SimulatedGame, **options):
    blinds = BlindSchedule(5, 3, 1000 * player_count)
    return game_type(strategy, player_count, 1000, blinds, seed=seed, number=number, **options)


def make_series_start(strategy="mine:play", table=TABLE, series_key="series 1", **digests):
    digests = {"strategy": "a", "opponents": "b", "simulator": "c"} | digests
    return SeriesStart(series_key=series_key, strategy=strategy, table=table, digests=digests)


def append_series(directory, strategy, win_count, game_count, table=TABLE, **game_fields):
    """Append a series whose first `win_count` games were won, and return it."""
    journal = ArenaJournal(directory)
    series_key = f"series {len(journal.series) + 1}"
    series = journal.start_series(make_series_start(strategy, table, series_key))
    for index in range(game_count):
        position, big_blinds = (1, 5) if index < win_count else (2, -5)
        game_id = journal.start_game(series)
        journal.append(GameEnd(game_id, position, None, 10, big_blinds, **game_fields))
    return series
