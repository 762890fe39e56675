"""An evaluation's directory: writing its JSON, CSV and page, and rebuilding them."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from pokerbot.errors import PokerbotError
from pokerbot.evaluation.formatting import format_csv
from pokerbot.evaluation.page import render_evaluation
from pokerbot.evaluation.results import Results, group_by_player
from pokerbot.evaluation.tasks import Problem, Task, make_task
from pokerbot.journal.derived_files import write_derived_file
from pokerbot.llm.audit_log import AuditLog

_RESULTS_FILE = "results.json"
_ANSWERS_FILE = "answers.csv"
_PAGE_FILE = "report.html"


def export_evaluation(
    results: Results,
    task: Task[Any, Any],
    problems: Sequence[Problem],
    output_directory: Path,
    on_message: Callable[[str], None],
) -> Path:
    """Write the files in a subdirectory of `output_directory`, and return the page's path.

    The subdirectory's name has a digest of the results without their reviews, so that different
    results never overwrite each other.
    """
    players = [row.player for row in results.scoreboard]
    digest = hashlib.sha256(msgspec.json.encode([players, results.baseline, results.models]))
    for answer in results.answers:
        digest.update(msgspec.json.encode(replace(answer, decision=None, note=None)))
    name = f"{results.task}-{results.seed}-{results.hands}-{digest.hexdigest()[:8]}"
    return _write_files(results, task, problems, output_directory / name, on_message)


def find_evaluations(directory: Path) -> list[Path]:
    """Return `directory` if it is an evaluation's, and otherwise the subdirectories that are."""
    for pattern in (_RESULTS_FILE, f"*/{_RESULTS_FILE}"):
        if directories := [
            path.parent
            for path in sorted(directory.glob(pattern))
            if path.with_name(_ANSWERS_FILE).exists()
            or path.parent.name.startswith(("spots-", "partition-"))
        ]:
            return directories
    return []


def rebuild_evaluation(directory: Path, on_message: Callable[[str], None]) -> Path:
    """Rewrite the files with the current reviews, making no call, and return the page's path.

    A call that has no review in the parent directory's audit log keeps its stored one.
    """
    results = load_results(directory / _RESULTS_FILE)
    _, reviews = AuditLog(directory.resolve().parent, on_message).read_entries()
    for answer in results.answers:
        if review := reviews.get(answer.call or ""):
            answer.decision, answer.note = review.decision, review.note
    task = make_task(results.task, results.cards)
    problems = [task.deal_problem(results.seed + index) for index in range(results.hands)]
    return _write_files(results, task, problems, directory, on_message)


def load_results(path: Path) -> Results:
    """Read a `results.json` of this or an earlier release."""
    try:
        results = msgspec.json.decode(path.read_text("utf-8-sig"), type=Results)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise PokerbotError(f"{path} is not an evaluation's results, version 1: {error}") from error
    results.baseline = results.baseline or make_task(results.task).default_baseline
    answers_by_player = group_by_player(results.answers)
    for name in ("exact", results.baseline, *results.models, *answers_by_player):
        hand_numbers = [answer.hand for answer in answers_by_player.get(name, ())]
        expected_numbers = list(range(1, len(hand_numbers) + 1))
        if not 0 < results.hands == len(hand_numbers) or hand_numbers != expected_numbers:
            raise PokerbotError(f"{path} lacks {name}'s answers on hands 1 to {results.hands}")
    if results.task == "partition" and not results.cards:
        results.cards = len(results.answers[0].question.removeprefix("Hand:").split())
    return results


def _write_files(
    results: Results,
    task: Task[Any, Any],
    problems: Sequence[Problem],
    directory: Path,
    on_message: Callable[[str], None],
) -> Path:
    contents = {
        _RESULTS_FILE: msgspec.json.encode(results) + b"\n",
        _ANSWERS_FILE: format_csv([asdict(answer) for answer in results.answers]).encode(),
        _PAGE_FILE: render_evaluation(results, task, problems).encode(),
    }
    directory.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        write_derived_file(directory / name, content, on_message)
    return directory / _PAGE_FILE
