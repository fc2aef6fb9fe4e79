"""The picture of one result: the data under each hypothesis, and the terms of the score."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from whichway.analysis.direction.show.axis import CELLS, Axis
from whichway.analysis.direction.show.regions import Density, cell_masses, enclosed
from whichway.analysis.direction.show.summary import Summary, for_verdict, percent, signed
from whichway.base.plot_style import BACKWARD, FORWARD, GREY, WIDTH, figure_style
from whichway.base.user_figure import UserFigure, label

_COLOURS = (FORWARD, BACKWARD)
_REGIONS = {0.5: 0.58, 0.8: 0.35, 0.95: 0.16}  # probability held: strength of the tint
_INK = "#1A1A1A"
_LARGEST_DOT = 220.0  # its area in square points
_NAME = 22  # characters of a name, where two share a line


@figure_style()
def draw(
    summary: Summary,
    x: Axis,
    y: Axis,
    densities: Sequence[Density],
    adjusted: Sequence[tuple[Axis, Axis]] = (),
) -> Figure:
    """`densities` holds that of y given x and that of x given y, or nothing.

    With covariates, `adjusted` holds the cause and the effect to draw for each direction.
    """
    heights = [3.4]
    if summary.sides:
        heights.append(0.85 if len(summary.sides[0]) == 1 else 1.3)
    figure = UserFigure(figsize=(WIDTH, sum(heights) + 0.45))
    figure.suptitle(_heading(summary), fontsize="medium", linespacing=1.5)
    panels: Any = figure.subfigures(2, height_ratios=heights) if summary.sides else [figure]
    grid = panels[0].subplots(2, 2, sharex="col", height_ratios=[1, 7])
    for side, (cause, effect) in enumerate(adjusted or [(x, y), (y, x)]):
        top, main = grid[:, side]
        _histogram(top, cause, _COLOURS[side])
        chosen = summary.verdict == ("x->y", "y->x")[side]
        title = f"({'ab'[side]})  {_arrow(cause.name, summary.names[1 - side], 18)}"
        top.set_title(title, loc="left", fontweight="bold" if chosen else "normal")
        _scatter(main, cause, effect)
        if densities:
            _regions(main, cause, effect, densities[side], _COLOURS[side])
        else:
            _quantiles(main, cause, effect, _COLOURS[side])
    _legend(panels[0], x, y, fitted=bool(densities))
    if summary.sides:
        _terms(panels[1].subplots(), summary)
    figure.use_fallback_fonts()
    return figure


def _heading(summary: Summary) -> str:
    x, y = summary.names if summary.verdict != "y->x" else summary.names[::-1]
    verdict = _arrow(x, y, 40) if summary.directed else summary.verdict
    facts = [f"score {signed(for_verdict(summary.score, summary.verdict))}".replace("-", "−")]
    if summary.directed and summary.chance is not None:
        facts.insert(0, f"probability {percent(summary.chance)}")
    facts += [f"{summary.rows:,} rows", f"method {summary.method}"]
    if summary.decisions:
        facts.append(label(", ".join(summary.decisions), 45))
    elif summary.given:  # version 0.1.0 recorded only these
        facts.append(f"given {label(', '.join(summary.given), 30)}")
    return f"Verdict: {verdict}\n{', '.join(facts)}"


def _arrow(cause: str, effect: str, width: int) -> str:
    return _joined(cause, "→", effect, width)


def _joined(first: str, link: str, second: str, width: int) -> str:
    """Two names, each cut to `width` plus whatever room the other leaves."""
    room = [max(width, 2 * width - len(other)) for other in (second, first)]
    return f"{label(first, room[0])} {link} {label(second, room[1])}"


def _histogram(axes: Axes, cause: Axis, colour: str) -> None:
    """The cause alone: what the first term of each hypothesis has to describe."""
    edges = cause.edges[cause.visible][:: CELLS // 40]
    levels = np.unique(cause.values[(cause.values >= edges[0]) & (cause.values <= edges[-1])])
    step = np.diff(levels).min(initial=np.inf)
    if not cause.logarithmic and edges[1] - edges[0] < 4 * step < np.inf:
        # Bins that hold unequal numbers of a rounded column's values would draw a comb.
        width = step * max(1, np.ceil((edges[1] - edges[0]) / step))
        edges = np.arange(levels[0] - step / 2, levels[-1] + width, width)
    axes.stairs(np.histogram(cause.values, edges)[0], edges, fill=True, color=_tint(colour, 0.45))
    axes.set_axis_off()


def _scatter(axes: Axes, cause: Axis, effect: Axis) -> None:
    crowd = np.sqrt(len(cause.values))
    points, rows = _distinct_rows(cause, effect)
    area = np.clip(90 / crowd, 0.8, 9) * rows
    axes.scatter(
        points[0],
        points[1],
        s=np.maximum(area * min(1, _LARGEST_DOT / area.max()), 0.8),
        alpha=np.clip(18 / np.sqrt(len(rows)), 0.15, 0.8),
        color=_INK,
        linewidths=0,
        zorder=3,
        rasterized=crowd > 50,  # thousands of vector points make a PDF slow to open
    )
    scales = ["log" if each.logarithmic else "linear" for each in (cause, effect)]
    axes.set(xscale=scales[0], yscale=scales[1], xlim=cause.limits, ylim=effect.limits)
    axes.set(xlabel=label(cause.name, 44, 2), ylabel=label(effect.name, 34, 2))
    for ruler, each in ((axes.xaxis, cause), (axes.yaxis, effect)):
        if not each.logarithmic:
            ruler.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))


def _distinct_rows(x: Axis, y: Axis) -> tuple[np.ndarray, np.ndarray]:
    """Their values, of shape (2, points), and how many rows each stands for."""
    return np.unique([x.values, y.values], axis=1, return_counts=True)


def _regions(axes: Axes, cause: Axis, effect: Axis, density: Density, colour: str) -> None:
    places = cause.edges[cause.visible][:: CELLS // 120]
    causes = cause.fitted_edges[cause.visible][:: CELLS // 120]
    # Past the rows a warp may run far away, where the fit has nothing to say.
    low, high = cause.fitted_range
    near = (causes >= low - 1) & (causes <= high + 1)
    axes.contourf(
        places[near],
        effect.edges[:-1] / 2 + effect.edges[1:] / 2,
        enclosed(cell_masses(density, causes[near], effect)).T,
        levels=[-1, *_REGIONS],
        colors=[_tint(colour, strength) for strength in _REGIONS.values()],
    )


def _quantiles(axes: Axes, cause: Axis, effect: Axis, colour: str) -> None:
    """For a method with no density: the effect's quantiles in slices of the cause."""
    slices = int(np.clip(np.sqrt(len(cause.values)) / 2, 2, 20))
    cuts = np.unique(np.quantile(cause.values, np.arange(1, slices) / slices))
    member = np.searchsorted(cuts, cause.values)
    groups = [member == each for each in np.unique(member)]
    places = [np.median(cause.values[rows]) for rows in groups]
    for held in (0.8, 0.5):
        bounds = [
            np.quantile(effect.values[rows], [0.5 - held / 2, 0.5 + held / 2]) for rows in groups
        ]
        axes.fill_between(places, *np.transpose(bounds), color=_tint(colour, _REGIONS[held]), lw=0)


