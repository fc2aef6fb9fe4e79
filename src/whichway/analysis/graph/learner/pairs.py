"""The statistics of each ordered pair of columns: entry [a, b] speaks of a -> b."""

from collections import defaultdict

import networkx as nx
import numpy as np

from whichway.analysis.graph.learner.associations import Associations
from whichway.analysis.graph.search.column_set import edges_of
from whichway.analysis.graph.search.findings import Findings
from whichway.base.column import Array, standardise
from whichway.base.pair import MIN_ROWS
from whichway.methods.instant.comparison import BLOCK_ROWS
from whichway.methods.instant.statistics import both_directions
from whichway.methods.instant.weights import shipped

_COARSE = 5  # levels, up to which a column is a category or a short rating
HEAP = 0.15  # the share of the rows from which one value is a heap
SMALL_LEAD = np.log1p(4 / 2)  # 4 nats, which chance or the choice of a prior can give

Features = dict[str, Array]


def of_pairs(findings: Findings, links: Associations, own: Features, origin: str) -> Features:
    """`own` describes each column. `origin` is the table's source, if `instant` learnt from it."""
    arrows = findings.arrows
    pair = _of_search(findings) | _of_associations(findings, links)
    shape = np.arcsinh(_shape_log_odds(findings, origin))
    coarse = own["levels"] < np.log(_COARSE + 0.5)
    unlike, both_coarse = coarse[:, None] != coarse, coarse[:, None] & coarse
    information = np.zeros(arrows.shape)
    for (a, b), nats in findings.alone.items():
        information[a, b] = max(nats, 0) / links.rows[a, b]
    return pair | {
        "shape": shape,
        "lead_unlike": pair["lead"] * unlike,
        "lead_coarse": pair["lead"] * both_coarse,
        "lead_of_size": pair["lead"] * (pair["extra_edges"] != 0),
        "shape_unlike": shape * unlike,
        "determination": np.sqrt((information / own["entropy"]).clip(max=1)),
        "tied_tables": both_coarse & (pair["compelled"] == 0) & (np.abs(pair["lead"]) < SMALL_LEAD),
    }


def _shape_log_odds(findings: Findings, origin: str) -> Array:
    """Those of `instant`'s networks, for each edge whose levels have an order."""
    by_rows = defaultdict(list)  # pairs of one length are judged at once, which is much quicker
    for a, b in findings.evidence:
        ends = findings.columns[a], findings.columns[b]
        if any(end.kind == "nominal" and np.nanmax(end.values) > 1 for end in ends):
            continue
        values = np.array([end.values for end in ends])
        x, y = values[:, ~np.isnan(values).any(axis=0)][:, :BLOCK_ROWS]
        if len(x) >= MIN_ROWS and np.ptp(x) and np.ptp(y):
            by_rows[len(x)].append((a, b, standardise(x), standardise(y)))
    found = np.zeros(findings.arrows.shape)
    for pairs in by_rows.values():
        causes, effects, x, y = map(np.array, zip(*pairs, strict=True))
        found[causes, effects] = shipped().outputs(both_directions(x, y), origin).network
    return found - found.T


def _of_search(findings: Findings) -> Features:
    """Most of these are for an edge in the search's direction, and their negatives against it."""
    arrows = findings.arrows
    names = ("lead", "lead_per_row", "relative_lead", "compelled", "extra_edges", "shape_lead")
    found = {name: np.zeros(arrows.shape) for name in (*names, "alone", "evidence")}
    rows = len(findings.columns[0].values)
    for (a, b), evidence in findings.evidence.items():
        found["evidence"][a, b] = found["evidence"][b, a] = np.log1p(max(evidence, 0))
        found["alone"][a, b] = np.arcsinh((findings.alone[a, b] - findings.alone[b, a]) / 3)
        if lead := findings.leads.get((a, b)):
            nats = max(lead.nats, 0)
            found["lead"][a, b] = np.log1p(nats / 2)
            found["lead_per_row"][a, b] = np.log1p(100 * nats / rows)
            found["relative_lead"][a, b] = np.log1p(10 * nats / max(evidence, 5))
            found["extra_edges"][a, b] = np.clip(lead.extra_edges, -2, 2)
            found["compelled"][a, b] = np.isnan(lead.over_equivalent)
            found["shape_lead"][a, b] = np.arcsinh(np.nan_to_num(lead.over_equivalent) / 3)
    for name in (*names, "alone"):
        found[name] = found[name] - found[name].T
    graph = nx.empty_graph(len(arrows), nx.DiGraph)
    graph.add_edges_from(edges_of(findings.parents))
    reach = nx.to_numpy_array(nx.transitive_closure_dag(graph))
    return found | {"path": reach - reach.T}


