"""Range notation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokerbot.equity import COMBOS, parse_range
from pokerbot.equity.ranges import CELL_INDICES, CELLS, COMBO_INDICES, STARTING_HAND_ORDER
from pokerbot.errors import PokerbotWarning
from pokerbot.poker import DECK, CardError

pytestmark = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning",  # eval7 on pyparsing
    "ignore::pokerbot.errors.PokerbotWarning",
)

HANDS = [DECK[first] + DECK[second] for first, second in COMBOS]
ITEMS = st.sampled_from([*CELLS, *(cell + "+" for cell in CELLS), *HANDS[::7], "88-JJ", "A7o-ATo"])


@pytest.mark.parametrize(
    ("text", "total"),
    [
        *[("TT+, AQs+", 38), ("a2s - a5s", 16), ("AK", 16), ("76s-T9s", 16), ("22-44", 18)],
        *[("KTo+", 36), ("10h 10d", 1), ("1010+", 30), ("A10s +", 16), ("QQ+,AKs,AcQc", 23)],
        *[("any", 1326), ("XxXx", 1326), ("100%", 1326), ("0.1%", 6), ("{ 88+; A♠K♠ }", 43)],
        *[("Axs", 48), ("Kxo", 132), ("Ax, Kx", 368), ("AhXh", 12), ("AhXx", 51)],
        *[("AKs:0.10", 0.4), ("AhKh: 0.25, AA:1e-1", 0.85), ("AKs:50%", 2), ("22+, AA:0", 72)],
        *[("0.8(AKs)", 3.2), ("22(AKs)", 88), ("10%(AA, KK), QQ", 7.2), ("#UTG#, AA", 6)],
        *[("[50]QQ[/50]", 3), ("AA,[10.0]KK,QQ[/10.0],JJ", 13.2), ("66:0,55:1", 6)],
    ],
)
def test_parse_range_accepts_common_notations(text, total):
    assert parse_range(text).sum() == pytest.approx(total)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[(text, "not a hand or a range") for text in ("22o", "AAs", "22o+", "10 10+", "AKx")],
        *[(text, "not a hand or a range") for text in ("101%", "20-10%", "AKs:0,55", "AKs:-1")],
        *[("AKs:50", "above 1"), ("[150]AA[/150]", "too large"), ("0.5(AA", "not closed")],
        *[
            ("AA)", "unmatched or nested"),
            ("0.5(0.5(AA))", "unmatched or nested"),
            (" , ", "empty"),
        ],
        *[("AA, AhAh", "duplicate card"), ("A2s-A5o", "not a hand"), ("AhKh-AsTs", "not a hand")],
    ],
)
def test_parse_range_invalid_text_names_cause(text, cause):
    with pytest.raises(CardError, match=cause):
        parse_range(text)


def test_parse_range_percentage_selects_top_of_order():
    assert sorted(STARTING_HAND_ORDER.split()) == sorted(CELLS)
    assert (parse_range("15%") == parse_range("77+,A7s+,K9s+,QTs+,JTs,ATo+,KTo+,QJo")).all()
    assert (parse_range("5-15%") == parse_range("15%") - parse_range("5%")).all()


def test_grid_cells_match_parsed_names():
    for index, cell in enumerate(CELLS):
        assert (parse_range(cell) == (index == CELL_INDICES)).all()


@given(st.lists(st.tuples(ITEMS, st.integers(1, 100)), min_size=1, max_size=6))
def test_parse_range_weight_forms_match_eval7(items):
    from eval7 import HandRange

    eval7_text = ", ".join(f"{pct}%({item})" for item, pct in items)
    expected = np.zeros(len(COMBOS))
    for cards, weight in HandRange(eval7_text).hands:
        expected[COMBO_INDICES[tuple(DECK.index(str(card)) for card in cards)]] = weight
    for form in ("{1}%({0})", "{2}({0})", "{0}:{2}", "{0} : {1}%", "[{1}]{0}[/{1}]"):
        formatted_items = [form.format(item, pct, pct / 100) for item, pct in items]
        for text in (",".join(formatted_items), " \r\n".join(formatted_items).upper()):
            assert np.allclose(parse_range(text), expected)


@given(st.text("AKT1025shox+-:.,%()[]/ e", max_size=12))
def test_parse_range_arbitrary_text_parses_or_raises_card_error(text):
    try:
        weights = parse_range(text)
    except CardError:
        return
    assert weights.shape == (1326,) and np.isfinite(weights).all() and weights.min() >= 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("KQ-98s", "KQs, QJs, JTs, T9s, 98s"),
        ("A5s-A2", "A5s, A4s, A3s, A2s"),
        ("AhKh-AhTh", "AhKh, AhQh, AhJh, AhTh"),
        ("9d10s - QsJd", "Ts9d, JsTd, QsJd"),
        ("JhJs-9s9h", "JhJs, ThTs, 9h9s"),
        ("JJ@0.5, AKs @ 25%", "JJ:0.5, AKs:0.25"),
    ],
)
def test_parse_range_alternative_notation_equals_expansion(text, expected):
    assert (parse_range(text) == parse_range(expected)).all()


def test_parse_range_plus_on_connector_warns_with_span():
    with pytest.warns(PokerbotWarning, match="76s. adds no hand.*write 76s-AKs"):
        assert parse_range("76s+").sum() == 4
    assert parse_range("76s-AKs").sum() == 32


@pytest.mark.filterwarnings("error")
def test_parse_range_unambiguous_plus_does_not_warn():
    assert parse_range("AKs+, AA+, 75s+").sum() == 18
