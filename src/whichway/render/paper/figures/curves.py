"""A panel for each data set and a curve for each method: ROC, and accuracy by decision rate."""

from collections.abc import Callable
from itertools import cycle, product
from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from scipy.stats import binom

from whichway.data.column import Array
from whichway.evaluation.curves import accuracy_by_decision_rate, roc_curve
from whichway.evaluation.margins import with_margins
from whichway.evaluation.metrics import LEVEL
from whichway.evaluation.study import StudyScores
from whichway.render.escape import plot_text
from whichway.render.paper import notes
from whichway.render.style import GREY, PALETTE, WIDTH, add_remark, figure_style, not_run_figure

_COLUMNS = 3
_LEGEND_COLUMNS = 5
_DASHES = ("-", "--", ":", "-.")
_LIMITS = (-0.02, 1.02)  # a perfect method's curve runs along the edge
_TICKS = np.linspace(0, 1, 6)


def roc_figure(study: StudyScores) -> Figure:
    def chance(axes: Axes, _pairs: int) -> None:
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.5, zorder=0)

    return _panels(study, roc_curve, chance, ("False positive rate", "True positive rate"))


def decision_rate_figure(study: StudyScores) -> Figure:
    def chance(axes: Axes, pairs: int) -> None:
        decided = np.arange(1, pairs + 1)
        low, high = np.divide(binom.interval(LEVEL, decided, 0.5), decided)
        axes.fill_between(decided / pairs, low, high, color=GREY, alpha=0.2, linewidth=0, zorder=0)

    return _panels(study, accuracy_by_decision_rate, chance, ("Decision rate", "Accuracy"))


@figure_style()
def _panels(
    study: StudyScores,
    curve: Callable[[ArrayLike], tuple[Array, Array]],
    chance: Callable[[Axes, int], None],
    axis_labels: tuple[str, str],
) -> Figure:
    margins = with_margins(study.scores)
    if margins.empty:
        return not_run_figure("The study has no scores.", *notes.why_not_run(study, study.not_run))
    datasets = notes.in_order(study.datasets, margins["dataset"])
    lines = _line_styles(notes.in_order(study.methods, margins["method"]))
    columns = min(_COLUMNS, len(datasets))
    rows = ceil(len(datasets) / columns)
    legend_height = 0.2 * ceil(len(lines) / _LEGEND_COLUMNS)
    side = min(WIDTH / columns, WIDTH / 2)
    figure = Figure(figsize=(WIDTH, rows * side + legend_height + 0.3))
    for index, dataset in enumerate(datasets):
        axes = figure.add_subplot(rows, columns, index + 1)
        own = margins[margins["dataset"] == dataset]
        pairs = own["pair"].nunique()
        chance(axes, pairs)
        _draw_curves(axes, own, curve, lines)
        axes.set(xlim=_LIMITS, ylim=_LIMITS, xticks=_TICKS, yticks=_TICKS, aspect="equal")
        label = fill(plot_text(notes.dataset_label(study, dataset)), 32)
        axes.set_title(f"{label}\n{pairs} pairs")
        axes.set_xlabel(axis_labels[0] if index + columns >= len(datasets) else "")
        axes.set_ylabel(axis_labels[1] if index % columns == 0 else "")
    figure.legend(
        [Line2D([], [], **style) for style in lines.values()],
        [fill(plot_text(notes.method_label(study, method)), 20) for method in lines],
        loc="outside upper center",  # at the foot, cropping would move it onto the remark
        ncols=_LEGEND_COLUMNS,
        handlelength=2.6,
        borderpad=1.2,
    )
    add_remark(figure, notes.figure_remark(study, margins))
    return figure


def _draw_curves(
    axes: Axes,
    margins: pd.DataFrame,
    curve: Callable[[ArrayLike], tuple[Array, Array]],
    lines: dict[str, dict[str, Any]],
) -> None:
    for method, rows in margins.groupby("method"):
        if rows["failed"].all():  # its diagonal would look like a result
            continue
        x, y = curve(rows["margin"])
        sns.lineplot(x=x, y=y, estimator=None, sort=False, ax=axes, **lines[str(method)])


def _line_styles(methods: list[str]) -> dict[str, dict[str, Any]]:
    """The GPLVM is black, heavy and on top. The others differ by colour, then by dashes."""
    *colours, black = PALETTE
    others = cycle(product(_DASHES, colours))
    styles = {}
    for method in methods:
        if method == "gplvm":
            styles[method] = {"color": black, "linewidth": 1.7, "zorder": 3}
        else:
            dashes, colour = next(others)
            styles[method] = {"color": colour, "linestyle": dashes, "linewidth": 1.0}
    return styles
