"""Figure 1 of Guardiani et al.: what the MCM reconstructs under each causal direction."""

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from whichway.base.escape import plot_text
from whichway.base.pair import Array, Pair
from whichway.base.plot_style import BACKWARD, FORWARD, GREY, WIDTH, figure_style
from whichway.methods.terms import Fit

_GAMMA = 0.6  # of the colour scale: lifts the tails, which a linear one hides
_CONTOURS = (0.05, 0.25, 0.6)  # of the joint density, as shares of its peak


@figure_style()
def draw(pair: Pair, forward_fit: Fit, backward_fit: Fit, subject: str) -> Figure:
    """A row for each direction, with its cause across: the data and ŝ, then two densities.

    As in the paper, the middle one is the flexible part: what ŝ leaves of the conditional.
    """
    figure = Figure(figsize=(WIDTH, 4.9))
    rows = figure.subfigures(2, 1, squeeze=False)[:, 0]
    sides = ((pair, forward_fit, FORWARD), (pair.swapped(), backward_fit, BACKWARD))
    norm = PowerNorm(_GAMMA, 0, max(fit.arrays["conditional"].max() for _, fit, _ in sides))
    for row, (side, fit, colour) in zip(rows, sides, strict=True):
        row.suptitle(
            f"{_arrow(side)}: ELBO {fit.value:,.1f} ± {fit.error:.1f}"
            + ("" if fit.converged else " (not converged)"),
            color=colour,
            fontsize="medium",
        )
        panels = row.subplots(1, 3, sharex=True)
        _draw_direction(panels, side, fit, colour, norm)
        label = f"Density, per sd of {plot_text(side.names[1])}"
        row.colorbar(ScalarMappable(norm), ax=panels[-1], label=label, aspect=15)

    score = forward_fit.value - backward_fit.value
    error = np.hypot(forward_fit.error, backward_fit.error)
    winner = _arrow(pair if score > 0 else pair.swapped())
    verdict = f"for {winner}" if abs(score) > error else "(undecided)"
    figure.suptitle(f"Log Bayes factor {abs(score):,.1f} ± {error:.1f} {verdict}")
    figure.supxlabel(plot_text(subject), fontsize="medium")
    return figure


def _arrow(pair: Pair) -> str:
    return " → ".join(map(plot_text, pair.names))


def _draw_direction(panels: np.ndarray, pair: Pair, fit: Fit, colour: str, norm: PowerNorm) -> None:
    arrays = fit.arrays
    causes = _in_units(arrays["cause_edges"], pair.x, pair.values[0])
    effects = _in_units(arrays["effect_edges"], pair.y, pair.values[1])
    centres = _centres(causes)
    low, mean, high = (
        _in_units(arrays["mean"] + side * arrays["mean_deviation"], pair.y, pair.values[1])
        for side in (-2, 0, 2)
    )

    data, flexible, conditional = panels
    size = np.clip(1200 / len(pair), 0.5, 6)  # many rows need small dots
    data.scatter(pair.values[0], pair.values[1], s=size, color=GREY, linewidths=0, rasterized=True)
    joint = arrays["conditional"] * arrays["marginal"][:, None]
    if np.ptp(joint):
        levels = joint.max() * np.array(_CONTOURS)
        data.contour(centres, _centres(effects), joint.T, levels, colors="0.2", linewidths=0.4)
    data.fill_between(centres, low, high, color=colour, alpha=0.3, linewidth=0)
    data.plot(centres, mean, color=colour)

    about_zero = effects - effects.mean()
    flexible.pcolormesh(causes, about_zero, flexible_part(fit).T, norm=norm, rasterized=True)
    conditional.pcolormesh(causes, effects, arrays["conditional"].T, norm=norm, rasterized=True)
    conditional.plot(centres, mean, color="white", linewidth=0.8)

    cause, effect = map(plot_text, pair.names)
    data.set(title="Data, joint density\nand ŝ ± 2 sd", ylabel=effect, ylim=effects[[0, -1]])
    flexible.set(title="Flexible part (FNM):\nwhat ŝ leaves", ylabel=f"{effect} − ŝ")
    conditional.set(title="Conditional density\n(MCM), and ŝ", ylabel=effect)
    for axes in panels:
        axes.set(xlabel=cause, xlim=causes[[0, -1]])


def flexible_part(fit: Fit) -> Array:
    """The conditional density, with each cause's ŝ moved to the middle of the effect's grid."""
    effects = _centres(fit.arrays["effect_edges"])
    return np.array(
        [
            np.interp(effects - effects.mean() + mean, effects, density, left=0, right=0)
            for mean, density in zip(fit.arrays["mean"], fit.arrays["conditional"], strict=True)
        ]
    )


def _centres(edges: Array) -> Array:
    return (edges[:-1] + edges[1:]) / 2


def _in_units(values: Array, standardised: Array, raw: Array) -> Array:
    """Undo the standardisation of a column."""
    share = (values - standardised.min()) / np.ptp(standardised)
    return raw.min() + share * np.ptp(raw)
