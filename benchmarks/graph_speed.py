"""Time `whichway.graph` on generated tables, without resamples. It prints a Markdown table.

python benchmarks/graph_speed.py [COLUMNSxROWS ...]
"""

import sys
import time

from whichway import graph
from whichway.analysis.graph.search.discover import Edge
from whichway.replication.datasets.tables.simulate import simulate
from whichway.replication.report.measures.graphs import against_truth

SIZES = ["10x1000", "10x4000", "10x16000", "30x1000", "100x1000"]

print("| Columns | Rows | CPU seconds | Directed F1 |\n|--:|--:|--:|--:|")
for size in sys.argv[1:] or SIZES:
    columns, rows = map(int, size.split("x"))
    frame, truth = simulate("curved", columns, rows, seed=0)
    started = time.process_time()
    found = graph(frame)
    seconds = time.process_time() - started
    f1 = against_truth([Edge(*row[:4]) for row in found.edges.to_numpy()], truth)["f1"]
    print(f"| {columns} | {rows:,} | {seconds:.1f} | {f1:.1f} |", flush=True)
