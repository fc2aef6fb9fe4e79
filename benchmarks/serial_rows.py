"""How often the real pairs, with their rows in the published order, get a note on their rows."""

from dataclasses import replace

import pandas as pd

from whichway.data.pair import make_pair
from whichway.datasets.real_pairs import read_real_pairs
from whichway.methods.contract import Run
from whichway.methods.registry import get_method
from whichway.methods.series.warning import REPEATED, SERIAL, with_row_warnings
from whichway.run.evaluator import analyse


def main() -> None:
    method, rows = get_method("instant").configured({"max_rows": 1000}), []
    for labelled in read_real_pairs():
        pair = replace(make_pair(labelled.x, labelled.y), origin=labelled.origin)
        plain = analyse(method, pair, Run()).evidence
        warned = with_row_warnings(pair, plain)
        rows.append(
            {
                "kind": "causal" if labelled.truth else "common cause",
                "series": any(note.startswith(SERIAL) for note in warned.notes),
                "repeated": any(note.startswith(REPEATED) for note in warned.notes),
                "withdrawn": warned.verdict != plain.verdict,
                "directed": plain.verdict in ("x->y", "y->x"),
                "right": plain.score > 0,
            }
        )
    found = pd.DataFrame(rows)
    shares = found.groupby("kind")[["series", "repeated", "withdrawn"]].mean()
    print(f"Per cent of the pairs:\n{(100 * shares).round(1)}\n")
    directed = found[found["directed"] & (found["kind"] == "causal")]
    right = directed.groupby(["series", "withdrawn"])["right"].agg(["size", "mean"])
    print(
        f"Causal pairs to which instant gives a direction, and the share right:\n{right.round(2)}"
    )


if __name__ == "__main__":
    main()
