"""A screen's ranked pairs: for a terminal, and as CSV, LaTeX or HTML."""

import html
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill

import pandas as pd

from whichway.atomic import write_text
from whichway.methods.series.warning import REPEATED, SERIAL
from whichway.render.result.summary import in_words, percent, printable, signed, strength
from whichway.render.table import PrintedTable

_HEADINGS = ("x", "y", "verdict", "score", "probability", "evidence")
_KEY = "A positive score favours x -> y. The probability is that of the verdict's direction."
_CAPTION = "Pairs of columns, with the strongest directions first"
_ROW_WARNINGS = {
    SERIAL: "Judge those with `whichway direction` and --lags, --time or --given.",
    REPEATED: "Keep each observation once.",
}
_LATEX_ROWS = 40  # a tabular cannot break across pages


def as_text(ranked: pd.DataFrame) -> str:
    rows = [[printable(cell) for cell in row] for row in [_HEADINGS, *_cells(ranked)]]
    if ranked["probability"].isna().all():
        rows = [row[:-2] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(width) if at not in (3, 4) else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
    notes = [fill(printable(note), 88, subsequent_indent="  ") for note in _notes(ranked)]
    return "\n".join([*lines, "", *notes])


def write(ranked: pd.DataFrame, path: str | Path) -> None:
    """In the format that the suffix names."""
    shown = pd.DataFrame(_cells(ranked), columns=_HEADINGS)
    pages = [shown[start : start + _LATEX_ROWS] for start in range(0, len(shown), _LATEX_ROWS)]
    table = PrintedTable(_CAPTION, ranked, pages, tuple(_notes(ranked)), label_columns=3)
    formats = {
        ".csv": table.to_csv,
        ".tex": table.to_latex,
        ".html": lambda: _page(shown.assign(notes=_own_notes(ranked).to_numpy()), table.notes),
    }
    write_text(path, formats[Path(path).suffix.lower()]())


def _cells(ranked: pd.DataFrame) -> Iterator[tuple[str, ...]]:
    for x, y, verdict, score, probability in ranked[list(_HEADINGS[:-1])].itertuples(index=False):
        if pd.isna(verdict):
            yield x, y, "failed", "", "", ""
            continue
        chance = {"x->y": probability, "y->x": 1 - probability}.get(verdict)
        shown = (
            ("", "") if chance is None or pd.isna(chance) else (percent(chance), strength(chance))
        )
        yield x, y, in_words(verdict, x, y), signed(score), *shown


def _notes(ranked: pd.DataFrame) -> list[str]:
    failed = ranked["verdict"].isna()
    notes = [_KEY if ranked["probability"].notna().any() else _KEY.split(" The")[0]]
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


def _page(shown: pd.DataFrame, notes: tuple[str, ...]) -> str:
    paragraphs = "".join(f"<p>{html.escape(note)}</p>\n" for note in notes)
    with pd.option_context("display.max_colwidth", None):
        table = shown.to_html(index=False, border=0, escape=True, justify="left")
    return (
        f'<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n<title>{_CAPTION}</title>\n'
        "<style>body { font-family: sans-serif } td, th { padding: 0.2em 0.8em }</style>\n"
        f"<h1>{_CAPTION}</h1>\n{paragraphs}{table}\n</html>\n"
    )
