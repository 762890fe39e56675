"""`report.html` in a real browser."""

import copy
import re

import pytest
from msgspec.structs import replace
from PIL import Image
from playwright.sync_api import expect

from pokerbot.journal.reader import read_run
from pokerbot.journal.schema import GameOver, HandRecord, RunEnd
from pokerbot.poker import Verdict, parse_cards
from pokerbot.reports.descriptions import ARENA_MARKER
from pokerbot.reports.results import write_results
from support import browser as chromium
from support.browser import assert_accessible
from support.journals import (
    FOLD,
    JOURNALS_DIRECTORY,
    copy_journal,
    make_hand,
    make_start,
    number_hands,
    write_journal,
)

INJECTION = (
    "</script><!--<script>alert(1)</script><img src=x onerror=alert(1)>\"'{{ 7 }}&amp;\u2028"
)

browser, page = chromium.browser, chromium.page


@pytest.fixture
def run():
    return read_run(JOURNALS_DIRECTORY / "heads-up")


def open_page(page, directory, *entries):
    if entries:
        write_journal(directory, *entries)
    run = write_results(directory)
    page.goto((directory / "report.html").as_uri())
    return run


def get_facts(page):
    names, values = (page.locator(f"#facts {tag}").all_text_contents() for tag in ("dt", "dd"))
    return dict(zip(names, values, strict=True))


def get_listed_names(page):
    return page.locator("#rows a").all_text_contents()


def assert_current_hand(page, name):
    expect(page.locator("#heading")).to_contain_text(f"{name} ·")


def format_signed(chips):
    return f"{chips:+,}".replace("-", "−") if chips else "0"


@pytest.mark.parametrize("name", ["heads-up", "six-handed", "ten-handed", "replayed"])
def test_page_real_run_shows_every_step_accessibly(name, page, tmp_path):
    run = open_page(page, copy_journal(name, tmp_path))
    assert page.inner_text("#played") == str(len(list(run.iter_played_hands())))
    assert page.inner_text("#net") == format_signed(sum(hand.net_chips or 0 for hand in run.hands))
    expected_texts = [
        text for hand in run.hands for text in (*(item.reason for item in hand.turns), "Result")
    ]
    step_texts = page.evaluate(
        """count => Array.from({ length: count }, () => {
            const text = document.getElementById("browser").textContent;
            dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
            return text;
        })""",
        len(expected_texts),
    )
    for expected_text, text in zip(expected_texts, step_texts, strict=True):
        assert expected_text in text and not re.search("undefined|null|NaN", text)
    assert_accessible(page)


def test_arrow_keys_step_through_decisions_and_hands(page, tmp_path, run):
    first, second = [hand for hand in run.iter_played_hands() if len(hand.turns) > 1][:2]
    open_page(page, tmp_path, run.start, first, second)
    page.keyboard.press("ArrowLeft")
    equity = first.turns[0].equity
    assert f"{equity.equity_pct:.2f}% ± {equity.std_error_pct:.2f}" in get_facts(page)["Equity"]
    page.keyboard.press("ArrowRight")
    assert get_facts(page)["Reason"] == first.turns[1].reason
    assert page.inner_text("#betting .current").startswith(f"Human Player: {first.turns[1].action}")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowRight")
    assert get_facts(page)["Reason"] == second.turns[0].reason
    page.keyboard.press("ArrowLeft")
    assert get_facts(page)["Chips"] == format_signed(first.net_chips)


def test_go_to_hand_opens_it_or_shows_message(page, tmp_path):
    open_page(page, tmp_path, make_start(), *number_hands([make_hand("7d 2c", "", FOLD)] * 3))
    for number, expected_message in (
        ("2", ""),
        ("999", "There is no hand 999: this run has 3 numbered hands."),
    ):
        page.fill("#number", number)
        page.keyboard.press("Enter")
        assert_current_hand(page, "Hand 2")
        assert page.inner_text("#message") == expected_message
    page.goto(page.url.replace("hand-2", "hand-120"))
    expect(page.locator("#message")).to_contain_text("There is no hand 120")
    page.reload()
    expect(page.locator("#message")).to_contain_text("There is no hand 120")


def test_decision_with_nothing_to_call_reads_check_or_bet(page, tmp_path):
    hand = make_hand("As Ks", "2c 7d Jh 9s 3c", 10, 0, 0, 0, 0, 20, 20, 20, 60)
    verdicts = (Verdict.CALL, Verdict.CALL, Verdict.RAISE, Verdict.RAISE)
    records = [
        replace(item, decision=verdict) for item, verdict in zip(hand.turns, verdicts, strict=True)
    ]
    open_page(page, tmp_path, make_start(), replace(hand, turns=tuple(records)))
    for expected_label in ("Call", "Check", "Bet", "Raise"):
        assert get_facts(page)["Decision"] == expected_label
        page.keyboard.press("ArrowRight")


