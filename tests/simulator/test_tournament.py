from pokerbot.poker import BlindSchedule
from pokerbot.simulator.tournament import play_tournament


def test_play_tournament_moves_button_to_eliminated_seat():
    final_stacks = iter(
        [{0: 20, 1: 0, 2: 10, 3: 10}, {0: 20, 2: 10, 3: 10}, {0: 30, 2: 10, 3: 0}, {0: 30, 2: 10}]
    )
    small_blinds = []

    def play_hand(start):
        small_blinds.append((start.small_blind_seat, start.small_blind))
        return next(final_stacks, {0: 0, 2: 40})

    assert play_tournament(dict.fromkeys(range(4), 10), BlindSchedule(1, 2, 40), 0, play_hand) == 2
    # The dealers are 0, 1 (eliminated), 2, 3 (eliminated) and 0. Heads-up, the big blind is next.
    assert small_blinds == [(1, 1), (2, 1), (3, 2), (2, 2), (0, 4)]
