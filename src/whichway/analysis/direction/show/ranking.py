"""A screen's ranked pairs: for a terminal, and as CSV, LaTeX or HTML."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from whichway.analysis.direction.show.summary import (
    SHAPES,
    for_verdict,
    in_words,
    percent,
    signed,
    strength,
)
from whichway.analysis.direction.third_column import explaining_column
from whichway.analysis.rows.row_warnings import REPEATED, SERIAL
from whichway.base.atomic import write_text
from whichway.base.printed_table import PrintedTable, write_page

_HEADINGS = ("x", "y", "verdict", "score", "probability", "evidence")
_KEY = (
    "The {} for the verdict's direction, and the shape is how its effect goes with its cause. "
    "Without a direction, they are for x -> y."
)
_EXPLAINED = "explained by"
_THIRD_KEY = (
    "A column explains a link if x and y are independent once it is held fixed. It is either a "
    "common cause or a step between them."
)
_CAPTION = "Pairs of columns, with the strongest directions first"
_ROW_WARNINGS = {
    SERIAL: "Judge those with `whichway direction` and --group, --time or --given.",
    REPEATED: "Keep each observation once.",
}


def as_text(ranked: pd.DataFrame) -> str:
    return _table(ranked, caption="").to_text()


def write(ranked: pd.DataFrame, path: str | Path) -> None:
    """Write the pairs in the format that the suffix names."""
    suffix = Path(path).suffix.lower()
    table = _table(ranked, _CAPTION, with_notes=suffix == ".html")
    if suffix == ".html":
        write_page(table, path)
    else:
        write_text(path, table.to_csv() if suffix == ".csv" else table.to_latex())


def _table(ranked: pd.DataFrame, caption: str, *, with_notes: bool = False) -> PrintedTable:
    shown = pd.DataFrame(_cells(ranked), columns=_HEADINGS)
    if ranked["probability"].isna().all():
        shown = shown.drop(columns=["probability", "evidence"])
    shown["shape"] = ranked["shape"].map(SHAPES).fillna("").to_numpy()
    if (thirds := ranked["notes"].map(explaining_column)).astype(bool).any():
        shown[_EXPLAINED] = thirds.to_numpy()
    if with_notes:
        shown["notes"] = _own_notes(ranked).to_numpy()
    return PrintedTable(
        caption,
        ranked,
        shown,
        (*_notes(ranked),),
        3,
        prose_columns=("evidence", "shape", _EXPLAINED, "notes"),
    )


def _cells(ranked: pd.DataFrame) -> Iterator[tuple[str, ...]]:
    for x, y, verdict, score, probability in ranked[list(_HEADINGS[:-1])].itertuples(index=False):
        if pd.isna(verdict):
            yield x, y, "failed", "", "", ""
            continue
        chance = {"x->y": probability, "y->x": 1 - probability}.get(verdict)
        shown = (
            ("", "") if chance is None or pd.isna(chance) else (percent(chance), strength(chance))
        )
        yield x, y, in_words(verdict, x, y), signed(for_verdict(score, verdict)), *shown


def _notes(ranked: pd.DataFrame) -> list[str]:
    failed = ranked["verdict"].isna()
    calibrated = ranked["probability"].notna().any()
    notes = [_KEY.format("score and the probability are" if calibrated else "score is")]
    notes += [_THIRD_KEY] * any(map(explaining_column, ranked["notes"]))
    notes += [f"{row.x} and {row.y}: {row.notes}" for row in ranked[failed].itertuples()]
    for mark, advice in _ROW_WARNINGS.items():
        if count := int(_own_notes(ranked).str.contains(mark, regex=False).sum()):
            notes.append(f"{mark} in {count:,} of the pairs. {advice}")
    if noted := int((_own_notes(ranked)[~failed] != "").sum()):
        notes.append(
            f"{noted:,} of the pairs have notes of their own, such as rows dropped or ties spread. "
            "The CSV and the HTML that --out writes hold them."
        )
    return [*notes, *ranked.attrs["notes"]]


def _own_notes(ranked: pd.DataFrame) -> pd.Series:
    """Without those that hold for every pair, which are printed once."""
    notes = ranked["notes"]
    for common in ranked.attrs["notes"]:
        if common in notes.iloc[0]:
            notes = notes.str.replace(common, "", regex=False)
    return notes.str.strip()