def test_luck_table_agrees_with_all_in_filter_and_hand(page, tmp_path, run):
    river_all_in = make_hand(
        "As Ks", "2c 7d Jh 9s 3c", 10, 0, 0, 0, 0, 0, 0, 4980, FOLD, number=999
    )
    open_page(page, tmp_path, run.start, *run.iter_played_hands(), river_all_in)
    page.select_option("#filter", "All-ins")
    measured_count, listed_count = page.locator("#luck a").count(), len(get_listed_names(page))
    assert 0 < measured_count < listed_count
    assert page.inner_text("#luck tbody th") == f"{measured_count} of {listed_count}"
    link = page.locator("#luck a").first
    link.click()
    assert_current_hand(page, link.inner_text())
    page.click("#steps button:last-child")
    assert get_facts(page)["All-in luck"] == page.inner_text("#luck tr:nth-child(2) td:last-child")


def test_next_hand_follows_filter_after_reload(page, tmp_path):
    fold, all_in = make_hand("7d 2c", "", FOLD), make_hand("As Ks", "", 4990, FOLD)
    open_page(
        page,
        tmp_path,
        make_start(),
        *number_hands([fold, all_in, fold, all_in, fold, all_in, fold]),
    )
    page.select_option("#filter", "All-ins")
    page.click("#rows a >> nth=0")
    assert_current_hand(page, "Hand 2")
    page.click("#next")
    assert_current_hand(page, "Hand 4")
    page.reload()
    assert get_listed_names(page) == ["Hand 2", "Hand 4", "Hand 6"]
    assert page.input_value("#filter") == "all-ins"
    page.click("#next")
    assert_current_hand(page, "Hand 6")
    assert page.is_disabled("#next")


def test_list_sorts_by_chips_and_filters_folds(page, tmp_path, run):
    open_page(page, tmp_path, run.start, *run.hands)
    page.click("#columns >> text=Chips")
    page.click("#rows a >> nth=0")
    expect(page.locator("#heading")).to_contain_text(
        format_signed(min(hand.net_chips for hand in run.hands))
    )
    page.select_option("#filter", "Folded")
    expected_names = [
        f"Hand {hand.number}" for hand in run.iter_played_hands() if hand.result == "Fold"
    ]
    assert sorted(get_listed_names(page)) == sorted(expected_names)


def test_card_search_matches_usual_notations(page, tmp_path):
    hands = [make_hand(hole, "", FOLD) for hole in ("Kh Ah", "Ad Ks", "Tc Td", "7d 2c")]
    open_page(page, tmp_path, make_start(), *number_hands(hands))
    expected_numbers = {
        **{"AKs": [1], "kao": [2], "AK": [1, 2], "A Ks": [2], "ahkh": [1], "A♥️": [1]},
        **{"10 10": [3], "TT": [3], " A ": [1, 2], "": [1, 2, 3, 4]},
        **{"zzz": [], "AKQ": [], "Ax": [], "AA": []},
    }
    for text, numbers in expected_numbers.items():
        page.fill("#search", text)
        assert get_listed_names(page) == [f"Hand {number}" for number in numbers], text


def test_enlarged_screenshot_on_phone_shows_cards_and_back_closes_it(page, tmp_path):
    Image.new("RGB", (1024, 600)).save(tmp_path / "hand #1.png")
    hand = make_hand("7d 2c", "", FOLD, screenshot="gone.png")
    hand = replace(hand, turns=(replace(hand.turns[0], screenshot="../hand #1.png"),))
    page.set_viewport_size({"width": 390, "height": 700})
    open_page(page, tmp_path, make_start(), *number_hands([hand, hand]))
    page.click("#next")
    page.click("#screenshot")
    expect(page.locator("#enlarged")).to_be_visible()
    box, board_left, board_right = page.locator("#enlarged img").bounding_box(), 392, 660
    assert box["width"] == 1024 and 0 <= box["x"] + board_left < box["x"] + board_right <= 390
    page.go_back()
    expect(page.locator("#enlarged")).to_be_hidden()
    assert_current_hand(page, "Hand 2")

    page.click("#screenshot")
    expect(page.locator("#enlarged")).to_be_visible()
    with page.expect_navigation():
        page.keyboard.press("Escape")
    page.go_back()
    assert_current_hand(page, "Hand 1")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#missing")).to_contain_text("gone.png is missing")


def test_split_pot_and_truncated_history_are_described(page, tmp_path):
    hand = make_hand("As Ks", "2c 7d Jh 9s 3c", 10, 0, 0, 0, 0, 0, 0, 0)
    cards = {0: parse_cards("As Ks"), 1: parse_cards("Ad Kd")}
    split = replace(hand, history=copy.replace(hand.history, cards=cards, contenders=(0, 1)))
    truncated = replace(hand, history=copy.replace(hand.history, gap="internal reason"))
    open_page(page, tmp_path, make_start(), *number_hands([split, truncated]))
    assert "Split pot" in page.inner_text("#heading") and page.is_hidden("#gap")
    assert "W (split pot)" in (tmp_path / "summary.md").read_text()
    page.click("#next")
    assert "Broke even" in page.inner_text("#heading")
    assert page.is_visible("#gap") and "internal reason" not in page.inner_text("main")


