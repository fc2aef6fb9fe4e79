"""A screen as a heat map: each pair has one cell, with the evidence that its row is the cause."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, SymLogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from whichway.analysis.direction.show.summary import SCREEN_CAVEAT
from whichway.base.plot_style import BACKWARD, FORWARD, WIDTH, figure_style
from whichway.base.user_figure import UserFigure, label

_COLOURS = LinearSegmentedColormap.from_list("direction", [BACKWARD, "#F7F7F7", FORWARD])
_MARKS = {"undecided": ("o", "undecided"), "independent": ("_", "independent"), "": ("x", "failed")}
_ANNOTATED = 12  # with more columns, a cell is too small for its number
_MOST_NAMES = 100  # more could not be read


def cells(ranked: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The evidence of row -> column, and the verdict. The likelier cause of a pair is its row.

    The evidence is the probability if the method gives one, and otherwise the score.
    """
    names = list(dict.fromkeys(ranked[["x", "y"]].to_numpy().ravel()))[:_MOST_NAMES]
    ranked = ranked[ranked["x"].isin(names) & ranked["y"].isin(names)]
    directed = ranked["verdict"].isin(["x->y", "y->x"])
    has_target = ranked["y"].nunique() == 1  # it has the one column, and the rows stay ranked
    if not has_target:
        lead = np.sign(ranked["score"]).where(directed, 0)
        wins = lead.groupby(ranked["x"]).sum().sub(lead.groupby(ranked["y"]).sum(), fill_value=0)
        names.sort(key=lambda name: -wins[name])
    place = {name: at for at, name in enumerate(names)}
    turned = (ranked["x"].map(place) > ranked["y"].map(place)) & (not has_target)
    if ranked["probability"].notna().any():
        evidence = ranked["probability"].mask(turned, 1 - ranked["probability"])
    else:
        evidence = ranked["score"].mask(turned, -ranked["score"])
    pairs = pd.DataFrame(
        {
            "row": ranked["x"].mask(turned, ranked["y"]),
            "column": ranked["y"].mask(turned, ranked["x"]),
            "evidence": evidence.where(directed),
            "verdict": ranked["verdict"].fillna(""),
        }
    )
    rows, columns = (sorted(set(pairs[side]), key=place.__getitem__) for side in ("row", "column"))
    table = pairs.pivot(index="row", columns="column")
    return table["evidence"].loc[rows, columns], table["verdict"].loc[rows, columns]


@figure_style()
def draw(ranked: pd.DataFrame, method: str) -> Figure:
    evidence, verdicts = cells(ranked)
    values, calibrated = evidence.to_numpy(dtype=float), ranked["probability"].notna().any()
    rows, columns = values.shape
    width = max(WIDTH, 2.5 + 0.14 * columns)
    height = max(3.0, 1.8 + rows * min(0.4, max(0.14, (width - 2.5) / columns)))
    figure = UserFigure(figsize=(width, height), layout="compressed")
    axes = figure.subplots()
    norm = Normalize(0, 1) if calibrated else _norm(np.abs(values[np.isfinite(values)]))
    colours = _COLOURS.with_extremes(bad="white")
    image = axes.imshow(values, cmap=colours, norm=norm, aspect=0.25 if columns == 1 else 1)
    figure.colorbar(
        image,
        shrink=0.7,
        format=PercentFormatter(1) if calibrated else "%g",
        label=f"{'probability' if calibrated else 'score'} of row → column ({method})",
    )
    names = [[label(name, 26) for name in side] for side in (evidence.index, evidence.columns)]
    axes.set_yticks(range(rows), names[0])
    axes.set_xticks(range(columns), names[1], rotation=45, ha="left", rotation_mode="anchor")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    judged = np.argwhere(verdicts.notna().to_numpy())
    frames = [Rectangle((column - 0.5, row - 0.5), 1, 1) for row, column in judged]
    rules = PatchCollection(frames, facecolor="none", edgecolor="#DDDDDD", lw=0.5, clip_on=False)
    axes.add_collection(rules, autolim=False)
    if columns < _ANNOTATED:
        _annotate(axes, values, norm, calibrated)
    _mark(axes, verdicts.to_numpy())
    caveat = SCREEN_CAVEAT
    if len(judged) < len(ranked):
        caveat += f" The {_MOST_NAMES} columns with the strongest directions are shown."
    figure.supxlabel(label(caveat, 100, 3), size="small", color="0.3")
    figure.use_fallback_fonts()
    return figure


def _annotate(axes: Axes, values: np.ndarray, norm: Normalize, calibrated: bool) -> None:
    """An arrow to the left says that the column causes the row. A probability is the arrow's."""
    for row, column in np.argwhere(np.isfinite(values)):
        value, shade = values[row, column], float(norm(values[row, column]))
        size = abs(value)
        text = f"{size:.0f}" if size >= 10 else f"{size:.2g}" if size >= 0.01 else "<.01"
        if calibrated:
            text = f"{min(max(value, 1 - value), 0.99):.0%}"
        colour = "white" if abs(shade - 0.5) > 0.3 else "black"
        text = text if shade > 0.5 else f"←{text}"
        axes.text(column, row, text, ha="center", va="center", color=colour, size="small")


def _mark(axes: Axes, verdicts: np.ndarray) -> None:
    handles = []
    for verdict, (marker, meaning) in _MARKS.items():
        rows, columns = np.nonzero(verdicts == verdict)
        if rows.size:
            look = {"marker": marker, "ms": 4, "mfc": "none", "mew": 0.7, "ls": "", "color": "0.4"}
            axes.plot(columns, rows, scalex=False, scaley=False, **look)  # type: ignore[arg-type]
            handles.append(Line2D([], [], label=meaning, **look))  # type: ignore[arg-type]
    if handles:
        axes.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3)


def _norm(sizes: np.ndarray) -> Normalize:
    """Scores can span decades, and a few large ones must not wash out the rest."""
    largest = float(sizes.max()) if sizes.size else 1.0
    if not sizes.size or largest < 10 * np.median(sizes):
        return Normalize(-largest, largest)
    linear = 10 ** np.floor(np.log10(max(np.median(sizes), largest / 100)))
    return SymLogNorm(linear, vmin=-largest, vmax=largest)
