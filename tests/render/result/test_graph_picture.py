from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from whichway.datasets.tables.simulate import simulate
from whichway.render.result.graph.layers import crossings, layered
from whichway.render.result.graph.picture import arrange, draw


@pytest.mark.parametrize(("columns", "width"), [(4, 30), (10, 60), (30, 30), (30, 120)])
def test_no_boxes_overlap_and_no_edge_passes_through_one(columns, width):
    graph = simulate("curved", columns, 20, 0)[1]
    graph.add_nodes_from("uvwxyz")
    rng = np.random.default_rng(0)
    drawing = arrange(graph, {name: rng.uniform([20, 18], [width, 40]) for name in graph})
    boxes = {n: Bbox([at - size / 2, at + size / 2]) for n, (at, size) in drawing.boxes.items()}
    assert boxes.keys() == set(graph) and drawing.curves.keys() == set(graph.edges)
    assert not any(a.overlaps(b) for a, b in combinations(boxes.values(), 2))
    for (cause, effect), curve in drawing.curves.items():
        path = Path(curve, [Path.MOVETO] + [Path.CURVE4] * (len(curve) - 1))
        line = Path(path.to_polygons(closed_only=False)[0])
        touched = {n for n, box in boxes.items() if line.intersects_bbox(box.padded(0.1), False)}
        assert touched == {cause, effect}


def test_a_tree_is_drawn_without_a_crossing():
    found = layered(nx.relabel_nodes(nx.balanced_tree(3, 3, nx.DiGraph), str))
    assert crossings(found.layers, found.steps) == 0
    assert crossings([layer[::-1] for layer in found.layers[:2]] + found.layers[2:], found.steps)


def test_only_a_directed_edge_has_an_arrowhead_and_support_sets_its_width():
    graph = nx.DiGraph()
    graph.add_edge("a", "b", directed=True, support=1.0)
    graph.add_edge("b", "c", directed=False, support=0.2)
    patches = draw(graph).axes[0].patches
    assert sum(isinstance(patch, Polygon) for patch in patches) == 1
    firm, weak = (patch for patch in patches if isinstance(patch, PathPatch))
    assert firm.get_linewidth() > weak.get_linewidth()


def test_a_graph_without_edges_shows_its_columns():
    figure = draw(nx.empty_graph(["a", "b"], nx.DiGraph))
    assert {"a", "b"} <= {text.get_text() for text in figure.axes[0].texts}
