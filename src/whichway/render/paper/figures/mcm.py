"""Figure 1 of Guardiani et al.: what the MCM reconstructs under each causal direction."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from whichway.data.pair import Array, Pair
from whichway.engines.contract import Fit
from whichway.render.escape import plot_text
from whichway.render.style import BACKWARD, FORWARD, GREY, WIDTH, figure_style

_GAMMA = 0.6  # of the colour scale: lifts the tails, which a linear one hides


@figure_style()
def draw(pair: Pair, forward_fit: Fit, backward_fit: Fit, subject: str) -> Figure:
    """A row for each direction, with its cause across: the data and ŝ, then two densities."""
    figure = Figure(figsize=(WIDTH, 5.2))
    rows = figure.subfigures(2, 1, squeeze=False)[:, 0]
    sides = ((pair, forward_fit, FORWARD), (pair.swapped(), backward_fit, BACKWARD))
    for row, (side, fit, colour) in zip(rows, sides, strict=True):
        row.suptitle(
            f"{_arrow(side)}: ELBO {fit.value:,.1f} ± {fit.error:.1f}"
            + ("" if fit.converged else " (not converged)"),
            color=colour,
            fontsize="medium",
        )
        _draw_direction(row.subplots(1, 3, sharex=True, sharey=True), side, fit, colour)

    score = forward_fit.value - backward_fit.value
    error = np.hypot(forward_fit.error, backward_fit.error)
    winner = _arrow(pair if score > 0 else pair.swapped())
    verdict = f"for {winner}" if abs(score) > error else "(undecided)"
    figure.suptitle(f"Log Bayes factor {abs(score):,.1f} ± {error:.1f} {verdict}")
    figure.supxlabel(plot_text(subject), fontsize="medium")
    return figure


def _arrow(pair: Pair) -> str:
    return " → ".join(map(plot_text, pair.names))


def _draw_direction(panels: np.ndarray, pair: Pair, fit: Fit, colour: str) -> None:
    arrays = fit.arrays
    causes = _in_units(arrays["cause_edges"], pair.x, pair.values[0])
    effects = _in_units(arrays["effect_edges"], pair.y, pair.values[1])
    centres = (causes[:-1] + causes[1:]) / 2
    low, mean, high = (
        _in_units(arrays["mean"] + side * arrays["mean_deviation"], pair.y, pair.values[1])
        for side in (-2, 0, 2)
    )

    data: Axes = panels[0]
    size = np.clip(2000 / len(pair), 0.5, 8)  # many rows need small dots
    data.scatter(pair.values[0], pair.values[1], s=size, color=GREY, linewidths=0, rasterized=True)
    data.fill_between(centres, low, high, color=colour, alpha=0.3, linewidth=0)
    data.plot(centres, mean, color=colour)
    data.set(title="Data, and ŝ ± 2 sd", ylabel=plot_text(pair.names[1]))

    densities = {
        "Conditional density": arrays["conditional"],
        "Joint density": arrays["conditional"] * arrays["marginal"][:, None],
    }
    for axes, (title, density) in zip(panels[1:], densities.items(), strict=True):
        axes.pcolormesh(causes, effects, density.T, norm=PowerNorm(_GAMMA, 0), rasterized=True)
        axes.set_title(title)
    panels[1].plot(centres, mean, color="white", linewidth=0.8)
    for axes in panels:
        axes.set(xlabel=plot_text(pair.names[0]), xlim=causes[[0, -1]], ylim=effects[[0, -1]])


def _in_units(values: Array, standardised: Array, raw: Array) -> Array:
    """Undo the standardisation of a column."""
    share = (values - standardised.min()) / np.ptp(standardised)
    return raw.min() + share * np.ptp(raw)
