"""Immutable poker types and the rules of the game. No I/O."""

from pokerbot.poker.betting import Betting
from pokerbot.poker.blinds import BlindSchedule
from pokerbot.poker.cards import DECK, RANKS, SUITS, Card, CardError, Street, parse_cards
from pokerbot.poker.hand_category import Category, Draw, MadeHand, draws, made_hand
from pokerbot.poker.hand_history import HERO, Action, Hand, Move, classify_action
from pokerbot.poker.player_stats import Rate, Tendencies, opponent_records
from pokerbot.poker.position import Position, get_position_name, position
from pokerbot.poker.spot import Decision, Player, Spot, Verdict
from pokerbot.poker.table_view import ActionButtons, Impossible, PauseState, Seat, TableView

__all__ = [
    "DECK",
    "HERO",
    "RANKS",
    "SUITS",
    "Action",
    "ActionButtons",
    "Betting",
    "BlindSchedule",
    "Card",
    "CardError",
    "Category",
    "Decision",
    "Draw",
    "Hand",
    "Impossible",
    "MadeHand",
    "Move",
    "PauseState",
    "Player",
    "Position",
    "Rate",
    "Seat",
    "Spot",
    "Street",
    "TableView",
    "Tendencies",
    "Verdict",
    "classify_action",
    "draws",
    "get_position_name",
    "made_hand",
    "opponent_records",
    "parse_cards",
    "position",
]
