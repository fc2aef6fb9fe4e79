import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from whichway.base.printed_table import PrintedTable, not_run_table, write_table

AWKWARD = "=1+1 $a_b$ <b> 50% a|b \\end{tabular} ^^M ~#&"
DATA = pd.DataFrame({"name": [AWKWARD, "[x]"], "=n": [-1.5, np.nan], "count": [3, 4]})


def test_the_csv_keeps_numbers_as_numbers_and_text_as_text(tmp_path):
    write_table(PrintedTable("Caption", DATA, notes=("A note",)), tmp_path / "new" / "v1.2")
    assert {path.name for path in (tmp_path / "new").iterdir()} == {
        "v1.2.csv",
        "v1.2.md",
        "v1.2.tex",
    }
    expected = DATA.rename(columns={"=n": "'=n"}).assign(name=["'" + AWKWARD, "[x]"])
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "new" / "v1.2.csv"), expected)


def test_markdown_has_the_caption_each_panel_and_the_notes():
    panels = [pd.DataFrame({"a": ["x|y"], "b": [0.123456]}), pd.DataFrame({"c": [np.nan]})]
    assert PrintedTable("Caption", DATA, panels, ("One", "Two")).to_markdown().split("\n\n") == [
        "Caption",
        "| a    |      b |\n|:-----|-------:|\n| x\\|y | 0.1235 |",
        "| c   |\n|:----|\n|     |",
        "- One\n- Two\n",
    ]


def test_a_terminal_gets_aligned_columns_and_no_control_character():
    shown = pd.DataFrame({"name": ["\x1b[2J", "b"], "n": ["1", "100"], "why": ["", "few rows"]})
    table = PrintedTable("Caption", DATA, shown, ("One",), prose_columns=("why",))
    assert table.to_text().splitlines() == [
        "Caption",
        "",
        "name       n  why",
        r"\x1b[2J    1",
        "b        100  few rows",
        "",
        "One",
    ]


def test_html_shows_every_text_itself():
    table = PrintedTable(AWKWARD, DATA.rename(columns={"count": "<i>"}), notes=(AWKWARD,))
    page = ElementTree.fromstring(table.to_html())
    assert [page.find(f".//{tag}").text.strip() for tag in ("p", "td", "li")] == [AWKWARD] * 3
    assert [cell.text.strip() for cell in page.iter("th")] == ["name", "=n", "<i>"]


def test_a_long_latex_table_is_cut_into_pages():
    latex = PrintedTable(
        "Caption", pd.DataFrame({"name": [f"row{n}" for n in range(81)]})
    ).to_latex()
    assert (latex.count(r"\begin{tabular}"), latex.count("\nrow")) == (3, 81)


def test_a_table_that_was_not_run_says_why_in_every_format():
    table = not_run_table("Caption", "No files.")
    for text in (table.to_csv(), table.to_markdown(), table.to_latex()):
        assert "not run" in text
        assert "No files." in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("document", ["table", "paper"])
def test_the_latex_compiles_alone_and_inside_a_paper(tmp_path, document):
    alphabets = "".join(map(chr, [*range(0x400), *range(0x2000, 0x2300), 0x6E29]))
    table = PrintedTable(
        AWKWARD, DATA, [DATA, DATA[:0]], (AWKWARD, " ".join(alphabets), "folder/" * 40)
    )
    write_table(table, tmp_path / "table")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{table}\input{table}\typeout{reached the end}\end{document}"
    )
    # In draft mode no font is rasterised, which would take far longer than the check.
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", f"{document}.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout
    assert ("reached the end" in run.stdout) == (document == "paper")
