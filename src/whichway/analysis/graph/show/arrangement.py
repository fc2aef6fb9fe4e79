"""The boxes, curves and labels of a graph on the page. Lengths are in points, and y points down."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from whichway.analysis.graph.show.layers import EdgeKey, Layers, layered, positions
from whichway.base.column import Array

HEAD = 5.5  # the length of an arrowhead
NARROWEST = 290.0  # the width of a short legend
_PAGE = np.array([7.0, 7.5]) * 72  # the layers run in whichever direction fits this better
_SMALL = 0.8  # of the page; a graph that fits within this runs downwards
_GAP, _LANE, _PORT = 12.0, 7.0, 6.5  # between boxes, passing edges, and the ends of edges
_STEP = 15.0  # the least distance between a layer of boxes and one of labels
_SLOPE = 1 / 4  # layers move apart by this share of an edge's sideways run, so that it is not flat

Box = tuple[Array, Array]  # centre and size


class Drawing(NamedTuple):
    boxes: dict[Hashable, Box]  # of each column, and of each edge's label
    curves: dict[EdgeKey, Array]  # the control points of cubic Béziers, from cause to effect
    downwards: bool = True  # or else the layers run from left to right

    def bounds(self, names: Sequence[Hashable] | None = None) -> tuple[Array, Array]:
        """Return the corners around these boxes, or around everything."""
        boxes = self.boxes.values() if names is None else map(self.boxes.__getitem__, names)
        corners = [at + side * size / 2 for at, size in boxes for side in (-1, 1)]
        points = np.vstack([*corners, *(() if names else self.curves.values())] or [np.zeros(2)])
        return points.min(axis=0), points.max(axis=0)


def arrange(
    graph: nx.MultiDiGraph, sizes: Mapping[Any, Array], tiers: Sequence[Sequence[str]] = ()
) -> Drawing:
    """Place every column and every edge's label, whose `sizes` are given.

    Tiers are rows, so they always run downwards. Columns with neither an edge nor a tier stand
    beneath the rest.
    """
    alone = [name for name in nx.isolates(graph) if not any(name in tier for tier in tiers)]
    drawing = Drawing({}, {})
    if len(alone) < len(graph):
        linked = graph.copy()
        linked.remove_nodes_from(alone)
        found = layered(linked, tiers)
        ways = [_laid_out(found, sizes, down) for down in ([True] if tiers else [True, False])]
        drawing = min(ways, key=lambda way: max(*np.ptp(way.bounds(), axis=0) / _PAGE, _SMALL))
    drawing.boxes.update(_beneath(drawing, {name: sizes[name] for name in alone}))
    return drawing


def _beneath(drawing: Drawing, sizes: Mapping[str, Array]) -> dict[Hashable, Box]:
    low, high = drawing.bounds()
    rows: list[list[str]] = [[]]
    for name in sizes:
        if sum(sizes[n][0] + _GAP for n in (*rows[-1], name)) > max(high[0] - low[0], NARROWEST):
            rows.append([])
        rows[-1].append(name)
    boxes: dict[Hashable, Box] = {}
    top = high[1] + 1.5 * _GAP
    for row in filter(None, rows):
        widths, height = np.array([sizes[n][0] + _GAP for n in row]), max(sizes[n][1] for n in row)
        centres = (low[0] + high[0] - widths.sum()) / 2 + widths.cumsum() - widths / 2
        for name, x in zip(row, centres, strict=True):
            boxes[name] = np.array([x, top + height / 2]), sizes[name]
        top += height + _GAP / 2
    return boxes


def _laid_out(found: Layers, sizes: Mapping[Any, Array], downwards: bool) -> Drawing:
    """Work across and along the layers, and swap the two at the end unless they run downwards."""
    steps, flip = found.steps, 1 if downwards else -1
    size = {node: sizes.get(node, np.zeros(2))[::flip] for node in steps}
    room = {node: own[0] + _LANE for node, own in size.items()}
    for name in (name for layer in found.layers[::2] for name in layer if name in sizes):
        ends = max(steps.in_degree(name), steps.out_degree(name))
        size[name] = np.maximum(size[name], [_PORT * (ends + 1), 0])
        room[name] = size[name][0] + _GAP
    across = positions(found, room)
    along: dict[Hashable, float] = {}  # the middle of a node's layer
    reach: dict[Hashable, float] = {}  # half the depth of that layer
    start = 0.0
    for layer in found.layers:
        depth = max((size[node][1] for node in layer), default=0)
        along |= dict.fromkeys(layer, start + depth / 2)
        reach |= dict.fromkeys(layer, depth / 2)
        sideways = max((abs(across[a] - across[b]) for a, b in steps.out_edges(layer)), default=0)
        start += depth + _STEP + _SLOPE * sideways

    def port(node: Hashable, other: Hashable, side: Any) -> float:
        fan = sorted(side[node], key=across.__getitem__)
        spacing = min(size[node][0] / (len(fan) + 1), 2 * _PORT)
        return across[node] + spacing * (fan.index(other) - (len(fan) - 1) / 2)

    curves = {}
    for edge, route in found.routes.items():
        first, last, effect = route[0], route[-1], edge[1]
        points = [np.array([port(first, route[1], steps.succ), along[first] + size[first][1] / 2])]
        # An edge runs straight through a layer of boxes, and bends only between two of them.
        for upper, middle, lower in zip(route[::2], route[1::2], route[2::2], strict=False):
            leaves = along[upper] + reach[upper] + (HEAD if upper == effect else 0)
            enters = along[lower] - reach[lower] - (HEAD if lower == effect else 0)
            begin = np.array([port(upper, middle, steps.succ), leaves])
            end = np.array([port(lower, middle, steps.pred), enters])
            through = np.array([across[middle], along[middle]])
            steepest = np.inf
            if middle == edge:  # at its label, it must not slant across to the neighbouring ones
                steepest = room[edge] / 2 / max(2 * reach[edge], 1)
            points += [points[-1], begin, begin, *_bend(begin, through, end, steepest)]
        finish = np.array([points[-1][0], along[last] - size[last][1] / 2])
        curve = np.array([*points, points[-1], finish, finish])[:, ::flip]
        curves[edge] = curve if last == effect else curve[::-1]
    boxes = {
        node: (np.array([across[node], along[node]])[::flip], size[node][::flip])
        for node in sizes
        if node in size
    }
    return Drawing(boxes, curves, downwards)


def _bend(begin: Array, through: Array, end: Array, steepest: float) -> list[Array]:
    """Return two Béziers that join smoothly at `through`, and never swing past it."""
    before, after = through - begin, end - through
    sideways = np.median([before[0], after[0], 0]) / 2  # by the shorter run, or 0 at a turn
    forwards = min(before[1], after[1]) / 2
    handle = np.array([np.clip(sideways, -steepest * forwards, steepest * forwards), forwards])
    straight = np.array([0, 0.4])
    return [
        *(begin + straight * before, through - handle, through),
        *(through + handle, end - straight * after, end),
    ]
