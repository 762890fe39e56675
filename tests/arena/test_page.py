import shutil

from pokerbot.arena.report import write_report
from pokerbot.journal.reader import read_run
from support import PROJECT_ROOT
from support import browser as chromium
from support.browser import assert_accessible
from support.simulation import append_series

browser, page = chromium.browser, chromium.page
JOURNAL_FILE = PROJECT_ROOT / "tests/data/released-0.2.1/arena/arena.jsonl"


def test_page_is_accessible_and_links_to_each_game_and_back(page, tmp_path):
    shutil.copy(JOURNAL_FILE, tmp_path)
    append_series(tmp_path, "<b>model", 3, 5, answers={"malformed": 2})
    write_report(tmp_path, print)
    page.goto(arena_url := (tmp_path / "arena.html").as_uri())
    assert "<b>model: 10 of 10 answers were unusable" in page.inner_text("main")
    page.click("summary >> nth=0")
    assert_accessible(page)

    page.click("a:text-is('Game 2') >> nth=0")
    page.get_by_text("Game 2: out in place 3").first.wait_for()
    page.get_by_text("Back to the arena").first.click()
    page.wait_for_url(arena_url)


def test_write_report_exports_lost_and_won_games_as_runs(tmp_path):
    shutil.copy(JOURNAL_FILE, tmp_path)
    _, runs = write_report(tmp_path, print)
    directory_names = [run.relative_directory.name for run in runs]
    assert directory_names == ["threshold-lost", "pot-odds-lost", "pot-odds-won"]
    lost_run = read_run(tmp_path / "runs/threshold-lost")
    assert "Games that threshold lost in simulation (2 of 2)" in lost_run.start.strategy
    assert [(game.game, game.place) for game in lost_run.games] == [(1, 2), (2, 3)]
    assert sum(hand.net_chips for hand in lost_run.hands) == -2000
