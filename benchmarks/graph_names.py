"""What names do to a graph where they mislead or know no order, and the time that they take.

    python benchmarks/graph_names.py [TABLES]

It searches that many generated tables (20 unless given), and prints a table.
"""

import sys
import time
from collections import Counter
from itertools import combinations

import networkx as nx
from scipy.special import logit

from whichway import graph
from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.names.arrows import with_names
from whichway.analysis.graph.names.prior import SURE, NamePrior, shipped
from whichway.analysis.graph.search.discover import Edge
from whichway.replication.datasets.headers import read_headers
from whichway.replication.datasets.tables.simulate import simulate

LATEST_FIRST = [
    *("died", "final_score", "stroke", "blood_pressure", "weight"),
    *("smoking", "education", "father_education", "age", "sex"),
]


def seconds_for_the_widest_graph() -> float:
    """Reading the weights, and then directing 300 edges among 100 columns."""
    names = list(dict.fromkeys(name for header in read_headers() for name in header.names))[:100]
    links = [(a, b) for at, a in enumerate(names) for b in names[at + 1 : at + 4]]
    edges = [Edge(a, b, False, 10.0, 0.6) for a, b in links]
    start = time.process_time()
    with_names(edges, NamePrior(names, shipped()), Knowledge())
    return time.process_time() - start


def misled(tables: int) -> Counter[str]:
    """The true edges of curved tables whose names run against the true order."""
    counts: Counter[str] = Counter()
    for seed in range(tables):
        frame, truth = simulate("curved", len(LATEST_FIRST), 1000, seed)
        names = dict(zip(nx.topological_sort(truth), LATEST_FIRST, strict=True))
        truth = nx.relabel_nodes(truth, names)
        for edge in graph(frame.rename(columns=names)).edges.itertuples():
            if truth.has_edge(edge.cause, edge.effect):
                counts["right" if edge.directed else "open"] += 1
            elif truth.has_edge(edge.effect, edge.cause):
                counts["reversed" if edge.directed else "open"] += 1
    return counts


def sure_ties() -> list[bool]:
    """Whether names are sure of each pair within one tier of a header that was kept out."""
    sure = []
    for header in read_headers():
        if header.kept_out:
            prior = NamePrior(header.names, shipped())
            pairs = [pair for tier in header.tiers for pair in combinations(tier, 2)]
            sure += [abs(prior.log_odds(*pair)) >= logit(SURE) for pair in pairs]
    return sure


def main(tables: str = "20") -> None:
    print("| What | Figure |\n|---|--:|")
    print(f"| CPU seconds that names add to 100 columns | {seconds_for_the_widest_graph():.3f} |")
    ties = sure_ties()
    share = sum(ties) / len(ties)
    print(f"| Of {len(ties):,} pairs in one tier, given {SURE:.0%} | {share:.1%} |")
    counts = misled(int(tables))
    for outcome in ("right", "open", "reversed"):
        print(f"| Of {counts.total()} edges with misleading names, {outcome} | {counts[outcome]} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