def _of_associations(findings: Findings, links: Associations) -> Features:
    edges = findings.arrows | findings.arrows.T
    r, root = links.correlation, np.sqrt(links.rows)
    # Axes a, b, c. Along a <- b - c, a and c correlate as the product; at a -> b <- c they do not.
    third = ~np.eye(len(r), dtype=bool)[:, None, :] & edges[None]
    product = links.signed[:, :, None] * links.signed[None]
    observed = links.signed[:, None, :] * np.sign(product)
    product, scale = np.abs(product), root[:, None, :]
    collider = third * np.arcsinh(scale**2 * ((observed - product) ** 2 - observed**2) / 4)
    apart = third & ~edges[:, None, :]
    shortfall = third * product * (product - observed)
    spread = np.array([links.dependence_on(np.abs(each)) for each in links.scores]).T
    return {
        "correlation": r,
        "partial": np.abs(links.partial),
        "kept_in_partial": np.clip(links.partial * links.signed / (r**2 + 0.01), -1, 2),
        "bend": np.sqrt((links.explained - r**2 - 2 / links.rows).clip(0)),
        "spread": np.log1p(spread),
        "best_collider": collider.max(axis=2),
        "best_chain": collider.min(axis=2),
        "colliders": np.arcsinh((apart * collider).sum(axis=2)),
        "shortfall": (shortfall.sum(axis=2) / ((third * product**2).sum(axis=2) + 0.01)).clip(
            -2, 2
        ),
        "unshared": np.log1p((third * links.related[None] * ~links.related[:, None]).sum(axis=2)),
        "nested": _nesting(findings),
        "heap": _heaps(findings, links),
    }


def _heaps(findings: Findings, links: Associations) -> Array:
    """How far a tells b's commonest value from the rest. An effect's extra zeros may ignore it."""
    found = np.zeros(links.rows.shape)
    for at, column in enumerate(findings.columns):
        levels, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
        if len(levels) > _COARSE and counts.max() > HEAP * counts.sum():
            in_heap = 1.0 * (column.values == levels[counts.argmax()]) + 0 * column.values
            of_heap, of_all = (links.dependence_on(each) for each in (in_heap, links.scores[at]))
            found[:, at] = np.log((of_heap + 2) / (of_all + 2)) + 0.5
    return found


def _nesting(findings: Findings) -> Array:
    """How much more often than by chance two rows that agree in a also agree in b."""
    codes = [np.unique(column.values, return_inverse=True)[1] for column in findings.columns]
    rows = len(codes[0])

    def agreeing(code: np.ndarray) -> float:
        counts = np.unique(code, return_counts=True)[1]
        return counts @ (counts - 1)

    both = np.diag([agreeing(code) for code in codes]).astype(float)
    for a, b in zip(*np.triu_indices(len(codes), 1), strict=True):
        if both[a, a] and both[b, b]:
            both[a, b] = both[b, a] = agreeing(codes[a] * rows + codes[b])
    alone, chance = both.diagonal()[:, None], both.diagonal() / rows / (rows - 1)
    return (both - alone * chance) / ((alone + 10) * (1 - chance)) * (1 - np.eye(len(codes)))