def _legend(panel: Figure, x: Axis, y: Axis, *, fitted: bool) -> None:
    within = [(each.values >= each.limits[0]) & (each.values <= each.limits[1]) for each in (x, y)]
    hidden = int((~(within[0] & within[1])).sum())
    most = _distinct_rows(x, y)[1].max()
    remarks = []
    if most > 1:
        remarks.append(f"up to {most:,} rows a dot")
    if hidden:
        remarks.append(f"{hidden:,} beyond the axes")
    data = f"data ({'; '.join(remarks)})" if remarks else "data"
    held = list(_REGIONS) if fitted else [0.5, 0.8]
    meaning = "of the fitted density of the effect" if fitted else "of the rows in each slice"
    handles = [
        Line2D([], [], marker="o", markersize=2.5, linestyle="", color=_INK),
        *(Patch(color=_tint("#555555", _REGIONS[each])) for each in held),
    ]
    names = [data, *(f"{each:.0%}" for each in held[:-1]), f"{held[-1]:.0%} {meaning}"]
    spacing = {"handlelength": 1.2, "handletextpad": 0.4, "columnspacing": 1.2}
    panel.legend(handles, names, loc="outside lower center", ncols=len(names), **spacing)


def _terms(axes: Axes, summary: Summary) -> None:
    """Each hypothesis as a chain of bars. The gap between the chains' ends is the Bayes factor."""
    chained = len(summary.sides[0]) == 2
    totals = [sum(summary.terms[term] for term in side) for side in summary.sides]
    # Raw terms are large and nearly equal, so the bars start from a fit that has learnt nothing.
    noise = -summary.rows * (np.log(2 * np.pi) + 1) / 2
    baseline = noise if chained else min(totals)
    ticks, names, values, ends = [], [], [], []
    for side, terms in enumerate(summary.sides):
        end = 0.0
        for step, term in enumerate(terms):
            gain, row = summary.terms[term] - baseline, side * (len(terms) + 0.3) + step
            strength = 1.0 if step or not chained else 0.45
            axes.barh(row, gain, 0.8, left=end, color=_tint(_COLOURS[side], strength))
            end += gain
            ticks.append(row)
            names.append(_term_label(summary, term))
            values.append(f"{summary.terms[term]:,.1f}".replace("-", "−"))
        ends.append(end)
    for end, colour in zip(ends, _COLOURS, strict=True):
        axes.axvline(end, color=colour, linewidth=0.7, linestyle=(0, (3, 2)))
    axes.axvline(0, color=GREY, linewidth=0.7)
    axes.use_sticky_edges = False
    axes.margins(x=0.02)
    axes.set_yticks(ticks, names)
    axes.invert_yaxis()
    raw = axes.secondary_yaxis("right")
    raw.set_yticks(ticks, values)
    for each, spine in ((axes, "left"), (raw, "right")):
        each.spines[spine].set_visible(False)
        each.tick_params(axis="y", length=0)
    reference = "a standard normal for each column" if chained else "the weaker direction"
    axes.set_xlabel(f"gain in log evidence over {reference} (nats)")
    lead = totals[0] - totals[1]
    leader = "(a)" if lead > 0 else "(b)"
    ahead = f"{leader} leads by {abs(lead):,.1f} nats" if abs(lead) >= 0.05 else "a tie"
    if abs(summary.score - lead) >= 0.05:
        ahead += "; the score also weighs other evidence"
    axes.figure.suptitle(f"(c)  Log evidence: {ahead}", x=0.008, ha="left", fontsize="medium")


def _term_label(summary: Summary, term: str) -> str:
    name = dict(zip("xy", summary.names, strict=True))
    if "->" in term:
        return _arrow(name[term[0]], name[term[-1]], _NAME)
    if "|" in term:
        return _joined(name[term[0]], "given", name[term[-1]], _NAME)
    return label(name[term], 2 * _NAME)


def _tint(colour: str, strength: float) -> tuple[float, float, float]:
    """Mixed with white, not transparent, so that it prints the same everywhere."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue
