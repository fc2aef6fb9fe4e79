"""An effect's picture: what its design makes most telling, above the warnings that matter."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from whichway.analysis.effect.sizing import Contrast, SinceStart, Survival
from whichway.analysis.effect.text import Report
from whichway.base.column import Array
from whichway.base.plot_style import BACKWARD, FORWARD, GREY, PALETTE, WIDTH, figure_style
from whichway.base.user_figure import UserFigure, label

_AS_POINTS = 12  # values of x; so few are drawn one by one
_UPRIGHT = 6  # arms whose names fit side by side
_LOG_RATIO = 100  # of the largest x to the smallest, from which a linear axis hides most rows
_MOST_WARNINGS = 4
_CAVEAT = "This is an effect only if no common cause was left out."


@figure_style()
def draw(report: Report, warnings: Sequence[str]) -> Figure:
    sizing = report.sizing
    lines = [label(text, 110, 3) for text in warnings[:_MOST_WARNINGS]] or [_CAVEAT]
    if len(warnings) > _MOST_WARNINGS:
        lines.append(f"The printed result has {len(warnings) - _MOST_WARNINGS} more.")
    footer = "\n".join(lines)
    height = 4.2
    if sizing.subgroups or sizing.instruments:
        height = 2.2 + 0.22 * (len(sizing.subgroups.labels) if sizing.subgroups else 1)
    figure = UserFigure(figsize=(0.8 * WIDTH, height + 0.12 * footer.count("\n")))

    if sizing.subgroups:
        names = ["all rows", *sizing.subgroups.labels]
        axes = figure.subplots()
        _draw_estimates(axes, report, names, [*sizing.contrasts, *sizing.subgroups.contrasts])
        name = f"{sizing.subgroups.column} (p = {sizing.subgroups.p_value:.2g})"
        axes.set_ylabel(label(name, 20, 2))
    elif sizing.instruments:
        names = ["by the instrument", "without it"]
        _draw_estimates(
            figure.subplots(), report, names, [*sizing.contrasts, sizing.instruments.without]
        )
    elif sizing.since_start:
        _draw_since_start(figure.subplots(), report, sizing.since_start)
    elif sizing.survival:
        _draw_survival(figure.subplots(), report, sizing.survival)
    else:
        _draw_curve(figure, report)
    figure.suptitle(label(report.headline(), 80, 5), size="medium")
    figure.supxlabel(footer, size="x-small", color="0.25", x=0.02, ha="left")
    figure.use_fallback_fonts()
    return figure


def _change_in(report: Report) -> str:
    outcome = report.outcome.removeprefix("the ")
    unit = "" if report.event is None else " in percentage points"
    return f"change in {outcome}{unit}, with 95% interval"


def _draw_estimates(
    axes: Axes, report: Report, names: Sequence[str], contrasts: Sequence[Contrast]
) -> None:
    """Draw one estimate on each line. The first is the answer."""
    estimates, low, high = np.array([each[:3] for each in contrasts]).T
    ends = np.r_[0, estimates, low, high]
    ends = ends[np.isfinite(ends)]
    left, right = ends.min() - 0.08 * np.ptp(ends), ends.max() + 0.08 * np.ptp(ends)
    colours = [BACKWARD, *(FORWARD for _ in names[1:])]
    places = np.arange(len(names))
    axes.axvline(0, c=GREY, lw=0.8)
    axes.hlines(places, np.maximum(low, left), np.minimum(high, right), colors=colours)
    axes.scatter(estimates, places, c=colours, zorder=3)
    axes.set_yticks(places, [label(name, 26) for name in names])
    axes.set(xlim=(left, right), ylim=(len(names) - 0.4, -0.6))
    axes.set_xlabel(label(_change_in(report), 70, 2))
    if report.event is not None:
        axes.xaxis.set_major_formatter(PercentFormatter(1, symbol=""))


def _draw_since_start(axes: Axes, report: Report, found: SinceStart) -> None:
    steps = np.array(found.steps)
    effects, low, high = np.array(found.effects).T
    axes.axhline(0, c=GREY, lw=0.8)
    for rows, colour, name in (
        (steps < 0, GREY, "before the start, as a check: these should be near 0"),
        (steps >= 0, FORWARD, "since the start"),
    ):
        if rows.any():
            errors = np.array([effects - low, high - effects])[:, rows]
            axes.errorbar(
                steps[rows], effects[rows], errors, fmt="o", c=colour, capsize=3, label=name
            )
    # A step that one unit alone has reached can have so wide an interval that it flattens the rest.
    reach = 1.5 * np.median(high - low)
    bottom, top = axes.get_ylim()
    axes.set_ylim(
        max(bottom, min(effects.min(), 0) - reach), min(top, max(effects.max(), 0) + reach)
    )
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, fontsize="small")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_xlabel(label(f"periods of {found.time} since {report.x.name} started", 70, 2))
    axes.set_ylabel(label(_change_in(report), 44, 2))
    if report.event is not None:
        axes.yaxis.set_major_formatter(PercentFormatter(1, symbol=""))


def _draw_survival(axes: Axes, report: Report, found: Survival) -> None:
    """Draw each arm's curve, or those at a low, a middling and a high value of a numeric x."""
    sizing = report.sizing
    drawn = np.arange(len(sizing.places))
    if not sizing.arms:
        values = (
            np.ravel(sizing.ends) if sizing.ends else np.quantile(sizing.quantiles, [0.1, 0.5, 0.9])
        )
        drawn = np.unique(np.abs(sizing.places - values[:, None]).argmin(axis=1))
    curves, names = [], []
    for count, at in enumerate(drawn):
        style = ("-", "--", ":", "-.", (0, (5, 1)))[count // len(PALETTE)]
        curves += axes.plot(found.times, found.shares[at], ls=style)
        place = sizing.places[at]
        name = (
            report.x.arm(place) if sizing.arms else f"{report.x.name} = {report.x.shown(place, 3)}"
        )
        names.append(label(name, 26))
    if len(drawn) == 2 and sizing.ends:  # the area between them is the estimate
        axes.fill_between(found.times, *found.shares[drawn], fc=GREY, alpha=0.2, lw=0)
    axes.legend(curves, names, loc="lower left", ncols=1 + len(drawn) // 10)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(0, found.until), ylim=(0, 1.02), xlabel=label(report.y.name, 70))
    axes.set_ylabel(
        "adjusted share without the event" if report.reasons else "share without the event"
    )


def _draw_curve(figure: Figure, report: Report) -> None:
    """Draw the average outcome along x with its band, above the rows that it rests on."""
    sizing = report.sizing
    axes, below = figure.subplots(2, sharex=True, height_ratios=(6, 1))
    places = np.arange(len(sizing.places)) if sizing.arms else _on_axis(report, sizing.places)
    means, low, high = np.array(sizing.curve).T
    if sizing.arms or len(places) <= _AS_POINTS:
        axes.errorbar(places, means, (means - low, high - means), fmt="o", c=FORWARD, capsize=3)
        axes.plot(places, means, c=FORWARD, lw=0.8, visible=not sizing.arms)
    else:
        for part in np.split(np.arange(len(places)), np.flatnonzero(sizing.gaps) + 1):
            axes.fill_between(places[part], low[part], high[part], fc=FORWARD, alpha=0.2, lw=0)
            axes.plot(places[part], means[part], c=FORWARD, marker="o" if len(part) == 1 else "")
    if sizing.arms:
        _name_arms(below, report, places)
    else:
        _mark_numbers(axes, report)
    _draw_rows(below, report, places)

    outcome = report.outcome.removeprefix("the ")
    if report.event is not None:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    elif report.y.levels:
        outcome = f"average {outcome} ({report.y.unit}s)"
    else:
        outcome = f"average {outcome}"
    axes.set_ylabel(label(f"{outcome}, with 95% interval", 44, 2))
    below.set_xlabel(label(report.x.name, 70))
    figure.align_ylabels()


def _on_axis(report: Report, values: Array) -> np.ndarray:
    return (values * 86_400).astype("datetime64[s]") if report.x.is_date else values


def _name_arms(axes: Axes, report: Report, places: np.ndarray) -> None:
    upright = len(places) <= _UPRIGHT
    names = [label(report.x.shown(arm), 14, 2 if upright else 1) for arm in report.sizing.places]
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
