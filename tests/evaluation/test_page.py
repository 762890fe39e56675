# ruff: noqa: F811
"""The evaluation's page, in a browser."""

import json

import pytest
from click.testing import CliRunner

from pokerbot.cli.main import cli
from support.browser import assert_accessible, browser, page  # noqa: F401
from support.language_models import CALL_ANSWER

HTML_INJECTION = "</script><script>alert(1)</script><img src=x onerror=alert(2)>" + "x" * 300


@pytest.fixture(scope="module")
def evaluation_directory(tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("eval")
    arguments = "eval --task partition --cards 7 --hands 400 --out"
    assert CliRunner().invoke(cli, [*arguments.split(), str(output_directory)]).exit_code == 0
    return next(output_directory.iterdir())


def get_hand_numbers(page):
    return [int(title.split()[1]) for title in page.locator(".hand h3 a").all_inner_texts()]


def wait_for_status(page, expected_text):
    page.locator("#count", has_text=expected_text).wait_for()


def test_scoreboard_link_lists_missed_hands_by_keyboard(page, evaluation_directory):
    answers = json.loads((evaluation_directory / "results.json").read_text())["answers"]
    misses = [answer for answer in answers if answer["player"] == "greedy" and answer["gap"]]
    assert misses[-1]["hand"] > 300 and 20 < len(misses) <= 40
    page.goto((evaluation_directory / "report.html").as_uri())
    for link_text in (f"{len(misses)}", f"{len(misses)} missed"):  # exact's link, then greedy's
        page.keyboard.press("Tab")
        assert page.locator(":focus").inner_text() == link_text
        assert page.locator(":focus").get_attribute("href") == "#player=greedy&show=missed"
    page.keyboard.press("Enter")
    wait_for_status(page, f"1 to 20 of {len(misses)}.")
    first_page_numbers = get_hand_numbers(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    wait_for_status(page, "21 to")
    page.reload()
    assert first_page_numbers + get_hand_numbers(page) == [answer["hand"] for answer in misses]
    last_hand = page.locator(".hand").last
    assert f"✗ wrong, gap {misses[-1]['gap']:g}" in last_hand.locator(".missed").first.inner_text()
    assert last_hand.locator("tr", has_text="Exact answer").locator(".card").count() >= 6
    page.go_back()
    wait_for_status(page, "1 to 20")
    page.get_by_label("Order").select_option("gap")
    page.wait_for_url("**order=gap*")
    page.reload()
    assert get_hand_numbers(page)[0] == max(misses, key=lambda answer: answer["gap"])["hand"]
    assert_accessible(page)


def test_hand_number_opens_hand(page, evaluation_directory):
    page.goto(f"{(evaluation_directory / 'report.html').as_uri()}#hand-401")
    wait_for_status(page, "There is no hand 401.")
    page.get_by_role("spinbutton").fill("348")
    page.keyboard.press("Enter")
    wait_for_status(page, "Hand 348 of 400.")
    assert get_hand_numbers(page) == [348] and page.url.endswith("#hand-348")


def test_page_shows_outcome_call_id_and_review_of_each_answer(page, harness, server):
    server.script = [
        {"text": "I would call."},
        {"refusal": "No gambling."},
        {"status": 400, "text": "Overloaded."},
        {"text": f"```json\n{CALL_ANSWER}\n```"},
    ]
    harness.evaluate_mock("openai:mock", hand_count=4)
    call_ids = [call["id"] for call in harness.export_calls()]
    harness.run_command("audit", "reject", call_ids[0], "--note", HTML_INJECTION)
    harness.run_command("audit", "accept", call_ids[3])
    CliRunner().invoke(cli, ["report", str(harness.output_directory)])
    page.goto(harness.find_file("report.html").as_uri())
    expected_texts = [
        ["✗ malformed", "I would call.", "rejected", HTML_INJECTION],
        ["✗ refused", "No gambling.", "unreviewed"],
        ["✗ failed call", "HTTP 400", "Overloaded.", "not scored"],
        ["recovered", "accepted"],
    ]
    hand_texts = page.locator(".hand").all_inner_texts()
    for hand_text, call_id, texts in zip(hand_texts, call_ids, expected_texts, strict=True):
        assert [text for text in (call_id, *texts) if text not in hand_text] == []
    assert_accessible(page)
    page.get_by_label("Show").select_option("recovered")
    wait_for_status(page, "1 to 1 of 1.")
    assert get_hand_numbers(page) == [4]


def test_page_renders_model_text_literally_and_filters_failed_calls(page, harness, server):
    server.script = [
        {"text": HTML_INJECTION},
        {"text": json.dumps({"groups": [[HTML_INJECTION]], "claimed_score": -3})},
        {"status": 400, "raw": HTML_INJECTION},
    ]
    harness.evaluate_mock("openai:<b>&a b", "--task", "partition", hand_count=3)
    page.goto(harness.find_file("report.html").as_uri())
    assert ["onerror" in text for text in page.locator(".hand").all_inner_texts()] == [True] * 3
    assert_accessible(page)
    page.locator("tr", has_text="openai:").get_by_text("2 missed").click()
    wait_for_status(page, "1 to 2 of 2.")
    assert page.get_by_label("Player").input_value() == "openai:<b>&a b"
    page.get_by_label("Show").select_option("failed")
    wait_for_status(page, "1 to 1 of 1.")
    assert get_hand_numbers(page) == [3]
