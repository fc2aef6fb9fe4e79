"""A graph in layers, with causes above or to the left of their effects. Lengths are in points."""

from collections.abc import Hashable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from whichway.data.column import Array
from whichway.render.result.graph.layers import Layers, layered, positions
from whichway.render.result.user_figure import UserFigure, label
from whichway.render.style import BACKWARD, FORWARD, GREY, figure_style

_CAVEAT = "A hidden common cause can put an edge where there is none."
_PAGE = np.array([7.0, 7.5]) * 72  # the layers run in whichever direction fits this better
_PADDING = np.array([12.0, 9.0])  # around a name
_NARROWEST = 250.0  # the legend's width
_GAP, _LANE, _PORT = 12.0, 7.0, 6.5  # between boxes, passing edges, and the ends of edges
_STEP = 30.0  # the least distance between layers
_HEAD = 5.5
_FIRM = 0.9
_SUPPORTS = ((_FIRM, 1.5, 1.0, "support ≥ 90%"), (0.5, 0.9, 0.75, "≥ 50%"), (0, 0.6, 0.4, "< 50%"))
_OPEN = {"color": BACKWARD, "linestyle": (0, (3.5, 2))}


class Drawing(NamedTuple):
    boxes: dict[str, tuple[Array, Array]]  # centre and size
    curves: dict[tuple[str, str], Array]  # the control points of cubic Béziers, one after another

    def bounds(self) -> tuple[Array, Array]:
        corners = [at + side * size / 2 for at, size in self.boxes.values() for side in (-1, 1)]
        points = np.vstack([*corners, *self.curves.values()] or [np.zeros(2)])
        return points.min(axis=0), points.max(axis=0)


@figure_style()
def draw(graph: nx.DiGraph) -> Figure:
    figure = UserFigure()
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    look: dict[str, Any] = {"ha": "center", "va": "center", "size": 9, "linespacing": 1.1}
    texts = {name: axes.text(0, 0, label(name, 18, 3), **look) for name in graph}
    figure.use_fallback_fonts()
    renderer = RendererAgg(1, 1, figure.dpi)
    sizes = {
        name: np.array(text.get_window_extent(renderer).size) * 72 / figure.dpi + _PADDING
        for name, text in texts.items()
    }
    drawing = arrange(graph, sizes)
    for name, (centre, size) in drawing.boxes.items():
        texts[name].set_position(tuple(centre))
        edge, face = ("0.25", "#F2F6FA") if graph.degree(name) else (GREY, "white")
        corner, style = tuple(centre - size / 2), "round,pad=0,rounding_size=4"
        axes.add_patch(FancyBboxPatch(corner, size[0], size[1], style, ec=edge, fc=face, lw=0.7))
    for ends, curve in drawing.curves.items():
        _draw_edge(axes, curve, graph.edges[ends])

    low, high = drawing.bounds()
    margin = max(_NARROWEST - (high - low)[0], 0) / 2 + 6
    footer = 14 + 13 * _add_legend(figure, graph)
    low, high = low - [margin, 6], high + [margin, footer + 12]
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))
    axes.text((low + high)[0] / 2, high[1] - footer + 8, _CAVEAT, ha="center", size=7, c="0.35")
    figure.set_size_inches((high - low) / 72)
    figure.use_fallback_fonts()
    return figure


def arrange(graph: nx.DiGraph, sizes: Mapping[str, Array]) -> Drawing:
    """The y axis points down. Columns without an edge stand in rows beneath the rest."""
    linked = nx.DiGraph(list(graph.edges))
    drawing = Drawing({}, {})
    if linked:
        found = layered(linked)
        both = [_laid_out(found, sizes, flip) for flip in (1, -1)]
        drawing = min(both, key=lambda each: max(*np.ptp(each.bounds(), axis=0) / _PAGE, 0.8))
    low, high = drawing.bounds()
    rows: list[list[str]] = [[]]
    for name in nx.isolates(graph):
        if sum(sizes[n][0] + _GAP for n in (*rows[-1], name)) > max(high[0] - low[0], _NARROWEST):
            rows.append([])
        rows[-1].append(name)
    top = high[1] + _GAP
    for row in filter(None, rows):
        widths, height = np.array([sizes[n][0] + _GAP for n in row]), max(sizes[n][1] for n in row)
        centres = (low[0] + high[0] - widths.sum()) / 2 + widths.cumsum() - widths / 2
        for name, x in zip(row, centres, strict=True):
            drawing.boxes[name] = np.array([x, top + height / 2 + 4]), sizes[name]
        top += height + _GAP / 2
    return drawing


