from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from whichway.analysis.graph.show.arrangement import arrange
from whichway.analysis.graph.show.layers import crossings, layered
from whichway.analysis.graph.show.picture import draw


def random_graph(columns, delayed, rng):
    """Same-step edges run from lower to higher numbers, and delayed ones run either way."""
    graph = nx.empty_graph(map(str, range(columns + 9)), nx.MultiDiGraph)
    for at in range(columns + delayed):
        ends = rng.choice(columns, 2, replace=False)
        lag = int(at >= columns)
        graph.add_edge(*map(str, ends if lag else sorted(ends)), lag=lag)
    return graph


def drawn(*edges, tiers=()):
    graph = nx.MultiDiGraph()
    for cause, effect, fields in edges:
        graph.add_edge(cause, effect, **{"directed": True} | fields)
    return draw(graph, tiers).axes[0]


def words(axes):
    legend = axes.get_legend().get_texts() if axes.get_legend() else []
    return {line for text in (*axes.texts, *legend) for line in text.get_text().splitlines()}


@pytest.mark.parametrize(
    ("columns", "width", "delayed", "cuts"),
    [(4, 30, 0, ()), (10, 60, 8, ()), (30, 120, 0, ()), (4, 30, 6, (1, 1, 3)), (20, 60, 5, (4, 9))],
)
def test_nothing_overlaps_and_tiers_are_rows(columns, width, delayed, cuts):
    rng = np.random.default_rng(0)
    graph = random_graph(columns, delayed, rng)
    tiers = [each.tolist() for each in np.split(np.array(list(graph)[:-1]), cuts)] if cuts else []
    sizes = {name: rng.uniform([20, 18], [width, 40]) for name in graph}
    drawing = arrange(graph, sizes | dict.fromkeys(graph.edges, np.array([24.0, 9.0])), tiers)
    boxes = {n: Bbox([at - size / 2, at + size / 2]) for n, (at, size) in drawing.boxes.items()}
    assert boxes.keys() == {*graph, *graph.edges} and drawing.curves.keys() == set(graph.edges)
    assert not any(a.overlaps(b) for a, b in combinations(boxes.values(), 2))
    for edge, curve in drawing.curves.items():
        path = Path(curve, [Path.MOVETO] + [Path.CURVE4] * (len(curve) - 1))
        line = Path(path.to_polygons(closed_only=False)[0])
        touched = {n for n in (*graph, edge) if line.intersects_bbox(boxes[n].padded(0.1), False)}
        assert touched == {*edge[:2], edge}
        assert boxes[edge[1]].padded(0.1).contains(*curve[-1])
    for early, late in pairwise(filter(None, tiers)):
        assert max(boxes[name].y1 for name in early) < min(boxes[name].y0 for name in late)


def test_a_tree_is_drawn_without_a_crossing():
    found = layered(nx.relabel_nodes(nx.balanced_tree(3, 3, nx.MultiDiGraph), str))
    assert crossings(found.layers, found.steps) == 0
    assert crossings([layer[::-1] for layer in found.layers[:2]] + found.layers[2:], found.steps)


def test_only_a_directed_edge_has_an_arrowhead_and_support_sets_its_width():
    open_edge = {"directed": False, "support": 0.2}
    patches = drawn(("a", "b", {"support": 1.0}), ("b", "c", open_edge)).patches
    assert sum(isinstance(patch, Polygon) for patch in patches) == 1
    firm, weak = (patch for patch in patches if isinstance(patch, PathPatch))
    assert firm.get_linewidth() > weak.get_linewidth()


def test_each_kind_of_edge_has_its_own_label_and_look():
    axes = drawn(
        ("a", "b", {"probability": 0.83}),
        ("a", "c", {"probability": 0.61, "directed": False}),
        ("b", "c", {"probability": 1.0, "required": True, "basis": "knowledge"}),
        ("b", "e", {"probability": 0.91, "data_probability": 0.4, "basis": "names"}),
        ("c", "e", {"probability": 0.97, "data_probability": 0.8, "basis": "both"}),
        ("a", "d", {"probability": 0.9, "doubt": "trends could explain it"}),
        ("d", "a", {"probability": 1.0, "lag": 2}),
        ("d", "d", {"probability": 1.0, "lag": 1}),
        tiers=[["a"], ["b", "c"]],
    )
    assert words(axes) >= {"83%", "61% ↓", "required", "data 40%", "lag 2", "↺ lag 1"}
    assert words(axes) >= {"doubtful", "names", "data and names", "tier 2", "in no tier"}
    assert len({p.get_edgecolor() for p in axes.patches if isinstance(p, PathPatch)}) == 7
    axes.figure.draw_without_rendering()
    rows = {round(text.get_window_extent().y0) for text in axes.get_legend().get_texts()}
    assert len(rows) + len(axes.texts[-1].get_text().splitlines()) <= 3
    assert axes.get_legend().get_window_extent().width <= axes.figure.bbox.width


def test_two_series_that_drive_each_other_get_an_arrowhead_each():
    axes = drawn(("hares", "lynx", {"lag": 1}), ("lynx", "hares", {"lag": 2}))
    place = {text.get_text(): np.array(text.get_position()) for text in axes.texts}
    heads = [patch.get_xy() for patch in axes.patches if isinstance(patch, Polygon)]
    for (tip, *base, _), effect in zip(heads, ("lynx", "hares"), strict=True):
        assert np.hypot(*tip - place[effect]) < np.hypot(*np.mean(base, axis=0) - place[effect])


@pytest.mark.parametrize("tiers", [[], [["a"], []], [["a"], ["b"]], [[], []]])
def test_a_graph_without_edges_shows_its_columns(tiers):
    figure = draw(nx.empty_graph(["a", "b"], nx.MultiDiGraph), tiers)
    assert {"a", "b"} <= {text.get_text() for text in figure.axes[0].texts}
