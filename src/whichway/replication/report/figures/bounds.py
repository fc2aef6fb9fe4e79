"""The GPLVM's four bounds for each pair, under the log Bayes factor that they add up to."""

import numpy as np
import pandas as pd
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
from whichway.replication.report.measures.ablation import GPLVM_ENGINES, STANDARD_NORMAL, TERMS
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.study_scores import StudyScores

_ROLES = ("cause", "effect | cause", "effect", "cause | effect")
_MOST_NAMES = 30  # more would crowd the axis, so then only the pairs at its left end are named
_WORST_NAMED = 6
_SHORT_TITLE = 40  # characters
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
    figure = Figure(figsize=(WIDTH, 0.9 + 1.9 * len(panels)))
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
        pad=0.25,
    ).minorticks_off()
    figure.align_ylabels(grid[::2])
    add_remark(figure, notes.figure_remark(study, margins))
    return figure


def bounds_by_role(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair: the true direction's two bounds, then the other direction's."""
    bounds = rows[list(TERMS)].to_numpy(float) / rows[["rows"]].to_numpy(float) - STANDARD_NORMAL
    by_role = np.where(rows[["truth"]] > 0, bounds, np.roll(bounds, 2, axis=1))
    return pd.DataFrame(by_role, index=rows["pair"], columns=list(_ROLES))


def _draw_bayes_factors(axes: Axes, rows: pd.DataFrame, label: str) -> None:
    margin, edges = rows["margin"].to_numpy(), np.arange(len(rows) + 1)
    axes.stairs(np.maximum(margin, 0), edges, fill=True, color=FORWARD)
    axes.stairs(np.minimum(margin, 0), edges, fill=True, color=BACKWARD)
    if margin.min() > 0:
        _scale_for_sizes(axes, margin)
    else:
        _scale_for_signs(axes, margin)
    axes.set(xlim=(0, len(rows)), xticks=[], ylabel="Log Bayes\nfactor")
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.minorticks_off()
    axes.spines["bottom"].set_visible(False)
    failed = int(rows["failed"].sum())
    title = plot_text(label + (f" ({failed} failed)" if failed else ""))
    if len(title) > _SHORT_TITLE:
        title += "\n"  # a line of its own, above the outcome
    axes.set_title(title, loc="left")
    axes.set_title(_outcome(margin), loc="right", fontsize="small")


def _scale_for_sizes(axes: Axes, margin: np.ndarray) -> None:
    """When every pair is right, all that is left to show is by how much."""
    low, high = np.ceil(np.log10(margin.min()) - 1.2), np.ceil(np.log10(margin.max()))
    powers = np.arange(low, high + 1, np.ceil((high - low) / 4))
    axes.set(yscale="log", yticks=10**powers, ylim=(10**low, 10**high))


def _scale_for_signs(axes: Axes, margin: np.ndarray) -> None:
    decade = 10 ** np.ceil(np.log10(max(np.abs(margin).max(), 100)))
    middle = 10 ** (np.log10(decade) // 2)
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.set(yticks=[-decade, -middle, 0, middle, decade], ylim=(-decade, decade))


def _outcome(margin: np.ndarray) -> str:
    if margin.min() > 0:
        least, median = margin.min(), np.median(margin)
        return (
            f"All {len(margin)} right, by a median of {median:,.0f} nats and at least {least:,.1f}"
        )
    return f"{(margin > 0).sum()} right and {(margin < 0).sum()} wrong"


def _draw_bounds(axes: Axes, bounds: pd.DataFrame, norm: SymLogNorm) -> None:
    axes.pcolormesh(np.ma.masked_invalid(bounds.T), norm=norm, cmap=_COLOUR_MAP, rasterized=True)
    axes.invert_yaxis()
    axes.axhline(2, color="white", linewidth=2)
    axes.set_yticks(np.arange(len(_ROLES)) + 0.5, _ROLES)
    axes.tick_params(length=0)
    _name_pairs(axes, list(bounds.index))
    axes.spines[:].set_visible(False)


def _name_pairs(axes: Axes, pairs: list[str]) -> None:
    names = [plot_text(name if len(name) <= 10 else f"…{name[-9:]}") for name in pairs]
    if len(names) <= _MOST_NAMES:
        axes.set_xticks(np.arange(len(names)) + 0.5, names, rotation=90, fontsize="small")
        return
    axes.set_xticks([])
    first = ", ".join(names[:_WORST_NAMED])
    axes.set_xlabel(f"From the left: pairs {first}, …", loc="left", fontsize="small", color="0.35")
