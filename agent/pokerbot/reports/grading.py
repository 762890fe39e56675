"""Validation of a directory of deliverables against the graded exercise's rules."""

import csv
import json
import re
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageStat

from pokerbot.journal.run_directory import FINAL_TABLE_FILENAME
from pokerbot.reports.export import TASK_COLUMNS

CAVEAT = "This cannot stand in for a vision judge: nobody has looked at the pictures."
_FRAMEWORK_PATTERN = "|".join(f"poker_{name}" for name in ("solver", "ai_agent"))
_POSTFLOP_STREETS = {"flop", "turn", "river"}

type _Outcome = tuple[bool, str]
"""Whether a rule is satisfied, and the value that was found."""


class Check(NamedTuple):
    """One rule's outcome. The field names are the keys of `grade --json`."""

    rule: str
    passed: bool
    detail: str


def grade_directory(directory: Path, *, scripts: bool = True) -> list[Check]:
    """Apply each rule. A missing or invalid file fails the rules that read it.

    With `scripts`, also search the Python files under `directory` for forbidden imports.
    """
    grader = _Grader(directory)
    column_rules = {
        "hole_cards look like Ah Kd": r"[2-9TJQKA][shdc]\s+[2-9TJQKA][shdc]",
        "equity_pct is from 0 to 100": r"100(\.0*)?|\d?\d(\.\d*)?",
        "decision is Fold, Call or Raise": "[Ff]old|[Cc]all|[Rr]aise",
        "result is W, L or Fold": "[WLwl]|[Ff]old",
    }
    rules: dict[str, Callable[[], _Outcome]] = {
        "hands.csv has at least 10 rows": lambda: _check_min_count(len(grader.rows), 10),
        "hands.csv has the eight required columns": grader.check_header,
        **{
            rule: partial(grader.check_column, rule.split()[0], pattern)
            for rule, pattern in column_rules.items()
        },
        "streets cover preflop and postflop": grader.check_streets,
        "folds have less equity than calls": grader.check_mean_equities,
        "equity_log.json has at least 12 entries": grader.check_equity_log,
        "there are at least 10 hand_*.png, and one for each row": grader.check_screenshot_count,
        "final_table.png has a pixel deviation above 40": grader.check_final_table,
        "summary.md tells of hands, wins and chips": grader.check_summary,
    }
    if scripts:
        rules["no Python file in the folder imports a poker AI framework"] = grader.check_imports
    return [Check(rule, *_apply_rule(check)) for rule, check in rules.items()]


def _apply_rule(check: Callable[[], _Outcome]) -> _Outcome:
    try:
        return check()
    except FileNotFoundError as error:
        return False, f"{Path(error.filename).name} is missing"
    except KeyError as error:
        return False, f"hands.csv has no column {error}"
    except RecursionError:
        return False, "cannot be read: JSON is nested too deeply"
    except (OSError, ValueError, csv.Error, Image.DecompressionBombError) as error:
        return False, f"cannot be read: {error}"


def _check_min_count(count: int, min_count: int) -> _Outcome:
    return count >= min_count, f"found {count}"


class _Grader:
    def __init__(self, directory: Path) -> None:
        self._directory = directory

    @cached_property
    def rows(self) -> list[dict[str, str]]:
        """The rows of `hands.csv`. As in the exercise's grader, a byte-order mark is kept."""
        with (self._directory / "hands.csv").open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream, restval=""))

    def _get_column(self, name: str) -> list[str]:
        return [row[name].strip() for row in self.rows]

    def check_header(self) -> _Outcome:
        header = list(self.rows[0]) if self.rows else []
        if missing_columns := [name for name in TASK_COLUMNS if name not in header]:
            return False, f"missing {', '.join(missing_columns)}; found {header}"
        return True, "all present"

    def check_column(self, name: str, pattern: str) -> _Outcome:
        for line_number, value in enumerate(self._get_column(name), 2):
            if not re.fullmatch(pattern, value):
                return False, f"line {line_number} has {value!r}"
        return bool(self.rows), f"{len(self.rows)} rows"

    def check_streets(self) -> _Outcome:
        streets = {street.lower() for street in self._get_column("street")}
        has_both = "preflop" in streets and bool(streets & _POSTFLOP_STREETS)
        return has_both, f"found {sorted(streets)}"

    def check_mean_equities(self) -> _Outcome:
        """Compare folds with calls, as the exercise's text does, and with calls and raises."""
        equities = map(float, self._get_column("equity_pct"))
        pairs = list(zip(self._get_column("decision"), equities, strict=True))
        folds, calls, raises = (
            [equity for decision, equity in pairs if decision.lower() == verdict]
            for verdict in ("fold", "call", "raise")
        )
        if not folds or not calls + raises:
            return False, "needs at least one Fold row and one Call or Raise row"
        call_mean = min(fmean(calls or raises), fmean(calls + raises))
        return fmean(folds) < call_mean, f"means of {fmean(folds):.1f} and {call_mean:.1f}"

    def check_equity_log(self) -> _Outcome:
        entries = json.loads((self._directory / "equity_log.json").read_text("utf-8"))
        if not isinstance(entries, list):
            return False, "not a list"
        return _check_min_count(len(entries), 12)

    def check_screenshot_count(self) -> _Outcome:
        screenshot_count = len(list(self._directory.glob("hand_*.png")))
        return _check_min_count(screenshot_count, max(10, len(self.rows)))

    def check_final_table(self) -> _Outcome:
        with Image.open(self._directory / FINAL_TABLE_FILENAME) as image:
            histogram = np.reshape(image.convert("RGB").histogram(), (3, 256)).sum(axis=0)
        standard_deviation = ImageStat.Stat(histogram.tolist()).stddev[0]
        return standard_deviation > 40, f"{standard_deviation:.1f}"

    def check_summary(self) -> _Outcome:
        text = (self._directory / "summary.md").read_text("utf-8", errors="ignore").lower()
        missing_words = [word for word in ("hand", "win", "chip") if word not in text]
        if missing_words and not all(word in text for word in ("手数", "胜", "筹码")):
            return False, f"does not contain {', '.join(missing_words)}"
        return True, "all present"

    def check_imports(self) -> _Outcome:
        import_pattern = rf"\b(import|from)\s+({_FRAMEWORK_PATTERN})"
        for file in self._directory.rglob("*.py"):
            if re.search(import_pattern, file.read_text(errors="ignore")):
                return False, f"{file} does"
        return True, "none does"
