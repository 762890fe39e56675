"""Conversion of a run to a pandas DataFrame."""

import pandas as pd

from pokerbot.journal.schema import Run, compute_chip_total
from pokerbot.reports.export import COLUMNS, build_row

_INTEGER_COLUMNS = ("hand_num", "pot_size", "to_call", "stack", "opponents")
_DTYPES = {**dict.fromkeys(_INTEGER_COLUMNS, "int64"), "equity_pct": "float64", "amount": "Int64"}


def build_decision_frame(run: Run) -> pd.DataFrame:
    """Return a row for each decision, with the columns of `hands.csv`.

    An unknown `action`, `amount`, `result` or `net_chips` is a missing value. `attrs` has the
    run's `total_chips`, which includes hands without rows, and `is_total_complete`.
    """
    rows = [build_row(hand, record) for hand, record in run.iter_decisions()]
    has_all_chips = all(row["net_chips"] is not None for row in rows)
    dtypes = _DTYPES | {"net_chips": "int64" if has_all_chips else "Int64"}
    frame = pd.DataFrame(rows, columns=list(COLUMNS)).astype(dtypes)
    frame.attrs["total_chips"], frame.attrs["is_total_complete"] = compute_chip_total(run.hands)
    return frame
