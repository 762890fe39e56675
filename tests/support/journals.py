"""Builders of hands and journals."""

import shutil

from msgspec.structs import replace

from pokerbot.equity import Estimate
from pokerbot.journal.reader import read_run
from pokerbot.journal.records import build_decision_record
from pokerbot.journal.schema import JOURNAL_FILENAME, HandRecord, RunStart
from pokerbot.poker import HERO, Betting, Decision, Hand, Spot, Verdict, parse_cards
from pokerbot.util.jsonl import encode_line
from support import PROJECT_ROOT

JOURNALS_DIRECTORY = PROJECT_ROOT / "tests" / "data" / "journals"
FOLD = None
_ESTIMATE = Estimate(
    equity_pct=50.0, wins=1000, ties=0, losses=1000, deals=2000, std_error_pct=1.1, seed=1
)


def make_spot(hole, board="", *amounts, player_count=2, small_blind_seat=HERO):
    """Return the hero's spot after each actor in turn adds these chips, or folds."""
    betting = Betting.start(dict.fromkeys(range(player_count), 5000), small_blind_seat, 10)
    for amount in amounts:
        betting = betting.fold() if amount is FOLD else betting.add_chips(amount)
    assert betting.actor == HERO
    return Spot.from_betting(betting, parse_cards(hole), parse_cards(board), equity=0.5)


def make_hand(hole, board, *amounts, **fields):
    """Return a heads-up hand with the hero as small blind. The hero's stack does not change."""
    hole, board, stacks = parse_cards(hole), parse_cards(board), {0: 5000, 1: 5000}
    betting, records = Betting.start(stacks, HERO, 10), []
    for amount in amounts:
        previous, betting = betting, betting.fold() if amount is FOLD else betting.add_chips(amount)
        if previous.actor == HERO:
            spot = Spot.from_betting(
                previous, hole, board[: previous.street.card_count], equity=0.5
            )
            move, screenshot = betting.moves[-1], f"{''.join(hole)}_{spot.street}.png"
            records.append(
                build_decision_record(
                    spot, _ESTIMATE, Decision(Verdict.CALL), move.action, move.chips, screenshot
                )
            )
    history = Hand(
        stacks=stacks, final_stacks=stacks, small_blind=10, moves=betting.moves, board=board
    )
    hand = HandRecord(
        number=1,
        status="played",
        game=1,
        before=5000,
        after=5000,
        turns=tuple(records),
        history=history,
    )
    return replace(hand, **fields)


def make_start(source="private", strategy_name="pot-odds", **fields):
    settings = {"strategy": strategy_name, "deals": 2000, "raise_at": 70, "call_at": 40}
    start = RunStart(
        version="0",
        started="2027-01-01T10:00:00+00:00",
        source=source,
        seed=1,
        strategy="A strategy.",
        settings=settings,
    )
    return replace(start, **fields)


def number_hands(hands):
    """Number the hands from 1, each in a game of its own so that no opponent has a record."""
    return [replace(hand, number=number, game=number) for number, hand in enumerate(hands, 1)]


def write_journal(directory, *entries):
    directory.mkdir(exist_ok=True)
    (directory / JOURNAL_FILENAME).write_bytes(b"".join(map(encode_line, entries)))
    return read_run(directory)


def copy_journal(name, parent_directory):
    return shutil.copytree(JOURNALS_DIRECTORY / name, parent_directory / name)