def test_untrusted_text_is_not_markup(page, tmp_path):
    hand = make_hand("7d 2c", "", FOLD)
    hand = replace(hand, turns=(replace(hand.turns[0], reason=INJECTION, screenshot=INJECTION),))
    start = make_start("replay", INJECTION, strategy=INJECTION)
    open_page(page, tmp_path, start, hand, RunEnd(cause=INJECTION))
    assert get_facts(page)["Reason"] == INJECTION
    for selector in ("h1", "h1 + p", "p.panel"):
        assert INJECTION in page.text_content(selector)
    assert not page.locator("img[onerror]").count()


def test_page_without_hands_says_so(page, tmp_path):
    open_page(page, tmp_path, make_start("coach"))
    assert "No hand was finished" in page.inner_text("main")


def test_unknown_chips_are_not_counted(page, tmp_path):
    record = replace(make_hand("7d 2c", "", FOLD).turns[0], action=None, amount=None)
    hands = [
        HandRecord(number=None, status="joined", game=1, before=None, after=90, turns=(record,)),
        HandRecord(number=None, status="unseen", game=1, before=90, after=50),
        HandRecord(number=None, status="abandoned", game=1, before=50, after=None),
    ]
    open_page(page, tmp_path, make_start(), *hands)
    assert (page.inner_text("#played"), page.inner_text("#net")) == ("0", "−40")
    assert "incomplete" in page.inner_text("#total")
    assert page.inner_text("#match-count") == "3 listed, −40 chips (incomplete: 2 unknown)"
    assert get_facts(page)["Action"] == "unknown" and "Joined" in page.inner_text("#heading")


@pytest.mark.parametrize(("strategy", "threshold_count"), [("threshold", 2), ("shark", 0)])
def test_equity_chart_draws_thresholds_of_strategy(strategy, threshold_count, page, tmp_path, run):
    hands = list(run.hands)[:5]
    open_page(page, tmp_path, make_start(strategy_name=strategy), *hands)
    assert page.locator("#strips .mark").count() == 3 * threshold_count
    assert page.locator("#strips .dot").count() == sum(len(hand.turns) for hand in hands)


def test_fragment_survives_reload_and_back(page, tmp_path, run):
    first, second = [hand for hand in run.iter_played_hands() if len(hand.turns) > 1][:2]
    walk = HandRecord(number=None, status="no decision", game=1, before=90, after=100)
    open_page(
        page, tmp_path, run.start, walk, replace(first, number=1), walk, replace(second, number=2)
    )

    def assert_location(name, expected_fragment):
        assert_current_hand(page, name)
        assert page.evaluate("location.hash") == expected_fragment

    page.click("#next")
    assert_location("Hand 1", "#hand-1")
    page.keyboard.press("ArrowRight")
    page.reload()
    assert_location("Hand 1", "#hand-1/2")
    assert get_facts(page)["Reason"] == first.turns[1].reason
    page.click("#next")
    assert_location("After hand 1", "#after-1-1")
    page.go_back()
    assert_location("Hand 1", "#hand-1/2")
    page.go_back()
    assert_location("Before hand 1", "")
    page.goto(f"{page.url}#4")
    assert_location("Hand 2", "#4")
    page.click("#curve a[href='#hand-1']")
    assert_location("Hand 1", "#hand-1")


def test_game_fragment_lists_game_and_links_to_arena(page, tmp_path):
    hands = [
        make_hand("7d 2c", "", FOLD, number=number, game=game)
        for number, game in enumerate((2, 7, 7), 1)
    ]
    open_page(page, tmp_path, make_start(strategy=ARENA_MARKER), *hands, GameOver(game=7, place=3))
    page.goto(f"{page.url}#game-7")
    expect(page.locator("#game-heading")).to_have_text("Game 7: out in place 3 after 2 hands")
    assert get_listed_names(page) == ["Hand 2", "Hand 3"]
    assert page.get_attribute("#game a", "href") == "../../arena.html"
    page.click("#all-games")
    assert len(get_listed_names(page)) == 3


def test_mistakes_filter_reaches_eleventh_mistake_and_repeats_finding(page, tmp_path):
    free_fold = make_hand("As Ks", "Ah 7d 2c", 50, 40, 0, FOLD)
    open_page(
        page,
        tmp_path,
        make_start("coach"),
        *number_hands([make_hand("As Ad", "", 40, FOLD), free_fold] * 12),
    )
    card = page.locator(".mistake").first.inner_text()
    assert "a loss of about" in card and "Nothing to call, with 120 in the pot" in card
    assert page.locator(".mistake").count() == 10
    page.select_option("#filter", "Mistakes")
    assert get_listed_names(page) == [f"Hand {number}" for number in range(2, 25, 2)]
    page.click("#rows a >> nth=10")
    assert_current_hand(page, "Hand 22")
    assert page.inner_text("#steps [aria-current=true]") == "Flop · mistake"
    assert "Mistake: Fold loses about" in page.inner_text("#finding")
    assert "Advice of pot-odds" in get_facts(page)
