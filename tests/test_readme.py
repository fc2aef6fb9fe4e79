"""The README's figures are those of the reference results."""

from pathlib import Path

import pandas as pd
from markdown_it import MarkdownIt

from whichway.replication.report.published import CE_SETS

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def shown(heading):
    """Return the rows of the table whose first cell is `heading`."""
    rows, found = [], {}
    tokens = MarkdownIt().enable("table").parse(README)
    for before, token in zip(tokens, tokens[1:], strict=False):
        if token.type == "tr_open":
            rows.append([])
        elif before.type in ("th_open", "td_open"):
            rows[-1].append(token.content)
        elif token.type == "table_close":
            found[rows[0][0]] = rows[1:]
            rows = []
    return found[heading]


def figures(heading):
    return [row[1:] for row in shown(heading)]


def measured(file, **wanted):
    """Return the first row of a reference file that has the wanted cells."""
    rows = pd.read_csv(ROOT / "results/reference" / file, low_memory=False)
    for column, value in wanted.items():
        rows = rows[rows[column].fillna("") == value]
    return rows.iloc[0]


def test_table_1():
    def cells(method, variant=""):
        wanted = {"method": method, "variant": variant}
        return [measured("paper/tables/table1.csv", dataset=name, **wanted) for name in CE_SETS]

    def quoted(cells):
        return [f"{cell['quoted_auc']:.1f}" for cell in cells]

    def fitted(cells):
        form = "{auc:.1f} [{auc_low:.1f}, {auc_high:.1f}]"
        return [form.format(**cell) if cell["pairs"] else cell["status"] for cell in cells]

    gplvm, cdci = cells("gplvm"), cells("cdci", "best")
    expected = [quoted(gplvm), fitted(cells("authors")), fitted(gplvm), quoted(cdci), fitted(cdci)]
    assert figures("AUC") == expected


def test_the_opposite_verdicts():
    row = measured("paper/tables/agreement.csv", dataset="ce-tueb", subset="all")
    assert f"On {row['pairs'] - row['same_verdict']} of those {row['pairs']} pairs" in README


def test_the_other_claims():
    additive = measured("paper/tables/table2.csv", method="gplvm")
    prior = measured("paper/tables/error-probability.csv", dataset="prior-samples")
    first = measured("paper/scores.csv", dataset="bci-default", method="mcm1")
    every = measured("paper/tables/mcm.csv", dataset="bci-default", method="mcm1")
    assert figures("The papers' other claims") == [
        [f"{additive['quoted_auc']:.0f}", f"{additive['auc']:.0f}"],
        [f"{prior['quoted_probability']:.0f}", f"{prior['errors']:.0f}"],
        ["about 20", f"{first['score'] * first['truth']:.1f}"],
        ["", f"{every['right']:.0f}"],
    ]


def test_graphs_of_real_tables():
    expected = []
    for origins in ("all", "set-aside"):
        for method in ("whichway with names", "whichway"):
            wanted = {"set": "real-tables", "origins": origins, "method": method}
            row = measured("real-tables/tables/real-tables.csv", **wanted)
            expected.append([f"{100 - row['open']:.1f}%", f"{row['arrows_right']:.1f}%"])
    assert figures("`whichway graph` on real tables") == expected


def test_directions_of_real_pairs():
    rows = [
        measured(f"all-real-pairs/tables/{table}.csv", method="Auto", origins=origins)
        for table in ("ordinary-pairs", "real-pairs")
        for origins in ("all", "set aside")
    ]
    rows.append(measured("beyond-paper/tables/auto-tuebingen.csv", label="Auto"))
    table = shown("`whichway direction` on real pairs")
    for (label, *cells), row in zip(table, rows, strict=True):
        assert f"{row['pairs']:.0f} " in label
        assert cells == [f"{row['auc']:.1f}", f"{row['accuracy']:.0f}%"]
