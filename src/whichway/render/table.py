"""A table, written as CSV for programs and as Markdown and LaTeX for people."""

import html
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import pandas as pd

from whichway.atomic import write_text
from whichway.render.escape import csv_text, latex_text, markdown_text

NOT_RUN = "not run"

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
<meta charset="utf-8">
<title>{title}</title>
<style>
body {{ font: 15px/1.4 sans-serif; margin: 2em }}
p, ul {{ max-width: 60em }}
table {{ border-collapse: collapse; border-block: 2px solid; font-variant-numeric: tabular-nums }}
table + table {{ margin-top: 1.5em }}
th {{ border-bottom: 1px solid }}
th, td {{ padding: 0.2em 0.7em; white-space: nowrap }}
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
    notes: tuple[str, ...] = ()  # under the table, in Markdown and LaTeX
    label_columns: int = 1  # this many columns are aligned left, and the rest right

    def to_csv(self) -> str:
        inert = self.data.astype(object).map(_csv_cell).rename(columns=_csv_cell)
        return inert.to_csv(index=False, lineterminator="\n")

    def to_markdown(self) -> str:
        blocks = [
            markdown_text(self.caption),
            *(_markdown_panel(*panel) for panel in self._panels(markdown_text)),
            "\n".join(f"- {markdown_text(note)}" for note in self.notes),
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def to_latex(self) -> str:
        return _LATEX.substitute(
            caption=latex_text(self.caption),
            panels="\n".join(_latex_panel(*panel) for panel in self._panels(latex_text)),
            notes="".join(f"{latex_text(note)}\\par\n" for note in self.notes),
        )

    def _panels(self, escape: Callable[[str], str]) -> Iterator[tuple[list[list[str]], str]]:
        """Each frame's escaped rows, header first, and an "l" or an "r" for each column."""
        shown = self.data if self.shown is None else self.shown
        for frame in [shown] if isinstance(shown, pd.DataFrame) else shown:
            rows = [frame.columns, *frame.itertuples(index=False, name=None)]
            alignment = ("l" * self.label_columns).ljust(frame.shape[1], "r")[: frame.shape[1]]
            yield [[escape(_shown_cell(cell)) for cell in row] for row in rows], alignment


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
    """The table as a web page, the one form of it that Snakemake's report can show."""
    from markdown_it import MarkdownIt

    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(table.to_markdown())
    write_text(path, _PAGE.format(title=html.escape(Path(path).stem), body=body))


def _markdown_panel(rows: list[list[str]], alignment: str) -> str:
    """Padded, so that it also reads well as plain text."""
    columns = []
    for (header, *cells), side in zip(zip(*rows, strict=True), alignment, strict=True):
        width = max(3, len(header), *map(len, cells))
        pad = str.ljust if side == "l" else str.rjust
        columns.append([pad(cell, width) for cell in (header, pad(":", width, "-"), *cells)])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def _latex_panel(rows: list[list[str]], alignment: str) -> str:
    header, *body = (" & ".join(row) + " \\\\\n" for row in rows)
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
