"""`review.html` in a real browser."""

import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from pokerbot.reports.review_export import review_directories, write_review_page
from support import browser as chromium
from support.browser import assert_accessible
from support.journals import FOLD, make_hand, make_start, number_hands, write_journal

browser, page = chromium.browser, chromium.page


@pytest.fixture
def review_page(page, tmp_path):
    """Open the review of two sittings whose directories have since been deleted."""
    runs_directory = tmp_path / "runs"
    runs_directory.mkdir()
    bad_call = make_hand("5c 3d", "Ah Kd Jc 9s 2h", 10, 0, 0, 0, 0, 0, 600, 600)
    free_fold = make_hand("As Ks", "Ah 7d 2c", 50, 40, 0, FOLD)
    sittings = {
        "<b>late": [make_hand("As Ks", "Ah 7d 2c", 40, FOLD)] * 12,
        "early": [*[free_fold] * 12, bad_call],
    }
    for day, (name, hands) in zip((2, 1), sittings.items(), strict=True):
        start = make_start("coach", started=f"2027-01-0{day}T10:00:00+00:00")
        write_journal(runs_directory / name, start, *number_hands(hands))
    Image.new("RGB", (1024, 600)).save(runs_directory / "early" / bad_call.turns[-1].screenshot)
    file = write_review_page(review_directories([runs_directory]), tmp_path / "out", pytest.fail)
    shutil.rmtree(runs_directory)
    page.goto(file.as_uri())
    return page


def test_review_page_shows_leak_bet_faced_and_trend(review_page):
    assert "Folding free checks: 12 times" in review_page.inner_text(".leak h3")
    assert "600 to call into a pot of 640" in review_page.locator(".mistake").first.inner_text()
    assert review_page.inner_text("#trend") == "loss: shrinking"
    assert "<b>late" in review_page.inner_text("main")


def test_practice_withholds_answer_until_choice(review_page):
    expect(review_page.locator("#practice-screenshot")).to_have_js_property("naturalWidth", 1024)
    assert review_page.inner_text("#answer") == ""
    review_page.click("#choices >> text=Call 600")
    answer = review_page.inner_text("#answer")
    assert "Mistake: Call 600 loses" in answer and "Price:" in answer and "Frequency" in answer
    review_page.click("#choices >> text=Fold")
    assert "Good:" in review_page.inner_text("#answer")
    assert review_page.inner_text("#score") == "0 of 1 right"
    assert_accessible(review_page)
    review_page.click("#practice-next")
    assert review_page.inner_text("#answer") == ""
    assert review_page.locator("#choices button").all_text_contents()[:2] == ["Fold", "Check"]


def test_leak_link_opens_its_hand_in_practice(review_page):
    review_page.click(".leak >> text=11 (sitting 1)")
    expect(review_page.locator("#practice-heading")).to_contain_text("hand 11, flop")
