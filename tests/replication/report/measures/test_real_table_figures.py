import numpy as np
import pandas as pd
import pytest

from whichway.analysis.graph.search.discover import Edge
from whichway.base.column import Column
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures import real_tables
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.study.scores import read_scores, write_frame

COLUMNS = [Column(n, np.arange(20.0) % k) for n, k in zip("abcd", [2, 5, 5, 20], strict=True)]
ORDER = {("a", "b"), ("b", "c"), ("d", "a")}
EDGES = [
    Edge("a", "b", True, 9, 0.95),
    Edge("c", "b", True, 9, 0.85),
    Edge("d", "a", False, 9, 0.55),
    Edge("c", "d", True, 9, 0.99),  # of unknown order
]


def test_a_table_is_judged_by_its_edges_of_known_order():
    assert real_tables.judged_by_order(EDGES, COLUMNS, ORDER) == {
        **{"edges": 4, "right": 1, "reversed": 1, "open": 1},
        **{"control_right": 1, "control_reversed": 1, "control_open": 1},
        "probabilities": "0.950000 0.150000 0.550000",
    }


def test_the_table_of_a_stored_study(tmp_path):
    found = {"one": EDGES, "two": EDGES[:1], "three": []}
    rows = [
        {"set": "s", "table": name, "group": name, "method": "whichway", "status": "ok"}
        | real_tables.judged_by_order(edges, COLUMNS, ORDER)
        for name, edges in found.items()
    ]
    write_frame(pd.DataFrame(rows), tmp_path / "scores.csv")
    table = TABLES["real-tables"].build(StudyScores(read_scores(tmp_path / "scores.csv"), {}, {}))

    ours, control, overall, *bands = table.data.query("origins == 'all'").to_dict("records")
    assert [ours[key] for key in ("edges", "right", "reversed", "open")] == [4, 50, 25, 25]
    assert ours["arrows_right"] == pytest.approx(200 / 3, abs=1e-3)
    # Two origins have edges, and a resample may draw either of them twice.
    assert (ours["arrows_right_low"], ours["arrows_right_high"]) == (50, 100)
    assert overall["log_loss"] == pytest.approx(-np.log([0.95, 0.15, 0.55, 0.95]).mean())
    assert [(b["band"], b["edges"], b["right"]) for b in bands] == [
        ("50 to 60%", 1, 100),
        ("80 to 90%", 1, 0),
        ("90 to 100%", 2, 100),
    ]
    assert control["method"] in table.to_markdown()


def test_one_search_gives_the_rows_with_and_without_names(tmp_path):
    edges, order = [Edge("died", "age", True, 9, 0.8)], {("age", "died")}
    columns = [Column(name, np.arange(20.0)) for name in ("age", "died")]
    row = {"set": "s", "table": "t", "group": "g", "method": "whichway", "status": "ok"}
    row |= real_tables.judged_by_order(edges, columns, order)
    peer = row | {"method": "PC", "probabilities": ""}
    row |= real_tables.judged_with_names(edges, ["age", "died"], order, "g")
    write_frame(pd.DataFrame([row, peer]), tmp_path / "scores.csv")
    table = TABLES["real-tables"].build(StudyScores(read_scores(tmp_path / "scores.csv"), {}, {}))

    arrows = table.data.query("origins == 'all' and band.isna()").set_index("method")
    assert list(arrows["right"])[:3] == [100, 0, 0] and arrows.index[0] == real_tables.WITH_NAMES
    named, plain = table.data.query("origins == 'all' and band == 'all'")["log_loss"]
    assert named < -np.log(0.72) and plain == pytest.approx(-np.log(0.2))
