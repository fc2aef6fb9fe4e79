"""A graph in layers, with causes above or to the left of their effects. Lengths are in points."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Patch, PathPatch, Polygon
from matplotlib.path import Path

from whichway.analysis.graph.search.discover import BOTH, DATA, KNOWLEDGE, NAMES
from whichway.analysis.graph.show.arrangement import HEAD, NARROWEST, Drawing, arrange
from whichway.analysis.graph.show.text import edge_label, edge_sign, percent
from whichway.base.column import Array
from whichway.base.plot_style import BACKWARD, FORWARD, GREY, PALETTE, figure_style
from whichway.base.user_figure import UserFigure, label

_CAVEAT = "A hidden common cause can put an edge where there is none."
_NAME_PADDING, _LABEL_PADDING = np.array([12.0, 9.0]), np.array([2.0, 2.0])
_MARGIN = 6.0
_SMALL_PRINT, _SMALL_LINE = 7.0, 10.0  # the size of its letters, and the height of a line
_TIER_NAME_WIDTH = 30.0
_OWN_PAST = "↺"


class _Support(NamedTuple):
    least: float
    width: float
    alpha: float


_SUPPORTS = (
    _Support(0.9, 1.5, 1.0),
    _Support(0.5, 0.9, 0.75),
    _Support(0.0, 0.6, 0.4),
)
_BY_BASIS = {DATA: "data", BOTH: "data and names", NAMES: "names", KNOWLEDGE: "your knowledge"}
_LOOKS: dict[str, dict[str, Any]] = {
    _BY_BASIS[DATA]: {"color": FORWARD},
    _BY_BASIS[BOTH]: {"color": "#4B2E83"},
    _BY_BASIS[NAMES]: {"color": "#C2478D"},
    _BY_BASIS[KNOWLEDGE]: {"color": "black"},
    "delayed": {"color": PALETTE[2]},
    "open": {"color": BACKWARD, "linestyle": (0, (3.5, 2))},
    "doubtful": {"color": "0.45", "linestyle": (0, (1, 1.5))},
}
_CENTRE: dict[str, Any] = {"ec": "black", "fc": "#FFF3D1", "lw": 1.2}
_NO_TIER: dict[str, Any] = {"ec": "0.25", "fc": "white", "lw": 0.7, "ls": (0, (2, 1.5))}


@figure_style()
def draw(
    graph: nx.MultiDiGraph, tiers: Sequence[Sequence[str]] = (), around: str | None = None
) -> Figure:
    """Draw a node for each column and an edge for each row of `Graph.edges`, cycles included."""
    figure = UserFigure()
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    between = graph.copy()
    between.remove_edges_from(list(nx.selfloop_edges(graph, keys=True)))

    centred: dict[str, Any] = {"ha": "center", "va": "center", "linespacing": 1.1}
    backed = {"boxstyle": "round,pad=0.12", "fc": "white", "lw": 0}
    texts = {n: axes.text(0, 0, _name_text(graph, n), size=9, **centred) for n in graph}
    for key, edge in between.edges.items():
        look = {"size": _SMALL_PRINT, "c": _LOOKS[_kind(edge)]["color"], "bbox": backed}
        texts[key] = axes.text(0, 0, _edge_text(edge), **look, **centred)
    figure.use_fallback_fonts()
    renderer = RendererAgg(1, 1, figure.dpi)
    sizes = {
        key: np.array(text.get_window_extent(renderer).size) * 72 / figure.dpi
        + (_NAME_PADDING if key in graph else _LABEL_PADDING)
        for key, text in texts.items()
    }

    drawing = arrange(between, sizes, tiers)
    for key, (centre, _) in drawing.boxes.items():
        texts[key].set_position(tuple(centre))
    free = set(graph).difference(*tiers) if tiers else set()
    for name in graph:
        edge, face = ("0.25", "#F2F6FA") if between.degree(name) else (GREY, "white")
        look = _NO_TIER if name in free else {"ec": edge, "fc": face, "lw": 0.7}
        _draw_box(axes, *drawing.boxes[name], **(_CENTRE if name == around else look))
    for key, curve in drawing.curves.items():
        _draw_edge(axes, curve, graph.edges[key])
        if not drawing.downwards:
            texts[key].set_text(texts[key].get_text().replace("↓", "→"))
    low, high = _draw_tiers(axes, drawing, tiers)
    _frame(axes, low, high, _legend(between, any_free=bool(free)), _small_print(graph))
    figure.use_fallback_fonts()
    return figure


def _kind(edge: Mapping[str, Any]) -> str:
    if edge.get("doubt"):
        return "doubtful"
    if edge.get("lag"):
        return "delayed"
    return _BY_BASIS[edge.get("basis") or DATA] if edge["directed"] else "open"


def _name_text(graph: nx.MultiDiGraph, name: str) -> str:
    """Return a column's name, above the lags at which its own past drives it."""
    lags = sorted(edge["lag"] for edge in graph.get_edge_data(name, name, default={}).values())
    own_past = f"\n{_OWN_PAST} lag {', '.join(map(str, lags))}" if lags else ""
    return label(name, 18, 3) + own_past


def _edge_text(edge: Mapping[str, Any]) -> str:
    """Return an edge's label. With no arrowhead, it must say which way its probability is for."""
    way = " ↓" if "probability" in edge and not edge["directed"] else ""
    sign = f"({edge_sign(edge)}) " if edge_sign(edge) else ""
    text = f"{sign}{edge_label(edge)}{way}".strip()
    if edge.get("basis") in (NAMES, BOTH):
        text += f"\ndata {percent(edge['data_probability'])}"
    return text


