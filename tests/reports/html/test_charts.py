"""Decimation of long charts."""

import numpy as np

from pokerbot.reports.html import charts


def test_render_line_chart_long_series_keeps_extremes():
    values = np.zeros(50_000)
    values[12_345] = 8000
    chart = charts.render_line_chart(np.arange(1.0, 50_001), [values], [("#", "")] * 50_000)
    assert len(chart) < 40_000 and 'cy="0.0%"' in chart and ">8,000<" in chart


def test_render_strip_chart_long_row_is_limited():
    chart = charts.render_strip_chart({"Fold": np.linspace(0, 100, 50_000)}, [], 50)
    assert chart.count("<circle") == 50
