"""The GPLVM's four bounds for each pair, under the log Bayes factor that they add up to."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure

from whichway.base.escape import plot_text
from whichway.base.plot_style import (
    BACKWARD,
    FORWARD,
    WIDTH,
    add_remark,
    figure_style,
    not_run_figure,
)
from whichway.replication.report import captions as notes
from whichway.replication.report.measures.ablation import GPLVM_ENGINES, TERMS
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.study_scores import StudyScores

_ROLES = ("cause", "effect | cause", "effect", "cause | effect")
_STANDARD_NORMAL = -0.5 * np.log(2 * np.pi * np.e)  # its log likelihood a row, on unit variance
_NAME_POINTS = 7.5  # the size of a pair's name
_NAMES_IN_A_LINE = 50  # more would overlap, so up to twice as many alternate between two lines
_COLOUR_MAP = "PRGn"
_COLOUR_TICKS = (-3, -1, -0.3, 0, 0.3, 1, 3)  # nats a row; few bounds lie beyond


@figure_style()
def bounds_figure(study: StudyScores) -> Figure:
    margins = with_margins(study.scores[study.scores["method"].isin(GPLVM_ENGINES)])
    if margins["failed"].all():
        reasons = notes.why_not_run(study, study.not_run)
        return not_run_figure("The study has no GPLVM bounds.", *reasons)
    panels = [
        (f"{notes.dataset_label(study, dataset)}: {notes.method_label(study, str(method))}", rows)
        for dataset in notes.in_order(study.datasets, margins["dataset"])
        for method, rows in margins[margins["dataset"] == dataset].groupby("method")
    ]
    figure = Figure(figsize=(WIDTH, 0.9 + 2.2 * len(panels)))
    grid = figure.subplots(2 * len(panels), height_ratios=[1.3, 1] * len(panels))
    norm = SymLogNorm(0.3, vmin=_COLOUR_TICKS[0], vmax=_COLOUR_TICKS[-1], linscale=0.6)
    for (title, rows), (above, below) in zip(panels, grid.reshape(-1, 2), strict=True):
        ranked = rows.sort_values("margin", kind="stable")
        _draw_bayes_factors(above, ranked, title)
        _draw_bounds(below, bounds_by_role(ranked), norm)
    figure.colorbar(
        ScalarMappable(norm, _COLOUR_MAP),
        ax=grid[-1],
        location="bottom",
        label="Bound, in nats a row above a standard normal",
        ticks=_COLOUR_TICKS,
        format="%g",
        extend="both",
        shrink=0.5,
        aspect=40,
        pad=0.15,
    ).minorticks_off()
    figure.align_ylabels(grid[::2])
    add_remark(figure, notes.figure_remark(study, margins))
    return figure


def bounds_by_role(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair: the true direction's two bounds, then the other direction's."""
    bounds = rows[list(TERMS)].to_numpy(float) / rows[["rows"]].to_numpy(float) - _STANDARD_NORMAL
    by_role = np.where(rows[["truth"]] > 0, bounds, np.roll(bounds, 2, axis=1))
    return pd.DataFrame(by_role, index=rows["pair"], columns=list(_ROLES))


def _draw_bayes_factors(axes: Axes, rows: pd.DataFrame, label: str) -> None:
    margin, edges = rows["margin"].to_numpy(), np.arange(len(rows) + 1)
    right, wrong = int((margin > 0).sum()), int((margin < 0).sum())
    axes.stairs(np.maximum(margin, 0), edges, fill=True, color=FORWARD, label=f"{right} right")
    axes.stairs(np.minimum(margin, 0), edges, fill=True, color=BACKWARD, label=f"{wrong} wrong")
    decade = 10 ** np.ceil(np.log10(max(np.abs(margin).max(), 100)))
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.set(xlim=(0, len(rows)), xticks=[], ylim=(-decade, decade))
    middle = 10 ** (np.log10(decade) // 2)
    axes.set_yticks([-decade, -middle, 0, middle, decade])
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.minorticks_off()
    axes.set_ylabel("Log Bayes\nfactor")
    axes.spines["bottom"].set_visible(False)
    failed = int(rows["failed"].sum())
    axes.set_title(plot_text(label + (f" ({failed} failed)" if failed else "")), loc="left")
    axes.legend(loc="lower right", ncols=2, borderaxespad=0)


def _draw_bounds(axes: Axes, bounds: pd.DataFrame, norm: SymLogNorm) -> None:
    axes.pcolormesh(np.ma.masked_invalid(bounds.T), norm=norm, cmap=_COLOUR_MAP, rasterized=True)
    axes.invert_yaxis()
    axes.axhline(2, color="white", linewidth=2)
    axes.set_yticks(np.arange(len(_ROLES)) + 0.5, _ROLES)
    axes.tick_params(length=0)
    _name_pairs(axes, list(bounds.index) if len(bounds) <= 2 * _NAMES_IN_A_LINE else [])
    sns.despine(ax=axes, left=True, bottom=True)


def _name_pairs(axes: Axes, pairs: list[str]) -> None:
    names = [name if len(name) <= 10 else f"…{name[-9:]}" for name in pairs]
    lines = 1 if len(names) <= _NAMES_IN_A_LINE else 2
    places, texts = np.arange(len(names)) + 0.5, [*map(plot_text, names)]
    longest = 0.65 * _NAME_POINTS * max(map(len, names), default=0)  # a digit's width, in points
    for line in range(lines):
        axes.set_xticks(places[line::lines], texts[line::lines], minor=bool(line))
        axes.tick_params(
            axis="x",
            which="minor" if line else "major",
            length=2 + line * (longest + 2),
            pad=1,
            width=0.3,
            color="0.75",
            labelrotation=90,
            labelsize=_NAME_POINTS,
        )
