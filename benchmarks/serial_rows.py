"""How often the real pairs, with their rows in the published order, get a note on their rows.

It also lists the pairs that lose their direction.
"""

from dataclasses import replace

import pandas as pd

from whichway.analysis.rows.copies import REPEATED
from whichway.analysis.rows.row_warnings import with_row_warnings
from whichway.analysis.rows.serial import SERIAL
from whichway.base.notes import of_kind
from whichway.base.pair import make_pair
from whichway.methods.contract import Run
from whichway.methods.registry import get_method
from whichway.replication.datasets.real_pairs import read_index, read_real_pairs
from whichway.run.evaluator import analyse


def main() -> None:
    method, rows = get_method("instant").configured({"max_rows": 1000}), []
    for labelled in read_real_pairs():
        pair = replace(make_pair(labelled.x, labelled.y), origin=labelled.origin)
        plain = analyse(method, pair, Run()).evidence
        warned = with_row_warnings(pair, plain)
        rows.append(
            {
                "rows": len(pair),
                "series": bool(of_kind(warned.notes, SERIAL)),
                "repeated": bool(of_kind(warned.notes, REPEATED)),
                "withdrawn": warned.verdict != plain.verdict,
                "directed": plain.is_directed,
                "right": plain.score > 0,
            }
        )
    found = read_index()[["item", "x", "y", "kind"]].join(pd.DataFrame(rows))
    print(found.loc[found["withdrawn"], ["item", "x", "y", "kind", "rows", "right"]].to_string())
    counts = found.groupby("kind")[["series", "repeated", "directed", "withdrawn"]].sum()
    print(f"\nNumbers of pairs:\n{counts.join(found['kind'].value_counts())}\n")
    directed = found[found["directed"] & (found["kind"] == "causal")]
    right = directed.groupby(["series", "withdrawn"])["right"].agg(["size", "mean"])
    print(
        f"Causal pairs to which instant gives a direction, and the share right:\n{right.round(2)}"
    )


if __name__ == "__main__":
    main()