def _laid_out(found: Layers, sizes: Mapping[str, Array], flip: int) -> Drawing:
    """Worked out across and along the layers. With a `flip` of -1, they run from left to right."""
    steps = found.steps
    size: dict[Any, Array] = {node: np.zeros(2) for node in steps}
    for name in sizes.keys() & size.keys():
        ends = max(steps.in_degree(name), steps.out_degree(name))
        size[name] = np.maximum(sizes[name][::flip], [_PORT * (ends + 1), 0])
    across = positions(found, {n: own[0] + _GAP if own[0] else _LANE for n, own in size.items()})
    band: dict[Hashable, tuple[float, float]] = {}  # the middle and half the depth of its layer
    along = 0.0
    for layer in found.layers:
        depth = max(size[node][1] for node in layer)
        band |= dict.fromkeys(layer, (along + depth / 2, depth / 2))
        sideways = max((abs(across[a] - across[b]) for a, b in steps.out_edges(layer)), default=0)
        along += depth + _STEP + sideways / 8

    def port(node: Hashable, other: Hashable, side: Any) -> float:
        fan = sorted(side[node], key=across.__getitem__)
        spacing = min(size[node][0] / (len(fan) + 1), 2 * _PORT)
        return across[node] + spacing * (fan.index(other) - (len(fan) - 1) / 2)

    curves = {}
    for (cause, effect), route in found.routes.items():
        points = [(port(cause, route[1], steps.succ), band[cause][0] + size[cause][1] / 2)]
        for a, b in pairwise(route):
            x, next_x = port(a, b, steps.succ), port(b, a, steps.pred)
            y, next_y = sum(band[a]), band[b][0] - band[b][1] - _HEAD * (b == effect)
            middle = (y + next_y) / 2
            # Straight on through the layer, and bending only between two layers.
            points += [points[-1], (x, y), (x, y), (x, middle), (next_x, middle), (next_x, next_y)]
        tip = (next_x, band[effect][0] - size[effect][1] / 2)
        curves[cause, effect] = np.array([*points, points[-1], tip, tip])[:, ::flip]
    boxes = {
        name: (np.array([across[name], band[name][0]])[::flip], size[name][::flip])
        for name in sizes
        if name in size
    }
    return Drawing(boxes, curves)


def _draw_edge(axes: Axes, curve: Array, edge: Mapping[str, Any]) -> None:
    width, alpha = 1.0, 1.0
    if "support" in edge:
        _, width, alpha, _ = next(each for each in _SUPPORTS if edge["support"] >= each[0])
    look: dict[str, Any] = _OPEN
    if edge["directed"]:
        tip, heading = curve[-1], np.sign(np.round(curve[-4] - curve[-5], 6))
        base, wing = tip - _HEAD * heading, 0.42 * _HEAD * heading[::-1]
        axes.add_patch(Polygon([tip, base + wing, base - wing], color=FORWARD, lw=0, alpha=alpha))
        curve, look = np.vstack([curve[:-2], base, base]), {"color": FORWARD}
    path = Path(curve, [Path.MOVETO] + [Path.CURVE4] * (len(curve) - 1))
    axes.add_patch(PathPatch(path, fill=False, lw=width, alpha=alpha, zorder=0.5, **look))


def _add_legend(figure: Figure, graph: nx.DiGraph) -> int:
    """Returns the number of its rows."""
    edges = [edge for *_, edge in graph.edges(data=True)]
    rows = []
    if any("support" in edge for edge in edges):
        rows.append([Line2D([], [], c="0.2", lw=w, alpha=a, label=t) for _, w, a, t in _SUPPORTS])
    if not all(edge["directed"] for edge in edges):
        rows.append([Line2D([], [], lw=1, label="direction not known", **_OPEN)])  # type: ignore[arg-type]
    for at, handles in enumerate(rows):
        place: dict[str, Any] = {"loc": "lower center", "borderaxespad": 0.2 + 13 / 7 * at}
        figure.legend(handles=handles, ncols=3, fontsize=7, handlelength=2.5, **place)
    return len(rows)
