"""Paths and helpers that several test modules share."""

import contextlib
import csv
from pathlib import Path
from types import SimpleNamespace

import msgspec

from pokerbot import settings
from pokerbot.desktop.pokerth.launch import open_client
from pokerbot.journal.reader import read_run
from pokerbot.tracking.views import get_hero

PROJECT_ROOT = Path(__file__).parents[2]
EXAMPLE_DIRECTORY = PROJECT_ROOT / "results" / "example"
GAME_ART_DIRECTORY = Path("/usr/share/games/pokerth/gfx")
DECK_STYLE_FILES = {
    "default": GAME_ART_DIRECTORY / "cards/default/defaultdeckstyle.xml",
    "default4c": GAME_ART_DIRECTORY / "cards/default4c/default4cdeckstyle.xml",
    "default_800x480": GAME_ART_DIRECTORY / "cards/default_800x480/defaultdeckstyle_800x480.xml",
}
DANUXI_STYLE_FILE = GAME_ART_DIRECTORY / "gui/table/danuxi1/danuxi1tablestyle.xml"


@contextlib.contextmanager
def open_private_client(watch=False, **overrides):
    with open_client(
        msgspec.structs.asdict(settings.load_settings(**overrides)), watch=watch
    ) as client:
        yield client


def read_csv_rows(directory, *columns):
    with (directory / "hands.csv").open(newline="") as file:
        return [tuple(row[name] for name in columns or row) for row in csv.DictReader(file)]


def get_view_values(view):
    hero = get_hero(view)
    return hero.cards, view.board, view.pot, view.offer.to_call, hero.stack, len(view.opponents)


def get_recorded_values(turn):
    return turn.hole, turn.board, turn.pot, turn.to_call, turn.stack, turn.opponents


def assert_run_consistent(directory):
    """Assert that the observed stacks agree with every recorded action, and return the run."""
    stored_run = read_run(directory)
    run = SimpleNamespace(
        **vars(stored_run),
        played=list(stored_run.iter_played_hands()),
        iter_decisions=stored_run.iter_decisions,
    )
    run.hands = list(run.hands)
    assert [hand.number for hand in run.played] == list(range(1, len(run.played) + 1))
    assert len(read_csv_rows(directory)) == sum(len(hand.turns) for hand in run.played)
    for hand in run.played:
        for turn, next_turn in zip(hand.turns, hand.turns[1:], strict=False):
            assert next_turn.stack == turn.stack - turn.amount
        assert hand.after >= hand.turns[-1].stack - hand.turns[-1].amount
        # A person may have acted before the run attached, which can leave the blinds unknown.
        is_first_attached = run.start.source == "attached" and hand.number == 1
        assert hand.history.gap is None or len(hand.history.final_stacks) > 2 or is_first_attached
        assert all((directory / turn.screenshot).exists() for turn in hand.turns if turn.screenshot)
    return run
