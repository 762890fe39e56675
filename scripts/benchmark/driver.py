"""Baseline: click Check/Call or Start as soon as the game allows, reading only a few pixels.

python driver.py HANDS PLAYERS      prints the decision count
"""

import sys

import msgspec

from pokerbot import settings
from pokerbot.desktop.pokerth import titles
from pokerbot.desktop.pokerth.launch import open_client

WINDOW_SIZE = (1024, 600)
CALL_POSITION, START_POSITION = (512, 524), (996, 583)
OPPONENT_SEAT_ORIGINS = [
    *((209, 371), (2, 337), (2, 81), (209, 47), (416, 47)),
    *((623, 47), (832, 81), (832, 337), (623, 371)),
]


def is_hero_to_act(frame):
    """Return whether the hero's seat is highlighted and the Fold caption is white."""
    return frame[340, 422, 0] > 25 and frame[562:575, 495:530, 1].max() > 225


def is_paused(frame):
    caption = frame[577:589, 980:1000, 1]
    return int(caption.max()) - int(caption.min()) > 50


def get_state_key(frame):
    """Return the pixels of the pot, the street, the hand number and the hero's stack."""
    return frame[185:255, 280:790].tobytes() + frame[372:384, 484:570].tobytes()


def is_game_over(frame):
    """Return whether exactly one opponent's stack label is wider than "$0"."""
    labels = (frame[y + 2 : y + 12, x + 87 : x + 104, 2] for x, y in OPPONENT_SEAT_ORIGINS)
    return sum(label.max() > 128 for label in labels) == 1


def main(hand_count, player_count):
    decision_count = played_count = 0
    preferences = msgspec.structs.asdict(settings.load_settings(players=player_count))
    with open_client(preferences) as client:
        if (version := titles.parse_version(client.window.title)) != "1.1.2":
            sys.exit(f"the driver's pixel positions are those of PokerTH 1.1.2, not {version}")
        window, last_key, has_acted = client.window, None, False
        while played_count < hand_count:
            frame = window.capture_frame()
            if is_hero_to_act(frame) and (key := get_state_key(frame)) != last_key:
                last_key, has_acted, decision_count = key, True, decision_count + 1
                window.click(*CALL_POSITION, WINDOW_SIZE)
            elif is_paused(frame) and (key := frame[236:255, 730:790].tobytes()) != last_key:
                last_key, played_count, has_acted = key, played_count + has_acted, False
                is_eliminated = frame[372:384, 503:520, 2].max() < 128
                if is_eliminated and player_count > 2 and not is_game_over(frame):
                    client.start_new_game()
                elif played_count < hand_count:
                    window.click(*START_POSITION, WINDOW_SIZE)
            window.wait_for_damage(0.05)
    print(decision_count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
