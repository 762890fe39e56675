from pathlib import Path

import pytest

from pokerbot.play.replay.screenshots import sort_by_play_order
from pokerbot.poker import DECK, Betting
from support.scripted import make_view

OPENING = Betting.start({0: 500, 1: 500}, small_blind_seat=0, small_blind=10)


@pytest.mark.parametrize(
    "names",
    [
        [f"shot {number}.png" for number in (8, 9, 10, 11)],
        [f"hand_{number}_preflop.png" for number in (8, 9, 10, 11)],
        [f"{run}/hand_0{number}_preflop.png" for run in "ab" for number in (1, 2)],
    ],
)
def test_sort_repeated_hand_numbers_follows_file_names(tmp_path, names):
    views = {
        tmp_path / name: make_view(OPENING, 1 + index % 2, DECK[index:])
        for index, name in enumerate(names)
    }
    for file in sorted(views):  # modification times as after a copy
        file.parent.mkdir(exist_ok=True)
        file.touch()
    assert sort_by_play_order(dict(sorted(views.items()))) == list(views)


def test_sort_drops_final_table_that_duplicates_a_screenshot():
    first, second = make_view(OPENING, 1, DECK), make_view(OPENING, 2, DECK[1:])
    views = {Path("hand_01_preflop.png"): first, Path("hand_02_before.png"): second}
    assert sort_by_play_order(views | {Path("final_table.png"): first}) == list(views)
