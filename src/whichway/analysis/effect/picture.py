"""The average outcome along x with its band, above the rows that it rests on."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from whichway.analysis.effect.text import Report
from whichway.base.column import Array
from whichway.base.plot_style import BACKWARD, FORWARD, GREY, WIDTH, figure_style
from whichway.base.user_figure import UserFigure, label

_AS_POINTS = 12  # values of x; so few are drawn one by one
_UPRIGHT = 6  # arms whose names fit side by side
_LOG_RATIO = 100  # of the largest x to the smallest, from which a linear axis hides most rows


@figure_style()
def draw(report: Report) -> Figure:
    sizing, figure = report.sizing, UserFigure(figsize=(0.8 * WIDTH, 4.2))
    axes, below = figure.subplots(2, sharex=True, height_ratios=(6, 1))
    places = np.arange(len(sizing.places)) if sizing.arms else _on_axis(report, sizing.places)
    means, low, high = np.array(sizing.curve).T
    if sizing.arms or len(places) <= _AS_POINTS:
        axes.errorbar(places, means, (means - low, high - means), fmt="o", c=FORWARD, capsize=3)
        axes.plot(places, means, c=FORWARD, lw=0.8, visible=not sizing.arms)
    else:
        for part in np.split(np.arange(len(places)), np.flatnonzero(sizing.gaps) + 1):
            axes.fill_between(places[part], low[part], high[part], fc=FORWARD, alpha=0.2, lw=0)
            axes.plot(places[part], means[part], c=FORWARD, marker="o" * (len(part) == 1))
    if sizing.arms:
        _name_arms(below, report, places)
    else:
        _mark_numbers(axes, report)
    _draw_rows(below, report, places)

    outcome = report.outcome.removeprefix("the ")
    if report.event is None:
        outcome = f"average {outcome}" + f" ({report.y.unit}s)" * bool(report.y.levels)
    else:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel(label(f"{outcome}, with 95% interval", 44, 2))
    below.set_xlabel(label(report.x.name, 70))
    figure.suptitle(label(report.headline(), 80, 4), size="medium")
    caveat = "This is an effect only if no common cause was left out."
    figure.supxlabel(caveat, size="x-small", color="0.35")
    figure.align_ylabels()
    figure.use_fallback_fonts()
    return figure


def _on_axis(report: Report, values: Array) -> np.ndarray:
    return (values * 86_400).astype("datetime64[s]") if report.x.is_date else values


def _name_arms(axes: Axes, report: Report, places: np.ndarray) -> None:
    upright = len(places) <= _UPRIGHT
    names = [label(report.x.shown(arm), 14, 1 + upright) for arm in report.sizing.places]
    axes.set_xticks(places, names, rotation=0 if upright else 90)
    axes.set_xlim(-0.6, len(places) - 0.4)


def _mark_numbers(axes: Axes, report: Report) -> None:
    first, *_, last = places = report.sizing.places
    skewed = np.median(np.repeat(places, report.sizing.counts)) < last / 10
    if first > 0 and last > _LOG_RATIO * first and skewed and not report.x.is_date:
        axes.set_xscale("log")
    for value in _on_axis(report, np.ravel(report.sizing.ends)):
        axes.axvline(value, c=BACKWARD, lw=0.8, ls="--")


def _draw_rows(axes: Axes, report: Report, places: np.ndarray) -> None:
    """Draw the number of rows at each of a few values, or else a tick for each half per cent."""
    sizing = report.sizing
    if sizing.arms or len(places) <= _AS_POINTS:
        axes.vlines(places, 0, sizing.counts, color=GREY, lw=6)
        axes.set_ylim(bottom=0)
    else:
        axes.vlines(_on_axis(report, sizing.quantiles), 0, 1, color=GREY, lw=0.5)
        axes.set_yticks([])
    axes.set_ylabel("rows")
    if report.x.is_date:
        axes.tick_params("x", labelrotation=30)
