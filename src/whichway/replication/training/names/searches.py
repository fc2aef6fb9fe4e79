"""The job that searches the real tables, so that names can be weighed against their data."""

import json

from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.search.method import find_graph
from whichway.base.atomic import write_text
from whichway.replication.datasets.real_tables import SAMPLE_ROWS
from whichway.replication.datasets.tables.labelled import real_tables


def write_edges(seed: int, path: str) -> None:
    found = []
    for table in real_tables(filled=False, rows=SAMPLE_ROWS, seed=seed):
        sample = table.sample()
        edges, _ = find_graph(sample, Knowledge(), origin=table.origin)
        free = [edge for edge in edges if not edge.doubt and edge.probability < 1]
        found.append(
            {
                "origin": table.origin,
                "names": sample.names,
                "orders": table.links,
                "edges": [(edge.cause, edge.effect, edge.probability) for edge in free],
            }
        )
    write_text(path, json.dumps(found))