def _draw_box(axes: Axes, centre: Array, size: Array, **look: Any) -> None:
    corner, rounded = tuple(centre - size / 2), "round,pad=0,rounding_size=4"
    axes.add_patch(FancyBboxPatch(corner, size[0], size[1], rounded, **look))


def _draw_edge(axes: Axes, curve: Array, edge: Mapping[str, Any]) -> None:
    look: dict[str, Any] = {"lw": 1.0, **_LOOKS[_kind(edge)]}
    if "support" in edge:
        support = next(each for each in _SUPPORTS if edge["support"] >= each.least)
        look |= {"lw": support.width, "alpha": support.alpha}
    if edge["directed"]:
        tip, heading = curve[-1], np.sign(np.round(curve[-1] - curve[-4], 6))
        base, wing = tip - HEAD * heading, 0.42 * HEAD * heading[::-1]
        head = [tip, base + wing, base - wing]
        hollow = edge.get("basis") == NAMES  # so that it can be told in black and white too
        fill = {"fc": "white", "lw": 0.7} if hollow else {"fc": look["color"], "lw": 0}
        axes.add_patch(Polygon(head, ec=look["color"], alpha=look.get("alpha"), **fill))
        curve = np.vstack([curve[:-3], curve[-4], base, base])
    path = Path(curve, [Path.MOVETO] + [Path.CURVE4] * (len(curve) - 1))
    axes.add_patch(PathPatch(path, fill=False, zorder=0.5, **look))


def _draw_tiers(axes: Axes, drawing: Drawing, tiers: Sequence[Sequence[str]]) -> Sequence[Array]:
    """Shade a band behind each tier, and return the corners around all that is drawn."""
    low, high = drawing.bounds()
    if tiers:
        low, high = low - [_TIER_NAME_WIDTH + _MARGIN, _MARGIN], high + _MARGIN
    for number, tier in enumerate(tiers, 1):
        if tier:
            (_, top), (_, bottom) = drawing.bounds(tier)
            centre = np.array([low[0] + high[0], top + bottom]) / 2
            size = np.array([high[0] - low[0], bottom - top + 2 * _MARGIN])
            _draw_box(axes, centre, size, fc="#F1EFE9", lw=0, zorder=0)
            name = f"tier {number}"
            axes.text(low[0] + _MARGIN, centre[1], name, va="center", size=_SMALL_PRINT, c="0.35")
    return low, high


def _legend(graph: nx.MultiDiGraph, *, any_free: bool) -> list[Any]:
    """Return a sample of each look that the picture uses."""
    kinds = {_kind(edge) for edge in graph.edges.values()}
    samples: list[Any] = [
        Line2D([], [], lw=1, label=kind, **look) for kind, look in _LOOKS.items() if kind in kinds
    ]
    if any_free:
        samples.append(Patch(label="in no tier", **_NO_TIER))
    return samples


def _small_print(graph: nx.MultiDiGraph) -> str:
    """Return at most two lines, so that with the samples the legend has three."""
    edges, marks = list(graph.edges.values()), []
    if any("%" in edge_label(edge) for edge in edges):
        marks.append("% is the probability of that direction")
    signs = {edge_sign(edge) for edge in edges} - {""}
    if signs:
        marks.append(
            "(+) raises, (−) lowers, (±) both" if "±" in signs else "(+) raises, (−) lowers"
        )
    if any("support" in edge for edge in edges):
        marks.append("faint lines have less support")
    if nx.number_of_selfloops(graph):
        marks.append(f"{_OWN_PAST} follows its own past")
    return f"{'; '.join(marks)}.\n{_CAVEAT}" if marks else _CAVEAT


def _frame(axes: Axes, low: Array, high: Array, legend: list[Any], small_print: str) -> None:
    """Write the legend and the small print beneath the graph, and size the figure to fit."""
    middle, top = (low[0] + high[0]) / 2, high[1] + 2 * _MARGIN
    written: list[Artist] = []
    if legend:
        place: dict[str, Any] = {"bbox_to_anchor": (middle, top), "bbox_transform": axes.transData}
        spacing: dict[str, Any] = {"borderaxespad": 0, "borderpad": 0, "columnspacing": 1.2}
        look: dict[str, Any] = {"ncols": len(legend), "fontsize": _SMALL_PRINT, "handlelength": 2.5}
        written.append(axes.legend(handles=legend, loc="upper center", **place, **spacing, **look))
        top += _SMALL_LINE + _MARGIN / 2
    look = {"ha": "center", "va": "top", "size": _SMALL_PRINT, "c": "0.35", "linespacing": 1.4}
    written.append(axes.text(middle, top, small_print, **look))
    bottom = top + _SMALL_LINE * len(small_print.splitlines()) + _MARGIN
    dpi = axes.figure.dpi
    widths = [each.get_window_extent(RendererAgg(1, 1, dpi)).width * 72 / dpi for each in written]
    half = max(high[0] - low[0], NARROWEST, *widths) / 2 + _MARGIN
    axes.set(xlim=(middle - half, middle + half), ylim=(bottom, low[1] - _MARGIN))
    axes.figure.figure.set_size_inches(2 * half / 72, (bottom - low[1] + _MARGIN) / 72)
