"""A table: as CSV for programs, and as text, HTML, Markdown and LaTeX for people."""

import html
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from textwrap import fill
from typing import Any

import pandas as pd

from whichway.base.atomic import write_text
from whichway.base.escape import csv_text, latex_text, markdown_text, printable

NOT_RUN = "not run"
_TERMINAL_WIDTH = 88
_LATEX_ROWS = 40  # a tabular cannot break across pages, and this many rows fit on one

Rows = list[list[str]]  # the header comes first

# LaTeX sets \@nodocument to \relax at \begin{document}, so the file can tell how it is being read.
# It is not a float, because a long list of notes has to break across pages.
_LATEX = Template(
    r"""% Compile this file alone, or \input it with booktabs, graphicx and T1 fonts loaded.
\expandafter\ifx\csname @nodocument\endcsname\relax \def\whichwayend{}\else
  \documentclass{article}
  \usepackage[T1]{fontenc}\usepackage[margin=2cm]{geometry}\usepackage{booktabs,graphicx}
  \renewcommand{\thetable}{\unskip}\def\whichwayend{\end{document}}\begin{document}
\fi
\par\medskip\begingroup\setlength{\parindent}{0pt}\expandafter\def\csname @captype\endcsname{table}
\caption{$caption}\nopagebreak
$panels
\footnotesize\raggedright
$notes\endgroup
\whichwayend
"""
)
_LATEX_PANEL = Template(
    r"""\medskip\centerline{\resizebox{\ifdim\width>\linewidth \linewidth\else \width\fi}{!}{%
\begin{tabular}{$alignment}
\toprule
$header
\midrule
$body\bottomrule
\end{tabular}}}\medskip"""
)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<style>
body {{ font: 15px/1.4 sans-serif; margin: 2em }}
p, ul {{ max-width: 60em }}
table {{ border-collapse: collapse; border-block: 2px solid; font-variant-numeric: tabular-nums }}
table + table {{ margin-top: 1.5em }}
th {{ border-bottom: 1px solid; text-align: left }}
th, td {{ padding: 0.2em 0.7em }}
td[style] {{ white-space: nowrap }}
tbody tr:nth-child(even) {{ background: #f3f3f3 }}
</style>
{body}"""


@dataclass(frozen=True, eq=False)
class PrintedTable:
    """All text is plain: it is escaped when written. The frames' indexes are not written."""

    caption: str
    data: pd.DataFrame  # the CSV: a header and rows, with numbers as numbers
    # The cells that people see, if not those of `data`. Several frames stand one above the other.
    shown: pd.DataFrame | Sequence[pd.DataFrame] | None = None
    notes: tuple[str, ...] = ()  # under the table
    label_columns: int = 1  # this many columns are aligned left, and the rest right
    prose_columns: tuple[str, ...] = ()  # these are aligned left too, wherever they stand

    def to_csv(self) -> str:
        inert = self.data.astype(object).map(_csv_cell).rename(columns=_csv_cell)
        return inert.to_csv(index=False, lineterminator="\n")

    def to_text(self) -> str:
        notes = (fill(printable(n), _TERMINAL_WIDTH, subsequent_indent="  ") for n in self.notes)
        panels = (_text_panel(*panel) for panel in self._panels(printable))
        return _paragraphs(printable(self.caption), *panels, "\n".join(notes))

    def to_html(self) -> str:
        """Return a part of a page. Its classes keep a notebook from typesetting a name like $a$."""
        panels = "\n".join(_tabulated(*panel, "unsafehtml") for panel in self._panels(html.escape))
        notes = "".join(f"<li>{html.escape(note)}</li>\n" for note in self.notes)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">\n<p>{html.escape(self.caption)}</p>\n'
            f"{panels}\n<ul>\n{notes}</ul>\n</div>\n"
        )

    def to_markdown(self) -> str:
        notes = "\n".join(f"- {markdown_text(note)}" for note in self.notes)
        panels = (_tabulated(*panel, "pipe") for panel in self._panels(markdown_text))
        return _paragraphs(markdown_text(self.caption), *panels, notes) + "\n"

    def to_latex(self) -> str:
        return _LATEX.substitute(
            caption=latex_text(self.caption),
            panels="\n".join(
                _latex_panel([header, *body[start : start + _LATEX_ROWS]], sides)
                for (header, *body), sides in self._panels(latex_text)
                for start in range(0, len(body), _LATEX_ROWS)
            ),
            notes="".join(f"{latex_text(note)}\\par\n" for note in self.notes),
        )

    def _panels(self, escape: Callable[[str], str]) -> Iterator[tuple[Rows, list[str]]]:
        """Yield the escaped rows of each frame that has any, and the side of each column."""
        shown = self.data if self.shown is None else self.shown
        for frame in [shown] if isinstance(shown, pd.DataFrame) else shown:
            rows = [frame.columns, *frame.itertuples(index=False, name=None)]
            sides = [
                "left" if at < self.label_columns or name in self.prose_columns else "right"
                for at, name in enumerate(frame.columns)
            ]
            if len(frame):
                yield [[escape(_shown_cell(cell)) for cell in row] for row in rows], sides


def not_run_table(caption: str, *reasons: str) -> PrintedTable:
    """The table of a study that has none of the rows it needs."""
    data = pd.DataFrame({"status": [NOT_RUN], "note": [" ".join(reasons)]})
    return PrintedTable(caption, data, pd.DataFrame({"Result": [NOT_RUN]}), reasons)


def write_table(table: PrintedTable, stem: str | Path) -> None:
    """Write `stem`.csv, `stem`.md and `stem`.tex."""
    texts = {"csv": table.to_csv(), "md": table.to_markdown(), "tex": table.to_latex()}
    for suffix, text in texts.items():
        write_text(f"{stem}.{suffix}", text)


def write_page(table: PrintedTable, path: str | Path) -> None:
    """Write the table as a web page, the one form of it that Snakemake's report can show."""
    write_text(path, _PAGE.format(title=html.escape(Path(path).stem), body=table.to_html()))


def _paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _text_panel(rows: Rows, sides: list[str]) -> str:
    """Pad the cells without tabulate, whose import would slow down every quick command."""
    columns = [
        [(cell.ljust if side == "left" else cell.rjust)(width) for cell in cells]
        for side, *cells in zip(sides, *rows, strict=True)
        for width in [max(map(len, cells))]
    ]
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _tabulated(rows: Rows, sides: list[str], layout: str) -> str:
    from tabulate import tabulate

    return tabulate(rows, "firstrow", layout, disable_numparse=True, colalign=sides)


def _latex_panel(rows: Rows, sides: list[str]) -> str:
    header, *body = (" & ".join(row) + " \\\\\n" for row in rows)
    alignment = "".join(side[0] for side in sides)
    return _LATEX_PANEL.substitute(alignment=alignment, header=header.strip(), body="".join(body))


def _csv_cell(cell: Any) -> str:
    if isinstance(cell, str):
        return csv_text(cell)
    if pd.isna(cell):
        return ""
    # Ten digits keep every figure and drop the rounding noise that would clutter a diff.
    return f"{cell:.10g}" if isinstance(cell, float) else str(cell)


def _shown_cell(cell: Any) -> str:
    if pd.isna(cell):
        return ""
    return f"{cell:.4g}" if isinstance(cell, float) else str(cell)
