"""Classification of cards."""

import copy

import cv2
import numpy as np
import pytest
from PIL import Image

from pokerbot.journal.reader import read_run
from pokerbot.poker import DECK
from pokerbot.vision import Box, HoleCardOccludedError, UnknownCardError, Unreadable, open_image
from support import DECK_STYLE_FILES, EXAMPLE_DIRECTORY, GAME_ART_DIRECTORY
from support.frames import (
    BOARD_BOXES,
    GEOMETRY,
    MODEL,
    add_pointer,
    clear_box,
    draw_hole_cards,
    draw_sprite,
    load_frame,
    read_or_none,
    resize_frame,
    select_frame,
)


def get_card_file(card, deck="default"):
    return GAME_ART_DIRECTORY / "cards" / deck / f"{DECK.index(card)}.png"


@pytest.mark.parametrize("deck", DECK_STYLE_FILES)
def test_read_classifies_every_card_in_every_slot(reader, turns, deck):
    _, frame = select_frame(turns, board_size=5)
    reader.read(frame)
    for name in ("fold", "call"):  # blank buttons allow face-up cards at the opponent's seat
        clear_box(frame, box := GEOMETRY.get_button_box(name))
        draw_sprite(frame, box, MODEL.style.directory / f"{name}.png")
    for first_index in range(52):
        cards = [DECK[(first_index + 5 * slot_index) % 52] for slot_index in range(9)]
        files = [get_card_file(card, deck) for card in cards]
        for box, file in zip(BOARD_BOXES, files, strict=False):
            draw_sprite(frame, box, file)
        draw_hole_cards(frame, 0, files[5:7])
        draw_hole_cards(frame, 1, files[7:])
        view = reader.read(frame)
        assert [*view.board, *view.seats[0].cards, *view.seats[1].cards] == cards


@pytest.mark.parametrize("rank_and_suit", ["6d", "2h", "4h", "8d"])
def test_read_never_misclassifies_occluded_card(reader, turns, rank_and_suit):
    record, frame = next(
        (record, frame.copy())
        for record, frame in turns
        if record.board and rank_and_suit not in (*record.hole, *record.board)
    )
    clear_box(frame, BOARD_BOXES[0])
    draw_sprite(frame, BOARD_BOXES[0], get_card_file(rank_and_suit))
    expected_board = (rank_and_suit, *record.board[1:])
    assert reader.read(frame).board == expected_board

    for top in range(0, 40, 2):
        occluded_frame = frame.copy()
        Box(3, top, 14, 16).to_parent_coordinates(BOARD_BOXES[0]).crop(occluded_frame)[:] = 240
        view = read_or_none(reader, occluded_frame)
        assert view is None or view.board == expected_board, f"occlusion at row {top}"


def test_read_unknown_deck_suggests_calibrate(reader):
    frame, box = load_frame(), Box(392, 178, 48, 76)
    box.crop(frame)[:] = 255 - box.crop(frame)
    with pytest.raises(UnknownCardError, match=r"board card 1: .*calibrate") as error:
        reader.read(frame)
    assert error.value.lasting


def test_read_opponent_with_one_drawn_card_has_unknown_cards(reader):
    frame = open_image(EXAMPLE_DIRECTORY / "hand_01_result.png")
    draw_hole_cards(frame, 1, [get_card_file("2d", "default_800x480")])
    badge_box = GEOMETRY.get_seat_boxes(1).badge.translate(0, 24)
    draw_sprite(frame, badge_box, GAME_ART_DIRECTORY / "gui/misc/actionpics/action_winner.png")
    view = reader.read(frame)
    assert view.finished and [(seat.number, seat.cards) for seat in view.opponents] == [(1, ())]


@pytest.mark.parametrize("alpha", [255, 140])
def test_read_custom_card_back_needs_no_calibration(reader, turns, tmp_path, alpha):
    colors = np.random.default_rng(alpha).integers(0, 255, (9, 7, 3), np.uint8)
    card_back = Image.fromarray(colors).resize((200, 150))
    card_back.putalpha(alpha)
    card_back.save(tmp_path / "back.png")
    _, frame = select_frame(turns, board_size=0)
    draw_hole_cards(frame, 1, [tmp_path / "back.png"] * 2)
    assert [(seat.number, seat.cards) for seat in reader.read(frame).opponents] == [(1, ())]


@pytest.mark.parametrize("badge", [None, "winner"])
def test_read_pointer_on_hole_card_preserves_other_card_and_badge(reader, badge):
    hands = read_run(EXAMPLE_DIRECTORY).iter_played_hands()
    won_hand = next(hand for hand in hands if hand.net_chips > 0)
    frame = open_image(EXAMPLE_DIRECTORY / won_hand.screenshot) if badge else load_frame()
    expected = reader.read(frame)
    assert expected.hero.badge == badge
    box, outcomes = reader.table_model.geometry.get_hole_cards_box(0), set()
    for offset in np.random.default_rng(1).integers((box.width, box.height - 15), size=(40, 2)):
        try:
            assert reader.read(add_pointer(frame, offset + box[:2]), search=False) == expected
        except HoleCardOccludedError as error:
            assert error.view.hero.cards[0] in expected.hero.cards
            assert copy.replace(error.view.hero, cards=expected.hero.cards) == expected.hero
            outcomes.add("one card")
        except Unreadable:
            outcomes.add("rejected")
    assert ("rejected" if badge else "one card") in outcomes


@pytest.mark.parametrize(("opacity", "is_dimmed"), [(0.88, False), (0.84, True)])
def test_read_fading_cards_is_independent_of_scale(reader, opacity, is_dimmed):
    frame, box = (
        open_image(EXAMPLE_DIRECTORY / "hand_01_result.png"),
        GEOMETRY.get_hole_cards_box(0),
    )
    clear_box(frame, GEOMETRY.get_seat_boxes(0).badge.translate(0, 24))
    clear_box(frame, box.expand())
    hole_cards = reader.read(open_image(EXAMPLE_DIRECTORY / "hand_01_preflop.png")).hero.cards
    for index, card in enumerate(hole_cards):
        slot = GEOMETRY.get_seat_boxes(0).card.translate(24 * index).crop(frame)
        image = cv2.imread(get_card_file(card, "default_800x480"))
        slot[:] = cv2.addWeighted(image, opacity, slot, 1 - opacity, 0)
    for capture in (frame, resize_frame(frame, 0.68)):
        assert reader.read(capture).hero.dimmed == is_dimmed
