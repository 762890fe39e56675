"""SVG charts. Coordinates are percentages, so that labels keep their size at any width."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from pokerbot.reports import html

_BUCKET_COUNT = 150
_INVERSE_GOLDEN_RATIO = 0.618034


class Axis(NamedTuple):
    minimum: float
    maximum: float

    @classmethod
    def from_values(cls, *values: float) -> Axis:
        """Return the smallest non-empty axis that contains 0 and `values`."""
        return cls(min(0, *values), max(0, *values) if any(values) else 1)

    def to_percent(self, value: float) -> float:
        return round(100 * (float(value) - self.minimum) / (self.maximum - self.minimum), 2)

    def get_ticks(self, min_step: float = 0) -> list[tuple[float, str]]:
        """Return the position and label of up to 6 round values, at least `min_step` apart.

        >>> Axis(-100, 300).get_ticks()
        [(0.0, '−100'), (25.0, '0'), (50.0, '100'), (75.0, '200'), (100.0, '300')]
        """
        min_step = max(min_step, (self.maximum - self.minimum) / 5)
        magnitude = 10.0 ** math.floor(math.log10(min_step))
        step = next(
            magnitude * factor for factor in (1, 2, 5, 10) if magnitude * factor >= min_step
        )
        decimal_places = max(0, -math.floor(math.log10(step)))
        indices = range(math.ceil(self.minimum / step), math.floor(self.maximum / step) + 1)
        return [
            (self.to_percent(index * step), f"{index * step:,.{decimal_places}f}".replace("-", "−"))
            for index in indices
        ]


def render_bar_chart(
    labels: Sequence[str],
    values: Sequence[float],
    intervals: Sequence[tuple[float, float] | None],
    *,
    limits: tuple[float, float] | None = None,
) -> Markup:
    """Render a horizontal bar for each value, with an error bar for each interval."""
    bounds = [bound for interval in intervals for bound in interval or ()]
    axis = Axis(*limits) if limits else Axis.from_values(*values, *bounds)
    bars = zip(labels, values, intervals, strict=True)
    return html.get_macro("charts.html", "render_bars")(bars, axis)


def render_line_chart(
    x_values: NDArray[np.float64],
    series: Sequence[NDArray[np.float64]],
    links: Sequence[tuple[str, str]],
) -> Markup:
    """Render a line from the origin for each of `series`, with min-max decimation.

    Point i of the first series is a link with the URL and title `links[i]`.
    """
    x_axis = Axis(0, max(1, x_values[-1]))
    y_axis = Axis.from_values(float(np.min(series)), float(np.max(series)))
    lines = []
    for values in series:
        indices = {len(values) - 1}
        for bucket in np.array_split(np.arange(len(values)), min(len(values), _BUCKET_COUNT)):
            indices |= {int(bucket[values[bucket].argmin()]), int(bucket[values[bucket].argmax()])}
        lines.append(
            [
                (x_axis.to_percent(x_values[index]), y_axis.to_percent(values[index]), links[index])
                for index in sorted(indices)
            ]
        )
    return html.get_macro("charts.html", "render_lines")(lines, x_axis, y_axis)


def render_strip_chart(
    rows: Mapping[str, Sequence[float]], thresholds: Sequence[float], max_dot_count: int
) -> Markup:
    """Render a jittered strip of values from 0 to 100 for each row, and a line at each threshold.

    A longer row is reduced to `max_dot_count` evenly spaced quantiles, including both extremes.
    """
    dots = {}
    for name, values in rows.items():
        ranks = np.linspace(0, len(values) - 1, min(max_dot_count, len(values))).round().astype(int)
        jitter = 15 + 70 * ((0.5 + _INVERSE_GOLDEN_RATIO * np.arange(len(ranks))) % 1)
        dots[name] = np.c_[np.sort(values)[ranks], jitter].round(1).tolist()
    return html.get_macro("charts.html", "render_strips")(dots, thresholds, Axis(0, 100))
