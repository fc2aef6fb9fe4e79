"""A screen as a heat map: a cell is the evidence that its row causes its column."""

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap, Normalize, SymLogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from whichway.render.result.summary import SCREEN_CAVEAT
from whichway.render.result.user_figure import UserFigure, label
from whichway.render.style import BACKWARD, FORWARD, WIDTH, figure_style

_COLOURS = LinearSegmentedColormap.from_list("direction", [BACKWARD, "#F7F7F7", FORWARD])
_MARKS = {"undecided": ("o", "undecided"), "independent": ("_", "independent"), "": ("x", "failed")}
_ANNOTATED = 14  # with more columns, a cell is too small for its number


def matrices(ranked: pd.DataFrame) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Names with the likeliest causes first; the score of row -> column; each cell's verdict."""
    names = list(dict.fromkeys([*ranked["x"], *ranked["y"]]))
    position = {name: at for at, name in enumerate(names)}
    x, y = (ranked[side].map(position).to_numpy() for side in "xy")
    directed = ranked["verdict"].isin(["x->y", "y->x"])
    scores = np.full((len(names), len(names)), np.nan)
    scores[x, y] = ranked["score"].where(directed)
    scores[y, x] = -scores[x, y]
    verdicts = np.full(scores.shape, None)
    verdicts[x, y] = verdicts[y, x] = ranked["verdict"].fillna("")
    order = np.argsort(-np.nansum(np.sign(scores), axis=1), kind="stable")
    square = np.ix_(order, order)
    return [names[at] for at in order], scores[square], verdicts[square]


@figure_style()
def draw(ranked: pd.DataFrame, method: str) -> Figure:
    names, scores, verdicts = matrices(ranked)
    width = max(WIDTH, 2.5 + 0.14 * len(names))
    figure = UserFigure(
        figsize=(width, width * (0.9 if len(names) > 5 else 0.65)), layout="compressed"
    )
    axes = figure.subplots()
    norm = _norm(np.abs(scores[np.isfinite(scores)]))
    image = axes.imshow(scores, cmap=_COLOURS.with_extremes(bad="white"), norm=norm)
    figure.colorbar(image, shrink=0.7, format="%g", label=f"score of row → column ({method})")

    places, labels = np.arange(len(names)), [label(name, 26) for name in names]
    axes.set_xticks(places, labels, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(places, labels)
    axes.set(xlabel="effect", ylabel="cause")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    rules = np.arange(len(names) + 1) - 0.5
    for lines in (axes.hlines, axes.vlines):
        lines(rules, rules[0], rules[-1], color="#DDDDDD", linewidth=0.5, clip_on=False)
    if len(names) <= _ANNOTATED:
        for row, column in np.argwhere(scores > 0):
            score = scores[row, column]
            text = f"{score:.0f}" if score >= 10 else f"{score:.2g}" if score >= 0.01 else "<.01"
            colour = "white" if norm(score) > 0.8 else "black"
            axes.text(column, row, text, ha="center", va="center", color=colour, size="small")

    handles = []
    for verdict, (marker, meaning) in _MARKS.items():
        rows, columns = np.nonzero(verdicts == verdict)
        if rows.size:
            look = {"marker": marker, "ms": 4, "mfc": "none", "mew": 0.7, "ls": "", "color": "0.4"}
            axes.plot(columns, rows, scalex=False, scaley=False, **look)  # type: ignore[arg-type]
            handles.append(Line2D([], [], label=meaning, **look))  # type: ignore[arg-type]
    if handles:
        axes.legend(handles=handles, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    figure.supxlabel(label(SCREEN_CAVEAT, 100, 2), size="small", color="0.3")
    figure.use_fallback_fonts()
    return figure


def _norm(sizes: np.ndarray) -> Normalize:
    """Scores can span decades, and a few large ones must not wash out the rest."""
    largest = float(sizes.max()) if sizes.size else 1.0
    if not sizes.size or largest < 10 * np.median(sizes):
        return Normalize(-largest, largest)
    linear = 10 ** np.floor(np.log10(max(np.median(sizes), largest / 100)))
    return SymLogNorm(linear, vmin=-largest, vmax=largest)
