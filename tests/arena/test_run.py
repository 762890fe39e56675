"""Whole simulated arenas, with worker processes."""

import json
import shlex
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from pokerbot import api
from pokerbot.arena.journal import ArenaJournal
from pokerbot.arena.series import SAMPLED_GAME_COUNT
from pokerbot.errors import PokerbotError
from pokerbot.poker import Decision
from support import language_models

server = language_models.server
SHORT_GAMES = {"simulate": True, "start_cash": 1000, "small_blind": 250, "jobs": 1}
POKERBOT = Path(sys.executable).with_name("pokerbot")
USER_STRATEGY = """
import os, random, subprocess, time
from pathlib import Path
from pokerbot.poker import Decision
DIRECTORY, DECISIONS = Path(__file__).parent, []
print("loading")
os.chdir("/")
def play(spot):
    os.write(1, b".")
    DECISIONS.append(spot)
    if len(DECISIONS) > int(os.environ.get("MAX_DECISIONS", 10**9)):
        subprocess.Popen(["sleep", "300"])
        (DIRECTORY / "blocked").touch()
        time.sleep(300)
    return Decision(os.environ.get("VERDICT") or random.choice(["Call", "Raise"]))
def debug(spot):
    if not DECISIONS:
        DECISIONS.append(spot)
        breakpoint()
    return Decision("Raise", amount=spot.stack)
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def get_process_status(pid):
    """Return a process's state and its parent's ID."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return "Z", None


def list_descendants(pid):
    pids = (path.name for path in Path("/proc").glob("[0-9]*"))
    children = [child for child in pids if get_process_status(child)[1] == str(pid)]
    return children + [descendant for child in children for descendant in list_descendants(child)]


