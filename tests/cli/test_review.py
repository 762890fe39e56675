"""The `review` command."""

import json

from support.journals import FOLD, make_hand, make_start, number_hands, write_journal


def test_review_json_has_loss_and_leaks_of_each_run_once(pokerbot, tmp_path):
    hands = number_hands([make_hand("As Ks", "Ah 7d 2c", 50, 40, 0, FOLD)] * 6)
    write_journal(tmp_path / "run", make_start(), *hands)
    process = pokerbot("review", "run", "./run", "--json", "--out", "page")
    review = json.loads(process.stdout)
    assert review["hands"] == 6 and review["loss_bb_per_100"] > 100
    assert (review["leaks"][0]["name"], review["leaks"][0]["count"]) == ("folding_free_checks", 6)
    assert "Practice your mistakes" in (tmp_path / "page/review.html").read_text()
    assert [file.name for file in (tmp_path / "run").iterdir()] == ["run.jsonl"]


def test_review_directory_without_run_fails_and_writes_nothing(pokerbot, tmp_path):
    process = pokerbot("review", ".")
    assert process.returncode == 1 and "contains no run" in process.stderr
    assert not list(tmp_path.iterdir())
