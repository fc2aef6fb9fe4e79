"""One look for every figure. Figures are made without pyplot, so none needs a display."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from whichway.base.atomic import atomic_path
from whichway.base.escape import plot_text

WIDTH = 7.0  # inches: the text width of a two-column paper
# Okabe and Ito's colours, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
FORWARD, BACKWARD = PALETTE[:2]  # x -> y and y -> x; also right and wrong
GREY = "#8C8C8C"

# After seaborn's style "ticks" for a paper. Importing seaborn would take longer than drawing.
_SETTINGS = {
    **dict.fromkeys(("axes.edgecolor", "axes.labelcolor", "text.color"), ".15"),
    **dict.fromkeys(("xtick.color", "ytick.color"), ".15"),
    **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 1.0),
    **dict.fromkeys(("patch.linewidth", "xtick.minor.width", "ytick.minor.width"), 0.8),
    **dict.fromkeys(("lines.markersize", "xtick.major.size", "ytick.major.size"), 4.8),
    **dict.fromkeys(("xtick.minor.size", "ytick.minor.size"), 3.2),
    **dict.fromkeys(("axes.labelsize", "axes.titlesize", "legend.title_fontsize"), 8.64),
    **dict.fromkeys(("legend.fontsize", "xtick.labelsize", "ytick.labelsize"), 7.92),
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.use": True,
    "figure.labelsize": "medium",
    "figure.titlesize": "large",
    "font.sans-serif": ["DejaVu Sans"],  # ships with matplotlib, so every machine draws alike
    "font.size": 8.64,
    "grid.color": ".8",
    "image.cmap": "viridis",
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.solid_capstyle": "round",
    "patch.edgecolor": "white",
    "patch.force_edgecolor": True,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "savefig.bbox": "tight",  # so that a user's long label is never cut off
    "savefig.dpi": 200,
    "savefig.pad_inches": 0.05,
    "svg.hashsalt": "whichway",
}
# Without a date, the same figure is the same bytes.
_UNDATED: dict[str, dict[str, Any]] = {
    ".pdf": {"metadata": {"CreationDate": None}},
    ".svg": {"metadata": {"Date": None}},
}


@contextmanager
def figure_style() -> Iterator[None]:
    """Draw in our look, whatever the caller's settings, and restore theirs afterwards.

    `@figure_style()` does the same for a whole function.
    """
    with matplotlib.style.context(["default", _SETTINGS]):
        yield


@figure_style()
def save_figure(figure: Figure, *paths: str | Path) -> None:
    """Write the figure whole to each path, in the format that its suffix names."""
    for path in paths:
        with atomic_path(path) as scratch:
            figure.savefig(scratch, **_UNDATED.get(scratch.suffix.lower(), {}))


def add_remark(figure: Figure, remark: str) -> None:
    """Small print under the figure, which travels with the figure when its caption does not."""
    if remark:
        text = fill(plot_text(remark), 130)
        figure.text(0.01, -0.03, text, va="top", fontsize="x-small", color="0.35")


@figure_style()
def not_run_figure(*reasons: str) -> Figure:
    """The figure of a study that has none of the rows it needs."""
    lines = "\n".join(fill(plot_text(reason), 100) for reason in ("Not run.", *reasons))
    figure = Figure(figsize=(WIDTH, 1 + 0.16 * lines.count("\n")))
    figure.text(0.5, 0.5, lines, ha="center", va="center")
    return figure