@pytest.fixture(autouse=True)
def write_user_strategy(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(USER_STRATEGY)
    monkeypatch.chdir(tmp_path)


def test_arena_result_is_independent_of_jobs_and_resumption(capfd):
    play = partial(api.arena, "mine:play", opponents=["./mine.py:play"], seed=7, **SHORT_GAMES)
    game_count = SAMPLED_GAME_COUNT + 20
    (expected,) = play(games=game_count, out="first", jobs=2)
    play(games=5, out="second")
    assert play(games=game_count, out="second", resume=True) == [expected]
    first_lines, second_lines = (
        Path(name, "arena.jsonl").read_text().splitlines()[2:] for name in ("first", "second")
    )
    assert first_lines == second_lines and capfd.readouterr().out == ""

    games, decisions = api.load_games("first"), api.load_run("first")
    assert (len(games), games.won.mean()) == (game_count, expected.win_rate)
    assert games.has_hands.tolist() == [True] * SAMPLED_GAME_COUNT + [False] * 20
    assert set(decisions.game) == set(games.game[games.has_hands])
    assert not decisions.biased_sample.any()


def test_arena_user_strategy_plays_new_series_when_environment_changes(monkeypatch):
    play = partial(api.arena, "mine:play", games=20, **SHORT_GAMES)
    monkeypatch.setenv("VERDICT", "Raise")
    (first,) = play()
    monkeypatch.setenv("VERDICT", "Fold")
    second, previous = play(compare_previous=True)
    assert second.wins < first.wins == previous.wins
    assert (previous.strategy, second.versus[0].paired) == ("mine:play (earlier 1)", True)

    journal_text = Path("results/simulated/arena.jsonl").read_text()
    Path("mine.py").write_text(USER_STRATEGY + "# edited\n")
    with pytest.raises(PokerbotError, match=r"cannot resume.*its source has changed"):
        play(resume=True)
    assert Path("results/simulated/arena.jsonl").read_text() == journal_text
    with pytest.raises(PokerbotError, match="contains simulated games"):
        api.arena("pot-odds", out="results/simulated")


def test_arena_built_in_resumes_and_function_plays_like_its_name():
    def play_all_in(spot, extra_chips):
        return Decision("Raise", amount=spot.stack + extra_chips)

    api.arena("All_In", games=5, **SHORT_GAMES)
    built_in, function = api.arena(
        "all-in", partial(play_all_in, extra_chips=0), games=10, **SHORT_GAMES
    )
    assert (function.strategy, function.hands) == ("play_all_in(extra_chips=0)", built_in.hands)
    assert built_in.versus[0].win_rate == 0
    series = ArenaJournal(Path("results/simulated")).series
    assert [item.game_count for item in series] == [10, 10]


def test_arena_counts_unusable_answers_of_model_in_any_seat(server):
    server.select_response = lambda body: {"text": "nonsense"} if len(server.requests) % 3 else {}
    model = f"openai:mock(base_url={server.url!r}, mocked=True)"
    (standing,) = api.arena(model, opponents=[model], games=2, **SHORT_GAMES)
    answer_count = sum(standing.answers.values()) + sum(standing.opponent_answers.values())
    assert answer_count == len(server.requests)
    assert standing.unusable_answers >= standing.answers["malformed"] > 0
    assert standing.unusable_opponent_answers >= standing.opponent_answers["malformed"] > 0
    assert "answers were unusable" in Path("results/simulated/arena.html").read_text()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_arena_stopped_by_signal_leaves_no_process(tmp_path, monkeypatch, signal_number):
    monkeypatch.setenv("MAX_DECISIONS", "200")
    arguments = ["arena", "--simulate", "--strategy", "mine:play", "--jobs", "1", "--json"]
    with subprocess.Popen(
        [POKERBOT, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # ignored in background
    ) as arena:
        try:
            wait_until((tmp_path / "blocked").exists)
            descendants = list_descendants(arena.pid)
            arena.send_signal(signal_number)
            output, errors = arena.communicate(timeout=120)
        finally:
            arena.kill()
    assert len(descendants) >= 2
    wait_until(lambda: all(get_process_status(pid)[0] == "Z" for pid in descendants))
    if signal_number == signal.SIGINT:
        journal = tmp_path / "results/simulated/arena.jsonl"
        assert json.loads(output)["games"] == journal.read_text().count('"ended"') > 0
        assert journal.with_suffix(".html").exists()
        assert f"To resume: {shlex.join(['pokerbot', *arguments, '--resume'])}\n" in errors


def test_arena_with_one_job_connects_debugger_to_standard_input():
    arguments = ["arena", "--simulate", "--strategy", "mine:debug", "--jobs", "1", "--games", "1"]
    result = subprocess.run(
        [POKERBOT, *arguments], input="p spot.big_blind * 1001\nc\n", capture_output=True, text=True
    )
    assert result.returncode == 0 and "(Pdb) 20020" in result.stderr


@pytest.mark.parametrize(
    ("filename", "content"),
    [
        ("arena.jsonl", "my notes"),
        ("arena.jsonl", '{"score": 1}'),
        ("arena.jsonl", '{"type": "ended", "game": 1, "place": 1, "cause": null}\n'),
        ("arena.html", "<title>My pokerbot arena</title>"),
    ],
)
def test_arena_refuses_to_overwrite_foreign_file(tmp_path, filename, content):
    (directory := tmp_path / "out").mkdir()
    (directory / filename).write_text(content)
    with pytest.raises(PokerbotError, match=filename):
        api.arena("pot-odds", out=directory, **SHORT_GAMES)
    assert {file.name: file.read_text() for file in directory.iterdir()} == {filename: content}


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"opponents": ["all-in"]}, "--opponent requires --simulate"),
        ({"seed": 1}, "--seed requires --simulate"),
        ({"simulate": True, "opponents": ["all-in"] * 2}, "2 opponents require --players 3"),
        ({"simulate": True, "opponents": ["al-in"]}, "unknown strategy 'al-in'"),
        ({"games": 0}, "games must be at least 1, not 0"),
    ],
)
def test_arena_invalid_options_raise_before_writing(options, expected_message):
    with pytest.raises(PokerbotError, match=expected_message):
        api.arena("pot-odds", **options)
    assert not Path("results").exists()
